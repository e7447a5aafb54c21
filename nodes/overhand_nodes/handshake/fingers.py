"""Fingers that hang loose, open to greet, and close until they touch the other hand."""

import math
from functools import lru_cache

import numpy as np

from overhand_nodes.handshake.skeleton import GRIP_IN_HAND, TWIN
from overhand_nodes.rendering3d import hand
from overhand_nodes.rendering3d.transforms import Array, apply, scaling

SPREAD = 0.1
LOOSE = np.array([(0.3, 0.15, 0.2), (0.16, 0.22, 0.2), (0.22, 0.3, 0.25), (0.26, 0.34, 0.3), (0.3, 0.36, 0.3)])
OPEN = np.array([(0.0, 0.0, 0.0), *[(0.02, 0.05, 0.05)] * 4])

#: The held hand, as spheres that fill its palm and wrist: x, y, z and radius.
_FLESH = np.array(
    [(x * width, y, 0, radius) for x in (-1, -0.5, 0, 0.5, 1) for y, width, radius in (
        (44, 29, 10.5), (30, 27, 12), (15, 24, 14), (0, 21, 15), (-15, 19, 15.5), (-30, 16, 16), (-45, 12, 17),
        (-60, 9, 18), (-75, 9, 19), (-90, 9, 19),
    )]
)  # fmt: skip
_FINGER_RADIUS_MM = 7.0  # less than it is, as flesh gives
_CLOSING = np.array([(0.8, 0.9, 0.7), *[(0.8, 1.0, 0.9)] * 4]) / 30


def clasp(own_scale: float, other_scale: float) -> Array:
    """Each joint's bend, as for `hand.frames`. It varies smoothly with the scales."""
    step = 10 * math.log(other_scale / own_scale)
    below = math.floor(step)
    return np.asarray(_closed(below) + (step - below) * (_closed(below + 1) - _closed(below)))


@lru_cache
def _closed(size_step: int) -> Array:
    """All joints close together. A bone that touches stops, with the joints behind it."""
    ratio = math.exp(size_step / 10)
    centres = apply(GRIP_IN_HAND @ TWIN @ scaling(ratio) @ np.linalg.inv(GRIP_IN_HAND), _FLESH[:, :3])
    bends, is_free = OPEN.copy(), np.ones((5, 3), bool)
    for _ in range(26):
        trial = bends + _CLOSING * is_free
        joints = hand.joints_of(hand.frames(trial, SPREAD))
        points = np.stack([joints[:, 1:], (joints[:, 1:] * 2 + joints[:, :-1]) / 3], axis=2)
        gaps = np.linalg.norm(points[..., None, :] - centres, axis=-1) - ratio * _FLESH[:, 3]
        touches = gaps.min(axis=(2, 3)) < _FINGER_RADIUS_MM
        is_free &= ~np.logical_or.accumulate(touches[:, ::-1], axis=1)[:, ::-1]
        bends = np.where(is_free, trial, bends)
    return bends
