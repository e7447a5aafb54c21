"""The empty scene: a depth and a noise for every pixel."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand_calibration.lens import BAND_ROWS
from overhand_messages.depth import Camera

_OUTLIER_MM = 25.0  # from the median: a passing hand, or an edge that flickers between table and floor
_RAISED_MM = 7.0


@dataclass(frozen=True)
class Surface:
    camera: Camera
    depth_mm: NDArray[np.float32]  # 0 where unknown
    noise_mm: NDArray[np.float32]


def measure_surface(camera: Camera, frames: Sequence[NDArray[np.uint16]]) -> Surface:
    """Average frames, ignoring what passes through a minority of them."""
    bands = [np.s_[top : top + BAND_ROWS] for top in range(0, len(frames[0]), BAND_ROWS)]
    median = np.concatenate([_median_reading([frame[band] for frame in frames]) for band in bands])
    count, total, squares = (np.zeros_like(median) for _ in range(3))
    for frame in frames:
        deviation = frame - median
        agrees = (frame > 0) & (np.abs(deviation) <= _OUTLIER_MM)
        deviation *= agrees
        count += agrees
        total += deviation
        squares += deviation * deviation
    mean = total / np.maximum(count, 1)
    depth_mm = np.where(3 * count >= len(frames), median + mean, 0).astype(np.float32)
    # A few frames give a rough variance, so neighbours pool theirs.
    scatter = cv2.blur(np.maximum(squares - total * mean, 0), (3, 3))
    freedom = cv2.blur(np.maximum(count - 1, 0), (3, 3))
    noise_mm = np.sqrt(np.maximum(scatter, 0) / np.maximum(freedom, 1))
    return Surface(camera, depth_mm, np.maximum(noise_mm, _least_noise_mm(depth_mm)).astype(np.float32))


def without_people(surface: Surface, height_mm: NDArray[np.float32], on_table: NDArray[np.bool_]) -> Surface:
    """Forget whatever is raised and reaches over the table's edge, as arms and heads do."""
    raised = (surface.depth_mm > 0) & (height_mm > _RAISED_MM + surface.noise_mm)
    count, blobs = cv2.connectedComponents(raised.astype(np.uint8))
    labels = blobs.astype(np.intp)
    inner = cv2.erode(on_table.astype(np.uint8), np.ones((5, 5), np.uint8), borderValue=(0,)) > 0
    reaching = np.zeros(count, np.uint8)
    reaching[labels[raised & ~inner]] = 1
    people = cv2.dilate(reaching[labels], np.ones((5, 5), np.uint8)) > 0
    depth_mm = np.where(people, 0, surface.depth_mm).astype(np.float32)
    noise_mm = np.where(people, np.median(surface.noise_mm[on_table]), surface.noise_mm).astype(np.float32)
    return Surface(surface.camera, depth_mm, noise_mm)


def _median_reading(frames: Sequence[NDArray[np.uint16]]) -> NDArray[np.float32]:
    ordered = np.sort(np.stack(frames, axis=-1), axis=-1)
    middle = len(frames) - 1 - np.count_nonzero(ordered, axis=-1) // 2
    return np.take_along_axis(ordered, middle[..., None], axis=-1)[..., 0].astype(np.float32)


def _least_noise_mm(depth_mm: NDArray[np.float32]) -> NDArray[np.float32]:
    """No camera is quieter than this, though a coarse one may repeat its readings exactly."""
    return np.asarray(0.8 + 0.2 * (depth_mm / 1000) ** 2, dtype=np.float32)
