"""A hand as its seat sees it: x to the player's right, y along the seat's axis toward the dealer, z up."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from overhand_messages.hands import Hand, Tip
from overhand_messages.units import Vec2, Vec3

Pose = Literal["closed", "one", "two", "open", "unclear"]

#: Positions are medians, and speeds are averages, over about this long.
SMOOTHING_S = 0.09
#: A tip this far round the palm from the longest finger is a thumb, which people often leave out when they point.
THUMB_DEG = 55.0
#: A tip that reaches less than this share of the longest finger is a knuckle, or a finger half folded.
FOLDED = 0.66
MIN_CONFIDENCE = 0.3
#: A finger's upper side is this low only on the table, or a frame away from it.
CONTACT_MM = 20.0
#: The very end of a finger that points steeply down is hidden from the camera, so it reads up to this much higher.
STEEP_MM = 20.0
#: Three fingers that are this open are a flat hand with one hidden.
OPENNESS = 0.55
#: Fingertips this near to one another have no gap between them.
TOGETHER_MM = 22.0
#: A flat hand's fingers fall no more steeply than this from the palm.
FLAT_SLOPE = 0.35
#: A hand that is less open than this shows a knuckle, not a finger.
KNUCKLE_OPENNESS = 0.1
#: Vision must be this sure of a pose that is held, or of an open hand that begins a bet.
SURE = 0.7
#: A hand is spread if its openness, and vision's confidence, are both this high.
SPREAD = 0.9


class Point(NamedTuple):
    x: float
    y: float
    z: float

    @property
    def from_seat_mm(self) -> float:
        return math.hypot(self.x, self.y)

    def across_to(self, other: "Point") -> float:
        """The distance between the two, seen from above."""
        return math.hypot(other.x - self.x, other.y - self.y)

    def bearing_deg(self, other: "Point") -> float:
        """The direction of the other point: 0 toward the dealer, 90 to the right."""
        return math.degrees(math.atan2(other.x - self.x, other.y - self.y))


class Finger(NamedTuple):
    tip: Point
    touching: bool | None
    slope: float  # its fall from the palm, for each millimetre that it reaches
    bearing_deg: float | None  # of the finger itself, where vision gives its direction

    @property
    def is_down(self) -> bool:
        steepness = min(max(2 * self.slope - 1, 0.0), 1.0)
        return bool(self.touching) or self.tip.z <= CONTACT_MM + STEEP_MM * steepness


def degrees_apart(first_deg: float, second_deg: float) -> float:
    return abs((first_deg - second_deg + 180) % 360 - 180)


@dataclass(frozen=True)
class SeatFrame:
    centre_mm: Vec2
    axis: Vec2  # a unit vector

    @classmethod
    def facing(cls, centre_mm: Vec2, dealer_mm: Vec2) -> "SeatFrame":
        angle = math.atan2(dealer_mm[0] - centre_mm[0], dealer_mm[1] - centre_mm[1])
        return cls(centre_mm, (math.sin(angle), math.cos(angle)))

    def bearing_deg(self, direction: Vec3) -> float:
        return math.degrees(math.remainder(math.atan2(direction[0], direction[1]) - math.atan2(*self.axis), math.tau))

    def from_table(self, position_mm: Vec3) -> Point:
        x, y = position_mm[0] - self.centre_mm[0], position_mm[1] - self.centre_mm[1]
        return Point(x * self.axis[1] - y * self.axis[0], x * self.axis[0] + y * self.axis[1], position_mm[2])


@dataclass(frozen=True, slots=True)
class Sample:
    time_s: float
    elapsed_s: float  # since the sample before
    palm: Point  # smoothed, and so a little late
    palm_now: Point
    velocity_mm_s: Point
    pose: Pose
    confidence: float
    openness: float | None
    is_spread: bool  # plainly, and with straight fingers, as no slack hand is
    fingers: list[Finger]
    aim: list[Point]  # the fingertips, less a thumb that sticks out

    @property
    def speed_mm_s(self) -> float:
        """Over the table; rising and falling do not count."""
        return math.hypot(self.velocity_mm_s.x, self.velocity_mm_s.y)

    @property
    def is_flat(self) -> bool:
        """Whether level fingers lie side by side. Vision may tell only two of them apart, and be unsure how many."""
        return self.has_fingers_together and all(
            each.slope < FLAT_SLOPE for each in self.fingers if each.tip in self.aim
        )

    @property
    def has_fingers_together(self) -> bool:
        """The outermost of several may be a thumb, and stand apart."""
        tips = sorted(self.aim, key=self.palm_now.bearing_deg)
        joined = sum(left.across_to(right) < TOGETHER_MM for left, right in pairwise(tips))
        return joined >= max(len(tips) - 2, 1)

    @property
    def droop(self) -> float:
        """The usual fall of its fingers from the palm, for each millimetre that they reach.

        A spread hand does not droop, however it is tipped.
        """
        return median(finger.slope for finger in self.fingers) if self.fingers and not self.is_spread else 0.0

    @property
    def finger_reach_mm(self) -> float:
        return max((self.palm_now.across_to(finger.tip) for finger in self.fingers), default=0.0)

    @property
    def from_seat_mm(self) -> float:
        return self.palm.from_seat_mm


class Sampler:
    """Turns one hand's frames into samples."""

    def __init__(self, frame: SeatFrame) -> None:
        self._frame = frame
        self._raw: deque[tuple[float, Point]] = deque()
        self._smooth: deque[tuple[float, Point]] = deque()

    def take(self, hand: Hand, time_s: float) -> Sample:
        raw = self._frame.from_table(hand.position_mm)
        elapsed_s = time_s - self._raw[-1][0] if self._raw else 0.0
        self._raw.append((time_s, raw))
        while self._raw[0][0] < time_s - SMOOTHING_S:
            self._raw.popleft()
        palm = Point(*map(median, zip(*(point for _, point in self._raw), strict=True)))
        self._smooth.append((time_s, palm))
        while len(self._smooth) > 1 and self._smooth[1][0] <= time_s - SMOOTHING_S:
            self._smooth.popleft()
        then_s, then = self._smooth[0]
        velocity = Point(*((now - old) / ((time_s - then_s) or 1) for now, old in zip(palm, then, strict=True)))
        fingers = [_finger(self._frame, raw, tip) for tip in hand.tips]
        aim = _without_thumb(raw, [finger.tip for finger in fingers])
        is_spread = hand.shape == "open" and min(hand.confidence, hand.openness or 0.0) >= SPREAD
        shape = _pose_of(hand, aim), hand.confidence, hand.openness, is_spread
        return Sample(time_s, elapsed_s, palm, raw, velocity, *shape, fingers, aim)


