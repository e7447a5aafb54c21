"""A person at a seat, whose hand goes where it is told to."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from overhand_messages.gestures import ActionName
from overhand_messages.units import Vec2, Vec3
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Body, Build
from overhand_nodes.simulator.motion import Easing, Motion, Tremor
from overhand_nodes.simulator.poses import Pose
from overhand_nodes.simulator.rig import Floats
from overhand_nodes.simulator.things import Drawable, glass

NECK_BEHIND_MM, LAP_BEHIND_MM = 250.0, 150.0  # from the table's edge
LAP_HEIGHT_MM = -130.0
SUPPORT_MM = 15.0  # a hand this near the table is steadied by it


@dataclass(frozen=True)
class Style:
    """Who somebody is, and how they move."""

    build: Build = field(default_factory=Build)
    left: bool = False
    tempo: float = 1.0  # 0.75 is leisurely, 1.35 hasty
    sloppiness: float = 0.5  # of poses and of aim: 0 is a textbook, 1 careless
    sway_mm: float = 1.2
    shoulder_height_mm: float = 300.0  # over the table: about 300 when seated, 650 when standing

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Style":
        build = Build.random(rng)
        tempo, sloppiness, sway_mm = rng.uniform((0.75, 0.2, 0.6), (1.35, 1.0, 2.2)).tolist()
        return cls(build, rng.random() < 0.3, tempo, sloppiness, sway_mm, rng.uniform(260, 340) * build.size)


@dataclass(frozen=True)
class Intent:
    """A gesture that was meant, from the start of the movement that makes it to the end of its hold."""

    action: ActionName
    performance: str
    start_s: float
    end_s: float


class Performer:
    """Plans strokes one after another, from `end_s` on. The hand starts in the lap.

    Places are in the rig's frame; `place` finds them from the seat. The person sits at an edge of the table that is
    `edge_mm` behind the seat, turned halfway from `square_deg` (straight across the table) to the dealer.
    """

    def __init__(
        self,
        seat_mm: Vec2,
        dealer_mm: Vec2,
        style: Style | None = None,
        rng: np.random.Generator | int = 0,
        *,
        edge_mm: float = 220.0,
        square_deg: float = 90.0,
    ) -> None:
        self.seat_mm, self.style, self.rng = seat_mm, style or Style(), np.random.default_rng(rng)
        self.axis_deg = math.degrees(math.atan2(dealer_mm[1] - seat_mm[1], dealer_mm[0] - seat_mm[0]))
        #: When the planned strokes end.
        self.end_s = 0.0
        #: Whether gestures are made with care and a spread hand, as after one that was not understood.
        self.careful = False
        #: The latest gestures that were planned.
        self.intents: deque[Intent] = deque(maxlen=1000)
        #: A glass of one's own, if any, and the times between which it is in the hand.
        self.glass_mm: Vec2 | None = None
        self.carrying_s = (0.0, 0.0)

        self._facing_deg = self.axis_deg + math.remainder(square_deg - self.axis_deg, 360) / 2
        behind_mm = edge_mm / math.cos(math.radians(self._facing_deg - square_deg))
        side, height_mm = -1 if self.style.left else 1, self.style.shoulder_height_mm
        neck = _offset(seat_mm, self._facing_deg, 0, -behind_mm - NECK_BEHIND_MM)
        self._neck_mm = (*neck, height_mm)
        self._shoulder_mm = (*_offset(neck, self._facing_deg, side * 150 * self.style.build.size, 0), height_mm)
        self.mouth_mm = (*_offset(neck, self._facing_deg, side * 50, 180), height_mm + 30)
        self.lap_mm = _offset(neck, self._facing_deg, side * 70, NECK_BEHIND_MM - LAP_BEHIND_MM)
        self._tremor = Tremor(self.rng, self.style.sway_mm)
        self._motion = Motion(np.array([*self.lap_mm, LAP_HEIGHT_MM, self.axis_deg, 0, 0, *poses.RELAXED.angles]))
        self._held_from_mm: Vec3 | None = None

    def place(self, right_mm: float, ahead_mm: float) -> Vec2:
        """A point relative to the seat's middle and its axis."""
        return _offset(self.seat_mm, self.axis_deg, right_mm, ahead_mm)

    def from_seat(self, point_mm: Vec2) -> Vec2:
        """The inverse of `place`: how far a point is to the right of the seat, and ahead of it."""
        return _offset((0, 0), 180 - self.axis_deg, point_mm[0] - self.seat_mm[0], point_mm[1] - self.seat_mm[1])

    @property
    def sloppiness(self) -> float:
        return self.style.sloppiness * (0.4 if self.careful else 1.0)

    @property
    def goal(self) -> Arm:
        """The arm as the planned strokes leave it."""
        return self._arm(self._motion.goal)

    @property
    def away(self) -> bool:
        """Whether the planned strokes leave the hand off the table."""
        return not self.goal.over_table

    def posed(
        self,
        at_mm: Vec2,
        pose: Pose,
        clearance_mm: float,
        turn_deg: float = 0.0,
        pitch_deg: float = 0.0,
        roll_deg: float = 0.0,
    ) -> Arm:
        """This person's arm, with the palm over a point and the hand turned anticlockwise from the seat's axis."""
        state = np.array([*at_mm, 0.0, self.axis_deg + turn_deg, pitch_deg, roll_deg, *pose.angles])
        return self._arm(state, over_table=True).with_clearance(clearance_mm)

    def move(self, to: Arm, seconds: float, *, overlap: float = 0.0, easing: Easing = minimum_jerk) -> None:
        """Add a stroke. The next one begins when all but the share `overlap` of it is done."""
        state = np.array([*to.palm_mm, to.heading_deg, to.pitch_deg, to.roll_deg, *to.pose.angles])
        self._motion.plan(state, self.end_s, seconds, easing)
        self.end_s += seconds * (1 - overlap)

    def wait(self, seconds: float) -> None:
        self.end_s += seconds

    def begin(self, time_s: float) -> None:
        """Drop whatever has not begun by now, so that what is planned next starts at once."""
        self._motion.cancel_from(time_s)
        self.end_s = time_s
        while self.intents and self.intents[-1].start_s >= time_s:
            self.intents.pop()

    def arm_at(self, time_s: float) -> Arm:
        """The arm at a time, which must not be earlier than the last one asked for."""
        state = self._motion.at(time_s)
        shake = self._tremor.at(time_s)
        steady = self._arm(state)
        if steady.over_table:
            shake *= min(steady.clearance_mm / SUPPORT_MM, 1.0)
        return self._arm(np.concatenate([state[:3] + shake, state[3:]]))

    def body_for(self, arm: Arm) -> Body:
        """The head and torso, which lean in as the arm reaches."""
        lean_mm = math.dist(arm.joints_mm[2][:2], self._shoulder_mm[:2]) if arm.over_table else 0.0
        return Body(self._neck_mm, self._facing_deg, 0.6 * lean_mm, self.style.build)

    def things_at(self, time_s: float, *, body: bool = True) -> list[Drawable]:
        """All that `Scene.render` needs to draw this person. The arm comes first."""
        arm = self.arm_at(time_s)
        things: list[Drawable] = [arm, self.body_for(arm)] if body else [arm]
        if self.glass_mm:
            held = self.carrying_s[0] <= time_s < self.carrying_s[1]
            self._held_from_mm = (self._held_from_mm or arm.palm_mm) if held else None
            x, y, z = np.subtract(arm.palm_mm, self._held_from_mm or arm.palm_mm).tolist()
            things.append(glass((self.glass_mm[0] + x, self.glass_mm[1] + y), max(z, 0.0)))
        return things

    def _arm(self, state: Floats, over_table: bool = False) -> Arm:
        x, y, z, heading, pitch, roll, *angles = state.tolist()
        over_table = over_table or math.dist((x, y), self.lap_mm) > 60 or z > 70 * self.style.build.size
        style = self.style
        return Arm(
            (x, y, z), Pose.of(angles), heading, pitch, roll, style.left, style.build, self._shoulder_mm, over_table
        )


def _offset(point_mm: Vec2, facing_deg: float, right_mm: float, ahead_mm: float) -> Vec2:
    cos, sin = math.cos(math.radians(facing_deg)), math.sin(math.radians(facing_deg))
    return point_mm[0] + ahead_mm * cos + right_mm * sin, point_mm[1] + ahead_mm * sin - right_mm * cos
