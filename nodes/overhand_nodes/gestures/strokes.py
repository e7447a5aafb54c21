"""Movements: the draw that hits and the sweep that stands.

A stroke is judged from rest to rest, since reaching in and withdrawing begin or end in just the same way.
"""

import math
from abc import abstractmethod
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Counter, Machine, Verdict
from overhand_nodes.gestures.sample import Point, Sample, degrees_apart

MOVING_MM_S = 60.0
#: A stroke begins and ends below this speed, if only as the hand turns round.
TURNING_MM_S = 170.0
TURN_S = 0.2
#: A palm's reading wavers by this much. A hand that gains no more in the time given has stopped.
WAVER_MM, STOPPED_S = 16.0, 0.3
#: A palm that seems faster than this, or that makes this share of a stroke between two sightings,
#: has been mistaken for another part of the arm.
LEAP_MM_S, LEAP_SHARE = 2300.0, 0.65
#: Movements this far from the ideal direction are followed, so that a near miss can be explained.
FOLLOWED_DEG = 60.0
#: The open hand must be seen for this share of the stroke.
OPEN_SHARE = 0.5
#: A stroke may not climb or fall more than this for each millimetre that it covers.
SLOPE = 0.7
#: A stroke that begins this soon after the last is part of the same wave.
WAVE_S = 0.7


@dataclass
class Stroke:
    start: Sample
    end: Sample
    mark: Sample  # where it last gained ground
    from_rest: bool
    posed_s: float = 0.0
    moving_s: float = 0.0
    slowed: bool = False
    leapt: bool = False
    longest_step_mm: float = 0.0
    closing_s: float = 0.0  # since the mark: the time out of its pose, less the time in it

    @property
    def length_mm(self) -> float:
        return self.start.palm.across_to(self.end.palm)


class Stroking(Machine):
    """Follows movements in one direction, and judges each when the hand has settled."""

    #: How long the hand must stay, and the longest stroke as a multiple of the shortest.
    settle_s: float
    longest: float

    def __init__(self, limits: Limits, direction_deg: float) -> None:
        super().__init__(limits)
        self._direction_deg = direction_deg
        self._counter = Counter(0.1)
        self._recent: deque[Sample] = deque()
        self._stroke: Stroke | None = None
        #: Strokes that begin before this time do not count; and when the last one of any length was over.
        self.ignore_until_s = self.ended_s = -math.inf

    def step(self, sample: Sample) -> Verdict | None:
        self._recent.append(sample)
        while self._recent[0].time_s < sample.time_s - TURN_S:
            self._recent.popleft()
        bearing_deg = Point(0, 0, 0).bearing_deg(sample.velocity_mm_s)
        moving = sample.speed_mm_s > MOVING_MM_S and degrees_apart(bearing_deg, self._direction_deg) < FOLLOWED_DEG
        running = self._counter.count(moving, sample.elapsed_s)
        stroke = self._stroke
        if moving:
            stroke = self._stroke = stroke or self._begin(sample)
            self._extend(stroke, sample)
        if not stroke:
            return None
        stroke.slowed |= sample.speed_mm_s < TURNING_MM_S
        stroke.closing_s += sample.elapsed_s * (-1 if self._is_posed(sample) else 1)
        settled = (sample.time_s - stroke.mark.time_s) / self.settle_s
        fault = self._fault(stroke)
        along_mm = self._along(stroke.end.palm) - self._along(stroke.start.palm)
        gone = min(along_mm / self.limits.stroke_mm, 1.0)
        ignored = stroke.start.time_s < self.ignore_until_s
        progress = 0.7 * gone + 0.3 * min(settled, 1.0) * (gone == 1)
        self.progress = 0.0 if ignored or fault or gone < 0.4 else max(progress, self.progress)
        running &= sample.time_s < stroke.mark.time_s + STOPPED_S
        if running or (gone == 1 and settled < 1):
            return None
        self._stroke, self.progress = None, 0.0
        if gone < 0.7:
            return None
        self.ended_s = sample.time_s
        if ignored:
            self.ignore_until_s = sample.time_s + WAVE_S
        if ignored or not stroke.slowed or self._is_passing(stroke, sample):
            return None
        if gone < 1:
            if not stroke.from_rest:
                return None
            fault = fault or f"only {along_mm:.0f} mm long"
        return Verdict(self.gesture, fault)

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        self._recent.clear()
        self._stroke, self.progress = None, 0.0
        if done == self.gesture:
            self.ignore_until_s = sample.time_s + WAVE_S

    def _begin(self, sample: Sample) -> Stroke:
        """The stroke starts where the hand was farthest back, just before it was seen to move."""
        start = min(self._recent, key=lambda each: self._along(each.palm))
        return Stroke(
            start, sample, sample, any(each.elapsed_s and each.speed_mm_s < TURNING_MM_S for each in self._recent)
        )

    def _extend(self, stroke: Stroke, sample: Sample) -> None:
        if self._along(sample.palm) > self._along(stroke.end.palm):
            stroke.end = sample
        if self._along(sample.palm) > self._along(stroke.mark.palm) + WAVER_MM:
            stroke.mark, stroke.slowed, stroke.closing_s = sample, False, 0.0
        stroke.moving_s += sample.elapsed_s
        stroke.posed_s += sample.elapsed_s * self._is_posed(sample)
        for before, after in pairwise(self._recent):
            step_mm = before.palm_now.across_to(after.palm_now)
            stroke.leapt |= step_mm > LEAP_MM_S * after.elapsed_s
            stroke.longest_step_mm = max(stroke.longest_step_mm, step_mm)

    def _along(self, point: Point) -> float:
        angle = math.radians(self._direction_deg)
        return point.x * math.sin(angle) + point.y * math.cos(angle)

    @abstractmethod
    def _is_posed(self, sample: Sample) -> bool:
        """Whether the hand has the shape that this stroke needs."""

    def _is_passing(self, stroke: Stroke, now: Sample) -> bool:
        """Whether the hand is coming or going, which is not even an attempt."""
        return max(stroke.start.from_seat_mm, stroke.end.from_seat_mm) > self.limits.away_mm

    def _fault(self, stroke: Stroke) -> str | None:
        start, end, limits = stroke.start, stroke.end, self.limits
        if stroke.leapt or stroke.longest_step_mm > LEAP_SHARE * max(stroke.length_mm, limits.stroke_mm):
            return "the palm's position jumped"
        if (farthest_mm := max(start.from_seat_mm, end.from_seat_mm)) > limits.reach_mm:
            return f"{farthest_mm:.0f} mm from the seat"
        if stroke.length_mm > self.longest * limits.stroke_mm:
            return f"{stroke.length_mm:.0f} mm is too long"
        if (off_deg := degrees_apart(start.palm.bearing_deg(end.palm), self._direction_deg)) > limits.cone_deg:
            return f"{off_deg:.0f}° off the axis"
        if abs(end.palm.z - start.palm.z) > SLOPE * max(stroke.length_mm, limits.stroke_mm):
            return "the hand did not move level"
        if (taken_s := stroke.mark.time_s - start.time_s) > limits.stroke_s:
            return f"{taken_s:.1f} s is too slow"
        if not stroke.from_rest:
            return "the hand did not pause first"
        if stroke.posed_s < OPEN_SHARE * stroke.moving_s:
            return "the hand was not open"
        return None