def _finger(frame: SeatFrame, palm: Point, tip: Tip) -> Finger:
    place = frame.from_table(tip.position_mm)
    bearing_deg = frame.bearing_deg(tip.direction) if tip.direction else None
    return Finger(place, tip.touching, (palm.z - place.z) / max(palm.across_to(place), 1.0), bearing_deg)


def _without_thumb(palm: Point, tips: list[Point]) -> list[Point]:
    if not 2 <= len(tips) <= 3:
        return tips
    thumb, *rest = sorted(tips, key=palm.across_to)
    if palm.across_to(thumb) < FOLDED * palm.across_to(rest[-1]):
        return rest
    sticks_out = all(degrees_apart(palm.bearing_deg(thumb), palm.bearing_deg(tip)) > THUMB_DEG for tip in rest)
    return rest if sticks_out else tips


def _shows_only_a_thumb(hand: Hand) -> bool:
    if len(hand.tips) != 1 or hand.heading_deg is None:
        return False
    return (
        degrees_apart(Point(*hand.position_mm).bearing_deg(Point(*hand.tips[0].position_mm)), hand.heading_deg)
        > THUMB_DEG
    )


def _pose_of(hand: Hand, aim: list[Point]) -> Pose:
    if hand.confidence < MIN_CONFIDENCE:
        return "unclear"
    if hand.shape in ("open", "flat") or hand.fingers > 3 or (len(aim) == 3 and (hand.openness or 0) >= OPENNESS):
        return "open"
    if hand.fingers == 0 or (hand.openness or 1) < KNUCKLE_OPENNESS or _shows_only_a_thumb(hand):
        return "closed"
    if hand.fingers != len(hand.tips):
        return "unclear"
    return "one" if len(aim) == 1 else "two" if len(aim) == 2 else "unclear"
