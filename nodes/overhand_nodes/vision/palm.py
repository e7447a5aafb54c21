"""The palm and the wrist within an outline: the widest place before the limb first narrows."""

import math
from typing import NamedTuple

import numpy as np

from overhand_nodes.compiled import inner, kernel
from overhand_nodes.vision.arrays import Floats, Image

STEP_MM = 5.0
PALM_REACH_MM = 165.0  # from the farthest fingertip to the palm's centre, at most
WRIST_SHARE = 0.88  # of the palm's width, below which the limb has narrowed to a wrist
#: Radius that a circle must gain for each millimetre back to be the palm instead: if a wrist follows it, and if the
#: limb never narrows, so that it may be a sleeve.
PALM_TAPER, SLEEVE_TAPER = 0.10, 0.26
LONGEST_HAND_MM, THINNEST_SLEEVE_MM = 200.0, 36.0
SMALLEST_PALM_MM, LARGEST_PALM_MM = 20.0, 58.0  # in radius
_STEPS, _MOST_CROSSINGS = 48, 16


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


def has_a_hands_size(palm: Palm, outline: Floats) -> bool:
    """A large hand that is seen aslant is as wide as a child's head, but has fingers that stand far out from it."""
    if palm.radius_mm < LARGEST_PALM_MM:
        return palm.radius_mm > SMALLEST_PALM_MM
    return palm.radius_mm < 1.2 * LARGEST_PALM_MM and has_a_finger_out(palm, outline)


def has_a_finger_out(palm: Palm, outline: Floats) -> bool:
    return bool(outline[:, 1].max() > palm.y + 2.2 * palm.radius_mm)


@kernel
def find_palm(outline: Floats) -> Palm:
    tip_mm, end_mm = -1e9, 1e9
    for point in outline:
        tip_mm, end_mm = max(tip_mm, point[1]), min(end_mm, point[1])
    across, radii, breadths = _ridge(outline, tip_mm)
    palm, foremost, widest, wrist, back_mm = 0, 0, 0.0, -1, 0.0
    for at in range(len(radii)):
        back_mm = at * STEP_MM
        if radii[palm] < 0.5 * SMALLEST_PALM_MM or radii[foremost] < SMALLEST_PALM_MM:
            palm = foremost = at
        if back_mm + 1.1 * widest > tip_mm - end_mm:
            break  # the outline's end would pass for a wrist
        narrow = radii[at] < WRIST_SHARE * widest and breadths[at] < 2.6 * widest  # and not a gap between fingers
        if narrow and widest > SMALLEST_PALM_MM and back_mm > 2.2 * widest:
            wrist = at
            break
        if back_mm <= min(PALM_REACH_MM, 30 + 3.2 * radii[at]):
            widest = max(widest, radii[at])
            palm = at if radii[at] - radii[palm] > PALM_TAPER * (at - palm) * STEP_MM else palm
            foremost = at if radii[at] - radii[foremost] > SLEEVE_TAPER * (at - foremost) * STEP_MM else foremost
    # A waist may be too slight for a wrist. If the limb swells after it, what narrows later is a sleeve's other end.
    has_waist, has_cuff = False, False
    for at in range(foremost + int(radii[foremost] / STEP_MM), wrist):
        has_waist |= radii[at] < radii[foremost] and breadths[at] < 2.6 * radii[foremost]
        has_cuff |= has_waist and _is_baggy(radii[foremost], radii[at])
    never_narrows = wrist < 0 and back_mm > LONGEST_HAND_MM
    if (has_cuff and back_mm > 0.9 * LONGEST_HAND_MM) or (never_narrows and _is_baggy(radii[foremost], radii[palm])):
        palm = foremost
    elif wrist >= 0:
        # Fingers that lie close can be as wide as the palm, but the palm is next to the wrist.
        while (
            wrist + 1 < len(radii) and radii[wrist] > 0.7 * widest and radii[wrist + 1] < radii[wrist] - 0.12 * STEP_MM
        ):
            wrist += 1
        foremost = wrist - int(1.7 * widest / STEP_MM)
        if palm < foremost:
            palm = foremost
            for at in range(foremost, wrist):
                palm = at if radii[at] > radii[palm] else palm
    # The ridge is nearly level along a palm, so its middle is steadier than its highest point.
    x = y = weights = 0.0
    for at in range(max(palm - 4, 0), min(palm + 5, len(radii))):
        weight = max(2.0 - abs(radii[at] - radii[palm]), 0.0)
        x, y, weights = x + weight * across[at], y + weight * (tip_mm - at * STEP_MM), weights + weight
    x, y, radius_mm = x / weights, y / weights, radii[palm]

    wrist = min(palm + int(1.5 * radius_mm / STEP_MM + 0.5), len(radii) - 1)
    while wrist > palm and radii[wrist] == 0:
        wrist -= 1
    wrist_x, wrist_y = across[wrist], tip_mm - wrist * STEP_MM
    hidden = edge = 0.0
    for point in outline:
        if point[1] > y - 0.5 * radius_mm:
            hidden, edge = hidden + point[2], edge + 1
    turn = math.atan2(x - wrist_x, max(y - wrist_y, radius_mm))
    return Palm(x, y, radius_mm, wrist_x, wrist_y, radii[wrist], turn, hidden / max(edge, 1.0))