class Sweeping(Stroking):
    gesture = "sweep"
    settle_s = 0.1
    longest = 4.0
    #: For this long after a sweep, the first one the other way is the hand coming back.
    RETURN_S = 8.0

    def __init__(self, limits: Limits, direction_deg: float) -> None:
        super().__init__(limits, direction_deg)
        self._swept_s = self._return_until_s = -math.inf

    def step(self, sample: Sample) -> Verdict | None:
        verdict = super().step(sample)
        if sample.from_seat_mm > self.limits.away_mm:
            self._return_until_s = -math.inf
        if sample.time_s < self._return_until_s:
            self.progress = 0.0
            if self.ended_s == sample.time_s:
                self._return_until_s = -math.inf
            return None
        if verdict and not verdict.fault:
            self._swept_s = sample.time_s
        return verdict

    def _fault(self, stroke: Stroke) -> str | None:
        """A reach for a glass is a sweep too, until the hand closes on it."""
        return super()._fault(stroke) or ("the hand closed as it stopped" if stroke.closing_s > 0 else None)

    def _is_posed(self, sample: Sample) -> bool:
        """Fingers that lie together are a flat hand, however few of them vision tells apart."""
        return sample.pose == "open" or sample.has_fingers_together

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        super().interrupt(sample, done)
        awaits_return = done == "sweep" and self._swept_s != sample.time_s
        self._return_until_s = sample.time_s + self.RETURN_S if awaits_return else -math.inf

    def doubt(self, sample: Sample, *, is_new: bool) -> None:
        super().interrupt(sample)
        self.ignore_until_s = sample.time_s + WAVE_S
        if is_new:
            self._return_until_s = sample.time_s + self.RETURN_S


class Drawing(Stroking):
    gesture = "draw"
    settle_s = 0.3
    longest = 2.6
    #: A draw that begins this soon after another kind of gesture is the hand going back to rest.
    RETURN_S = 1.5
    #: Unless it has first gone this far forward, to get ready.
    READY_MM = 60.0
    #: A hand that turns straight back has beckoned only if it kept this level, and within this share of the reach.
    BECKON_SLOPE, BECKON_REACH = 0.25, 0.8

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits, 180.0)
        self._ready_y = math.inf

    def step(self, sample: Sample) -> Verdict | None:
        if sample.palm.y > self._ready_y:
            self._ready_y, self.ignore_until_s = math.inf, -math.inf
        return super().step(sample)

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        super().interrupt(sample, done)
        if done == "draw":
            self._ready_y = math.inf
        elif done:
            self._ready_y, self.ignore_until_s = sample.palm.y + self.READY_MM, sample.time_s + self.RETURN_S

    def _is_passing(self, stroke: Stroke, now: Sample) -> bool:
        """Somebody may start to withdraw, and think better of it."""
        start, end = stroke.start.palm, stroke.end.palm
        turned_back = now.palm.y - end.y > 0.3 * stroke.length_mm
        lifted = end.z - start.z > self.BECKON_SLOPE * stroke.length_mm
        leaving = lifted or end.from_seat_mm > self.BECKON_REACH * self.limits.reach_mm
        return (turned_back and leaving) or super()._is_passing(stroke, now)

    def _is_posed(self, sample: Sample) -> bool:
        """An open hand beckons; fewer fingers must scratch the table."""
        return sample.pose == "open" or sample.is_flat or any(finger.is_down for finger in sample.fingers)
