"""Users' glTF and OBJ models."""

from pathlib import Path
from typing import Any

import numpy as np

from overhand.errors import UserError
from overhand_nodes.rendering.shrinking import shrunk_to
from overhand_nodes.rendering3d.mesh import Mesh, smooth_normals
from overhand_nodes.rendering3d.transforms import X, rotation, scaling, translation
from overhand_nodes.rendering3d.world import Material, Texture, Thing

SUFFIXES = (".glb", ".gltf", ".obj")
MAX_BYTES, MAX_TRIANGLES, MAX_TEXTURE_PX = 100 * 2**20, 500_000, 2048


def load_model(path: Path, height_mm: float) -> list[Thing]:
    """A model's parts, turned from the formats' y-up to z-up, scaled to a height and stood on the origin."""
    import trimesh

    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"{path} is not a model that overhand reads: use {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise UserError(f"there is no model at {path}")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 2**20} MiB: export a simpler model")
    try:
        pieces = trimesh.load_scene(path, file_type=path.suffix.lower()[1:], process=False).dump()
        solids = [piece for piece in pieces if isinstance(piece, trimesh.Trimesh) and len(piece.faces)]
        if (triangles := sum(len(solid.faces) for solid in solids)) > MAX_TRIANGLES:
            raise ValueError(f"it has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}")
        parts = [_part(solid) for solid in solids]
    except Exception as error:  # trimesh lets through whatever its parsers raise
        raise UserError(f"cannot read the model {path}: {error}") from None
    points = np.concatenate([mesh.positions for mesh, _ in parts] or [np.zeros((1, 3))])
    low, high = points.min(axis=0), points.max(axis=0)
    if not np.isfinite(points).all() or high[1] <= low[1]:
        raise UserError(f"{path} holds no solid shape")
    foot = np.array([low[0] + high[0], 2 * low[1], low[2] + high[2]]) / 2
    fit = rotation(X, 90) @ scaling(height_mm / (high[1] - low[1])) @ translation(-foot)
    return [Thing(mesh.moved(fit), material) for mesh, material in parts]


def _part(solid: Any) -> tuple[Mesh, Material]:
    positions, triangles, visual = np.asarray(solid.vertices), np.asarray(solid.faces), solid.visual
    normals, uvs, colours, texture, tint = smooth_normals(positions, triangles), None, None, None, np.full(3, 255)
    if visual.kind == "texture":
        material = visual.material.to_pbr() if hasattr(visual.material, "to_pbr") else visual.material
        if material.baseColorTexture is not None and visual.uv is not None:
            image = shrunk_to(material.baseColorTexture.convert("RGB"), MAX_TEXTURE_PX)
            texture, uvs = Texture(np.asarray(image), repeats=True), visual.uv * (1, -1) + (0, 1)
        elif material.baseColorFactor is not None:
            tint = material.baseColorFactor[:3]
    elif visual.kind == "face":
        tint = visual.main_color[:3]
    elif visual.kind == "vertex":
        colours = visual.vertex_colors[:, :3] / 255
    red, green, blue = tint / 255
    return Mesh(positions, normals, triangles, uvs, colours), Material(
        (red, green, blue), texture, gloss=0.3, two_sided=True
    )
