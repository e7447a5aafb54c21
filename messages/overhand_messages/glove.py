"""The data glove, in the tower's frame: millimetres, x to the user's right, y up, z from the user toward the tower.

The origin is the tower's lower head, so z is negative, and the frame is left-handed. An orientation turns the hand's
own axes (x to its right side, y out of its back, z along the fingers) into the tower's.
"""

from typing import Literal

from msgspec import field

from overhand import Delivery, Message
from overhand_messages.units import Quaternion, Vec3

Button = Literal["a", "b", "c", "d"]
BUTTONS: tuple[Button, ...] = ("a", "b", "c", "d")
#: Thumb, index, middle, ring and little finger.
Bends = tuple[float, float, float, float, float]
STRAIGHT, BENT = 0.0, 63.0

GestureName = Literal["left", "right", "push", "pull", "point", "rotate", "grab", "release"]
#: The four fingers: all straight, the index straight, the index and middle straight, all bent, or none of these.
Posture = Literal["flat", "point", "two", "fist", "other"]
Zone = Literal[-1, 0, 1]


class Glove(Message):
    """One reading of one glove: as measured on `glove_raw`, and filtered on `glove`."""

    position_mm: Vec3  # while the glove is not tracked, the last known one
    orientation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    bends: Bends = (STRAIGHT,) * 5  # from STRAIGHT to BENT
    buttons: list[Button] = field(default_factory=list)  # held
    pressed: list[Button] = field(default_factory=list)  # gone down since the last reading
    tracked: bool = True  # whether the position is known
    leds: int | None = None  # how many gave the pose, if known; the orientation is fresh only with three or more
    id: int = 0  # which glove, from 0
    side: Literal["left", "right"] = "right"


class GloveGesture(Message):
    """Sent once each time a gesture is made, on `glove_gestures`."""

    name: GestureName
    glove: int = 0


class GloveState(Message):
    """One for each reading, on `glove_state`. Any gesture of that reading is sent before it."""

    position_mm: Vec3
    #: The position in the user's working volume, from -1 to 1: left to right, low to high, far to close (the tower).
    cursor: Vec3
    zones: tuple[Zone, Zone, Zone]  # the same axes and signs, so `zones[2] == 1` is the close zone
    posture: Posture
    roll_deg: float  # from -180 to 180: 0 is palm down, and positive tips the back of the hand to the right
    turned_deg: float = 0.0  # since `rotate` began, for as long as its posture lasts
    dragged_mm: float = 0.0  # upward since `grab` began, for as long as its posture lasts
    pressed: list[Button] = field(default_factory=list)
    tracked: bool = True
    glove: int = 0


class GloveSettings(Message):
    """What the menu changes while the graph runs, on `glove_settings`."""

    delivery = Delivery.LATCHED
    always_optional = True
    rotation: Literal["off", "roll", "all"] = "off"  # how the scene's hand turns
    delta_filter: bool = True


class GloveVolume(Message):
    """The box in which the user's hand works, on `glove_volume`. Its floor stands for the scene's table."""

    delivery = Delivery.LATCHED
    always_optional = True
    centre_mm: Vec3 = (0.0, 250.0, -550.0)
    reach_mm: Vec3 = (250.0, 200.0, 200.0)  # from the centre to each side

    def cursor(self, position_mm: Vec3) -> Vec3:
        """A position as -1 to 1 between the sides, and beyond that outside them."""
        x, y, z = ((p - c) / r for p, c, r in zip(position_mm, self.centre_mm, self.reach_mm, strict=True))
        return x, y, z

    def position_mm(self, cursor: Vec3) -> Vec3:
        x, y, z = (c + u * r for u, c, r in zip(cursor, self.centre_mm, self.reach_mm, strict=True))
        return x, y, z
