"""The peaks in an outline's distance from the palm's centre: fingertips, bundles of them, and knuckles.

Everything here is in the hand's frame, with y along its heading, and in palm radii, so that a child's hand reads
like an adult's.
"""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import inner, kernel
from overhand_nodes.vision.arrays import Floats, Image
from overhand_nodes.vision.outline import SPACING_MM
from overhand_nodes.vision.palm import Palm

Places = NDArray[np.int64]  # along the outline

LEAST_PROMINENCE_MM = 2.0
WIDEST_BEARING = math.radians(120)  # of a thumb, from the hand's axis
KNUCKLE_REACH = 1.3  # nothing nearer is a finger
SLENDER = 0.7  # no finger is wider

#: The columns of the outline in the hand's frame, and of a finger's row in the limb's.
X, Y, REACH, BEARING, HEIGHT = range(5)
ALONG_X, ALONG_Y, TIP_REACH = 2, 3, 4

_ARCS = (0.15, 0.3, 0.5, 0.75, 1.0, 1.35, 1.75, 2.3)  # along the outline on each side of a peak
_SECTORS, _NEAR_SECTORS = 60, 12  # of the full circle, and on each side of a peak
FEATURES = 12 + 4 * len(_ARCS) + 2 * _NEAR_SECTORS + 1 + _SECTORS // 3 + 4 + 5
#: Some of them: the peak's reach, the farthest one's, the length of its slender part, and its height over the palm.
OWN_REACH, MOST_REACH, SLENDER_LENGTH, RISE = 0, 3, 10, FEATURES - 5


@kernel
def find_peaks(outline: Floats, palm: Palm, slant: float) -> tuple[Floats, Places, Image]:
    """The outline in the hand's frame, the indices of its peaks (one at least), and a row of features for each.

    `slant` is the tangent of the angle from which the camera looks at the hand from behind.
    """
    count, radius, first = len(outline), palm.radius_mm, 0
    for index in range(count):  # start from the far end of the arm, so that no finger spans the array's ends
        first = index if outline[index, 1] < outline[first, 1] else first
    points, sin, cos = np.empty((count, 5)), math.sin(palm.turn), math.cos(palm.turn)
    for index in range(count):
        source = first + index - count
        x, y = (outline[source, 0] - palm.x) / radius, (outline[source, 1] - palm.y) / radius
        x, y = x * cos - y * sin, x * sin + y * cos
        points[index, X], points[index, Y], points[index, REACH] = x, y, math.sqrt(x * x + y * y)
        points[index, HEIGHT] = outline[source, 3] / radius
        points[index, BEARING] = math.atan2(x, y) if y > -1.5 else math.pi

    peaks, found, rising, extreme, farthest, most = np.empty(count, np.int64), 0, False, 0, count // 2, 0.0
    for index in range(count):
        change = (points[index, REACH] - points[extreme, REACH]) * (1 if rising else -1)
        if change > 0:
            extreme = index
        elif change < -LEAST_PROMINENCE_MM / radius:
            if rising and points[extreme, REACH] > KNUCKLE_REACH and abs(points[extreme, BEARING]) < WIDEST_BEARING:
                peaks[found], found = extreme, found + 1
            rising, extreme = not rising, index
        if points[index, Y] > 0 and points[index, REACH] > most:
            farthest, most = index, points[index, REACH]
    if not found:
        peaks[0], found = farthest, 1
    return points, peaks[:found], _describe(points, peaks[:found], palm, farthest, slant)


