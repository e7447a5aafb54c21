"""Simulated hands, varied well beyond one skeleton's proportions so that real ones fall inside the range."""

from typing import NamedTuple

import cv2
import numpy as np

from overhand_messages.units import Vec2
from overhand_nodes.simulator import poses, skeleton
from overhand_nodes.simulator.anatomy import Arm, Build
from overhand_nodes.simulator.poses import Pose
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Faults
from overhand_nodes.simulator.things import Shapes
from overhand_nodes.vision.arrays import Floats, Readings

SIGNS = [pose.extended for ways in poses.COUNTS.values() for pose in ways]
COMMON_SIGNS = [
    pose.extended for pose in (*[poses.FIST] * 3, poses.POINT, poses.POINT, poses.V, poses.OPEN, poses.FLAT)
]
#: Poses for reaching down to the table, each with its range of pitches.
REACHING = (
    *[(poses.TAP, -32, 0)] * 4, *[(poses.POINT, -55, -15)] * 4, (poses.TAP_TWO, -32, 0), (poses.TAP_TWO, -32, 0),
    (poses.TAP_ALL, -18, 8), *[(poses.RELAXED, -8, 20)] * 3, (poses.FLAT, -20, 5), (poses.OPEN, -20, 5),
)  # fmt: skip


class VariedHand(NamedTuple):
    shapes: Shapes
    palm_mm: Floats
    last_bones: Floats  # of the extended digits: x, y, z and radius at the joint and at the tip
    is_reaching: bool  # down to the table
    is_lifelike: bool  # whether its fingers are of a thickness that people's have

    def moved(self, rng: np.random.Generator) -> "VariedHand":
        """A little to one side, and at a new height."""
        hand = self.shapes[: skeleton.WRIST_ROW]
        clearance_mm = rng.choice([0.0, *rng.uniform(0, (22, 70))]) if self.is_reaching else rng.uniform(0, 170)
        shift = np.array([*rng.uniform(-8, 8, 2), clearance_mm - (hand[:, 2:7:4] - hand[:, 3:8:4]).min(), 0.0])
        shapes = self.shapes + np.concatenate([shift, shift, [0.0]])
        return self._replace(shapes=shapes, palm_mm=self.palm_mm + shift[:3], last_bones=self.last_bones + shift)


def random_scene(rng: np.random.Generator) -> Scene:
    rig = Rig(
        height_mm=rng.choice([rng.uniform(1200, 1450), rng.uniform(1200, 2050)]),
        tilt_deg=rng.uniform(0, 16),
        tilt_toward_deg=rng.uniform(0, 360),
        rotation_deg=rng.uniform(-8, 8),
        table_mm=(1500.0, 1000.0),
        resolution=(768, 636) if rng.random() < 0.12 else (512, 424),
    )
    faults = Faults(
        noise=rng.uniform(0.7, 1.5),
        flying=rng.uniform(0, 0.6),
        edge_dropouts=rng.uniform(0, 0.3),
        multipath_mm=rng.uniform(0, 4),
    )
    return Scene(rig, faults, int(rng.integers(2**31)))


def smeared(image_mm: Readings, amount: float) -> Readings:
    """As through a softer lens, which mixes each reading with those beside it."""
    taps, seen = np.array([amount, 1, amount]), image_mm > 0
    total, weight = (cv2.sepFilter2D(each.astype(np.float32), -1, taps, taps) for each in (image_mm, seen))
    return np.asarray(np.rint(total / np.maximum(weight, 1)) * seen, np.uint16)


def signing_hands(rng: np.random.Generator) -> list[VariedHand]:
    """Two rows that face each other. Most make signs, and some reach for the table."""
    middle_mm = rng.uniform(-120, 120)
    return [
        _random_hand(rng, (x + rng.uniform(-15, 15), middle_mm + 160 * side), -90.0 * side, rng.random() < 0.22)
        for x in (-480, -160, 160, 480)
        for side in (-1, 1)
    ]


def reaching_hands(rng: np.random.Generator) -> list[VariedHand]:
    """One row, anywhere from the near edge to the far half, where fingers point away from the camera."""
    y, heading_deg = rng.uniform(-300, 280), rng.uniform(80, 100)
    return [_random_hand(rng, (x, y + rng.uniform(-30, 30)), heading_deg, True) for x in range(-600, 601, 240)]


def far_hands(rng: np.random.Generator) -> list[VariedHand]:
    """One row that the camera sees from behind, where a finger that reaches down is hard to tell from a fist."""
    y = rng.uniform(50, 320)
    places = [(x, y + rng.uniform(-30, 30)) for x in range(-600, 601, 240)]
    return [_random_hand(rng, at_mm, rng.uniform(80, 100), rng.random() < 0.7) for at_mm in places]


