"""The skin of the hand in `hand`, with its nails and a cuff."""

from dataclasses import replace
from functools import cache

import numpy as np

from overhand_nodes.rendering3d import hand
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.sculpt import Clay, egg, limb
from overhand_nodes.rendering3d.shapes import lathe, sphere
from overhand_nodes.rendering3d.transforms import Array, X, apply, rotation, scaling, smoothstep, translation, unit
from overhand_nodes.rendering3d.world import Colour, Material

SKIN = Material(gloss=0.16)
TAN: Colour = (0.89, 0.68, 0.56)
_JOINTS = hand.joints_of(hand.REST)
_RADII_MM = np.array(
    [(15, 12.2, 10.6, 9), (11, 9.9, 8.7, 7.9), (11, 10, 8.9, 8.1), (10.4, 9.5, 8.4, 7.6), (9.8, 8.6, 7.7, 7)]
)
_ARM_END_MM = -105.0
_PINK = np.array([0.53, 0.43, 0.44])


@cache
def skin(tone: Colour = TAN, cuff: Colour | None = (0.16, 0.22, 0.34)) -> Mesh:
    """Draw it with `SKIN` and `hand.bones`. Without a cuff it ends a little past the wrist, for a sleeve to cover."""
    clay = _clay()
    fine, rough = (replace(mesh, weights=_weights(mesh.positions)) for mesh in (clay.mesh(3.8), clay.mesh(6.5)))
    extras = [_cuff(cuff)] if cuff else []
    nails = [_nail(digit, tone) for digit in range(5)]
    whole = merge(fine.painted(_complexion(fine, clay, tone)), *nails, *extras)
    return replace(whole, rough=merge(rough.painted(tone), *extras))


def _clay() -> Clay:
    clay = Clay()
    clay.add(limb((0, _ARM_END_MM + 10, 0), (0, -52, 0), 28, 26, squash=(1, 0.5, 0.7)))
    for knuckle, radius in zip(_JOINTS[1:, 0], _RADII_MM[1:, 0], strict=True):
        clay.add(limb((knuckle[0] * 0.5, -42, 3), knuckle + np.array([0, -4, 0]), 11, radius - 1), 7)
    clay.add(limb((0, -14, 0), (0, 18, -0.5), 32, 34, squash=(1, 0.9, 0.42)), 5)
    clay.add(limb((20, -27, -6), (30, 20, -4), 13.5, 10.5), 9)  # the heel of the hand
    clay.add(limb((-29, 55, -2), (-9, 57, -2), 6.5, 6.5), 4)  # the webs between the fingers
    clay.add(limb((-9, 57, -2), (31, 48, -2), 6.5, 6), 4)
    clay.add(limb((-26, 48, -4), (28, 42, -4), 9, 8), 7)  # the pads under the fingers
    clay.add(egg((17, -58, 9), (7, 8, 6)), 7)  # the ulna's head
    clay.add(limb((-14, -26, -10), _JOINTS[0, 1] + (7, -4, -3), 15, 10), 8)  # the ball of the thumb
    clay.add(limb(_JOINTS[0, 1] + (4, 2, 0), (-27, 18, -1), 8.5, 11), 10)
    clay.add(limb((-20, -24, 2), (-30, 6, 1), 11, 11), 8)  # and its web
    for digit, (joints, radii) in enumerate(zip(_JOINTS, _RADII_MM, strict=True)):
        for bone, frame in enumerate(hand.REST[digit]):
            length = hand.LENGTHS_MM[digit, bone]
            blend = 0.01 if bone else 8 if digit == 0 else 1.5
            clay.add(limb(joints[bone], joints[bone + 1], radii[bone] - 0.6, radii[bone + 1] - 0.6), blend)
            pad = apply(frame, [(0, length * 0.45, -2.2), (0, length * (0.9 if bone == 2 else 0.7), -2.0)])
            clay.add(limb(pad[0], pad[1], radii[bone + 1] - 1.2, radii[bone + 1] - 1.5), 1.5)
            if bone or digit:
                size = radii[bone] * (0.86 if bone else 0.68)
                clay.add(egg(apply(frame, (0, 0, radii[bone] - size + (-0.3 if bone else 1.8))), (size,) * 3), 2)
    return clay


