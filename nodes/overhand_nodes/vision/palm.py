"""The palm and the wrist within an outline: the widest place before the limb first narrows."""

import math
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision.kernels import Floats, Image, kernel

STEP_MM = 5.0
PALM_REACH_MM = 165.0  # from the farthest fingertip to the palm's centre, at most
WRIST_SHARE = 0.88  # of the palm's width, below which the limb has narrowed to a wrist
FOREARM_TAPER = 0.10  # a forearm gains radius more slowly than this toward the elbow
SMALLEST_PALM_MM, LARGEST_PALM_MM = 20.0, 58.0  # in radius
_BEHIND, _AHEAD = 38, 24  # steps


class Palm(NamedTuple):
    """In the limb's frame."""

    x: float
    y: float
    radius_mm: float  # of the largest circle that fits
    wrist_x: float
    wrist_y: float
    wrist_radius_mm: float
    turn: float  # of the hand's axis from the limb's, in radians to the right
    hidden: float  # the share of the hand's edge that something hides


@kernel
def find_palm(outline: Floats) -> Palm:
    across, radii = _ridge(outline)
    tip_mm = outline[:, 1].max()
    palm, best, widest, wrist = _BEHIND, -1e9, 0.0, -1
    for at in range(len(radii) - 1, -1, -1):
        back_mm = tip_mm - (at - _BEHIND) * STEP_MM
        if widest > SMALLEST_PALM_MM and radii[at] < WRIST_SHARE * widest and back_mm > 2.2 * widest:
            wrist = at
            break
        if back_mm <= min(PALM_REACH_MM, 30 + 3.2 * radii[at]) and radii[at] - FOREARM_TAPER * back_mm > best:
            palm, best = at, radii[at] - FOREARM_TAPER * back_mm
        widest = max(widest, radii[at])
    if wrist >= 0:
        # Fingers that lie close can be as wide as the palm, but the palm is next to the wrist.
        while wrist > 0 and radii[wrist] > 0.7 * widest and radii[wrist - 1] < radii[wrist] - 0.12 * STEP_MM:
            wrist -= 1
        farthest = wrist + int(1.7 * widest / STEP_MM)
        if palm > farthest:
            palm = farthest
            for at in range(wrist, farthest):
                palm = at if radii[at] > radii[palm] else palm
    # The ridge is nearly level along a palm, so its middle is steadier than its highest point.
    x = y = weights = 0.0
    for at in range(max(palm - 4, 0), min(palm + 5, len(radii))):
        weight = max(2.0 - abs(radii[at] - radii[palm]), 0.0)
        x, y, weights = x + weight * across[at], y + weight * (at - _BEHIND) * STEP_MM, weights + weight
    x, y, radius_mm = x / weights, y / weights, radii[palm]

    wrist = max(palm - round(1.5 * radius_mm / STEP_MM), 0)
    while wrist < palm and radii[wrist] == 0:
        wrist += 1
    wrist_x, wrist_y = across[wrist], (wrist - _BEHIND) * STEP_MM
    hidden = edge = 0.0
    for point in outline:
        if point[1] > y - 0.5 * radius_mm:
            hidden, edge = hidden + point[2], edge + 1
    turn = math.atan2(x - wrist_x, max(y - wrist_y, radius_mm))
    return Palm(x, y, radius_mm, wrist_x, wrist_y, radii[wrist], turn, hidden / max(edge, 1.0))


@kernel
def _ridge(outline: Floats) -> tuple[Floats, Floats]:
    """At each step along the limb, the x and the radius of the largest circle that fits. It starts from the origin."""
    xs, ys = np.empty(len(outline), np.float32), np.empty(len(outline), np.float32)
    for index in range(len(outline)):
        xs[index], ys[index] = outline[index, 0], outline[index, 1]
    across, radii = np.zeros(_BEHIND + _AHEAD), np.zeros(_BEHIND + _AHEAD)
    for way in (-1, 1):
        at, x = _BEHIND, across[_BEHIND]
        while 0 <= at < len(radii):
            y = (at - _BEHIND) * STEP_MM
            radius = _clearance(xs, ys, x, y)
            for shift in (4.0, -4.0, 1.5, -1.5):
                for _ in range(8):
                    wider = _clearance(xs, ys, x + shift, y)
                    if wider <= radius:
                        break
                    x, radius = x + shift, wider
            across[at], radii[at] = x, radius
            if radius < 2 * STEP_MM or radius > 2 * LARGEST_PALM_MM:
                break
            at += way
    return across, radii


@kernel
def _clearance(xs: Image, ys: Image, x: float, y: float) -> float:
    at_x, at_y, least = np.float32(x), np.float32(y), np.int32(2**30)
    for index in range(len(xs)):
        # As integers, whose minimum the compiler vectorises.
        least = min(least, np.int32(np.float32(16) * ((xs[index] - at_x) ** 2 + (ys[index] - at_y) ** 2)))
    return math.sqrt(least) / 4
