"""4x4 matrices that act on column vectors, and quaternions as x, y, z, w. Most functions take stacks as well."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def unit(vectors: ArrayLike) -> Array:
    vectors = np.asarray(vectors, float)
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def translation(offset: ArrayLike) -> Array:
    return pose(offset, (0.0, 0.0, 0.0, 1.0))


def scaling(factors: ArrayLike) -> Array:
    """By one factor, or by one for each axis."""
    return np.diag([*np.broadcast_to(np.asarray(factors, float), 3), 1.0])


def rotation(axis: ArrayLike, angle_deg: ArrayLike) -> Array:
    return pose((0.0, 0.0, 0.0), quaternion(axis, angle_deg))


def quaternion(axis: ArrayLike, angle_deg: ArrayLike) -> Array:
    half = np.radians(np.asarray(angle_deg, float))[..., None] / 2
    vector = unit(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def pose(position: ArrayLike, orientation: ArrayLike) -> Array:
    """Turn by a unit quaternion, then move."""
    position, orientation = np.asarray(position, float), np.asarray(orientation, float)
    x, y, z, w = (orientation[..., index] for index in range(4))
    matrix = np.zeros((*np.broadcast_shapes(position.shape[:-1], x.shape), 4, 4))
    rows = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    )
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            matrix[..., row, column] = value
    matrix[..., :3, 3], matrix[..., 3, 3] = position, 1
    return matrix


def swing(start: ArrayLike, end: ArrayLike) -> Array:
    """The smallest rotation that takes one direction to another."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    cosine = np.sum(start * end, axis=-1, keepdims=True)
    any_normal = np.cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    axis = np.where(cosine > -1 + 1e-9, np.cross(start, end), any_normal)
    return pose((0.0, 0.0, 0.0), unit(np.concatenate([axis, 1 + cosine], axis=-1)))


def slerp(start: ArrayLike, end: ArrayLike, fraction: ArrayLike) -> Array:
    """Part of the way from one quaternion to another, by the shorter arc and at an even speed."""
    start, end, fraction = np.asarray(start, float), np.asarray(end, float), np.asarray(fraction, float)[..., None]
    cosine = np.sum(start * end, axis=-1, keepdims=True)
    arc = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return unit(np.sin((1 - fraction) * arc) * start + np.sin(fraction * arc) * np.where(cosine < 0, -end, end))


def apply(matrix: Array, points: ArrayLike) -> Array:
    """Where one matrix puts some points."""
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def smoothstep(low: float, high: float, values: ArrayLike) -> Array:
    """0 at `low` and 1 at `high`, easing between them."""
    fraction = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
    eased: Array = fraction * fraction * (3 - 2 * fraction)
    return eased
