"""Convex polygons on the table, as (n, 2) corners that run anticlockwise."""

import itertools

import numpy as np
from numpy.typing import ArrayLike

from overhand_calibration.lens import Floats
from overhand_messages.units import Vec2

_SAME_CORNER_MM = 1e-6


def rectangle(left: float, near: float, right: float, far: float) -> Floats:
    return np.array([(left, near), (right, near), (right, far), (left, far)], dtype=np.float64)


def area_mm2(polygon: ArrayLike) -> float:
    """Negative if the corners run clockwise."""
    x, y = np.reshape(polygon, (-1, 2)).T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def anticlockwise(polygon: Floats) -> Floats:
    return polygon if area_mm2(polygon) >= 0 else polygon[::-1]


def sides(polygon: ArrayLike) -> Floats:
    """A row (a, b, c) per side, such that ax + by + c is the distance inward from it."""
    corners = np.asarray(polygon, dtype=np.float64)
    along = np.roll(corners, -1, axis=0) - corners
    length = np.hypot(*along.T)
    real = length > _SAME_CORNER_MM
    inward = np.column_stack([-along[real, 1], along[real, 0]]) / length[real, None]
    return np.column_stack([inward, -(inward * corners[real]).sum(axis=1)])


def margin_mm(polygon: ArrayLike, points_mm: ArrayLike) -> Floats:
    """How far inside the polygon the points (..., 2) lie; negative outside."""
    points = np.asarray(points_mm)
    margin = np.full(points.shape[:-1], np.inf)
    for a, b, c in sides(polygon).tolist():
        margin = np.minimum(margin, a * points[..., 0] + b * points[..., 1] + c)
    return margin


def clip(polygon: ArrayLike, half_planes: ArrayLike) -> Floats:
    """The part of a polygon in which ax + by + c >= 0 for every row (a, b, c). It may have no corners."""
    corners = np.asarray(polygon, dtype=np.float64)
    for a, b, c in np.asarray(half_planes):
        inside = corners @ (a, b) + c
        kept = []
        for here in range(len(corners)):
            following = (here + 1) % len(corners)
            if inside[here] >= 0:
                kept.append(corners[here])
            if inside[here] * inside[following] < 0:
                share = inside[here] / (inside[here] - inside[following])
                kept.append(corners[here] + share * (corners[following] - corners[here]))
        corners = np.reshape(kept, (-1, 2))
    return corners


def inset(polygon: ArrayLike, margin: float) -> Floats:
    """The points that lie at least `margin` inside."""
    return clip(polygon, sides(polygon) - (0, 0, margin))


def as_corners(polygon: ArrayLike) -> list[Vec2]:
    """Plain numbers, for a message or a file."""
    return [(x, y) for x, y in np.reshape(polygon, (-1, 2)).tolist()]


def is_convex(polygon: ArrayLike) -> bool:
    """Whether the corners all turn the same way, clockwise or not."""
    along = np.roll(polygon, -1, axis=0) - np.asarray(polygon)
    following = np.roll(along, -1, axis=0)
    turns = along[:, 0] * following[:, 1] - along[:, 1] * following[:, 0]
    return bool((turns > 0).all() or (turns < 0).all())


def four_corners(polygon: ArrayLike) -> Floats:
    """The four corners that enclose the most, anticlockwise from the near left. A triangle repeats one."""
    corners = np.asarray(polygon, dtype=np.float64)
    choices = corners[np.array(list(itertools.combinations_with_replacement(range(len(corners)), 4)))]
    one, other = choices[:, 2] - choices[:, 0], choices[:, 3] - choices[:, 1]
    best = choices[np.argmax(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])]
    return np.asarray(np.roll(best, -np.argmin(best.sum(axis=1)), axis=0))
