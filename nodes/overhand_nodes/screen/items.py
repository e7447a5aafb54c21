"""How each of a scene's items looks."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from overhand_messages.scene import Item
from overhand_messages.units import Vec3
from overhand_nodes.rendering3d import hand, hand_skin, head
from overhand_nodes.rendering3d.mesh import Mesh, grid_triangles, merge
from overhand_nodes.rendering3d.sculpt import Clay, egg, limb
from overhand_nodes.rendering3d.shapes import box, lathe, sheet
from overhand_nodes.rendering3d.transforms import Array, X, Y, Z, apply, rotation, scaling, smoothstep, translation
from overhand_nodes.rendering3d.world import Material, Texture, Thing
from overhand_nodes.screen import surfaces

BACKGROUND = (0.07, 0.08, 0.11)
_CARD = sheet().moved(rotation(X, 90))


def transforms(items: list[Item]) -> Array:
    turns = np.array([item.turn_deg for item in items]).reshape(-1, 3)
    placed = translation(np.array([item.position_mm for item in items]).reshape(-1, 3))
    matrices: Array = placed @ rotation(Z, turns[:, 2]) @ rotation(X, turns[:, 0]) @ rotation(Y, turns[:, 1])
    matrices[:, :3, :3] *= np.array([max(item.scale, 1e-3) for item in items])[:, None, None]
    return matrices


def is_in_view(item: Item, to_screen: Array) -> bool:
    """Judged by the sphere about a card or a block. Nothing else is worth judging."""
    x, _, _, distance = to_screen @ (*item.position_mm, 1)
    reach = item.scale * max(item.size_mm) * to_screen[0, 0]
    return item.shape not in ("card", "block") or bool(abs(x) < distance + reach)


def things(item: Item, transform: Array, texture: Texture | None, has_shadows: bool) -> list[Thing]:
    width, depth, height = item.size_mm
    left, top, across, down = item.crop
    flat = Material(item.colour, texture, (left, top, across, down), opacity=item.opacity, lit=False)
    match item.shape:
        case "card":
            return [Thing(_CARD, flat, transform @ np.diag([width, 1, height, 1]))]
        case "block":
            body = Material(item.colour, gloss=0.45 * (depth > 5), opacity=item.opacity, shadowed=has_shadows)
            inset = 2 * item.margin_mm
            face = np.diag([width - inset, 1, height - inset, 1])
            face[1, 3] = -depth / 2 - 0.3
            picture = Thing(
                _CARD, replace(flat, colour=(1, 1, 1), lit=has_shadows), transform @ face, casts_shadow=False
            )
            return [picture] * (texture is not None) + [Thing(_block(item.size_mm), body, transform)]
        case "table":
            return [Thing(_block(item.size_mm), Material(texture=surfaces.wood()), transform, casts_shadow=False)]
        case "floor":
            floor, backdrop = _room()
            return [
                Thing(floor, Material(lit=False, mirror=0.5, mirror_depth_mm=320), transform, casts_shadow=False),
                Thing(backdrop, Material(lit=False), transform, casts_shadow=False, reflected=False),
            ]
        case "ring":
            return [Thing(_ring(), flat, transform, casts_shadow=False, reflected=False)]
        case "hand":
            frames = hand.frames(item.bends)
            return [Thing(hand_skin.skin(), hand_skin.SKIN, transform @ _FROM_FINGERTIP, hand.bones(frames))]
        case "head":
            return [Thing(head.head(), hand_skin.SKIN, transform, reflected=False)]
        case "eye":
            return [Thing(head.eyeball(), head.EYE, transform, casts_shadow=False, reflected=False)]
        case "bust":
            return [Thing(_shoulders(), Material(item.colour), transform, reflected=False)]


_FROM_FINGERTIP = translation(-apply(hand.frames(np.zeros(5))[1, 2], (0, hand.LENGTHS_MM[1, 2] + 4, 0)))


def _rounding(size_mm: Vec3) -> float:
    return min(0.1 * min(size_mm), 18.0) if min(size_mm) > 5 else 0.0


@lru_cache(maxsize=128)
def _block(size_mm: Vec3) -> Mesh:
    return box(size_mm, _rounding(size_mm), steps=3)


@cache
def _ring() -> Mesh:
    """With a dark rim, so that it shows on any picture."""
    bands = (((19, 0), (9, 0)), (0.15, 0.12, 0.05)), (((17, 1), (11, 1)), (1, 1, 1))
    return merge(*(lathe(profile).painted(colour) for profile, colour in bands)).moved(rotation(X, 90))


@cache
def _room() -> tuple[Mesh, Mesh]:
    """A floor and a far wall, with a pool of light where they meet."""
    across, along = (axis.ravel() for axis in np.meshgrid(np.linspace(-1, 1, 25), np.linspace(-1, 1, 13)))
    flat = Mesh(np.c_[across, along, 0 * along], np.tile(Z, (len(along), 1)), grid_triangles(13, 25))
    floor = flat.moved(scaling((3400, 1500, 1)))
    wall = flat.moved(translation((0, 1500, 900)) @ rotation(X, 90) @ scaling((3400, 900, 1)))
    parts = []
    for part in floor, wall:
        x, y, z = part.positions.T
        glow = smoothstep(1, 0, np.hypot(x / 2900, (1500 - y) / 2900 + z / 1800))[:, None]
        parts.append(part.painted(BACKGROUND + glow * (0.12, 0.15, 0.22)))
    return parts[0], parts[1]


@cache
def _shoulders() -> Mesh:
    """In a roll-neck jumper."""
    clay = Clay()
    clay.add(egg((0, 88, -290), (175, 100, 130)))
    for side in (-1, 1):
        clay.add(limb((0, 92, -185), (side * 175, 92, -232), 46, 52), 35)
        clay.add(limb((side * 185, 92, -240), (side * 205, 92, -330), 52, 48), 12)
    collar = lathe([(54, -175), (52, -150), (55, -145), (54, -122), (50, -116), (38, -118)])
    collar = collar.moved(translation((0, 79, 0)))
    return replace(merge(clay.mesh(16), collar), rough=merge(clay.mesh(26), collar))
