"""People: their build, their arms and their bodies."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from overhand_messages.units import Vec2, Vec3
from overhand_nodes.simulator import poses, skeleton
from overhand_nodes.simulator.poses import Pose
from overhand_nodes.simulator.things import CLOTH, DARK_CLOTH, HAIR, SKIN, Shapes

Sleeve = Literal["none", "tight", "wide"]
TOUCHING_MM = 1.0
WRIST_DEVIATION_DEG = 25.0
FOREARM_MM, UPPER_ARM_MM = 255.0, 310.0


@dataclass(frozen=True)
class Build:
    """What stays the same about a person."""

    size: float = 1.0  # of a hand 188 mm long: a child of seven has 0.72, a large adult 1.15
    girth: float = 1.0  # 0.88 is slender, 1.12 stout
    sleeve: Sleeve = "none"
    dark: bool = False  # clothes that swallow infrared, and so drop out

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Build":
        sleeves: tuple[Sleeve, ...] = ("none", "tight", "wide")
        return cls(rng.uniform(0.72, 1.15), rng.uniform(0.88, 1.12), sleeves[rng.integers(3)], rng.random() < 0.25)

    @property
    def cloth(self) -> float:
        return DARK_CLOTH if self.dark else CLOTH


@dataclass(frozen=True)
class Arm:
    """A hand and its arm at one moment, in the rig's frame. A hand that would sink into the table rests on it."""

    palm_mm: Vec3  # the palm's centre, midway between its skin and the back of the hand
    pose: Pose = poses.OPEN
    heading_deg: float = 90.0  # anticlockwise from the x axis, so 90 points at the dealer's side
    pitch_deg: float = 0.0  # fingers up
    roll_deg: float = 0.0  # thumb up
    left: bool = False
    build: Build = Build()
    shoulder_mm: Vec3 | None = None  # by default, a seated person's, straight behind the hand
    over_table: bool = True  # if not, it can go lower than the table's top

    @cached_property
    def _placed(self) -> tuple[Shapes, float]:
        """The hand's capsules, and the height of their lowest point before the table stopped them."""
        placing = np.array([*self.palm_mm, self.heading_deg, self.pitch_deg, self.roll_deg], float)
        angles, build = np.array(self.pose.angles, float), self.build
        hand = skeleton.hand_shapes(angles, placing, float(build.size), float(build.girth), bool(self.left))
        lowest_mm = float((hand[:, 2:7:4] - hand[:, 3:8:4]).min())
        if lowest_mm < 0 and self.over_table:
            hand[:, 2:7:4] -= lowest_mm
        hand[:, 8] = SKIN
        return hand, lowest_mm

    @property
    def clearance_mm(self) -> float:
        """The gap under the hand's lowest point."""
        return max(self._placed[1], 0.0)

    @property
    def back_mm(self) -> Vec3:
        """The palm's centre as the camera sees it, on the back of the hand."""
        x, y, z = self.palm_mm
        return x, y, z - min(self._placed[1], 0.0) * self.over_table + 15 * self.build.size * self.build.girth

    @property
    def tips_mm(self) -> list[Vec3]:
        """The top of each digit's tip, from the thumb to the little finger, extended or not."""
        return [(x, y, z + radius) for x, y, z, radius in self._tips]

    @property
    def tip_clearances_mm(self) -> list[float]:
        return [max(z - radius, 0.0) for _, _, z, radius in self._tips]

    @property
    def touching(self) -> list[bool]:
        return [self.over_table and clearance < TOUCHING_MM for clearance in self.tip_clearances_mm]

    @property
    def fingers(self) -> int:
        return sum(self.pose.extended)

    @cached_property
    def _tips(self) -> list[list[float]]:
        tips: list[list[float]] = self._placed[0][skeleton.TIP_ROWS, 4:8].tolist()
        return tips

    def with_clearance(self, clearance_mm: float) -> "Arm":
        """Raised or lowered until its lowest point is this far over the table."""
        x, y, z = self.palm_mm
        return replace(self, palm_mm=(x, y, z - self._placed[1] + clearance_mm))

    def with_tip_at(self, point_mm: Vec2, clearance_mm: float = 0.0, digit: int = 1) -> "Arm":
        """Moved so that a fingertip is over a point, with the hand's lowest part `clearance_mm` over the table."""
        (x, y, z), (tip_x, tip_y, _) = self.with_clearance(clearance_mm).palm_mm, self.tips_mm[digit]
        return replace(self, palm_mm=(x + point_mm[0] - tip_x, y + point_mm[1] - tip_y, z))

    @cached_property
    def joints_mm(self) -> tuple[Vec3, Vec3, Vec3]:
        """Wrist, elbow and shoulder. The shoulder comes forward when the hand is out of reach."""
        size, heading = self.build.size, math.radians(self.heading_deg)
        ax, ay, az, _, bx, by, bz, _, _ = self._placed[0][skeleton.WRIST_ROW].tolist()
        x, y, z = (ax + bx) / 2, (ay + by) / 2, (az + bz) / 2
        shoulder = self.shoulder_mm or (x - 460 * size * math.cos(heading), y - 460 * size * math.sin(heading), 300.0)
        deviation = math.remainder(math.atan2(y - shoulder[1], x - shoulder[0]) - heading, math.tau)
        limit = math.radians(WRIST_DEVIATION_DEG)
        bearing = heading + min(max(deviation, -limit), limit)
        length = FOREARM_MM * size
        elbow_height = max((z + shoulder[2] - 190) / 2, 48 * size if self.over_table else z)
        rise = min(max(elbow_height - z, -0.8 * length), 0.8 * length)
        run = math.sqrt(length * length - rise * rise)
        elbow = x - run * math.cos(bearing), y - run * math.sin(bearing), z + rise
        lean = max(1 - UPPER_ARM_MM * size / max(math.dist(elbow, shoulder), 1.0), 0.0)
        sx, sy, sz = (at + lean * (to - at) for at, to in zip(shoulder, elbow, strict=True))
        return (x, y, z), elbow, (sx, sy, sz)

    @cached_property
    def shapes(self) -> Shapes:
        hand, build = self._placed[0], self.build
        wrist, elbow, shoulder = self.joints_mm
        thick = build.size * build.girth
        # Two bones side by side make the wrist wider than it is deep.
        rows = [[*hand[skeleton.WRIST_ROW, side : side + 4].tolist(), *elbow, 38 * thick, SKIN] for side in (0, 4)]
        if build.sleeve != "none":
            cuff_mm, elbow_mm = (32 * thick, 43 * thick) if build.sleeve == "tight" else (50 * thick, 57 * thick)
            share = (cuff_mm + 4) / (FOREARM_MM * build.size)
            x, y, z = (at + share * (to - at) for at, to in zip(wrist, elbow, strict=True))
            cuff = x, y, z - 0.25 * (cuff_mm - 30 * thick)  # loose cloth hangs
            rows = [[*row[:4], *cuff, 24 * thick, SKIN] for row in rows]
            rows.append([*cuff, cuff_mm, *elbow, elbow_mm, build.cloth])
        rows.append([*elbow, 41 * thick, *shoulder, 52 * thick, build.cloth])
        return np.concatenate([hand, rows])


@dataclass(frozen=True)
class Body:
    """A head and a torso."""

    neck_mm: Vec3  # midway between the shoulders: about 300 over the table when seated, 650 when standing
    facing_deg: float = 90.0
    lean_mm: float = 0.0  # how far the neck has come forward from there
    build: Build = Build()

    @cached_property
    def shapes(self) -> Shapes:
        size, cloth, facing = math.sqrt(self.build.size), self.build.cloth, math.radians(self.facing_deg)
        (x, y, z), cos, sin = self.neck_mm, math.cos(facing), math.sin(facing)

        def at(right: float, ahead: float, up: float) -> Vec3:
            return x + ahead * cos + right * sin, y + ahead * sin - right * cos, z + up

        lean, half = self.lean_mm, 150 * self.build.size
        drop = -0.3 * lean
        return np.array(
            [
                [*at(0, 1.3 * lean + 35, drop + 190), 76 * size, *at(0, 1.3 * lean + 5, drop + 195), 78 * size, HAIR],
                [*at(-half, lean, drop), 60 * size, *at(half, lean, drop), 60 * size, cloth],
                [*at(0, lean, drop - 70), 120 * size, *at(0, -30, -380), 135 * size, cloth],
            ]
        )
