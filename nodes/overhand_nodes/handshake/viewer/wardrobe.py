"""Bodies and their clothes, modelled at scale 1 in a character's own frame, standing with the arms a little out."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from overhand_nodes.handshake.skeleton import FOREARM_MM, SHOULDER_MM, UPPER_ARM_MM, WAIST_MM
from overhand_nodes.rendering3d import hand_skin, head
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.sculpt import Blob, Clay, egg, limb
from overhand_nodes.rendering3d.shapes import capsule, lathe, sphere
from overhand_nodes.rendering3d.transforms import Array, X, Y, rotation, scaling, smoothstep, swing, translation
from overhand_nodes.rendering3d.world import Colour

Detail = Literal["fine", "medium", "coarse"]

#: The bones. Those of the limbs come in pairs: the right one, then the left.
PELVIS, CHEST, UPPER_ARM, FOREARM, THIGH, SHIN, FOOT, BONE_COUNT = 0, 1, 2, 4, 6, 8, 10, 12
SIDES = (1, -1)
ARMS_OUT_DEG = 28.0
HIP_MM, KNEE_MM, ANKLE_MM = np.array([(88.0, 0, 900), (98, 0, 490), (108, 0, 80)])
NECK_MM = np.array([0.0, -6.0, 1545.0])  # what the head turns about
_BUTTONS_MM = ((115, 1010), (104, 1100), (102, 1190), (106, 1280))
_WHITE: Colour = (0.94, 0.94, 0.92)
_SHOULDER = SHOULDER_MM + np.array([0, 0, WAIST_MM])
#: From the frame of a hanging arm at its shoulder, to where the clothes have it.
UPPER_ARM_AT = translation(_SHOULDER) @ rotation(Y, -ARMS_OUT_DEG)
FOREARM_AT = UPPER_ARM_AT @ translation((0, 0, -UPPER_ARM_MM))
_ELBOW, _CUFF = FOREARM_AT[:3, 3], FOREARM_AT[:3] @ (0, 0, 52 - FOREARM_MM, 1)


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    eyes: Colour
    top: Colour
    sleeves: Colour
    trousers: Colour
    shoes: Colour
    has_long_hair: bool = False
    has_bow_tie: bool = False


_BLUE, _RUST = (0.2, 0.38, 0.62), (0.78, 0.36, 0.22)
FIRST = Look(
    (0.89, 0.68, 0.56), (0.3, 0.19, 0.11), (0.22, 0.47, 0.62), _BLUE, _BLUE, (0.6, 0.54, 0.43), (0.3, 0.18, 0.1)
)
SECOND = Look((0.62, 0.43, 0.32), (0.1, 0.08, 0.07), (0.3, 0.18, 0.1), _RUST, _RUST, (0.2, 0.24, 0.33), _WHITE, True)
DEALER = replace(
    SECOND, top=(0.42, 0.08, 0.12), sleeves=_WHITE, trousers=(0.14, 0.14, 0.16), shoes=(0.08,) * 3, has_bow_tie=True
)


class Parts(NamedTuple):
    body: Mesh  # all but the head and the hands, skinned to the bones
    face: Mesh  # in the frame of `head.head`
    hand: Mesh


@cache
def parts(look: Look, detail: Detail) -> Parts:
    """In software, a frame's cost follows the number of triangles."""
    hand = hand_skin.skin(look.skin, cuff=None)
    if detail == "coarse":
        return Parts(_body(look, 44), _face(look, 15).coarsened(24), hand.coarsened(17))
    if detail == "medium":
        meshes = _body(look, 26), _face(look, 10), hand.coarsened(7.5)
    else:
        meshes = _body(look, 17), _face(look, 6.5), hand
    return Parts(*(replace(mesh, rough=rough) for mesh, rough in zip(meshes, parts(look, "coarse"), strict=True)))


def _body(look: Look, cell_mm: float) -> Mesh:
    return merge(_top(look, cell_mm), _trousers(look, 1.2 * cell_mm), *_trimmings(look, cell_mm))


def _face(look: Look, cell_mm: float) -> Mesh:
    plain = head.head(look.skin, look.hair, cell_mm)
    if not look.has_long_hair:
        return plain
    clay = Clay()
    clay.add(egg((0, 98, 4), (86, 74, 96)))
    clay.add(limb((0, 122, -30), (0, 128, -92), 76, 66, squash=(1, 0.66, 0.6)), 25)
    for side in SIDES:
        clay.add(limb((side * 64, 52, 46), (side * 70, 84, -84), 20, 22), 22)
    return merge(plain, clay.mesh(2 * cell_mm).painted(look.hair))


