"""Following arms from the table's edge to their ends, under one another if need be.

Cheapest paths run in from where a blob leaves the table or the view, along the middle of whatever they cross. The
farthest cell ends one limb; the farthest of those that lie well away from its path ends the next.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from overhand_nodes.compiled import inner, kernel
from overhand_nodes.vision.arrays import Bytes, Floats, Image, Indices
from overhand_nodes.vision.cells import DARK, EMPTY, STEP_MM, Cells

THINNEST_LIMB_MM = 12.0  # in radius; a finger is thinner
ROOT_MARGIN_MM = 40.0  # a limb starts no farther than this inside the table's edge
SHORTEST_LIMB_MM, SHORTEST_BRANCH_MM = 80.0, 65.0
LONGEST_THUMB_MM = 140.0  # what branches from a hand is part of it, up to this length
SMOOTH_RISE_MM = 14.0  # from cell to cell along one limb
WIDEST_COVER_MM = 190.0  # of an arm or a head that another arm passes under
HAND_MM, FOREARM_MM, ARM_MM = 90.0, 200.0, 270.0  # back from a limb's end
LOOSE_ARM_MM, LOOSE_ARM_MM2 = 170.0, 14000.0  # the least height and area of an arm whose body is not seen
HEAD_RISE_MM, SMALLEST_HEAD_MM2 = 110.0, 5000.0  # over a shoulder
MOST_LIMBS = 16
_CLIMB_COST, _ROOT_COST, _DEAREST_FINGER, _UNREACHED = 25.0, 10.0, 300.0, 1e9
#: Not literals, for each of which numba would compile a function afresh.
_YES, _NO, _ZERO = cast(tuple[bool, bool, int], (np.True_, np.False_, np.int64(0)))

#: The columns of a limb's row: a pixel well inside its end, the point there, its direction (a unit vector), and a point
#: far up the arm.
COLUMN, ROW, HAND_X, HAND_Y, HEIGHT, AHEAD_X, AHEAD_Y, ARM_X, ARM_Y, ARM_HEIGHT = range(10)
#: Then its last cell; whether its path climbed a step, and so may have changed arms; whether it reaches an edge; how
#: much of another limb lies over its end; and how far away a head is.
END, CLIMBED, ROOTED, COVERED_MM2, HEAD_MM = range(10, 15)


class Paths(NamedTuple):
    """For each cell."""

    cost: Image
    length_mm: Image
    height_mm: Image  # carried along over dark cells
    parent: Indices
    owner: Indices  # the number of the limb within its blob
    flag: Bytes
    queue: Indices

    @classmethod
    def over(cls, cells: Cells) -> "Paths":
        size = len(cells.kind)
        cost, length_mm, height_mm = np.zeros((3, size), np.float32)
        parent, owner, queue = np.zeros((3, size), np.int32)
        return cls(cost, length_mm, height_mm, parent, owner, np.zeros(size, np.uint8), queue)


@kernel
def find_limbs(cells: Cells, paths: Paths, members: Indices) -> Floats:
    """A row for each limb of a blob, and each cell's `owner`."""
    limbs, count = np.zeros((MOST_LIMBS, HEAD_MM + 1)), 0
    rooted = _plant_roots(cells, paths, members)
    if not rooted and not _plant_at_top(cells, paths, members):
        return limbs[:0]
    _spread(cells, paths, members, _YES)
    radius_mm, length_mm, parent, owner = cells.radius_mm, paths.length_mm, paths.parent, paths.owner
    claimed, points_mm, kind = paths.flag, cells.points_mm, cells.kind
    core, cores = np.empty(len(members), np.int32), _ZERO
    for cell in members:
        owner[cell] = -1
        if radius_mm[cell] >= THINNEST_LIMB_MM:
            core[cores], cores = cell, cores + 1
    while count < MOST_LIMBS:
        end = _ZERO - 1
        for cell in core[:cores]:
            if kind[cell] != DARK and (end < 0 or length_mm[cell] > length_mm[end]):
                end = cell
        if end < 0:
            break
        fork = end
        while parent[fork] >= 0 and not claimed[parent[fork]]:
            fork = parent[fork]
        least_mm = SHORTEST_BRANCH_MM if count else SHORTEST_LIMB_MM
        for other in limbs[:count]:
            if math.hypot(points_mm[fork, 0] - other[HAND_X], points_mm[fork, 1] - other[HAND_Y]) < HAND_MM:
                least_mm = LONGEST_THUMB_MM
        is_limb = length_mm[end] - length_mm[fork] >= least_mm
        cell, last_mm = end, _UNREACHED
        while True:
            if is_limb:
                owner[cell] = count
            if last_mm - length_mm[cell] > 20.0 or cell == fork:
                cores, last_mm = _claim(cells, paths, cell, core, cores), length_mm[cell]
            if cell == fork:
                break
            cell = parent[cell]
        if is_limb:
            _describe(cells, paths, end, limbs[count])
            limbs[count, ROOTED] = rooted
            count += 1
    for cell in members:
        claimed[cell] = 0
        paths.cost[cell] = 0.0 if owner[cell] >= 0 else _UNREACHED
        paths.height_mm[cell] = paths.height_mm[cell] if kind[cell] == DARK else points_mm[cell, 2]
        if count < 2:
            owner[cell] = 0
    if count >= 2:
        _spread(cells, paths, members, _NO)
    for number in range(count):
        _look_round(cells, paths, members, limbs[:count], number)
    return limbs[:count]


