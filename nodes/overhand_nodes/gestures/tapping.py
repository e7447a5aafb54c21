"""A hit by tapping: a fingertip comes briskly down to the table and goes up again from the same spot."""

import math
from collections import deque
from itertools import pairwise
from typing import NamedTuple

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.landing import TRAVEL_MM, Landing
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Machine, Verdict
from overhand_nodes.gestures.sample import CONTACT_MM, SURE, Finger, Point, Sample

#: The time that the fall before the contact, and the rise after it, may each take.
TRAVEL_S = 0.3
#: A fingertip's height is far noisier than a palm's. So either the palm dips with it, or it must travel farther.
#: Among several fingers, which hide one another and swap places, only the palm will do.
PALM_DIP_MM = 5.0
ALONE_MM = 22.0
#: A finger that stays down for longer is resting. A whole hand is often laid down only briefly.
CONTACT_S, WHOLE_HAND_CONTACT_S = 0.5, 0.3
#: A hand that crosses the table faster than this is only brushing it.
PASSING_MM_S = 300.0
#: How far the palm may stray during the contact.
STRAY_MM = 45.0
#: No finger moves faster than this about its palm. A reading that does is flickering between finger and table.
FASTEST_MM_S = 1500.0
#: A tip within this distance of where one was, about the palm, is the same finger.
SAME_FINGER_MM = 35.0
#: Taps that follow one another within this time are one knock on the table.
KNOCK_S = 0.75
#: Fingers that brush the table this soon after another gesture are only relaxing.
RELAX_S = 0.8


class _Reading(NamedTuple):
    time_s: float
    palm: Point
    finger: Finger
    is_doubtful: bool  # one of many fingers, or of a count that vision is unsure of
    offset: Point  # of the tip from the palm

    @classmethod
    def of(cls, finger: Finger, sample: Sample) -> "_Reading":
        tip, palm = finger.tip, sample.palm_now
        offset = Point(tip[0] - palm[0], tip[1] - palm[1], tip[2] - palm[2])
        return cls(sample.time_s, palm, finger, sample.pose not in ("one", "two") or sample.confidence < SURE, offset)

    def is_above(self, low: "_Reading", low_mm: float) -> bool:
        """`low_mm` is the height to measure from if the palm does not bear the low reading out."""
        if self.finger.touching or self.finger.tip.z <= CONTACT_MM:
            return False
        if self.palm.z - low.palm.z >= PALM_DIP_MM:
            return self.finger.tip.z - low.finger.tip.z >= TRAVEL_MM
        in_doubt = self.is_doubtful or low.is_doubtful or self.finger.is_down
        return not in_doubt and self.finger.tip.z - low_mm >= ALONE_MM


class _Track:
    """One fingertip's recent past."""

    def __init__(self, reading: _Reading) -> None:
        self.readings = deque([reading])
        #: The readings on the table, since the finger came down from above.
        self.contact: list[_Reading] = []

    def add(self, reading: _Reading) -> None:
        before = self.readings[-1]
        self.readings.append(reading)
        while self.readings[0].time_s < reading.time_s - TRAVEL_S:
            self.readings.popleft()
        if any(abs(b.offset.z - a.offset.z) > FASTEST_MM_S * (b.time_s - a.time_s) for a, b in pairwise(self.readings)):
            self.contact = []
        elif reading.finger.is_down and self._is_contact(reading):
            self.contact.append(reading)
        elif self.contact and before.time_s > self.contact[-1].time_s + TRAVEL_S:
            self.contact = []

    @property
    def has_lifted(self) -> bool:
        recent = {each.time_s: each.finger.tip.z for each in (*self.contact, *self.readings)}
        second_lowest_mm = max(sorted(recent.values())[:2])
        return self._was_above(self._lowest, second_lowest_mm, self.contact[-1].time_s)

    @property
    def _lowest(self) -> _Reading:
        return min(self.contact, key=lambda each: each.finger.tip.z)

    def _is_contact(self, reading: _Reading) -> bool:
        """A steep finger may still seem down once it has lifted."""
        if self.contact:
            return not reading.is_above(self._lowest, self._lowest.finger.tip.z)
        return self._was_above(reading, reading.finger.tip.z, -math.inf)

    def _was_above(self, low: _Reading, low_mm: float, since_s: float) -> bool:
        """It takes two frames, as one alone may be a stray reading."""
        return sum(each.is_above(low, low_mm) for each in self.readings if each.time_s > since_s) >= 2


class Tapping(Machine):
    gesture = "tap"

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._tracks: list[_Track] = []
        self._landing = Landing()
        self._ignore_until_s = -math.inf

    def step(self, sample: Sample) -> Verdict | None:
        self._landing.add(sample)
        self._follow(sample)
        verdicts = [verdict for track in self._tracks if track.contact and (verdict := self._judge(track, sample))]
        landed = any(track.contact and track.contact[0].time_s > self._ignore_until_s for track in self._tracks)
        self.progress = 0.5 * landed
        return min(verdicts, key=lambda verdict: bool(verdict.fault), default=None)

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        self.progress = 0.0
        for track in self._tracks:
            track.contact = []
        if done:
            self._ignore_until_s = sample.time_s + (KNOCK_S if done == "tap" else RELAX_S)

    def _follow(self, sample: Sample) -> None:
        """Pair tips with tracks, the nearest first, so that a finger that vanishes is not taken for its neighbour."""
        self._tracks = [track for track in self._tracks if track.readings[-1].time_s >= sample.time_s - TRAVEL_S]
        readings = [_Reading.of(finger, sample) for finger in sample.fingers]
        # A "finger" that points back at the player is a cuff or a fold of a sleeve.
        free = {n: each for n, each in enumerate(readings) if abs(each.palm.bearing_deg(each.finger.tip)) < 110}
        tracks = dict(enumerate(self._tracks))
        gaps = [(tracks[t].readings[-1].offset.across_to(free[r].offset), t, r) for t in tracks for r in free]
        for gap_mm, t, r in sorted(gaps):
            if gap_mm <= SAME_FINGER_MM and t in tracks and r in free:
                tracks.pop(t).add(free.pop(r))
        self._tracks += map(_Track, free.values())

    def _judge(self, track: _Track, sample: Sample) -> Verdict | None:
        first, last = track.contact[0], track.contact[-1]
        whole_hand = not self._landing.showed_fingers(first.time_s, sample.time_s)
        rested, slid = (
            last.time_s - first.time_s > (WHOLE_HAND_CONTACT_S if whole_hand else CONTACT_S),
            first.palm.across_to(sample.palm_now) > STRAY_MM,
        )
        slid |= last.time_s == sample.time_s and sample.speed_mm_s > PASSING_MM_S
        if not (rested or slid or track.has_lifted):
            return None
        track.contact = []
        track.readings = deque(each for each in track.readings if each.time_s >= last.time_s) or deque([last])
        if slid or sample.from_seat_mm > self.limits.reach_mm:
            return None
        if rested:
            return None if whole_hand else Verdict("tap", "the finger stayed on the table")
        if self._landing.only_took_off(first.time_s):
            return None
        if not self._landing.was_clear(first.time_s, sample.time_s):
            return Verdict("tap", "the hand was not seen clearly")
        if whole_hand and not self._landing.struck(first.time_s):
            return Verdict("tap", "the hand came down too gently")
        if first.time_s <= self._ignore_until_s:
            self._ignore_until_s = sample.time_s + KNOCK_S
            return None
        return Verdict("tap")