def _random_hand(rng: np.random.Generator, at_mm: Vec2, heading_deg: float, reaching: bool) -> VariedHand:
    if reaching:
        pose, steepest, flattest = REACHING[rng.integers(len(REACHING))]
        roll_deg = rng.normal(10, 14) if pose == poses.RELAXED else rng.normal(0, 8)
        pose, pitch_deg = pose.sloppy(rng, rng.uniform(0.3, 1.2)), rng.uniform(steepest, flattest)
    else:
        pose, pitch_deg = _random_sign(rng), rng.choice([rng.normal(0, 10), rng.uniform(-45, 25)])
        roll_deg = rng.normal(0, 12) if sum(pose.extended) > 1 or rng.random() < 0.6 else rng.uniform(-75, 75)
        if rng.random() < 0.3:
            pitch_deg, roll_deg = pitch_deg / 2, roll_deg + 180
    build, heading_deg = Build.random(rng), heading_deg + rng.uniform(-12, 12)
    bearing = np.radians(heading_deg + rng.normal(0, 10))
    shoulder_mm = at_mm[0] - 520 * np.cos(bearing), at_mm[1] - 520 * np.sin(bearing), rng.uniform(200, 350)
    arm = Arm(
        (*at_mm, rng.uniform(60, 160)), pose, heading_deg, pitch_deg, roll_deg, rng.random() < 0.5, build, shoulder_mm
    )

    shapes = arm.shapes.copy()
    ends = shapes[:, :8].copy().reshape(-1, 2, 4)  # x, y, z and radius of each capsule's two ends
    digits = ends[:15].reshape(5, 6, 4)
    lengths = rng.uniform(0.93 if reaching else 0.78, 1.08) * rng.uniform(0.94, 1.05, (5, 1, 1))
    lengths[0] = rng.uniform(0.85, 1.25)  # a thumb's joint is deep in the hand, so what shows of it varies most
    digits[..., :3] = digits[:, :1, :3] + lengths * (digits[..., :3] - digits[:, :1, :3])
    digits[..., 3] *= rng.uniform(0.88, 1.12, (5, 1))
    lifelike = reaching or rng.random() < 0.3
    if not lifelike:  # as a sensor of another kind swells or wears away what it sees
        ends[..., 3] += rng.uniform(-2.0, 4.0)
        digits[..., 3] *= rng.uniform(1.0, 1.15, (5, 1))
        digits[1:, :3, 3] *= rng.choice([1.0, rng.uniform(1.0, 1.4)])
    ends[15 : skeleton.WRIST_ROW, :, 3] *= rng.uniform(0.9, 1.25)
    ends[skeleton.WRIST_ROW : skeleton.WRIST_ROW + 3, :, 3] *= rng.choice([1.0, rng.uniform(0.8, 1.45)])
    shapes[:, :8] = ends.reshape(-1, 8)
    return VariedHand(shapes, np.array(arm.back_mm), digits[np.array(pose.extended), -2:], reaching, lifelike)


def _random_sign(rng: np.random.Generator) -> Pose:
    """Mostly the signs that people make, and now and then any digits at all."""
    signs = COMMON_SIGNS if rng.random() < 0.5 else SIGNS
    thumb_out, *out = signs[rng.integers(len(signs))] if rng.random() < 0.68 else rng.random(5) < 0.68
    straight = np.array(out)
    # Tendons are shared, so a finger folds less at its knuckle the more of the others are straight.
    loosest = 25 if rng.random() < 0.2 else 56 - 9 * straight.sum()
    folded = rng.uniform(loosest, 95) + rng.normal(0, rng.uniform(3, 10), 4)
    knuckles = np.where(straight, rng.uniform(-8, 16) + rng.normal(0, 4, 4), folded)
    curls = np.where(straight, abs(rng.normal(0, 8) + rng.normal(0, 4, 4)), rng.uniform(85, 108) + rng.normal(0, 4, 4))
    together = rng.random() < (0.35 if straight.all() else 0.03)
    gaps = rng.uniform(-1.5, 3, 3) if together else rng.uniform(8, 24) * rng.uniform(0.6, 1.3, 3)
    if not together and straight.sum() == 2:
        gaps = np.maximum(gaps, rng.uniform(10, 35))
    spreads = np.concatenate([[0.0], np.cumsum(gaps * np.where(straight[1:] & straight[:-1], 1.0, 0.4))])
    spreads = np.where(straight, spreads - spreads[:3].mean() * rng.uniform(0.7, 1.3) + rng.normal(0, 5), 0.0)
    thumb = rng.uniform((42, -5, -15), (95, 25, 10)) if thumb_out else rng.uniform((14, 12, 14), (34, 55, 48))
    if not thumb_out and rng.random() < (0.25 if straight.any() else 0.45):  # lying straight beside the index finger
        thumb = rng.uniform((3, -8, 0), (22, 25, 10))
        thumb[2] += max(thumb[0] - thumb[2] - 18, 0)
    return Pose.of(np.concatenate([knuckles, curls, spreads, thumb]).tolist())