def _top(look: Look, cell_mm: float) -> Mesh:
    clay, slim = Clay(), 0.93 if look.has_long_hair else 1.0
    trunk = [
        limb((0, 4, 1150), (0, 0, 1335), 148 * slim, 166 * slim, squash=(1, 0.7, 0.85)),
        limb((0, 2, 950), (0, 4, 1140), 170, 145 * slim, squash=(1, 0.7, 0.3)),
    ]
    for blob in trunk:
        clay.add(blob, 6)
    arms: list[list[Blob]] = []
    for side in SIDES:
        shoulder, elbow, cuff = (point * (side, 1, 1) for point in (_SHOULDER, _ELBOW, _CUFF))
        clay.add(limb((side * 36, -14, 1452), shoulder - (side * 22, 0, 6), 44, 46), 30)
        arms.append(
            [
                limb(shoulder - (side * 6, 0, 14), elbow, 52 * slim, 43),
                limb(elbow, cuff + 0.12 * (elbow - cuff), 43, 36),
            ]
        )
        clay.add(arms[-1][0], 16)
        clay.add(arms[-1][1], 4)
    clay.add(egg((0, -24, 1440), (84, 72, 56)), 26)
    mesh = clay.mesh(cell_mm)
    points, weights = mesh.positions, np.zeros((len(mesh.positions), BONE_COUNT))
    to_trunk = np.min([blob.distance(points.T) for blob in trunk], axis=0)
    for index, (side, (upper, lower)) in enumerate(zip(SIDES, arms, strict=True)):
        nearer = to_trunk - np.minimum(upper.distance(points.T), lower.distance(points.T))
        arm = smoothstep(-26, 30, nearer) * smoothstep(95, 165, side * points[:, 0])
        past_elbow = smoothstep(-34, 34, (points * (side, 1, 1) - _ELBOW) @ -FOREARM_AT[:3, 2])
        weights[:, UPPER_ARM + index], weights[:, FOREARM + index] = arm * (1 - past_elbow), arm * past_elbow
    arm, upper_body = weights.sum(axis=1), smoothstep(900, 1130, points[:, 2])
    weights[:, CHEST], weights[:, PELVIS] = (1 - arm) * upper_body, (1 - arm) * (1 - upper_body)
    colours = look.top + np.outer(smoothstep(0.15, 0.4, arm), np.subtract(look.sleeves, look.top))
    return replace(mesh.painted(colours), weights=weights)


def _trousers(look: Look, cell_mm: float) -> Mesh:
    clay = Clay()
    clay.add(egg((0, -4, 915), (156, 108, 105)))
    for side in SIDES:
        hip, knee, ankle = (point * (side, 1, 1) for point in (HIP_MM, KNEE_MM, ANKLE_MM))
        clay.add(limb(hip - (side * 4, 0, 50), knee, 84, 60), 14)
        clay.add(limb(knee, ankle + np.array([0, -4, 40]), 60, 48), 4)
    mesh = clay.mesh(cell_mm)
    x, _, z = mesh.positions.T
    weights, leg, shin = np.zeros((len(z), BONE_COUNT)), smoothstep(940, 790, z), smoothstep(540, 440, z)
    weights[:, PELVIS] = 1 - leg
    for index, side in enumerate(SIDES):
        share = leg * smoothstep(-12, 12, side * x)
        weights[:, THIGH + index], weights[:, SHIN + index] = share * (1 - shin), share * shin
    return replace(mesh.painted(look.trousers), weights=weights)


def _trimmings(look: Look, cell_mm: float) -> list[Mesh]:
    sides = 16 if cell_mm < 20 else 8
    neck = capsule((0, -8, 1480), NECK_MM, 44, 42, sides).painted(np.multiply(look.skin, 0.93))
    collar = lathe([(50, -34), (72, -22), (58, 20), (52, 22), (44, 10)], sides)
    collar = collar.moved(translation((0, -9, 1490)) @ rotation(X, -20))
    on_chest = [neck, collar.painted(_WHITE)]
    if look.has_bow_tie:
        on_chest += [capsule((0, 66, 1462), (side * 30, 62, 1462), 6, 14, 8).painted((0.06,) * 3) for side in SIDES]
        on_chest += [sphere(7, 8).moved(translation((0, y, z))).painted((0.85, 0.7, 0.3)) for y, z in _BUTTONS_MM]
    pieces = [merge(*on_chest).bound(CHEST, BONE_COUNT)]
    cuff = lathe([(24, -22), (31, -20), (33, 0), (31, 30)], sides).moved(
        translation(_CUFF) @ swing((0, 0, 1), _ELBOW - _CUFF)
    )
    shoe = _shoe(cell_mm).painted(look.shoes).moved(translation(ANKLE_MM * (1, 1, 0)) @ rotation((0, 0, 1), -8))
    for index, side in enumerate(SIDES):
        mirror = scaling((side, 1, 1))
        pieces.append(cuff.moved(mirror).painted(_WHITE).bound(FOREARM + index, BONE_COUNT))
        pieces.append(shoe.moved(mirror).bound(FOOT + index, BONE_COUNT))
    return pieces


def _shoe(cell_mm: float) -> Mesh:
    clay = Clay()
    clay.add(limb((0, -22, 34), (0, 140, 18), 42, 46, squash=(1, 1.1, 0.75)))
    clay.add(limb((0, -6, 70), (0, 70, 36), 40, 32), 20)
    mesh = clay.mesh(cell_mm)
    flattened: Array = np.maximum(mesh.positions, (-np.inf, -np.inf, 0))
    return replace(mesh, positions=flattened)
