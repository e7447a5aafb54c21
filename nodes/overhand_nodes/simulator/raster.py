"""Ray-casting tapered capsules into a depth image."""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import kernel

Image = NDArray[np.float32]
NEAREST_MM = 60.0


def ray_bounds(rays: Image) -> tuple[Image, Image, Image, Image]:
    """Each column's least and greatest x / z, and each row's y / z: what bounds a shape under any lens."""
    return rays[0].min(axis=0), rays[0].max(axis=0), rays[1].min(axis=1), rays[1].max(axis=1)


@kernel
def _extent(across: float, depth: float, radius: float) -> tuple[float, float]:
    """The slopes of the two tangents from the camera to a circle."""
    if depth - radius < NEAREST_MM:
        return (across - radius) / NEAREST_MM, (across + radius) / NEAREST_MM
    half = radius * math.sqrt(across * across + depth * depth - radius * radius)
    scale = depth * depth - radius * radius
    return (across * depth - half) / scale, (across * depth + half) / scale


@kernel
def draw(
    shapes: NDArray[np.float64],
    camera_to_table: NDArray[np.float64],
    rays: Image,
    bounds: tuple[Image, Image, Image, Image],
    depth_mm: Image,
    reflectance: Image,
) -> None:
    """Draw each shape where it is nearer than what `depth_mm` holds."""
    ends = np.empty((2, 3))
    for shape in shapes:
        for end in range(2):
            for axis in range(3):
                ends[end, axis] = 0.0
                for i in range(3):
                    ends[end, axis] += (shape[4 * end + i] - camera_to_table[i, 3]) * camera_to_table[i, axis]
        ax, ay, az, radius = ends[0, 0], ends[0, 1], ends[0, 2], shape[3]
        bx, by, bz, end_radius = ends[1, 0], ends[1, 1], ends[1, 2], shape[7]
        if max(az, bz) < NEAREST_MM:
            continue
        across = _extent(ax, az, radius) + _extent(bx, bz, end_radius)
        down = _extent(ay, az, radius) + _extent(by, bz, end_radius)
        left, right = np.searchsorted(bounds[1], min(across)), np.searchsorted(bounds[0], max(across))
        top, bottom = np.searchsorted(bounds[3], min(down)), np.searchsorted(bounds[2], max(down))

        # The spheres along the axis have a cone as their envelope. Where a ray meets it tells which sphere to hit.
        ex, ey, ez, taper = bx - ax, by - ay, bz - az, end_radius - radius
        k = max(ex * ex + ey * ey + ez * ez - taper * taper, 1e-6)
        m = radius * taper - (ax * ex + ay * ey + az * ez)
        c = k * (ax * ax + ay * ay + az * az - radius * radius) - m * m
        shade = np.float32(shape[8])
        for row in range(top, bottom):
            xs, ys = rays[0, row, left:right], rays[1, row, left:right]
            depths, shades = depth_mm[row, left:right], reflectance[row, left:right]
            for column in range(right - left):
                x, y = xs[column], ys[column]
                length, along = x * x + y * y + 1.0, x * ex + y * ey + ez
                a = k * length - along * along
                b = k * (x * ax + y * ay + az) + along * m
                discriminant = b * b - a * c
                if discriminant < 0.0 and a > 0.0:
                    continue
                if a > 0.0:
                    s = min(max(((b - math.sqrt(discriminant)) * along + m * a) / (a * k), 0.0), 1.0)
                else:  # looking down the cone's axis, at its wide end
                    s = 1.0 if taper > 0.0 else 0.0
                cx, cy, cz, r = ax + s * ex, ay + s * ey, az + s * ez, radius + s * taper
                toward = x * cx + y * cy + cz
                discriminant = toward * toward - length * (cx * cx + cy * cy + cz * cz - r * r)
                if discriminant >= 0.0:
                    hit = (toward - math.sqrt(discriminant)) / length
                    if hit < depths[column]:
                        depths[column], shades[column] = max(hit, 1.0), shade