@inner
def _describe(points: Floats, peaks: Places, palm: Palm, farthest: int, slant: float) -> Image:
    profile, level, levels = np.zeros(_SECTORS), np.zeros(2), np.full(2, 1e-6)  # of the palm's edge, and the wrist's
    for point in points:
        if point[REACH] < 1.9 and -1.6 < point[Y] < 0.3 and abs(point[X]) < 1.4:
            part = int(point[Y] < -0.7)
            level[part], levels[part] = level[part] + point[HEIGHT], levels[part] + 1
        sector = int((point[BEARING] / math.tau + 0.5) * _SECTORS) % _SECTORS
        profile[sector] = max(profile[sector], point[REACH] * (abs(point[BEARING]) < 1.15 * WIDEST_BEARING))
    features = np.zeros((len(peaks), FEATURES), np.float32)
    for number in range(len(peaks)):
        row, peak = features[number], int(peaks[number])
        start, end = _valleys(points, peaks, number)
        reach, bearing = points[peak, REACH], points[peak, BEARING]
        row[0], row[1], row[2], row[3] = reach, bearing, abs(bearing), points[farthest, REACH]
        row[4], row[5], row[6] = bearing - points[farthest, BEARING], points[start, REACH], points[end, REACH]
        row[7], row[8], row[9] = palm.radius_mm, palm.wrist_radius_mm / palm.radius_mm, len(peaks)
        row[10] = _slender_part(points, peak, start, end, SLENDER)[0]
        row[11] = _slender_part(points, peak, 0, len(points) - 1, 1.6 * SLENDER)[0]
        at, out_x, out_y = 12, points[peak, X] / reach, points[peak, Y] / reach
        for arc in _ARCS:
            steps = int(arc * palm.radius_mm / SPACING_MM + 0.5)
            for index in (max(peak - steps, 0), min(peak + steps, len(points) - 1)):
                x, y = points[index, X] - points[peak, X], points[index, Y] - points[peak, Y]
                row[at], row[at + 1], at = x * out_y - y * out_x, x * out_x + y * out_y, at + 2
        middle = int((bearing / math.tau + 0.5) * _SECTORS)
        for sector in range(middle - _NEAR_SECTORS, middle + _NEAR_SECTORS + 1):
            row[at], at = max(profile[sector % _SECTORS], 1.0), at + 1
        for sector in range(0, _SECTORS, 3):
            row[at], at = max(profile[sector], profile[sector + 1], profile[sector + 2], 1.0), at + 1
        for drop in (0.25, 0.5, 0.75, 1.0):
            row[at], at = min(_span(points, peak, 0, len(points) - 1, max(reach - drop, 1.25))[2], 3.0), at + 1
        # A finger that points down is as short as a knuckle from above, but it ends lower.
        tip = (points[peak - 1, HEIGHT] + points[peak, HEIGHT] + points[(peak + 1) % len(points), HEIGHT]) / 3
        flanks = (points[max(peak - 9, 0), HEIGHT] + points[min(peak + 9, len(points) - 1), HEIGHT]) / 2
        for height in (tip, flanks, level[1] / levels[1]):
            row[at], at = min(max(height - level[0] / levels[0], -2.5), 1.5), at + 1
        row[at] = min(tip * palm.radius_mm, 100.0)  # and such a finger is usually reaching for the table
        row[at + 1] = slant  # seen from behind, it hides under its own knuckle
    return features


@kernel
def place_fingers(points: Floats, peaks: Places, shares: Image, total: int, palm: Palm) -> Floats:
    """Deal `total` fingers to the peaks by their shares. A row for each: its tip, its direction and its reach."""
    held = np.zeros(len(peaks), np.int32)
    for _ in range(total):
        neediest = 0
        for number in range(len(peaks)):
            neediest = number if shares[number] - held[number] > shares[neediest] - held[neediest] else neediest
        held[neediest] += 1
    tips, kept = np.empty_like(peaks), 0
    for number in range(len(peaks)):
        if held[number]:
            tips[kept], held[kept], kept = peaks[number], held[number], kept + 1
    fingers, made = np.zeros((total, 5)), 0
    for number in range(kept):
        peak, (start, end) = int(tips[number]), _valleys(points, tips[:kept], number)
        if held[number] == 1:
            _aim(points, peak, start, end, fingers[made])
        else:
            left, right, _ = _span(points, peak, start, end, max(points[peak, REACH] - 0.2 * held[number], 1.5))
            _share_out(points, left, right, fingers[made : made + held[number]])
        made += held[number]
    radius, sin, cos = palm.radius_mm, math.sin(palm.turn), math.cos(palm.turn)
    for finger in fingers:
        x, y, along_x, along_y = finger[X], finger[Y], finger[ALONG_X], finger[ALONG_Y]
        finger[X], finger[Y] = palm.x + radius * (x * cos + y * sin), palm.y + radius * (y * cos - x * sin)
        finger[ALONG_X], finger[ALONG_Y] = along_x * cos + along_y * sin, along_y * cos - along_x * sin
        finger[TIP_REACH] = math.hypot(x, y)
    return fingers


