"""Homographies: how a plane looks from a projector."""

import numpy as np
from numpy.typing import ArrayLike

from overhand_calibration.lens import Floats

#: The picture's corners, clockwise from its top left.
PICTURE_CORNERS = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])


def apply(matrix: ArrayLike, points: ArrayLike) -> Floats:
    """Map points (..., 2) by a homography, given as 3x3 or as nine numbers row by row."""
    rows = np.reshape(matrix, (3, 3))
    mapped = np.asarray(points, dtype=np.float64) @ rows[:, :2].T + rows[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def invert(matrix: ArrayLike) -> Floats:
    return np.linalg.inv(np.reshape(matrix, (3, 3))).astype(np.float64)


def fit(sources: ArrayLike, targets: ArrayLike) -> Floats:
    """The homography that best maps four or more points onto their targets (the normalised linear method)."""
    from_sources, from_targets = _normaliser(sources), _normaliser(targets)
    (x, y), (u, v) = apply(from_sources, sources).T, apply(from_targets, targets).T
    point, nothing = np.stack([x, y, np.ones_like(x)]), np.zeros((3, len(x)))
    equations = np.hstack([np.vstack([point, nothing, -u * point]), np.vstack([nothing, point, -v * point])]).T
    normalised = np.linalg.svd(equations)[2][-1].reshape(3, 3)
    # The sign is chosen so that the third coordinate is positive where the points are.
    return np.asarray(invert(from_targets) @ (normalised * np.copysign(1, normalised[2, 2])) @ from_sources)


def _normaliser(points: ArrayLike) -> Floats:
    points = np.asarray(points, dtype=np.float64)
    centre = points.mean(axis=0)
    scale = 1 / max(float(np.std(points - centre)), 1e-9)
    return np.array([[scale, 0, -scale * centre[0]], [0, scale, -scale * centre[1]], [0, 0, 1]])
