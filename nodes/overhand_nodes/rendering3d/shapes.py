"""Meshes of simple solids, centred on the origin unless they say otherwise."""

import numpy as np
from numpy.typing import ArrayLike

from overhand_nodes.rendering3d.mesh import Mesh, grid_triangles, merge
from overhand_nodes.rendering3d.transforms import Array, X, Y, Z, rotation, swing, translation, unit


def sheet(width: float = 1.0, depth: float = 1.0) -> Mesh:
    """A rectangle that faces up, with its texture's top toward +y."""
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], float)
    positions = np.c_[(corners - 0.5) * (width, depth), np.zeros(4)]
    return Mesh(positions, np.tile(Z, (4, 1)), grid_triangles(2, 2), corners * (1, -1) + (0, 1))


def box(size: ArrayLike, rounding: float = 0.0, steps: int = 1) -> Mesh:
    """Each face carries the whole texture. `steps` is the number of facets in 45 degrees of a rounded edge."""
    half, faces = np.broadcast_to(np.asarray(size, float), 3) / 2, []
    bevel = rounding * np.tan(np.linspace(0, np.pi / 4, steps + 1 if rounding else 1))
    sides = [rotation(Z, angle) @ rotation(X, 90) for angle in (0, 90, 180, 270)]
    for turn in (np.eye(4), rotation(Y, 180), *sides):
        extent = np.abs(turn[:3, :3].T) @ half
        xs, ys = (np.r_[-(reach - rounding + bevel)[::-1], reach - rounding + bevel] for reach in extent[:2])
        points = np.stack(np.broadcast_arrays(xs, ys[:, None], extent[2]), axis=-1).reshape(-1, 3)
        core = np.clip(points, rounding - extent, extent - rounding)
        normals = unit(points - core) if rounding else np.tile(Z, (4, 1))
        uvs = points[:, :2] / extent[:2] * (0.5, -0.5) + 0.5
        faces.append(Mesh(core + rounding * normals, normals, grid_triangles(len(ys), len(xs)), uvs).moved(turn))
    return merge(*faces)


def lathe(profile: ArrayLike, sides: int = 24) -> Mesh:
    """Turn a list of (radius, z), from the bottom up, about z. A repeated point makes a sharp edge."""
    profile = np.asarray(profile, float)
    edges = unit(np.diff(profile, axis=0))
    tangents = unit(np.r_[edges[:1], edges] + np.r_[edges, edges[-1:]])
    angles = np.linspace(0, 2 * np.pi, sides + 1)

    def turned(radii: Array, heights: Array) -> Array:
        rings = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), np.outer(heights, angles * 0 + 1)
        return np.stack(rings, axis=-1).reshape(-1, 3)

    positions, triangles = turned(*profile.T), grid_triangles(len(profile), sides + 1)
    a, b, c = positions[triangles.T]
    has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12
    uvs = np.stack(np.meshgrid(angles / (2 * np.pi), np.linspace(1, 0, len(profile))), axis=-1).reshape(-1, 2)
    return Mesh(positions, turned(tangents[:, 1], -tangents[:, 0]), triangles[has_area], uvs)


def arc(radius: float, z: float, start_deg: float = -90, end_deg: float = 90, steps: int = 12) -> Array:
    """A sphere's profile between two latitudes, for `lathe`."""
    latitudes = np.radians(np.linspace(start_deg, end_deg, steps + 1))
    return np.stack([radius * np.cos(latitudes), z + radius * np.sin(latitudes)], axis=1)


def sphere(radius: float = 1.0, sides: int = 24) -> Mesh:
    return lathe(arc(radius, 0, steps=sides // 2), sides)


def cylinder(radius: float, height: float, top_radius: float | None = None, sides: int = 24) -> Mesh:
    """Standing on the origin. With a `top_radius` it is a cone."""
    bottom, top = (radius, 0), (radius if top_radius is None else top_radius, height)
    return lathe([(0, 0), bottom, bottom, top, top, (0, height)], sides)


def capsule(start: ArrayLike, end: ArrayLike, radius: float, end_radius: float | None = None, sides: int = 16) -> Mesh:
    """Two spheres' centres, and the skin between them."""
    axis, steps = np.subtract(end, start), sides // 4
    top = arc(end_radius or radius, float(np.linalg.norm(axis)), 0, 90, steps)
    return lathe(np.r_[arc(radius, 0, -90, 0, steps), top], sides).moved(translation(start) @ swing(Z, axis))
