"""Planes in the camera's frame, fitted to points of which many may lie elsewhere."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from overhand_calibration.lens import Floats

FLAT_MM = 8.0  # noise and a real sensor's warp stay within this
_TRIALS = 100
_MOST_POINTS = 1500


@dataclass(frozen=True)
class Plane:
    up: Floats  # the unit normal, toward the camera
    below_mm: float  # the camera

    def height_mm(self, points_mm: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points_mm) @ self.up + self.below_mm)

    def angle_deg(self, direction: ArrayLike = (0.0, 0.0, -1.0)) -> float:
        """Between `up` and a direction; by default, the camera's tilt."""
        return float(np.degrees(np.arccos(np.clip(self.up @ np.asarray(direction), -1, 1))))


def fit_plane(points_mm: Floats) -> Plane:
    """By least squares."""
    centre = points_mm.mean(axis=0)
    spread = points_mm - centre
    up = np.linalg.eigh(spread.T @ spread)[1][:, 0]
    up = -up if up @ centre > 0 else up
    return Plane(up, float(-up @ centre))


def dominant_plane(points_mm: Floats) -> Plane:
    """The plane on which the most points lie."""
    points = points_mm[:: len(points_mm) // _MOST_POINTS + 1].astype(np.float64)
    first, second, third = points[np.random.default_rng(0).integers(len(points), size=(3, _TRIALS))]
    normals = np.cross(second - first, third - first)
    lengths = np.linalg.norm(normals, axis=1)
    if not (lengths > 1).any():
        return fit_plane(points)
    normals, first = normals[lengths > 1] / lengths[lengths > 1, None], first[lengths > 1]
    misses = np.abs(points @ normals.T - (first * normals).sum(axis=1))
    near = misses[:, np.argmin((np.minimum(misses, FLAT_MM) ** 2).sum(axis=0))] <= FLAT_MM
    plane = fit_plane(points[near])
    for _ in range(3):
        near = np.abs(plane.height_mm(points)) <= FLAT_MM
        if near.sum() >= 3:
            plane = fit_plane(points[near])
    return plane
