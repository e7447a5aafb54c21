"""The outline of a limb's end, to a fraction of a pixel.

A pixel on an edge reads between the hand and what is behind it, or not at all, so each gets the share of it that the
hand covers. The outline is where that share is a half. It is measured in the limb's frame: millimetres at the hand's
height, x to the limb's right and y along it, from a point inside the hand.
"""

import math
from typing import NamedTuple

import numpy as np

from overhand_nodes.compiled import inner, kernel
from overhand_nodes.vision.arrays import Bytes, Floats, Image, Indices, Readings
from overhand_nodes.vision.cells import EMPTY, Cells
from overhand_nodes.vision.limbs import AHEAD_X, AHEAD_Y, COLUMN, HEIGHT, ROW
from overhand_nodes.vision.surface import LOST, RAISED

AHEAD_MM, BEHIND_MM, ASIDE_MM = 180.0, 210.0, 160.0  # the window round the point inside the hand
SPACING_MM = 2.5  # of the outline's points
TALLEST_HAND_MM = 170.0
COVER_MM = 22.0  # something of another's that is this much higher hides the hand
GAP_MM = 9.0  # a pixel this much lower than those on both sides of it lies between two fingers
_UNREAD, _HIDDEN = -1.0, -1e-3
_MOST_POINTS = 2000


class View(NamedTuple):
    """One frame, and what is needed to read heights from it."""

    image_mm: Readings
    marks: Bytes
    scene_mm: Image
    directions: Image
    camera_mm: Floats
    drift_mm: float


