"""How the sensors' bends become the hand's joint angles, and where those put its bones. It needs no PyBullet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overhand_messages.glove import BENT, Bends
from overhand_messages.physics_layout import BONES
from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.quaternions import IDENTITY, Z, about, product, rotate

#: The index finger's bends at which a pinch is wide open, and shut. Chess pieces' heads are met in between.
PINCH_OPEN, PINCH_SHUT = 22.0, 38.0
#: Where the thumb and the index close on a piece's head, in the palm's frame.
PINCH_MM: Vec3 = (-33.0, 73.0, -67.0)

_CURL: Vec3 = (-1.0, 0.0, 0.0)
_FINGER_BENDS = (0.0, 12.0, PINCH_OPEN, PINCH_SHUT, BENT)
_FINGER_DEG = ((0, 10, 30, 48, 85), (0, 6, 18, 38, 90), (0, 4, 12, 22, 65))  # for each joint, at those bends
_SWING_DEG = 90.0
_THUMB_REACH_DEG = (0, 0, -2, 8, 22)  # toward the index's tip, at the index's bends
_THUMB_CURL_DEG = (0, 0, 0, 0, 60)


class Joint(NamedTuple):
    """A hinge. The thumb's base is two of them, and the first carries no bone."""

    parent: int  # into JOINTS, or -1 for the palm
    place_mm: Vec3
    rest: Quaternion
    axis: Vec3
    bone: int | None  # into BONES


def _joints() -> tuple[Joint, ...]:
    joints = [Joint(-1, BONES[0].joint_mm, IDENTITY, (0.0, -1.0, 0.0), None)]
    joints.append(Joint(0, (0.0, 0.0, 0.0), about(Z, BONES[0].splay_deg), (0.0, 0.0, -1.0), 0))
    for number, bone in enumerate(BONES[1:], 1):
        parent = -1 if bone.parent == "palm" else len(joints) - 1
        joints.append(Joint(parent, bone.joint_mm, about(Z, bone.splay_deg), _CURL, number))
    return tuple(joints)


JOINTS = _joints()


def joint_angles_deg(bends: Bends, opposition: float = 1.0) -> list[float]:
    """An angle for each of JOINTS. With no `opposition`, the thumb stays beside the palm.

    The thumb swings into opposition as it bends. Its sensor is too poor to pinch with, so it also follows the index.
    """
    thumb, index = bends[:2]
    swing = opposition * _SWING_DEG * min(1.0, max(thumb, index) / PINCH_OPEN) ** 2
    reach = np.interp(index, _FINGER_BENDS, _THUMB_REACH_DEG)
    own_curl = 60 * thumb / BENT * max(0.0, 1 - index / _FINGER_BENDS[2]) ** 2
    curl = own_curl + np.interp(index, _FINGER_BENDS, _THUMB_CURL_DEG)
    fingers = np.transpose([np.interp(bends[1:], _FINGER_BENDS, angles) for angles in _FINGER_DEG])
    return [swing, float(reach), float(curl), *fingers.ravel().tolist()]


def hand_poses(bends: Bends) -> NDArray[np.float32]:
    """The rows of `Poses.hand` for a right hand at the origin, with nothing in its way."""
    frames: dict[int, tuple[Vec3, Quaternion]] = {-1: ((0.0, 0.0, 0.0), IDENTITY)}
    rows = [(0.0, 0.0, 0.0, *IDENTITY)]
    for number, (joint, angle_deg) in enumerate(zip(JOINTS, joint_angles_deg(bends), strict=True)):
        origin_mm, turn = frames[joint.parent]
        x, y, z = (a + b for a, b in zip(origin_mm, rotate(turn, joint.place_mm), strict=True))
        frames[number] = (x, y, z), product(turn, joint.rest, about(joint.axis, angle_deg))
        if joint.bone is not None:
            rows.append((x, y, z, *frames[number][1]))
    return np.array(rows, np.float32)


def index_tip_mm(bends: Bends) -> Vec3:
    """The centre of the index finger's end, in the palm's frame."""
    bone = next(number for number, bone in enumerate(BONES) if bone.name == "index3")
    row = hand_poses(bends)[1 + bone].tolist()
    x, y, z = (a + b for a, b in zip(row, rotate(tuple(row[3:]), (0.0, BONES[bone].length_mm, 0.0)), strict=False))
    return x, y, z
