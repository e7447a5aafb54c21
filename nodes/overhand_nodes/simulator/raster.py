"""Ray-casting tapered capsules into a depth image."""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import inlined, kernel

Image = NDArray[np.float32]
F32 = np.float32
NEAREST_MM = 60.0
LANES = 8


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

        capsule = (
            F32(ax), F32(ay), F32(az), F32(radius), F32(bx - ax), F32(by - ay), F32(bz - az), F32(end_radius - radius)
        )  # fmt: skip
        # Whole vectors of pixels are quicker than a few odd ones.
        width = np.uint32(min(math.ceil(max(int(right - left), 0) / LANES) * LANES, rays.shape[2]))
        left, shade = min(left, rays.shape[2] - width), F32(shape[8])
        for row in range(top, bottom):
            for step in range(width):
                column = np.uint32(left) + step  # unsigned, so that the loop vectorises
                hit, nearest = _hit(rays[0, row, column], rays[1, row, column], capsule), depth_mm[row, column]
                depth_mm[row, column] = min(hit, nearest)
                reflectance[row, column] = shade if hit < nearest else reflectance[row, column]


@inlined
def _hit(x: F32, y: F32, capsule: tuple[F32, ...]) -> F32:
    """The depth at which the ray through (x, y, 1) meets a capsule, given as its first sphere and the change in it.

    The spheres along the axis have a cone as their envelope. Where the ray enters that tells which sphere to hit.
    """
    ax, ay, az, radius, ex, ey, ez, taper = capsule
    zero, one = F32(0), F32(1)
    # Measured from the first sphere, or single precision would not do.
    ox, oy, length, along = x * az - ax, y * az - ay, x * x + y * y + one, x * ex + y * ey + ez
    k, m = max(ex * ex + ey * ey + ez * ez - taper * taper, F32(1e-6)), ox * ex + oy * ey + radius * taper
    a, b = k * length - along * along, k * (ox * x + oy * y) - m * along
    c = k * (ox * ox + oy * oy - radius * radius) - m * m
    entry = m * a - (b + np.sqrt(max(b * b - a * c, zero))) * along
    share = min(max(entry / (np.copysign(max(abs(a), F32(1e-6)), a) * k), zero), one)
    share = F32(taper > 0) if (a < 0) & (along * taper < 0) else share  # looking down the cone from its wide end
    cx, cy, cz, r = share * ex - ox, share * ey - oy, share * ez, radius + share * taper
    toward = x * cx + y * cy + cz
    discriminant = toward * toward - length * (cx * cx + cy * cy + cz * cz - r * r)
    depth = az + (toward - np.sqrt(max(discriminant, zero))) / length
    return max(depth, one) if discriminant >= 0 else F32(1e9)
