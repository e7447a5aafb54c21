"""How a hand came down: a tap strikes the table, while a hand that is laid down slows as it nears it."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise

from overhand_nodes.gestures.sample import SURE, Sample

KEPT_S = 1.2
HALF_SURE = 0.45
#: The palm has landed when it is this near to its lowest.
LANDED_MM = 4.0
#: A strike makes most of its fall in the last moment, or else falls this far in it.
FALL_S, MOMENT_S = 0.3, 0.1
STRIKE_SHARE, STRIKE_MM = 0.7, 35.0
#: A tap's least fall before the contact, and rise after it.
TRAVEL_MM = 14.0


class Landing:
    """A hand's recent past."""

    def __init__(self) -> None:
        self._samples: deque[Sample] = deque()

    def add(self, sample: Sample) -> None:
        if self._samples and sample.time_s == self._samples[-1].time_s:
            self._samples.pop()
        self._samples.append(sample)
        while self._samples[0].time_s < sample.time_s - KEPT_S:
            self._samples.popleft()

    def showed_fingers(self, down_s: float, up_s: float) -> bool:
        """Whether one or two fingers were clearly out round a contact. A slack hand seems so now and then."""
        return self._mostly(lambda each: each.pose in ("one", "two") and each.confidence >= SURE, down_s, up_s)

    def was_clear(self, down_s: float, up_s: float) -> bool:
        """Whether it was plainly a hand throughout. Part of an arm may pass for one briefly, and jumps about."""
        if self._samples[0].time_s > down_s - FALL_S:
            return all(each.confidence >= SURE for each in self._samples)
        # Near the table one finger may seem to be two, which does not matter once the hand has been seen well.
        was_sure = any(each.confidence >= SURE and each.pose in ("one", "two") for each in self._samples)

        def is_clear(sample: Sample) -> bool:
            least = HALF_SURE if was_sure and sample.pose in ("one", "two") else SURE
            return sample.confidence >= least or sample.pose == "open" or sample.is_flat

        return self._mostly(is_clear, down_s, up_s)

    def struck(self, down_s: float) -> bool:
        """Whether the palm came down sharply for the contact that began then."""
        level_mm = min(each.palm_now.z for each in self._samples if each.time_s >= down_s) + LANDED_MM
        landings_s = [
            _between(level_mm, a.palm_now.z, b.palm_now.z, a.time_s, b.time_s)
            for a, b in pairwise(self._samples)
            if a.palm_now.z > level_mm >= b.palm_now.z and b.time_s >= down_s - MOMENT_S
        ]
        if not landings_s:
            return False
        last_mm, whole_mm = (self._highest_mm(landings_s[0], each_s) - level_mm for each_s in (MOMENT_S, FALL_S))
        return last_mm >= max(min(STRIKE_SHARE * whole_mm, STRIKE_MM), LANDED_MM)

    def only_took_off(self, down_s: float) -> bool:
        """Whether the palm has risen since a contact, but had not come down for it, as when a resting hand leaves."""
        before_mm = [each.palm_now.z for each in self._samples if down_s - FALL_S <= each.time_s <= down_s]
        if len(before_mm) < 2 or max(before_mm) > before_mm[-1] + LANDED_MM:
            return False
        return self._samples[-1].palm_now.z > before_mm[-1] + TRAVEL_MM

    def bounce_mm(self) -> float | None:
        """The height of the fingertips at the bottom of a dip that the hand has just made, if it has."""
        low = min(self._samples, key=lambda each: each.palm_now.z)
        above_s = [each.time_s - low.time_s for each in self._samples if each.palm_now.z >= low.palm_now.z + TRAVEL_MM]
        fell, rose = (any(0 < way * each_s <= FALL_S for each_s in above_s) for way in (-1, 1))
        if not (fell and rose and low.aim and self.showed_fingers(low.time_s, low.time_s)):
            return None
        return min(tip.z for tip in low.aim)

    def _mostly(self, holds: Callable[[Sample], bool], down_s: float, up_s: float) -> bool:
        around = [each for each in self._samples if down_s - FALL_S <= each.time_s <= up_s]
        return 2 * sum(map(holds, around)) > len(around)

    def _highest_mm(self, until_s: float, seconds: float) -> float:
        from_s = until_s - seconds
        return max(
            _between(max(from_s, a.time_s), a.time_s, b.time_s, a.palm_now.z, b.palm_now.z)
            for a, b in pairwise(self._samples)
            if from_s < b.time_s and a.time_s < until_s
        )


def _between(at: float, start: float, end: float, first: float, last: float) -> float:
    return first + (last - first) * (at - start) / (end - start)