@kernel
def trace(view: View, cells: Cells, owners: Indices, limb: Floats, number: int, crowded: bool) -> tuple[Floats, Floats]:
    """The outline, anticlockwise, as rows of x, y, whether the edge is hidden, and its height; and the frame.

    The limb's frame is a 2x3 matrix from (x, y, 1) to a pixel. The outline has no rows if the limb has none.
    """
    rows, columns = view.image_mm.shape
    column, row = min(int(limb[COLUMN]), columns - 1), min(int(limb[ROW]), rows - 1)
    frame = _frame(view, limb, column, row)
    blob = cells.blob[(int(limb[ROW]) // cells.stride + 1) * cells.width + int(limb[COLUMN]) // cells.stride + 1]
    left, right, top, bottom = _window(cells, blob, frame)
    left, top = max(left, 0) - 1, max(top, 0) - 1
    shape = min(bottom + 1, rows) + 1 - top, min(right + 1, columns) + 1 - left
    determinant = frame[0, 0] * frame[1, 1] - frame[0, 1] * frame[1, 0]
    back = np.empty((2, 3))  # from the window's pixels to the limb's frame
    back[0, 0], back[0, 1] = frame[1, 1] / determinant, -frame[0, 1] / determinant
    back[1, 0], back[1, 1] = -frame[1, 0] / determinant, frame[0, 0] / determinant
    for axis in range(2):
        back[axis, 2] = back[axis, 0] * (left - column) + back[axis, 1] * (top - row)
    rise_mm, height_mm = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    mine = _gather(view, cells, owners, limb, blob, number, crowded, left, top, back, rise_mm, height_mm)
    cover = _cover(rise_mm, mine)
    return _resample(_outer_loop(cover, height_mm, max(column - left - 3 * cells.stride, 0), row - top), back), frame


@inner
def _frame(view: View, limb: Floats, column: int, row: int) -> Floats:
    directions, drop_mm = view.directions, limb[HEIGHT] - view.camera_mm[2]
    rows, columns = view.image_mm.shape
    u, v = min(column, columns - 2), min(row, rows - 2)
    step = np.empty((2, 2))  # millimetres of x and y for a pixel to the right and a pixel down
    for axis in range(2):
        here = directions[v, u, axis] / directions[v, u, 2]
        step[axis, 0] = drop_mm * (directions[v, u + 1, axis] / directions[v, u + 1, 2] - here)
        step[axis, 1] = drop_mm * (directions[v + 1, u, axis] / directions[v + 1, u, 2] - here)
    determinant = step[0, 0] * step[1, 1] - step[0, 1] * step[1, 0]
    frame = np.empty((2, 3))
    for axis, (x, y) in enumerate(((limb[AHEAD_Y], -limb[AHEAD_X]), (limb[AHEAD_X], limb[AHEAD_Y]))):
        frame[0, axis] = (step[1, 1] * x - step[0, 1] * y) / determinant
        frame[1, axis] = (step[0, 0] * y - step[1, 0] * x) / determinant
    frame[0, 2], frame[1, 2] = column, row
    return frame


@inner
def _window(cells: Cells, blob: int, frame: Floats) -> tuple[int, int, int, int]:
    """The left, right, top and bottom pixels of as much of a blob as may be the hand, with a margin."""
    stride, width = cells.stride, cells.width
    left = right = column = int(frame[0, 2])
    top = bottom = row = int(frame[1, 2])
    wide = abs(frame[0, 0]) * ASIDE_MM + abs(frame[0, 1]) * BEHIND_MM
    tall = abs(frame[1, 0]) * ASIDE_MM + abs(frame[1, 1]) * BEHIND_MM
    for v in range(max(int(row - tall) // stride, 0), min(int(row + tall) // stride + 1, len(cells.blob) // width - 1)):
        for u in range(max(int(column - wide) // stride, 0), min(int(column + wide) // stride + 1, width - 1)):
            if cells.blob[(v + 1) * width + u + 1] == blob:
                left, right = min(left, u * stride), max(right, u * stride)
                top, bottom = min(top, v * stride), max(bottom, v * stride)
    return left - 2 * stride, right + 3 * stride, top - 2 * stride, bottom + 3 * stride


@inner
def _gather(
    view: View, cells: Cells, owners: Indices, limb: Floats, own_blob: int, number: int, crowded: bool, left: int,
    top: int, back: Floats, rise_mm: Image, height_mm: Image,
) -> Indices:  # fmt: skip
    """Fill the window with how far the limb's own pixels are in front of the scene and how high, and list them."""
    image_mm, marks, scene_mm, directions, camera_mm, drift_mm = view
    stride, kind, blob, points_mm = cells.stride, cells.kind, cells.blob, cells.points_mm
    rows, columns = rise_mm.shape
    mine, count = np.empty((rows * columns, 2), np.int32), 0
    for v in range(rows):
        row = top + v
        if row < 0 or row >= len(image_mm):
            rise_mm[v].fill(_HIDDEN)
            continue
        rise_mm[v, 0] = _HIDDEN if left < 0 else 0.0
        rise_mm[v, -1] = _HIDDEN if left + columns > image_mm.shape[1] else 0.0
        if v == 0 or v == rows - 1:
            continue
        first_cell, row_marks = (row // stride + 1) * cells.width + 1, marks[row, left + 1 : left + columns - 1]
        for index in range(len(row_marks)):
            if not row_marks[index]:
                continue
            u, column = index + 1, left + index + 1
            x, y = back[0, 0] * u + back[0, 1] * v + back[0, 2], back[1, 0] * u + back[1, 1] * v + back[1, 2]
            if y < -BEHIND_MM or y > AHEAD_MM or abs(x) > ASIDE_MM:
                continue
            if row_marks[index] == LOST:
                rise_mm[v, u] = _UNREAD
            elif row_marks[index] == RAISED:
                cell, depth = first_cell + np.uint32(column) // np.uint32(stride), image_mm[row, column] - drift_mm
                height = camera_mm[2] + depth * directions[row, column, 2]
                foreign = kind[cell] != EMPTY and (blob[cell] != own_blob or owners[cell] != number)
                if foreign or height > limb[HEIGHT] + TALLEST_HAND_MM - min(y, 0.0):
                    rise_mm[v, u] = _HIDDEN if height > limb[HEIGHT] + COVER_MM else 0.0
                    continue
                if crowded and kind[cell] != EMPTY and height < points_mm[cell, 2] - 1.5 * COVER_MM:
                    continue  # the arm below, seen past this one's edge
                behind_mm = scene_mm[row, column] if scene_mm[row, column] > 0 else depth + height
                rise_mm[v, u], height_mm[v, u] = max(behind_mm - depth, 1.0), height
            mine[count, 0], mine[count, 1], count = v, u, count + 1
    return mine[:count]


@inner
def _cover(rise_mm: Image, mine: Indices) -> Image:
    cover = np.empty_like(rise_mm)
    for v in range(rise_mm.shape[0]):
        for u in range(rise_mm.shape[1]):
            cover[v, u] = min(rise_mm[v, u], np.float32(0))
    for index in range(len(mine)):
        v, u = mine[index, 0], mine[index, 1]
        rise = rise_mm[v, u]
        if rise > 0:
            highest, lowest, dip = rise, rise, np.float32(0)
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                one, other = rise_mm[v + down, u + across], rise_mm[v - down, u - across]
                highest, lowest = max(highest, one, other), min(lowest, one, other)
                dip = max(dip, min(one, other) - rise)
            # A step down to the floor behind the table's edge must not make the pixel beside it look half empty.
            share = rise / highest if lowest < 0.5 * rise and highest < rise + 400 else 1.0
            cover[v, u] = max(min(share, 1 - 0.5 * dip / GAP_MM), 0.0) if dip < 400 else share
    for index in range(len(mine)):
        v, u = mine[index, 0], mine[index, 1]
        if rise_mm[v, u] == _UNREAD:
            # Judged by the lines through it, so that it neither bridges a narrow gap nor cuts a thin finger.
            least, most = 1.0, 0.0
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                line = 0.0
                for side in (1, -1):
                    at = v + side * down, u + side * across
                    line += 0.24 if rise_mm[at] == _UNREAD else 0.5 * max(cover[at], 0.0)
                least, most = min(least, line), max(most, line)
            cover[v, u] = 0.6 * least + 0.4 * most
    return cover


@inner
def _outer_loop(cover: Image, height_mm: Image, column: int, row: int) -> Floats:
    """The outer edge of the first region right of a pixel, by marching squares: column, row, hidden and height."""
    points = np.empty((_MOST_POINTS, 4))
    for start in range(column, cover.shape[1] - 1):
        if cover[row, start] < 0.5 or cover[row, start + 1] >= 0.5:
            continue
        u, v, across, down, count, turns = start, row, 1, 0, 0, 0  # a pixel inside, and the way to one outside
        while count < _MOST_POINTS:
            inside, outside = cover[v, u], cover[v + down, u + across]
            beyond = cover[min(max(v + 2 * down, 0), len(cover) - 1), min(max(u + 2 * across, 0), cover.shape[1] - 1)]
            share = (inside - 0.5) / (inside - outside)
            points[count, 0], points[count, 1], points[count, 2] = (
                u + share * across,
                v + share * down,
                min(outside, beyond) < 0,
            )
            # A pixel on the edge may read low, so the next one in has a say.
            points[count, 3] = max(height_mm[v, u], height_mm[v - down, u - across])
            count += 1
            on_u, on_v = down, -across
            ahead, diagonal = cover[v + on_v, u + on_u], cover[v + on_v + down, u + on_u + across]
            if diagonal >= 0.5 and (ahead >= 0.5 or inside + outside + ahead + diagonal > 2):
                u, v, across, down, turns = u + on_u + across, v + on_v + down, -on_u, -on_v, turns - 1
            elif ahead >= 0.5:
                u, v = u + on_u, v + on_v
            else:
                across, down, turns = on_u, on_v, turns + 1
            if u == start and v == row and across == 1:
                break
        if turns > 0 and 20 < count < _MOST_POINTS:  # otherwise it went round a hole or a speck
            return points[:count]
    return points[:0]


@inner
def _resample(loop: Floats, back: Floats) -> Floats:
    """The loop in the limb's frame, lightly smoothed and evenly spaced."""
    count = len(loop)
    points, spaced, made = np.empty((count, 2)), np.empty((_MOST_POINTS, 4)), 0
    for index in range(count):
        following = index + 1 if index + 1 < count else 0
        u = 0.5 * loop[index, 0] + 0.25 * (loop[index - 1, 0] + loop[following, 0])
        v = 0.5 * loop[index, 1] + 0.25 * (loop[index - 1, 1] + loop[following, 1])
        for axis in range(2):
            points[index, axis] = back[axis, 0] * u + back[axis, 1] * v + back[axis, 2]
    due_mm = 0.0
    for index in range(count):
        x, y = points[index - 1, 0], points[index - 1, 1]
        run_x, run_y = points[index, 0] - x, points[index, 1] - y
        run_mm = math.sqrt(run_x * run_x + run_y * run_y)
        while due_mm < run_mm and made < _MOST_POINTS:
            share = due_mm / run_mm
            spaced[made, 0], spaced[made, 1], spaced[made, 2] = x + share * run_x, y + share * run_y, loop[index, 2]
            spaced[made, 3] = max(loop[index, 3], loop[index - 1, 3], loop[index - 2, 3])
            made, due_mm = made + 1, due_mm + SPACING_MM
        due_mm -= run_mm
    return spaced[:made]