@inner
def _plant_roots(cells: Cells, paths: Paths, members: Indices) -> bool:
    """Paths may start wherever the blob is thick and at an edge, but the farther out the cheaper."""
    points_mm, sides, radius_mm, at_rim = cells.points_mm, cells.table_sides, cells.radius_mm, cells.at_rim
    cost, length_mm, height_mm, parent = paths.cost, paths.length_mm, paths.height_mm, paths.parent
    rooted = False
    for cell in members:
        cost[cell], parent[cell], height_mm[cell] = _UNREACHED, -1, points_mm[cell, 2]
        if radius_mm[cell] >= THINNEST_LIMB_MM:
            inside_mm = _UNREACHED
            for side in range(len(sides)):
                across = sides[side, 0] * points_mm[cell, 0] + sides[side, 1] * points_mm[cell, 1]
                inside_mm = min(inside_mm, across + sides[side, 2])
            if inside_mm < ROOT_MARGIN_MM or at_rim[cell]:
                cost[cell], length_mm[cell], rooted = _ROOT_COST * inside_mm, inside_mm, True
    return rooted


@inner
def _plant_at_top(cells: Cells, paths: Paths, members: Indices) -> bool:
    """A blob that lies wholly over the table may yet be an arm, which slopes down from its highest point."""
    points_mm, top, area_mm2 = cells.points_mm, members[0], 0.0
    for cell in members:
        area_mm2 += points_mm[cell, 3] ** 2
        top = cell if points_mm[cell, 2] > points_mm[top, 2] else top
    paths.cost[top] = paths.length_mm[top] = 0
    return bool(area_mm2 > LOOSE_ARM_MM2 and points_mm[top, 2] > LOOSE_ARM_MM)


@inner
def _spread(cells: Cells, paths: Paths, members: Indices, from_roots: bool) -> None:
    """Cheapest paths from the cells that have a cost: those from the roots, or else those that settle ownership."""
    kind, points_mm, radius_mm, width = cells.kind, cells.points_mm, cells.radius_mm, cells.width
    cost, length_mm, height_mm, parent, owner, queued, queue = paths
    size, head, waiting, cheapest = len(members), 0, 0, _UNREACHED
    for cell in members:
        cheapest = min(cheapest, cost[cell])
    for cell in members:
        # Dearer roots join in when they are reached, which spares most of the cells a second visit.
        if cost[cell] <= cheapest + 10 * _ROOT_COST:
            queue[waiting], queued[cell], waiting = cell, 3, waiting + 1
    while waiting:
        cell, waiting = queue[head], waiting - 1
        head = head + 1 if head + 1 < size else 0
        queued[cell], height, pitch_mm = 2, height_mm[cell], points_mm[cell, 3]
        for index, step in enumerate((1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width)):
            target, stride_mm = cell + step, pitch_mm if index < 4 else 1.41 * pitch_mm
            if kind[target] == EMPTY or (queued[target] and cost[target] <= cost[cell]):
                continue
            run_mm, allowed_mm = stride_mm, SMOOTH_RISE_MM
            for _ in range(2):
                rise_mm = 0.0 if kind[target] == DARK else points_mm[target, 2] - height
                price = run_mm * (1 + 30 / radius_mm[target]) if from_roots else run_mm
                if kind[cell] != DARK:
                    price += _CLIMB_COST * max(abs(rise_mm) - allowed_mm, 0.0)
                cheaper = cost[cell] + price < cost[target] - 2
                if cheaper:
                    cost[target], height_mm[target], owner[target] = cost[cell] + price, height + rise_mm, owner[cell]
                    parent[target], length_mm[target] = cell, length_mm[cell] + run_mm
                if (cheaper and not queued[target] & 1) or not queued[target]:
                    tail = head + waiting
                    queue[tail - size if tail >= size else tail], queued[target], waiting = target, 3, waiting + 1
                if rise_mm < 0.7 * STEP_MM or not from_roots or radius_mm[cell - step] < THINNEST_LIMB_MM:
                    break
                # Something lies over the limb: look for it on the other side.
                while kind[target] != EMPTY and (kind[target] == DARK or points_mm[target, 2] > height + allowed_mm):
                    target, run_mm, allowed_mm = target + step, run_mm + stride_mm, SMOOTH_RISE_MM + 0.15 * run_mm
                if kind[target] == EMPTY or run_mm > WIDEST_COVER_MM:
                    break
                allowed_mm += 0.3 * run_mm
    for cell in members:
        queued[cell] = 0


