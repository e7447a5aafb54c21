"""Organic shapes, modelled as blobs that melt into each other and then turned into a mesh."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from overhand_nodes.rendering3d.mesh import Mesh
from overhand_nodes.rendering3d.transforms import Array, unit

FAR_MM = 1000.0


@dataclass(frozen=True)
class Blob:
    distance: Callable[[Array], Array]  # from (3, points) to the surface, negative inside
    low: Array
    high: Array


def limb(start: ArrayLike, end: ArrayLike, radius: float, end_radius: float, squash: ArrayLike = 1.0) -> Blob:
    """A tapering capsule. `squash` scales its thickness along each axis."""
    start, end = np.asarray(start, np.float32), np.asarray(end, np.float32)
    scale = np.broadcast_to(np.asarray(squash, np.float32), 3)
    axis = (end - start) / scale

    def distance(points: Array) -> Array:
        offsets = (points - start[:, None]) / scale[:, None]
        along = np.clip((axis[:, None] * offsets).sum(axis=0) / max(axis @ axis, 1e-6), 0, 1)
        offsets -= axis[:, None] * along
        gap: Array = np.sqrt((offsets * offsets).sum(axis=0)) - (radius + (end_radius - radius) * along)
        return gap * float(scale.min())

    reach = max(radius, end_radius) * scale
    return Blob(distance, np.minimum(start, end) - reach, np.maximum(start, end) + reach)


def egg(centre: ArrayLike, radii: ArrayLike) -> Blob:
    """An ellipsoid."""
    largest = float(np.max(np.asarray(radii)))
    return limb(centre, centre, largest, largest, np.divide(radii, largest))


class Clay:
    def __init__(self) -> None:
        self._strokes: list[tuple[Blob, float, int]] = []

    def add(self, blob: Blob, blend_mm: float = 0.01) -> None:
        self._strokes.append((blob, blend_mm, 1))

    def carve(self, blob: Blob, blend_mm: float = 0.01) -> None:
        self._strokes.append((blob, blend_mm, -1))

    def distance(self, points: Array) -> Array:
        """Roughly how far (points, 3) are outside the surface."""
        columns = np.ascontiguousarray(points.T, np.float32)
        field = np.full(len(points), FAR_MM, np.float32)
        for blob, blend, sign in self._strokes:
            field = sign * _melt(sign * field, blob.distance(columns), blend)
        return field

    def openness(self, mesh: Mesh, reach_mm: float) -> Array:
        """For each vertex, 1 in the open and less in a crease, where light is scarce."""
        room = self.distance(mesh.positions + reach_mm * mesh.normals) / reach_mm
        shares: Array = np.clip(room / np.percentile(room, 60), 0, 1)
        return shares

    def mesh(self, cell_mm: float) -> Mesh:
        """By surface nets: a vertex in each cell that the surface crosses, and a quad across each crossed edge."""
        low = np.min([blob.low - blend / 4 for blob, blend, sign in self._strokes if sign > 0], axis=0) - 2 * cell_mm
        high = np.max([blob.high + blend / 4 for blob, blend, sign in self._strokes if sign > 0], axis=0) + 2 * cell_mm
        field = self._sampled(low, np.ceil((high - low) / cell_mm).astype(int) + 1, cell_mm)
        quads, crossings = [], []
        for axis, (step, u, v) in enumerate(np.roll(np.eye(3, dtype=int), -shift, axis=0) for shift in range(3)):
            edges = np.argwhere(np.diff(field < 0, axis=axis))
            here, there = field[tuple(edges.T)], field[tuple((edges + step).T)]
            around = np.stack([edges - u - v, edges - v, edges, edges - u], axis=1)
            cells = np.ravel_multi_index(tuple(around.transpose(2, 0, 1)), field.shape)
            quads.append(np.where(here[:, None] < 0, cells, cells[:, ::-1]))
            crossings.append(low + cell_mm * (edges + step * (here / (here - there))[:, None]))
        corners = np.unique(np.concatenate(quads), return_inverse=True)[1].reshape(-1, 4)
        positions = np.zeros((corners.max() + 1, 3))
        np.add.at(positions, corners, np.concatenate(crossings)[:, None])
        positions /= np.bincount(corners.ravel())[:, None]
        probes = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) * cell_mm / 4
        samples = np.stack([self.distance(positions + probe) for probe in probes], axis=1)
        normals = unit(samples @ probes)
        positions -= normals * samples.mean(axis=1, keepdims=True).clip(-cell_mm / 2, cell_mm / 2)
        positions, normals, corners = _in_patches(positions, normals, corners, 8 * cell_mm)
        return Mesh(positions, normals, corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))

    def _sampled(self, low: Array, shape: Array, cell_mm: float) -> Array:
        """The distances on a grid, visiting only the cells near each blob."""
        grid = (np.indices(tuple(shape)) * cell_mm + low[:, None, None, None]).astype(np.float32)
        field = np.full(tuple(shape), FAR_MM, np.float32)
        for blob, blend, sign in self._strokes:
            margin = 2.5 * blend + 2 * cell_mm
            bounds = ((np.stack([blob.low - margin, blob.high + margin]) - low) / cell_mm).astype(int).clip(0)
            near = tuple(slice(first, last + 2) for first, last in bounds.T)
            distances = blob.distance(grid[:, *near].reshape(3, -1)).reshape(field[near].shape)
            field[near] = sign * _melt(sign * field[near], distances, blend)
        return field


def _in_patches(positions: Array, normals: Array, quads: Array, patch_mm: float) -> tuple[Array, Array, Array]:
    """With neighbours listed together, so that OpenGL's small cache spares it shading a vertex once for each quad."""
    order = np.lexsort((positions // patch_mm).T)
    quads = np.argsort(order)[quads]
    return positions[order], normals[order], quads[np.argsort(quads.min(axis=1), kind="stable")]


def _melt(a: Array, b: Array, blend: float) -> Array:
    """The lesser of two distances, with the corner between them filled in."""
    overlap = np.maximum(blend - np.abs(a - b), 0)
    melted: Array = np.minimum(a, b) - overlap * overlap / (4 * blend)
    return melted
