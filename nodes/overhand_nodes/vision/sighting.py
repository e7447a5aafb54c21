"""A hand as one frame shows it."""

import math
from collections.abc import Sequence

from msgspec import Struct

from overhand_messages.hands import Shape
from overhand_messages.units import Pixel, Vec2, Vec3

FINGER_BEARING_DEG = 50.0  # from the hand's axis; farther round there is a thumb
VEE_DEG = (9.0, 55.0)  # between the tips, seen from the palm's centre
FLAT_FAN_DEG = 46.0  # of four fingers that lie together
FOLDED_REACH, STRAIGHT_REACH = 1.5, 2.2  # in palm radii


class Finger(Struct):
    pixel: Pixel
    position_mm: Vec3
    direction: Vec3
    gap_mm: float  # between its tip and the surface
    doubt_mm: float  # how far out that is likely to be
    bearing_deg: float  # of its tip from the palm's centre, clockwise from the hand's heading
    reach: float  # of its tip from there, in palm radii


class Sighting(Struct):
    pixel: Pixel
    position_mm: Vec3
    wrist_mm: Vec3
    heading_deg: float
    arm_mm: Vec2  # a point well up the arm
    arm_is_sure: bool  # false where it may have been confused with another
    fingers: list[Finger]
    likelihoods: list[float]  # of 0 to 5 fingers
    visible: float  # 1 if nothing hides any of the hand, down to 0


def shape_of(fingers: Sequence[Finger]) -> Shape:
    bearings = sorted(finger.bearing_deg for finger in fingers)
    if len(fingers) >= 4:
        fan_deg = min(bearings[3] - bearings[0], bearings[-1] - bearings[-4])
        return "flat" if fan_deg < FLAT_FAN_DEG else "open"
    if not fingers:
        return "fist"
    if max(-bearings[0], bearings[-1]) < FINGER_BEARING_DEG:
        if len(fingers) == 1:
            return "point"
        if len(fingers) == 2 and VEE_DEG[0] < bearings[1] - bearings[0] < VEE_DEG[1]:
            return "vee"
    return "other"


def openness_of(fingers: Sequence[Finger]) -> float:
    straightness = ((finger.reach - FOLDED_REACH) / (STRAIGHT_REACH - FOLDED_REACH) for finger in fingers)
    return min(sum(min(max(each, 0.3), 1.0) for each in straightness) / 4, 1.0)


def thumb_side(fingers: Sequence[Finger]) -> float:
    """1 if a thumb stands out on the right, -1 on the left, and 0 if that cannot be told."""
    bearings = sorted((finger.bearing_deg for finger in fingers), key=abs)
    if len(bearings) < 2 or abs(bearings[-1]) < max(FINGER_BEARING_DEG, abs(bearings[-2]) + 12):
        return 0.0
    return math.copysign(1.0, bearings[-1])