@inner
def _valleys(points: Floats, peaks: Places, number: int) -> tuple[int, int]:
    """The lowest points between a peak and its neighbours, or the arm."""
    start = end = int(peaks[number])
    for index in range(peaks[number - 1] if number else 0, peaks[number]):
        start = index if points[index, REACH] < points[start, REACH] else start
    for index in range(peaks[number], peaks[number + 1] if number + 1 < len(peaks) else len(points)):
        end = index if points[index, REACH] < points[end, REACH] else end
    return start, end


@inner
def _slender_part(points: Floats, peak: int, start: int, end: int, width: float) -> tuple[float, float, float]:
    """How far back from a tip its two sides stay within `width` of each other, and the point between them there."""
    left = right = peak
    x, y = points[peak, X], points[peak, Y]
    while left > start or right < end:
        if left > start and (right == end or _apart(points, left, peak) <= _apart(points, right, peak)):
            left -= 1
        else:
            right += 1
        if _apart(points, left, right) > width:
            break
        x, y = (points[left, X] + points[right, X]) / 2, (points[left, Y] + points[right, Y]) / 2
    return math.hypot(points[peak, X] - x, points[peak, Y] - y), x, y


@inner
def _apart(points: Floats, one: int, other: int) -> float:
    return math.sqrt((points[one, X] - points[other, X]) ** 2 + (points[one, Y] - points[other, Y]) ** 2)


@inner
def _span(points: Floats, peak: int, start: int, end: int, level: float) -> tuple[int, int, float]:
    """Where the reach falls to `level` on each side of a peak, and the width there."""
    left = right = peak
    while left > start and points[left, REACH] > level:
        left -= 1
    while right < end and points[right, REACH] > level:
        right += 1
    return left, right, _apart(points, left, right)


@inner
def _aim(points: Floats, peak: int, start: int, end: int, finger: Floats) -> None:
    """A lone finger's tip and direction. A short one takes its direction mostly from the palm's centre."""
    _, base_x, base_y = _slender_part(points, peak, start, end, SLENDER)
    # The peak wanders round a ragged tip, but the middle of the finger's last joint stays put.
    x = y = near = 0.0
    for index in range(max(peak - 12, start), min(peak + 12, end) + 1):
        weight = max(min(4 * (points[index, REACH] - points[peak, REACH] + 0.45), 1.0), 0.0)
        x, y, near = x + weight * points[index, X], y + weight * points[index, Y], near + weight
    x, y = x / near, y / near
    along_x, along_y = x - base_x + 0.12 * x, y - base_y + 0.12 * y
    length = math.hypot(along_x, along_y)
    along_x, along_y = along_x / length, along_y / length
    ahead = (points[peak, X] - x) * along_x + (points[peak, Y] - y) * along_y
    finger[X], finger[Y], finger[ALONG_X], finger[ALONG_Y] = x + ahead * along_x, y + ahead * along_y, along_x, along_y


@inner
def _share_out(points: Floats, left: int, right: int, fingers: Floats) -> None:
    """Divide a bundle into lanes of equal width, and put a tip at the end of each."""
    middle_x, middle_y = (points[left, X] + points[right, X]) / 2, (points[left, Y] + points[right, Y]) / 2
    along_x, along_y = middle_x / math.hypot(middle_x, middle_y), middle_y / math.hypot(middle_x, middle_y)
    from_side = points[left, X] * along_y - points[left, Y] * along_x
    to_side = points[right, X] * along_y - points[right, Y] * along_x
    for number in range(len(fingers)):
        lane, nearest = from_side + (to_side - from_side) * (number + 0.5) / len(fingers), 1e9
        for index in range(left, right + 1):
            miss = abs(points[index, X] * along_y - points[index, Y] * along_x - lane) - 0.1 * points[index, REACH]
            if miss < nearest:
                nearest, fingers[number, X], fingers[number, Y] = miss, points[index, X], points[index, Y]
        fingers[number, ALONG_X], fingers[number, ALONG_Y] = along_x, along_y