def _weights(points: Array) -> Array:
    """Each point belongs to the digit nearest to it, and passes from bone to bone across each joint."""
    weights, gaps = np.zeros((len(points), hand.BONE_COUNT)), np.empty((len(points), 5))
    passed = np.zeros((len(points), 5, 4))
    for digit, joints in enumerate(_JOINTS):
        headings, radii = unit(np.diff(joints, axis=0)), _RADII_MM[digit]
        root = joints[0] * (0.5, 0, 1) + (0, -20, 0) if digit else joints[0]
        parts = [limb(root, joints[0], 11, 11), *(limb(*joints[i : i + 2], *radii[i : i + 2]) for i in range(3))]
        gaps[:, digit] = np.min([part.distance(points.T) for part in parts], axis=0)
        for joint, width in enumerate((11, 6, 5) if digit else (16, 9, 6)):
            passed[:, digit, joint] = smoothstep(-width, width, (points - joints[joint]) @ headings[joint])
    softness = 1.0 + 5 * smoothstep(72, 35, points[:, 1:2])  # sharp between fingers, gradual over the palm
    shares = np.exp((gaps.min(axis=1, keepdims=True) - gaps) / softness)
    shares /= shares.sum(axis=1, keepdims=True)
    digits = -np.diff(np.cumprod(passed, axis=2), axis=2) * shares[..., None]
    weights[:, hand.FIRST_DIGIT_BONE :] = digits.reshape(-1, 15)
    rest, arm = 1 - weights.sum(axis=1), smoothstep(-38, -72, points[:, 1])
    weights[:, hand.FOREARM], weights[:, hand.PALM] = rest * arm, rest * (1 - arm)
    return weights


def _complexion(mesh: Mesh, clay: Clay, tone: Colour) -> Array:
    """Redder at the joints and tips, paler on the palm, darker in the creases."""
    to_joints = np.linalg.norm(mesh.positions[:, None] - _JOINTS.reshape(-1, 3)[1:], axis=2).min(axis=1)
    flush = smoothstep(15, 7, to_joints)[:, None] * (0.0, 0.055, 0.04)
    pallor = smoothstep(0.1, -0.7, mesh.normals[:, 2:]) * (0.05, 0.06, 0.09)
    shade = (1 - clay.openness(mesh, 7))[:, None] * (0.16, 0.27, 0.29)
    colours: Array = np.multiply(tone, 1 - flush + pallor - shade)
    return colours


def _nail(digit: int, tone: Colour) -> Mesh:
    radius, length = _RADII_MM[digit, 3] - 0.6, hand.LENGTHS_MM[digit, 2]
    place = (
        translation((0, length - 2.2, radius - 2.0)) @ rotation(X, -7) @ scaling((0.78 * radius, 1.15 * radius, 3.1))
    )
    nail = sphere(sides=12).moved(hand.REST[digit, 2] @ place).painted(np.multiply(tone, 0.45) + _PINK)
    return nail.bound(hand.FIRST_DIGIT_BONE + 3 * digit + 2, hand.BONE_COUNT)


def _cuff(colour: Colour) -> Mesh:
    along_arm = translation((0, -80, 0)) @ scaling((1, 1, 0.76)) @ rotation(X, 90)
    shirt = lathe([(24, 4), (29, 0), (31.5, 1), (32, 4), (33, 20)]).painted((0.95, 0.95, 0.96))
    sleeve = lathe([(30, 16), (34, 13), (35.5, 15), (36, 18), (37, 44), (36, 47), (33, 48), (33, 48), (0, 46)]).painted(
        colour
    )
    return merge(shirt, sleeve).moved(along_arm).bound(hand.FOREARM, hand.BONE_COUNT)
