"""Triangles, and ways to combine them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from overhand_nodes.rendering3d.transforms import Array, apply, unit


@dataclass(frozen=True, eq=False)
class Mesh:
    """Make one once and draw it often: the renderer keeps its copy for as long as the object lives."""

    positions: Array  # (vertices, 3)
    normals: Array
    triangles: Array  # (triangles, 3), anticlockwise seen from outside
    uvs: Array | None = None  # (0, 0) is the texture's top left
    colours: Array | None = None  # red, green and blue from 0 to 1, multiplied by the material's
    weights: Array | None = None  # (vertices, bones), for skinning; each vertex keeps its four largest
    rough: Mesh | None = None  # stands in with fewer triangles in shadows and reflections

    @cached_property
    def corners(self) -> Array:
        """Of the bounding box."""
        bounds = np.stack([self.positions.min(axis=0), self.positions.max(axis=0)])
        return bounds[np.indices((2, 2, 2)).reshape(3, 8).T, np.arange(3)]

    def moved(self, matrix: Array) -> Mesh:
        is_mirrored = np.linalg.det(matrix) < 0
        return replace(
            self,
            positions=apply(matrix, self.positions),
            normals=unit(self.normals @ np.linalg.inv(matrix[:3, :3])),
            triangles=self.triangles[:, ::-1] if is_mirrored else self.triangles,
            rough=self.rough and self.rough.moved(matrix),
        )

    def painted(self, colours: ArrayLike) -> Mesh:
        """With one colour, or one for each vertex."""
        return replace(self, colours=np.broadcast_to(np.asarray(colours, float), self.positions.shape))

    def bound(self, bone: int, bones: int) -> Mesh:
        """Fixed rigidly to one of a skeleton's bones."""
        return replace(self, weights=np.tile(np.eye(bones)[bone], (len(self.positions), 1)))

    def coarsened(self, cell_mm: float) -> Mesh:
        """With fewer triangles, for a small view: the vertices in each cube become one."""
        cubes = np.round(self.positions / cell_mm)  # centred on the axes, where seams lie
        if self.colours is not None:  # or hair would melt into the scalp under it
            cubes = np.c_[cubes, np.round(3 * self.colours.mean(axis=1))]
        _, firsts, group = np.unique(cubes, axis=0, return_index=True, return_inverse=True)
        triangles = (group := group.ravel())[self.triangles]

        def mean(values: Array) -> Array:
            return np.column_stack([np.bincount(group, column) for column in values.T]) / np.bincount(group)[:, None]

        def first(values: Array | None) -> Array | None:
            return None if values is None else values[firsts]

        return Mesh(
            mean(self.positions),
            unit(mean(self.normals)),
            triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)],
            first(self.uvs),
            first(self.colours),
            first(self.weights),
        )


def merge(*parts: Mesh) -> Mesh:
    """One mesh, and so one draw call. Either all of the parts are skinned or none is."""

    def joined(field: str, width: int, default: float) -> Array | None:
        arrays = [getattr(part, field) for part in parts]
        if all(array is None for array in arrays):
            return None
        blanks = [np.full((len(part.positions), width), default) for part in parts]
        return np.concatenate([blank if array is None else array for array, blank in zip(arrays, blanks, strict=True)])

    starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
    return Mesh(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        joined("uvs", 2, 0),
        joined("colours", 3, 1),
        joined("weights", 1, 0),
    )


def smooth_normals(positions: Array, triangles: Array) -> Array:
    """Each vertex's normal, as the mean of its triangles' by area."""
    a, b, c = positions[triangles.T]
    normals = np.zeros(positions.shape)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return unit(normals)


def grid_triangles(rows: int, columns: int) -> Array:
    """Joins up vertices that are laid out row by row. They face you if columns run right and rows run up."""
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return np.reshape(corner + np.array([0, 1, columns + 1, 0, columns + 1, columns]), (-1, 3))