@inner
def _is_baggy(hand_radius_mm: float, sleeve_radius_mm: float) -> bool:
    return sleeve_radius_mm > THINNEST_SLEEVE_MM and 0.6 < hand_radius_mm / sleeve_radius_mm < 0.9


@inner
def _ridge(outline: Floats, tip_mm: float) -> tuple[Floats, Floats, Floats]:
    """At each step back from the tip, the x and the radius of the largest circle that fits, and the whole breadth."""
    xs, ys = np.empty(len(outline), np.float32), np.empty(len(outline), np.float32)
    crossings, counts = np.empty((_STEPS, _MOST_CROSSINGS)), np.zeros(_STEPS, np.int32)
    for index in range(len(outline)):
        xs[index], ys[index] = outline[index, 0], outline[index, 1]
        one, other = int((tip_mm - outline[index - 1, 1]) / STEP_MM), int((tip_mm - outline[index, 1]) / STEP_MM)
        at = max(one, other)
        if one != other and at < _STEPS and counts[at] < _MOST_CROSSINGS:
            place = counts[at]
            while place and crossings[at, place - 1] > xs[index]:
                crossings[at, place], place = crossings[at, place - 1], place - 1
            crossings[at, place], counts[at] = xs[index], counts[at] + 1
    across, radii, breadths, x = np.zeros(_STEPS), np.zeros(_STEPS), np.zeros(_STEPS), 1e9
    for at in range(_STEPS):
        left = right = 0.0
        for pair in range(0, counts[at] - 1, 2):
            if crossings[at, pair + 1] - crossings[at, pair] > right - left:
                left, right = crossings[at, pair], crossings[at, pair + 1]
        if right - left < SMALLEST_PALM_MM:
            continue
        middle, y = (left + right) / 2, tip_mm - at * STEP_MM
        x = x if abs(x - middle) < 0.2 * (right - left) else middle
        radius = _clearance(xs, ys, x, y)
        for shift in (4.0, -4.0, 1.5, -1.5):
            for _ in range(8):
                wider = _clearance(xs, ys, x + shift, y)
                if wider <= radius or not left < x + shift < right:
                    break
                x, radius = x + shift, wider
        across[at], radii[at], breadths[at] = x, radius, crossings[at, counts[at] - 1] - crossings[at, 0]
    return across, radii, breadths


@inner
def _clearance(xs: Image, ys: Image, x: float, y: float) -> float:
    at_x, at_y, least = np.float32(x), np.float32(y), np.int32(2**30)
    for index in range(len(xs)):
        # As integers, whose minimum the compiler vectorises.
        least = min(least, np.int32(np.float32(16) * ((xs[index] - at_x) ** 2 + (ys[index] - at_y) ** 2)))
    return math.sqrt(least) / 4
