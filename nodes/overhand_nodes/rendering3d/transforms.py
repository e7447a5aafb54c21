"""4x4 matrices that act on column vectors, and quaternions as x, y, z, w. Most functions take stacks as well."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_IDENTITY = np.eye(4)


def _turn_by_products() -> Array:
    """A rotation's matrix, less the identity, is linear in the products of its quaternion's parts: 2 (w K + K K)."""
    crosses = np.zeros((4, 4, 4))  # K for each of x, y and z
    crosses[range(3), _LAST, _NEXT], crosses[range(3), _NEXT, _LAST] = 1, -1
    table: Array = 2 * crosses[:, None] @ crosses[None, :]
    table[3] = 2 * crosses
    return table.reshape(16, 16)


_TURN_BY_PRODUCTS = _turn_by_products()


def unit(vectors: ArrayLike) -> Array:
    vectors = np.asarray(vectors, float)
    scaled: Array = vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)
    return scaled


def translation(offset: ArrayLike) -> Array:
    offset = np.asarray(offset, float)
    matrix = np.empty((*offset.shape[:-1], 4, 4))
    matrix[...] = _IDENTITY
    matrix[..., :3, 3] = offset
    return matrix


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
    orientation = np.asarray(orientation, float)
    products = (orientation[..., :, None] * orientation[..., None, :]).reshape(*orientation.shape[:-1], 16)
    matrix: Array = translation(position) + (products @ _TURN_BY_PRODUCTS).reshape(*orientation.shape[:-1], 4, 4)
    return matrix


def cross(a: Array, b: Array) -> Array:
    """NumPy's own takes five times as long on a few vectors."""
    product: Array = a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]
    return product


def swing(start: ArrayLike, end: ArrayLike) -> Array:
    """The smallest rotation that takes one direction to another."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    cosine = np.sum(start * end, axis=-1, keepdims=True)
    any_normal = cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    axis = np.where(cosine > -1 + 1e-9, cross(start, end), any_normal)
    return pose((0.0, 0.0, 0.0), unit(np.concatenate([axis, 1 + cosine], axis=-1)))


def apply(matrix: Array, points: ArrayLike) -> Array:
    """Where one matrix puts some points."""
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def smoothstep(low: float, high: float, values: ArrayLike) -> Array:
    """0 at `low` and 1 at `high`, easing between them."""
    fraction = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
    eased: Array = fraction * fraction * (3 - 2 * fraction)
    return eased
