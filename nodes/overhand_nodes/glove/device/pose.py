"""The glove's pose, from the places of the LEDs that the tower sees."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.quaternions import from_axes, rotate

_TOLERANCE = 0.2  # of the distance between two LEDs
_THINNEST_MM = 6.0  # LEDs closer to a line than this say too little about the turn around it


class Pose(NamedTuple):
    position_mm: Vec3
    orientation: Quaternion
    leds: int | None  # at most 2 if the orientation is the old one


def fit_pose(seen_mm: Mapping[int, Vec3], model_mm: Sequence[Vec3], last: Quaternion) -> Pose | None:
    """Fit the LED model rigidly to what is seen, brightest first. With too few LEDs the last orientation stays."""
    if not seen_mm:
        return None

    def agree(a: int, b: int) -> bool:
        true_mm = math.dist(model_mm[a], model_mm[b])
        return abs(math.dist(seen_mm[a], seen_mm[b]) - true_mm) <= _TOLERANCE * true_mm

    leds = [a for a in seen_mm if any(agree(a, b) for b in seen_mm if b != a)] or [next(iter(seen_mm))]
    seen, model = np.array([seen_mm[led] for led in leds]), np.array([model_mm[led] for led in leds])
    seen_centre, model_centre = seen.mean(0), model.mean(0)
    orientation, count = last, min(len(leds), 2)
    if len(leds) >= 3:
        left, spread, right = np.linalg.svd((model - model_centre).T @ (seen - seen_centre))
        if spread[1] >= _THINNEST_MM**2:
            left[:, 2] *= np.sign(np.linalg.det(left @ right))
            orientation, count = from_axes(*(left @ right).tolist()), len(leds)
    x, y, z = (seen_centre - rotate(orientation, tuple(model_centre.tolist()))).tolist()
    return Pose((x, y, z), orientation, count)
