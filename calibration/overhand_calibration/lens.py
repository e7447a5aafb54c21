"""Pixels to rays and back, with lens distortion. The camera's frame is x right, y down, z forward."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_messages.depth import Camera

Floats = NDArray[np.float64]

BAND_ROWS = 32  # an image worked through in such bands needs few temporaries
_UNDISTORT_STEPS = 40
_CONVERGED = 1e-6  # a thousandth of a pixel


def project(camera: Camera, points_mm: ArrayLike) -> Floats:
    """The pixels (..., 2) at which points (..., 3) of the camera's frame appear."""
    points = np.asarray(points_mm, dtype=np.float64)
    x, y = _distort(camera, points[..., 0] / points[..., 2], points[..., 1] / points[..., 2])
    return np.stack([x * camera.fx + camera.cx, y * camera.fy + camera.cy], axis=-1)


def rays(camera: Camera, pixels: ArrayLike) -> Floats:
    """The rays (..., 3) through pixels (..., 2), with z = 1: a ray times its depth is the point seen."""
    pixels = np.asarray(pixels, dtype=np.float64)
    seen_x, seen_y = (pixels[..., 0] - camera.cx) / camera.fx, (pixels[..., 1] - camera.cy) / camera.fy
    x, y = seen_x, seen_y
    # Some distortions cannot be undone in the image's corners, where the steps would run away.
    limit_x, limit_y = 2 * np.abs(seen_x) + 0.05, 2 * np.abs(seen_y) + 0.05
    for _ in range(_UNDISTORT_STEPS):
        bent_x, bent_y = _distort(camera, x, y)
        miss_x, miss_y = seen_x - bent_x, seen_y - bent_y
        if np.all(np.abs(miss_x) + np.abs(miss_y) < _CONVERGED):
            break
        x, y = np.clip(x + miss_x, -limit_x, limit_x), np.clip(y + miss_y, -limit_y, limit_y)
    return np.stack([x, y, np.ones_like(x)], axis=-1)


@lru_cache(maxsize=4)
def ray_table(camera: Camera, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Every pixel's ray, as a read-only (rows, columns, 3) array."""
    table = np.empty((*shape, 3), np.float32)
    for top in range(0, shape[0], BAND_ROWS):
        rows = np.arange(top, min(top + BAND_ROWS, shape[0]))
        table[rows] = rays(camera, np.stack(np.meshgrid(np.arange(shape[1]), rows), axis=-1))
    table.flags.writeable = False
    return table


def _distort(camera: Camera, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    r2 = x * x + y * y
    radial = 1 + r2 * (camera.k1 + r2 * (camera.k2 + r2 * camera.k3))
    if not (camera.p1 or camera.p2):
        return x * radial, y * radial
    return (
        x * radial + 2 * camera.p1 * x * y + camera.p2 * (r2 + 2 * x * x),
        y * radial + 2 * camera.p2 * x * y + camera.p1 * (r2 + 2 * y * y),
    )
