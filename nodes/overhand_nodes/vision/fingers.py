"""Fingers within an outline. Lengths are in palm radii unless they say otherwise, so that a child's hand reads the same.

A finger is a peak in the outline's distance from the palm's centre that is far enough out and slender enough, the one
making up for the other. Peaks with no real gap between them form a bundle, which holds as many fingers as its width
has room for.
"""

import math

import numpy as np

from overhand_nodes.vision.kernels import Floats, Indices, kernel
from overhand_nodes.vision.palm import Palm

LEAST_PROMINENCE_MM = 2.5
WIDEST_BEARING = math.radians(118)  # of a thumb, from the hand's axis
THUMB_BEARING = math.radians(52)  # beyond which there is a thumb or a little finger, and never a bundle
KNUCKLE_REACH = 1.4  # nothing nearer is a finger
FINGER_SCORE = 2.2  # reach, plus most of the slender length. A knuckle has about 1.8, and a straight finger 3.5
SLENDER_WEIGHT = 0.8
GAP_DEPTH = 0.3
BUNDLE_REACH = 2.05
FLAT_LEVEL, FLAT_WIDTH = 1.65, 1.3  # four fingers together are this wide that far out
PAIR_WIDTH = 1.6  # in finger widths
DOUBT = 0.2  # a score this near to its threshold is uncertain

#: The columns of a finger's row: its tip and its direction in the limb's frame, and its tip's reach.
X, Y, ALONG_X, ALONG_Y, REACH = range(5)


@kernel
def find_fingers(outline: Floats, palm: Palm) -> tuple[Floats, bool, float, float]:
    """A row for each finger in the outline's order, whether they lie flat together, the confidence, and the reach."""
    count, radius = len(outline), palm.radius_mm
    # Start from the far end of the arm, so that no finger spans the ends of the arrays.
    first, points, reach = outline[:, 1].argmin(), np.empty((count, 2)), np.empty(count)
    sin, cos = math.sin(palm.turn), math.cos(palm.turn)
    for index in range(count):
        source = first + index - count
        x, y = (outline[source, 0] - palm.x) / radius, (outline[source, 1] - palm.y) / radius
        points[index, 0], points[index, 1] = x * cos - y * sin, x * sin + y * cos
        reach[index] = math.sqrt(x * x + y * y)
    finger_width = 0.25 + 8.5 / radius  # a sensor adds a rim, whatever the hand's size

    peaks, kept, margin, farthest = _peaks(points, reach, LEAST_PROMINENCE_MM / radius), 0, DOUBT, 1.0
    fingers = peaks.copy()
    for number, peak in enumerate(peaks):
        start, end = _valleys(reach, peaks, number)
        slender, _, _ = _slender_part(points, peak, start, end, 1.5 * finger_width)
        score = reach[peak] + SLENDER_WEIGHT * slender
        margin, farthest = min(margin, abs(score - FINGER_SCORE)), max(farthest, reach[peak])
        if score >= FINGER_SCORE:
            fingers[kept], kept = peak, kept + 1
    fingers = fingers[:kept]

    found, total, flat, number = np.zeros((4 * kept, 5)), 0, False, 0
    while number < kept:
        last, top = number, fingers[number]
        start, end = _valleys(reach, fingers, number)
        while last + 1 < kept and min(reach[fingers[last]], reach[fingers[last + 1]]) - reach[end] < GAP_DEPTH:
            last += 1
            end, top = _valleys(reach, fingers, last)[1], fingers[last] if reach[fingers[last]] > reach[top] else top
        holds, left, right = 1, top, top
        if reach[top] >= BUNDLE_REACH and abs(math.atan2(points[top, 0], points[top, 1])) < THUMB_BEARING:
            left, right, width = _span(points, reach, fingers[number], fingers[last], start, end, FLAT_LEVEL)
            near_left, near_right, near_width = _span(points, reach, top, top, start, end, reach[top] - 0.5)
            if width >= FLAT_WIDTH and near_width >= 1.3 * finger_width:
                holds, flat = 4, True
            elif near_width >= PAIR_WIDTH * finger_width:
                holds, left, right = min(int(near_width / finger_width + 2 - PAIR_WIDTH), 3), near_left, near_right
            if last == number and not flat:
                margin = min(margin, abs(near_width / finger_width - PAIR_WIDTH))
        if holds > last - number + 1:
            _share_out(points, reach, left, right, found[total : total + holds])
            total += holds
        else:
            for each in range(number, last + 1):
                start, end = _valleys(reach, fingers, each)
                _aim(points, fingers[each], start, end, 1.5 * finger_width, found[total])
                total += 1
        number = last + 1

    for finger in found[:total]:
        x, y, along_x, along_y = finger[X], finger[Y], finger[ALONG_X], finger[ALONG_Y]
        finger[X], finger[Y] = palm.x + radius * (x * cos + y * sin), palm.y + radius * (y * cos - x * sin)
        finger[ALONG_X], finger[ALONG_Y] = along_x * cos + along_y * sin, along_y * cos - along_x * sin
        finger[REACH] = math.hypot(x, y)
    return found[:total], flat, 0.5 + 0.5 * margin / DOUBT, farthest


