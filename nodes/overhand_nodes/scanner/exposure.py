"""Gathering the frames of one scan."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from overhand_calibration.surface import Surface, measure_surface
from overhand_messages import Depth

FRAMES = 16  # enough to average the noise down to a quarter
MOST_FRAMES = 45
_NEAREST_MM = 300  # what is nearer is on the lens
_MOVED_MM = 30


def is_blank(image_mm: NDArray[np.uint16]) -> bool:
    """Whether the camera sees next to nothing, as when it starts or is covered."""
    sample = image_mm[::16, ::16]
    return bool(np.count_nonzero(sample > _NEAREST_MM) < 0.03 * sample.size)


class Exposure:
    """Waits a little for the scene to keep still."""

    def __init__(self) -> None:
        self._frames: deque[NDArray[np.uint16]] = deque(maxlen=FRAMES)
        self._count = 0

    def add(self, depth: Depth) -> Surface | None:
        """The scene, once it has been seen for long enough."""
        self._frames.append(depth.image_mm.copy())
        self._count += 1
        if self._count >= MOST_FRAMES or (self._count >= FRAMES and self._is_still()):
            return measure_surface(depth.camera, self._frames)
        return None

    def _is_still(self) -> bool:
        first, last = (self._frames[index][::4, ::4].astype(np.int32) for index in (0, -1))
        moved = (np.abs(last - first) > _MOVED_MM) & (first > 0) & (last > 0)
        # Edges flicker in thin lines; what really moves changes whole patches.
        return bool(np.mean(moved[1:, 1:] & moved[:-1, 1:] & moved[1:, :-1] & moved[:-1, :-1]) < 0.001)
