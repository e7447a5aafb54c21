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


def deviations(matrix: Floats, sources: Floats, additions: Floats, points: Floats) -> Floats:
    """(additions, points): how far a fit to the sources and one addition strays along an axis, if each does by 1."""
    known, added, wanted = (_sensitivities(matrix, each) for each in (sources, additions, points))
    scale = np.linalg.norm(known, axis=(0, 1))
    known, added, wanted = known / scale, added / scale, wanted / scale
    information = np.einsum("nai,naj->ij", known, known) + np.einsum("nai,naj->nij", added, added)
    covariances = np.linalg.inv(information + 1e-9 * np.eye(8))
    return np.asarray(np.sqrt(np.einsum("pai,nij,paj->np", wanted, covariances, wanted, optimize=True) / 2))


def _sensitivities(matrix: Floats, points: Floats) -> Floats:
    """(n, 2, 8): how the mapped points move with each of the matrix's numbers but the last."""
    scaled = np.column_stack([points, np.ones(len(points))])
    scaled /= (scaled @ matrix[2])[:, None]
    (u, v), nothing = apply(matrix, points).T[..., None], np.zeros_like(scaled)
    return np.stack([np.hstack([scaled, nothing, -u * scaled]), np.hstack([nothing, scaled, -v * scaled])], 1)[..., :8]


def _normaliser(points: ArrayLike) -> Floats:
    points = np.asarray(points, dtype=np.float64)
    centre = points.mean(axis=0)
    scale = 1 / max(float(np.std(points - centre)), 1e-9)
    return np.array([[scale, 0, -scale * centre[0]], [0, scale, -scale * centre[1]], [0, 0, 1]])
