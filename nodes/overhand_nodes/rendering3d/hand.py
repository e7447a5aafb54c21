"""The skeleton of an adult's right hand, and ways to pose it.

Its frame is at the middle of the palm: x to the right, y toward the fingers, z out of the back of the hand. Digits run
from the thumb to the little finger. A left hand is the same under a transform that mirrors x.
"""

import numpy as np
from numpy.typing import ArrayLike

from overhand_nodes.rendering3d.transforms import Array, X, Y, Z, apply, cross, rotation, swing, translation, unit

WRIST_MM = (0.0, -52.0, 0.0)
FOREARM, PALM, FIRST_DIGIT_BONE, BONE_COUNT = 0, 1, 2, 17

KNUCKLES_MM = np.array([(-20, -34, -6), (-30, 46, 0), (-9.5, 48, 0), (11, 45, 0), (31, 40, 0)], float)
LENGTHS_MM = np.array([(42, 33, 24), (42, 25, 17), (46, 28, 18), (43, 26, 17), (34, 20, 15)], float)
_CLOSED_DEG = np.array([(8, 38, 55), *[(82, 98, 62)] * 4], float)


def frames(bends: ArrayLike, spread: float = 0.3, opposition: float | None = None) -> Array:
    """Each digit's three bones as (5, 3, 4, 4): at its joint, with y along it and z toward the nail.

    `bends` run from 0, straight, to 1, as in a fist: one for each digit, or (5, 3) for each joint. `spread` fans the
    fingers, from 0 to 1. `opposition` swings the thumb under the palm, by default as far as it bends.
    """
    amounts = np.broadcast_to(np.asarray(bends, float).reshape(5, -1), (5, 3))
    across = float(amounts[0, 0]) if opposition is None else opposition
    splays = np.array([0, 11, 1, -9, -22]) * spread * (1 - amounts[:, 0]) + np.array([0, -3, 0, 3, 7]) * amounts[:, 0]
    frame = translation(KNUCKLES_MM) @ rotation(Z, splays)
    frame[0] = frame[0] @ rotation(Y, -8 - 52 * across) @ rotation(Z, 34 + 18 * spread) @ rotation(Y, -35 - 15 * across)
    bones = []
    for joint in range(3):
        bones.append(frame := frame @ rotation(X, -amounts[:, joint] * _CLOSED_DEG[:, joint]))
        frame = frame @ translation(np.outer(LENGTHS_MM[:, joint], Y))
    return np.stack(bones, axis=1)


def joints_of(digit_frames: Array) -> Array:
    """(5, 4, 3): each digit's three joints, and the centre of its rounded tip."""
    last = digit_frames[:, 2]
    tips = last[:, :3, 3] + last[:, :3, 1] * LENGTHS_MM[:, 2:]
    return np.concatenate([digit_frames[..., :3, 3], tips[:, None]], axis=1)


#: The pose in which the skin is modelled.
REST = frames(np.full(5, 0.06), spread=1, opposition=0.1)
_FROM_REST = np.linalg.inv(REST)


def bones(digit_frames: Array, forearm: Array | None = None) -> Array:
    """What `Thing.bones` needs. `forearm` is the arm's rotation about the wrist, in the hand's frame."""
    arm = np.eye(4) if forearm is None else translation(WRIST_MM) @ forearm @ translation(np.negative(WRIST_MM))
    return np.concatenate([[arm, np.eye(4)], (digit_frames @ _FROM_REST).reshape(15, 4, 4)])


def frames_through(joints_mm: Array, nails: Array | None = None) -> Array:
    """Frames that stretch the bones to reach (5, 4, 3) joints in the hand's frame, as a tracker or a simulation gives.

    `nails` (5, 3, 3) says which way each bone's back faces. Without it, they twist as little as they can.
    """
    spans = np.diff(joints_mm, axis=1)
    along = unit(spans)
    if nails is None:
        nails, heading, back = np.empty((5, 3, 3)), REST[:, 0, :3, 1], REST[:, 0, :3, 2]
        for joint in range(3):
            back = np.einsum("dij,dj->di", swing(heading, along[:, joint])[:, :3, :3], back)
            nails[:, joint], heading = back, along[:, joint]
    right = unit(cross(along, nails))
    result = translation(joints_mm[:, :3])
    result[..., :3, :3] = np.stack([right, spans / LENGTHS_MM[..., None], cross(right, along)], axis=-1)
    return result


def forearm_toward(elbow_mm: ArrayLike, palm: Array) -> Array:
    """The `forearm` that points at an elbow, given the hand's transform."""
    return swing(np.negative(Y), apply(np.linalg.inv(palm), elbow_mm) - WRIST_MM)
