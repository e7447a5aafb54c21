"""Chess pieces in the Staunton manner, fitted to the shapes that the simulation uses."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from overhand_messages.physics_layout import PIECE_SHAPES, PieceKind
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.sculpt import Clay, egg, limb
from overhand_nodes.rendering3d.shapes import arc, box, cylinder, lathe, sphere
from overhand_nodes.rendering3d.transforms import Y, Z, rotation, scaling, translation

Profile = list[tuple[float, float]]

_FOOT: Profile = [(16.5, 0), (17, 3), (15.5, 6), (13, 7.5), (13, 7.5), (13, 9.5), (10, 12)]


def _stem(collar_z: float, waist: float, collar: float) -> Profile:
    rise = [(waist + 2.2, 12 + (collar_z - 12) * 0.3), (waist, collar_z - 3), (waist, collar_z - 2)]
    return [*_FOOT, *rise, (collar, collar_z - 0.6), (collar, collar_z + 0.8), (waist, collar_z + 2.5)]


def _ball(radius: float, z: float, start_deg: float = -55, steps: int = 5) -> Profile:
    return [(r, height) for r, height in arc(radius, z, start_deg, 90, steps)]


_PROFILES: dict[PieceKind, Profile] = {
    "pawn": [*_stem(36, 5, 10), *_ball(10.5, 47.5, steps=6)],
    "rook": [*_stem(42, 8.8, 12), (12.5, 46), (12.5, 46), (12.8, 53), (12.8, 53), (9, 53), (9, 53), (0, 51)],
    "knight": [*_FOOT, (0, 13)],
    "bishop": [*_stem(41, 4.8, 10.5), (8, 47), (9.3, 52), (7.5, 57.5), (2, 63.5), *_ball(2.7, 65.3, steps=3)],
    "queen": [
        *_stem(50, 5, 11),
        (7, 58),
        (11, 67),
        (11, 67),
        (7.5, 67),
        (5, 70),
        (1.5, 71.5),
        *_ball(2.6, 73.4, steps=3),
    ],
    "king": [*_stem(50, 5.4, 11.5), (7.5, 58), (10.5, 66), (10.5, 66), (7, 68.5), (0, 70)],
}


@cache
def piece(kind: PieceKind) -> Mesh:
    """Standing on the origin. A knight looks to the left, so that its profile shows."""
    fine, rough = (merge(lathe(_PROFILES[kind], sides), *_carving(kind, sides > 8)) for sides in (14, 6))
    shape = PIECE_SHAPES[kind]
    fit = scaling([shape.foot_radius_mm / 17] * 2 + [shape.height_mm / fine.positions[:, 2].max()])
    return replace(fine, rough=rough).moved(fit)


@cache
def collision_shape(kind: PieceKind) -> Mesh:
    height, foot, neck, head = PIECE_SHAPES[kind]
    return merge(cylinder(foot, height - head, neck, 14), sphere(head, 14).moved(translation((0, 0, height - head))))


def _carving(kind: PieceKind, is_fine: bool) -> list[Mesh]:
    """What cannot be turned on a lathe."""
    match kind:
        case "rook":
            return _ring_of(box((3.6, 8, 6)).moved(translation((10.6, 0, 55.5))), 6)
        case "queen":
            return _ring_of(cylinder(2.6, 6, 0.4, 4).moved(translation((8.8, 0, 65.5)) @ rotation(Y, 24)), 8)
        case "king":
            return [box(size).moved(translation((0, 0, 76))) for size in ((3.6, 3.4, 14), (11, 3.3, 3.6))]
        case "bishop":
            slit = box((1.1, 16.4, 8)).painted((0.25, 0.22, 0.2))
            return [slit.moved(translation((3.2, 0, 55.4)) @ rotation(Y, 35) @ scaling((1, 0.9, 1)))]
        case "knight":
            return [_horse().mesh(2.8 if is_fine else 5.0).moved(rotation(Z, -25))]
    return []


def _ring_of(mesh: Mesh, count: int) -> list[Mesh]:
    return [mesh.moved(rotation(Z, angle)) for angle in np.arange(count) * 360 / count]


def _horse() -> Clay:
    clay, slim = Clay(), (1, 0.72, 1)
    clay.add(limb((-1, 0, 19), (4, 0, 36), 12, 9.5, slim))
    clay.add(limb((4, 0, 36), (1, 0, 50), 9.5, 8, slim), 2)
    clay.add(limb((-2, 0, 50), (-16, 0, 41), 8, 4.6, (1, 0.85, 1)), 2)
    for angle in range(-50, 71, 20):  # the mane
        centre = (-6 + 19 * math.cos(math.radians(angle)), 0, 37 + 21 * math.sin(math.radians(angle)))
        clay.add(egg(centre, (4, 2.8, 5.5)), 1.5)
    for side in (-1, 1):
        clay.add(limb((-1, 3.2 * side, 55), (-2.5, 3.8 * side, 63), 2.8, 1.6), 1.5)
        clay.carve(egg((-6.5, 7 * side, 51), (2, 2, 2)), 1)
    return clay
