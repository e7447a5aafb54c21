"""The simple filters. A stage takes a reading and the time since the one before, and returns a reading."""

import math
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from overhand_messages.glove import Glove
from overhand_messages.units import Vec3
from overhand_nodes.glove.quaternions import slerp

Stage = Callable[[Glove, float], Glove]

THUMB_THRESHOLD = 35.0
_LONGEST_STEP_S = 0.1  # a pause in the readings earns no longer step than this does


def toward(start: Vec3, end: Vec3, distance_mm: float) -> Vec3:
    """Go straight for `end`, but no further than a distance."""
    whole_mm = math.dist(start, end)
    if whole_mm <= distance_mm:
        return end
    x, y, z = (a + (b - a) * distance_mm / whole_mm for a, b in zip(start, end, strict=True))
    return x, y, z


class Average:
    """The mean pose over the last `window_s`."""

    def __init__(self, window_s: float) -> None:
        self._window_s, self._now_s = window_s, 0.0
        self._recent: deque[tuple[float, Glove]] = deque(maxlen=1000)

    def __call__(self, glove: Glove, elapsed_s: float) -> Glove:
        self._now_s += elapsed_s
        if glove.tracked:
            self._recent.append((self._now_s, glove))
            while self._recent[0][0] < self._now_s - self._window_s:
                self._recent.popleft()
        if not self._recent:
            return glove
        x, y, z = (sum(old.position_mm[axis] for _, old in self._recent) / len(self._recent) for axis in range(3))
        orientation = glove.orientation
        for count, (_, old) in enumerate(self._recent, 1):
            orientation = slerp(orientation, old.orientation, 1 / count)
        return replace(glove, position_mm=(x, y, z), orientation=orientation)


class Deadband:
    """Stands still until the reading is `radius_mm` away, and then trails it by that much."""

    def __init__(self, radius_mm: float) -> None:
        self._radius_mm = radius_mm
        self._last: Vec3 | None = None

    def __call__(self, glove: Glove, elapsed_s: float) -> Glove:
        if glove.tracked:
            self._last = toward(glove.position_mm, self._last or glove.position_mm, self._radius_mm)
        return replace(glove, position_mm=self._last or glove.position_mm)


class Delta:
    """Cuts each step to the speed that is allowed at the hand's height."""

    def __init__(self, limit_mm_s: Callable[[float], float]) -> None:
        self._limit_mm_s = limit_mm_s
        self._last: Vec3 | None = None

    def __call__(self, glove: Glove, elapsed_s: float) -> Glove:
        if glove.tracked:
            start = self._last or glove.position_mm
            self._last = toward(start, glove.position_mm, self._limit_mm_s(start[1]) * min(elapsed_s, _LONGEST_STEP_S))
        return replace(glove, position_mm=self._last or glove.position_mm)


def repair_thumb(glove: Glove, elapsed_s: float) -> Glove:
    """The thumb's sensor often reads straight in a fist. It then takes the least bend of the four fingers."""
    thumb, *fingers = glove.bends
    if thumb < THUMB_THRESHOLD < min(fingers):
        return replace(glove, bends=(min(fingers), *glove.bends[1:]))
    return glove
