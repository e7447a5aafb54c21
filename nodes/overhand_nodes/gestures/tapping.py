"""A hit by tapping: a fingertip comes down to the table and goes up again from the same spot."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Machine, Verdict
from overhand_nodes.gestures.sample import Finger, Point, Sample

#: A finger's upper side is this low only on the table, or a frame away from it.
CONTACT_MM = 20.0
#: The least fall before the contact, and rise after it.
TRAVEL_MM = 14.0
FALL_S = 0.4
#: A finger that stays down for longer is resting.
CONTACT_S = 0.5
#: How far a tapping fingertip may stray from the spot, and the palm from where it was.
SPOT_MM = 45.0
#: Taps that follow one another within this time are one knock on the table.
KNOCK_S = 0.75
#: No finger moves faster than this about its palm. A reading that does is flickering between finger and table.
FASTEST_MM_S = 1500.0


@dataclass
class _Contact:
    time_s: float
    spot: Point
    palm: Point
    after: list[Sample] = field(default_factory=list)


class Tapping(Machine):
    gesture = "tap"

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._recent: deque[Sample] = deque()
        self._contact: _Contact | None = None
        self._knocking_until_s = 0.0

    def step(self, sample: Sample) -> Verdict | None:
        while self._recent and self._recent[0].time_s < sample.time_s - FALL_S:
            self._recent.popleft()
        verdict = self._follow(self._contact, sample) if self._contact else None
        if self._contact:
            return None
        if not verdict:
            self._contact = self._landing(sample)
        self._recent.append(sample)
        self.progress = 0.5 if self._contact and sample.time_s > self._knocking_until_s else 0.0
        return verdict

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        self._recent.clear()
        self._contact, self.progress = None, 0.0
        if done == "tap":
            self._recent.append(sample)
            self._knocking_until_s = sample.time_s + KNOCK_S

    def _landing(self, sample: Sample) -> _Contact | None:
        if sample.from_seat_mm > self.limits.reach_mm:
            return None
        for finger in sorted(filter(_is_down, sample.fingers), key=lambda finger: finger.tip.z):
            ahead = abs(sample.palm.bearing_deg(finger.tip)) < 110
            if ahead and _was_above(finger.tip, self._recent) and _is_steady(finger.tip, [*self._recent, sample]):
                return _Contact(sample.time_s, finger.tip, sample.palm)
        return None

    def _follow(self, contact: _Contact, sample: Sample) -> Verdict | None:
        finger = _nearest(contact.spot, sample)
        if finger and _is_down(finger):
            contact.spot = contact.spot._replace(z=min(contact.spot.z, finger.tip.z))
            contact.after.clear()
        else:
            contact.after.append(sample)
        slid = contact.palm.across_to(sample.palm) > SPOT_MM
        lifted = _was_above(contact.spot, contact.after)
        if not (lifted or slid or sample.time_s > contact.time_s + CONTACT_S + 0.1):
            return None
        self._contact = None
        self._recent = deque(contact.after)
        if slid or not _is_steady(contact.spot, contact.after):
            return None
        if not lifted:
            return Verdict("tap", "the finger stayed on the table") if sample.pose in ("one", "two") else None
        if contact.time_s <= self._knocking_until_s:
            self._knocking_until_s = sample.time_s + KNOCK_S
            return None
        return Verdict("tap")


def _is_down(finger: Finger) -> bool:
    return bool(finger.touching) or finger.tip.z <= CONTACT_MM


def _nearest(spot: Point, sample: Sample) -> Finger | None:
    finger = min(sample.fingers, key=lambda finger: spot.across_to(finger.tip), default=None)
    return finger if finger and spot.across_to(finger.tip) <= SPOT_MM else None


def _was_above(spot: Point, samples: Iterable[Sample]) -> bool:
    """Whether a fingertip was well above the spot, in two frames: one alone may be a stray reading."""
    fingers = (_nearest(spot, sample) for sample in samples)
    return sum(1 for finger in fingers if finger and not _is_down(finger) and finger.tip.z >= spot.z + TRAVEL_MM) >= 2


def _is_steady(spot: Point, samples: Iterable[Sample]) -> bool:
    seen = [(each.time_s, finger.tip.z - each.palm.z) for each in samples if (finger := _nearest(spot, each))]
    return all(abs(z - then_z) <= FASTEST_MM_S * (time_s - then_s) for (then_s, then_z), (time_s, z) in pairwise(seen))
