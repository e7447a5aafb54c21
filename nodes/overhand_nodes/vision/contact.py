"""The gap under a fingertip through time, and whether it has closed."""

import math
from collections.abc import Sequence

#: A tip comes down when its gap is less than the first, and lifts when it is more than the second.
TOUCH_MM, RELEASE_MM = 7.0, 9.5
CAUTION = 1.0  # standard deviations by which the gap must be under `TOUCH_MM`
LEAST_DOUBT_MM = 1.5
#: What the palm does not account for: a still finger's wandering, and a share of the palm's own movement.
WANDER_MM2_S, LOOSENESS = 10.0, 0.15
PALM_JITTER_MM = 8.0  # a sloping hand's height jumps about, so a small rise is mostly discounted
SUDDEN_SIGMAS = 4.5  # a reading that is farther out than this means that the finger has moved


class Gap:
    """A Kalman filter. A tip in plain sight is followed at once; one that hides is judged over several frames."""

    def __init__(self, gap_mm: float, doubt_mm: float) -> None:
        self._mm, self._variance = gap_mm, max(doubt_mm, LEAST_DOUBT_MM) ** 2

    def carry(self, palm_moved_mm: Sequence[float], elapsed_s: float) -> None:
        rise_mm = palm_moved_mm[2]
        self._mm = max(self._mm + rise_mm**3 / (rise_mm**2 + PALM_JITTER_MM**2), -1.0)
        self._variance += WANDER_MM2_S * abs(elapsed_s) + (LOOSENESS * math.hypot(*palm_moved_mm)) ** 2

    def measure(self, gap_mm: float, doubt_mm: float) -> None:
        surprise_mm, noise = gap_mm - self._mm, max(doubt_mm, LEAST_DOUBT_MM) ** 2
        self._variance += max(surprise_mm**2 - SUDDEN_SIGMAS**2 * (self._variance + noise), 0.0)
        gain = self._variance / (self._variance + noise)
        self._mm, self._variance = self._mm + gain * surprise_mm, (1 - gain) * self._variance

    def is_closed(self, was_closed: bool) -> bool:
        return self._mm < (RELEASE_MM if was_closed else TOUCH_MM - CAUTION * math.sqrt(self._variance))