@inner
def _claim(cells: Cells, paths: Paths, centre: int, core: Indices, cores: int) -> int:
    """Strike from `core` the cells that belong with one on a path, and return how many are left."""
    points_mm, claimed, height_mm, left = cells.points_mm, paths.flag, paths.height_mm, 0
    reach = max(cells.radius_mm[centre] + 22, 45.0) / points_mm[centre, 3]
    row, column = divmod(centre, cells.width)
    span = (reach + 1) * cells.width
    for cell in core[:cores]:
        if abs(cell - centre) < span and abs(height_mm[cell] - height_mm[centre]) < reach * points_mm[centre, 3]:
            cell_row, cell_column = divmod(cell, cells.width)
            if (cell_row - row) ** 2 + (cell_column - column) ** 2 < reach * reach:
                claimed[cell] = 1
                continue
        core[left], left = cell, left + 1
    return left


@inner
def _describe(cells: Cells, paths: Paths, end: int, limb: Floats) -> None:
    points_mm = cells.points_mm
    cell = middle = last = end
    sums = np.zeros((2, 4))  # x, y, z and a count, over the hand and over the forearm
    while cell >= 0 and paths.length_mm[end] - paths.length_mm[cell] < ARM_MM:
        back_mm = paths.length_mm[end] - paths.length_mm[cell]
        if back_mm < FOREARM_MM:
            part = int(back_mm >= HAND_MM)
            for axis in range(3):
                sums[part, axis] += points_mm[cell, axis]
            sums[part, 3] += 1
        if back_mm < 0.6 * HAND_MM and cells.kind[cell] != DARK:
            middle = cell
        if abs(paths.height_mm[cell] - paths.height_mm[last]) > STEP_MM:
            limb[CLIMBED] = 1
        last, cell = cell, paths.parent[cell]
    if sums[1, 3] == 0:
        sums[1, 0], sums[1, 1], sums[1, 3] = points_mm[last, 0], points_mm[last, 1], 1
    ahead_x = sums[0, 0] / sums[0, 3] - sums[1, 0] / sums[1, 3]
    ahead_y = sums[0, 1] / sums[0, 3] - sums[1, 1] / sums[1, 3] + 1e-3
    row, column = divmod(middle, cells.width)
    limb[COLUMN], limb[ROW] = (
        (column - 1) * cells.stride + cells.stride // 2,
        (row - 1) * cells.stride + cells.stride // 2,
    )
    limb[HAND_X], limb[HAND_Y], limb[HEIGHT] = points_mm[middle, 0], points_mm[middle, 1], points_mm[middle, 2]
    limb[AHEAD_X], limb[AHEAD_Y] = ahead_x / math.hypot(ahead_x, ahead_y), ahead_y / math.hypot(ahead_x, ahead_y)
    limb[ARM_X], limb[ARM_Y], limb[END] = points_mm[last, 0], points_mm[last, 1], end
    limb[ARM_HEIGHT] = paths.height_mm[last]


@inner
def _look_round(cells: Cells, paths: Paths, members: Indices, limbs: Floats, number: int) -> None:
    """Note what is higher than a limb's end, and disown what shows of a hand beneath it."""
    limb, points_mm, kind, owner, cost = limbs[number], cells.points_mm, cells.kind, paths.owner, paths.cost
    end, hand_x, hand_y, height_mm = points_mm[int(limb[END])], limb[HAND_X], limb[HAND_Y], limb[HEIGHT]
    end_row, end_column = divmod(int(limb[END]), cells.width)
    is_on_top = False
    for other in limbs:
        near = math.hypot(other[HAND_X] - hand_x, other[HAND_Y] - hand_y) < FOREARM_MM
        is_on_top |= near and other[HEIGHT] < height_mm - SMOOTH_RISE_MM
    head_x = head_y = head_z = head_mm2 = 0.0
    for cell in members:
        x, y, z, area_mm2 = points_mm[cell, 0], points_mm[cell, 1], points_mm[cell, 2], points_mm[cell, 3] ** 2
        if kind[cell] == DARK:
            continue
        if owner[cell] == number:
            if is_on_top and cost[cell] > _DEAREST_FINGER and z < height_mm:
                owner[cell] = -1
        elif z > end[2] + 0.7 * STEP_MM and abs(x - end[0]) + abs(y - end[1]) < ARM_MM:
            # As the camera sees it, which is why this goes by cells and not by the points.
            rows, columns = cell // cells.width - end_row, cell % cells.width - end_column
            if (rows * rows + columns * columns) * area_mm2 < (0.45 * HAND_MM) ** 2:
                limb[COVERED_MM2] += area_mm2
        if z > height_mm + HEAD_RISE_MM and (x - hand_x) ** 2 + (y - hand_y) ** 2 < ARM_MM**2:
            head_x, head_y, head_mm2 = head_x + x * area_mm2, head_y + y * area_mm2, head_mm2 + area_mm2
            head_z += z * area_mm2
    # The arm of somebody who stands rises as high as a head, but smoothly.
    is_own_arm = not limb[CLIMBED] and head_z < (limb[ARM_HEIGHT] + 0.5 * HEAD_RISE_MM) * head_mm2
    is_head = head_mm2 > SMALLEST_HEAD_MM2 and not is_own_arm
    limb[HEAD_MM] = math.hypot(head_x / head_mm2 - hand_x, head_y / head_mm2 - hand_y) if is_head else _UNREACHED