@kernel
def _peaks(points: Floats, reach: Floats, prominence: float) -> Indices:
    """Where `reach` rises and falls again by at least `prominence`, away from the arm."""
    peaks, count, rising, extreme = np.empty(len(reach), np.int32), 0, False, 0
    for index in range(len(reach)):
        change = reach[index] - reach[extreme] if rising else reach[extreme] - reach[index]
        if change > 0:
            extreme = index
        elif change < -prominence:
            bearing = abs(math.atan2(points[extreme, 0], points[extreme, 1]))
            if rising and reach[extreme] > KNUCKLE_REACH and bearing < WIDEST_BEARING:
                peaks[count], count = extreme, count + 1
            rising, extreme = not rising, index
    return peaks[:count]


@kernel
def _valleys(reach: Floats, peaks: Indices, number: int) -> tuple[int, int]:
    """The lowest points between a peak and its neighbours, or the arm."""
    start = end = np.int64(peaks[number])
    for index in range(peaks[number - 1] if number else 0, peaks[number]):
        start = index if reach[index] < reach[start] else start
    for index in range(peaks[number], peaks[number + 1] if number + 1 < len(peaks) else len(reach)):
        end = index if reach[index] < reach[end] else end
    return start, end


@kernel
def _slender_part(points: Floats, peak: int, start: int, end: int, width: float) -> tuple[float, float, float]:
    """How far back from a tip its two sides stay within `width` of each other, and the point between them there."""
    left = right = np.int64(peak)
    x, y = points[peak, 0], points[peak, 1]
    while left > start or right < end:
        if left > start and (right == end or _apart(points, left, peak) <= _apart(points, right, peak)):
            left -= 1
        else:
            right += 1
        if _apart(points, left, right) > width:
            break
        x, y = (points[left, 0] + points[right, 0]) / 2, (points[left, 1] + points[right, 1]) / 2
    return math.hypot(points[peak, 0] - x, points[peak, 1] - y), x, y


@kernel
def _apart(points: Floats, one: int, other: int) -> float:
    return math.sqrt((points[one, 0] - points[other, 0]) ** 2 + (points[one, 1] - points[other, 1]) ** 2)


@kernel
def _span(
    points: Floats, reach: Floats, first: int, last: int, start: int, end: int, level: float
) -> tuple[int, int, float]:
    """Where the outline falls to `level` on each side of some peaks, and the width there."""
    left, right = np.int64(first), np.int64(last)
    while left > start and reach[left] > level:
        left -= 1
    while right < end and reach[right] > level:
        right += 1
    return left, right, math.sqrt(max(_apart(points, left, right) ** 2 - (reach[left] - reach[right]) ** 2, 0.0))


@kernel
def _aim(points: Floats, peak: int, start: int, end: int, width: float, finger: Floats) -> None:
    """A lone finger's tip and direction. A short one takes its direction mostly from the palm's centre."""
    _, base_x, base_y = _slender_part(points, peak, start, end, width)
    x = y = 0.0
    for index in range(peak - 2, peak + 3):
        x, y = x + points[index % len(points), 0] / 5, y + points[index % len(points), 1] / 5
    along_x, along_y = x - base_x + 0.08 * x, y - base_y + 0.08 * y
    length = math.hypot(along_x, along_y)
    finger[X], finger[Y], finger[ALONG_X], finger[ALONG_Y] = x, y, along_x / length, along_y / length


@kernel
def _share_out(points: Floats, reach: Floats, left: int, right: int, fingers: Floats) -> None:
    """Divide a bundle into lanes of equal width, and put a tip at the end of each."""
    middle_x, middle_y = (points[left, 0] + points[right, 0]) / 2, (points[left, 1] + points[right, 1]) / 2
    along_x, along_y = middle_x / math.hypot(middle_x, middle_y), middle_y / math.hypot(middle_x, middle_y)
    from_side = points[left, 0] * along_y - points[left, 1] * along_x
    to_side = points[right, 0] * along_y - points[right, 1] * along_x
    for number, finger in enumerate(fingers):
        lane, nearest = from_side + (to_side - from_side) * (number + 0.5) / len(fingers), 1e9
        for index in range(left, right + 1):
            miss = abs(points[index, 0] * along_y - points[index, 1] * along_x - lane) - 0.1 * reach[index]
            if miss < nearest:
                nearest, finger[X], finger[Y] = miss, points[index, 0], points[index, 1]
        finger[ALONG_X], finger[ALONG_Y] = along_x, along_y


def read_fingers(outline: Floats, palm: Palm) -> tuple[Floats, list[float]]:
    rows, _, confidence, _ = find_fingers(outline, palm)
    return rows[:5], [confidence if n == min(len(rows), 5) else (1 - confidence) / 5 for n in range(6)]
