"""Depth frames as colours."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand_calibration.geometry import TableGeometry
from overhand_nodes.rendering.images import Rgb

#: Heights in millimetres and their colours, crowded near the table, where a touch differs from a hover.
STOPS = {
    -40: (22, 24, 30),
    -10: (30, 36, 44),
    0: (44, 52, 62),
    6: (58, 68, 96),
    20: (62, 92, 214),
    50: (32, 166, 190),
    120: (96, 200, 96),
    220: (240, 210, 60),
    400: (232, 92, 50),
}
LOWEST_MM, HIGHEST_MM = min(STOPS), max(STOPS)
#: Whatever stands this high, and clear of the noise, is outlined.
OUTLINED_MM = 8.0
SMALLEST_MM2 = 400.0


@cache
def _palette() -> Rgb:
    heights = np.arange(LOWEST_MM, HIGHEST_MM + 1)
    channels = [np.interp(heights, list(STOPS), channel) for channel in zip(*STOPS.values(), strict=True)]
    return np.stack(channels, axis=-1).astype(np.uint8)


def colour_heights(height_mm: NDArray[np.float32]) -> Rgb:
    return _palette().take((height_mm - LOWEST_MM).astype(np.int32), axis=0, mode="clip")


def colour_depths(image_mm: NDArray[np.uint16]) -> Rgb:
    """Near is light and far is dark, for when no table is known."""
    seen = image_mm[::4, ::4][image_mm[::4, ::4] > 0]
    near, far = np.percentile(seen, (1, 99)) if seen.size else (0, 1)
    grey = np.clip(230 - (image_mm - np.float32(near)) * (190 / max(far - near, 1)), 40, 230).astype(np.uint8)
    return np.repeat(grey[..., None], 3, axis=-1)


def outlines(height_mm: NDArray[np.float32], geometry: TableGeometry) -> list[NDArray[np.int32]]:
    """The pixels round each thing that stands over the table."""
    raised = (height_mm > np.maximum(3 * geometry.table.noise_mm, OUTLINED_MM)).astype(np.uint8)
    contours, _ = cv2.findContours(cv2.medianBlur(raised, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    smallest = SMALLEST_MM2 / geometry.pixel_width_mm(geometry.table.distance_mm) ** 2
    return [np.asarray(each, np.int32).reshape(-1, 2) for each in contours if cv2.contourArea(each) >= smallest]
