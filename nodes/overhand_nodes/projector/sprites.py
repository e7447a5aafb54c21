"""What a picture is made of. Places are in the table's millimetres, and angles in radians, anticlockwise."""

from math import cos, sin

from msgspec import Struct

from overhand_messages.units import Vec2
from overhand_nodes.projector.art.canvas import Art, Ink

#: Red, green and blue from 0 to 255, and opacity from 0 to 1.
Tint = tuple[float, float, float, float]


def tint(ink: Ink = (255, 255, 255), opacity: float = 1.0) -> Tint:
    return ink[0], ink[1], ink[2], opacity


class Pose(Struct, frozen=True, cache_hash=True):
    x: float
    y: float
    angle: float = 0.0
    scale: float = 1.0

    @property
    def point(self) -> Vec2:
        return self.x, self.y

    def at(self, right_mm: float, ahead_mm: float, turn: float = 0.0, scale: float = 1.0) -> "Pose":
        """A pose given in this one's own frame."""
        c, s = cos(self.angle) * self.scale, sin(self.angle) * self.scale
        x, y = self.x + c * right_mm - s * ahead_mm, self.y + s * right_mm + c * ahead_mm
        return Pose(x, y, self.angle + turn, self.scale * scale)

    def shifted(self, x_mm: float, y_mm: float) -> "Pose":
        return Pose(self.x + x_mm, self.y + y_mm, self.angle, self.scale)


class Sprite(Struct, frozen=True, cache_hash=True):
    art: Art
    pose: Pose
    tint: Tint = tint()
    stretch: float = 1.0  # of its width: toward 0 as a card turns over, and -1 for a left hand


class Arc(Struct, frozen=True, cache_hash=True):
    """A part of a circle round a pose. Its angles run clockwise from straight ahead."""

    pose: Pose
    radius_mm: float
    width_mm: float
    from_deg: float
    to_deg: float
    tint: Tint


Stroke = Sprite | Arc
