"""Whatever is over the table, on a grid coarse enough to search quickly and fine enough to hold a wrist."""

from typing import NamedTuple

import numpy as np

from overhand_calibration import polygons
from overhand_calibration.geometry import TableGeometry
from overhand_nodes.compiled import kernel
from overhand_nodes.vision.arrays import Bytes, Floats, Image, Indices, Readings
from overhand_nodes.vision.surface import LOST, RAISED, Surface

CELL_MM = 11.0
#: A cell holds nothing, the edge of something, the inside of something, or something too dark to read.
EMPTY, EDGE, FULL, DARK = 0, 1, 2, 3
DARK_HEIGHT_MM = 100.0  # a guess, to place a dark cell by
SMALLEST_BLOB_MM2 = 2500.0
CREASE_MM = 9.0  # where two arms touch, there is a crease at least this deep
STEP_MM = 35.0  # and where one passes over another, a step
RIM_MM = 35.0  # of the camera's view
#: A body is what is this high, this near to where a player sits, and this far from any edge, as little of an arm is.
BODY_HEIGHT_MM, BODY_REACH_MM, BODY_INSET_MM = 200.0, 220.0, 35.0


class Cells(NamedTuple):
    """Flat arrays over a grid with an empty border, so that every cell in use has eight neighbours."""

    stride: int  # pixels to a cell
    width: int
    kind: Bytes
    points_mm: Image  # x, y and z of the cell's highest pixel, and the cell's size there
    radius_mm: Image  # the distance to the nearest edge, crease or step
    blob: Indices  # 0 for none
    at_rim: Bytes
    table_sides: Floats


class CellGrid:
    def __init__(self, geometry: TableGeometry) -> None:
        self._geometry = geometry
        self._position_mm = np.array(geometry.position_mm)
        stride = max(round(CELL_MM / geometry.pixel_width_mm(geometry.table.distance_mm)), 2)
        rows, columns = (-(-length // stride) + 2 for length in geometry.shape)
        self.shape, size = (rows, columns), rows * columns
        self.cells = Cells(
            stride=stride,
            width=columns,
            kind=np.zeros(size, np.uint8),
            points_mm=np.zeros((size, 4), np.float32),
            radius_mm=np.zeros(size, np.float32),
            blob=np.zeros(size, np.int32),
            at_rim=_rim(geometry.table.surface_mm[stride // 2 :: stride, stride // 2 :: stride] > 0, self.shape),
            table_sides=polygons.sides(geometry.table.outline_mm),
        )
        self._used, self._members = np.zeros(size, np.int32), np.zeros(size, np.int32)

    def update(self, image_mm: Readings, surface: Surface) -> list[Indices]:
        """Fill the cells from a frame, and list those of each blob that is large enough to be a hand."""
        geometry, cells = self._geometry, self.cells
        used = _fill(
            cells, image_mm, surface.marks, surface.drift_mm, geometry.directions, self._position_mm,
            float(geometry.camera.fx), self._used,
        )  # fmt: skip
        _measure_radii(cells, self._used[:used])
        ends = _find_blobs(cells, self._used[:used], self._members).tolist()
        return [self._members[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _rim(seen: np.typing.NDArray[np.bool_], shape: tuple[int, int]) -> Bytes:
    """The cells near the image's border, or near a blind part that reaches it, such as a Kinect's corners."""
    inside = np.zeros(shape, bool)
    inside[1 : 1 + seen.shape[0], 1 : 1 + seen.shape[1]] = seen
    spans = [np.maximum.accumulate(way(inside), axis) for axis in (0, 1) for way in (np.asarray, np.flip)]
    inside = spans[0] & np.flip(spans[1]) & spans[2] & np.flip(spans[3])
    for _ in range(round(RIM_MM / CELL_MM)):
        inside[1:-1, 1:-1] &= inside[2:, 1:-1] & inside[:-2, 1:-1] & inside[1:-1, 2:] & inside[1:-1, :-2]
    return (~inside).astype(np.uint8).ravel()


@kernel
def _fill(
    cells: Cells, image_mm: Readings, marks: Bytes, drift_mm: float, directions: Image, camera_mm: Floats,
    focal: float, used: Indices,
) -> int:  # fmt: skip
    stride, kind, points_mm = cells.stride, cells.kind, cells.points_mm
    rows, columns = image_mm.shape
    kind.fill(EMPTY)
    cells.blob.fill(0)
    cells.radius_mm.fill(0)
    marked, count = np.zeros(columns + stride, np.uint8), 0
    for top in range(0, rows, stride):
        bottom = min(top + stride, rows)
        marked.fill(0)
        for row in range(top, bottom):
            for column in range(columns):
                marked[column] += marks[row, column]
        for left in range(0, columns, stride):
            if marked[left] + marked[left + stride // 2] + marked[left + stride - 1] < 2:
                continue
            right = min(left + stride, columns)
            raised, lost, nearest = 0, 0, 65536
            at_row, at_column = (top + bottom) // 2, (left + right) // 2
            for row in range(top, bottom):
                for column in range(left, right):
                    lost += marks[row, column] == LOST
                    if marks[row, column] == RAISED:
                        raised += 1
                        nearest = min(nearest, image_mm[row, column])
            full = raised + lost >= 0.6 * (bottom - top) * (right - left)
            if raised < 2 and not full:
                continue
            cell = (top // stride + 1) * cells.width + left // stride + 1
            kind[cell] = DARK if raised < 2 else FULL if full else EDGE
            depth = nearest - drift_mm
            if raised < 2:
                depth = (DARK_HEIGHT_MM - camera_mm[2]) / min(directions[at_row, at_column, 2], -0.1)
            for axis in range(3):
                points_mm[cell, axis] = camera_mm[axis] + depth * directions[at_row, at_column, axis]
            points_mm[cell, 3] = max(depth * stride / focal, 1.0)
            used[count] = cell
            count += 1
    return count


@kernel
def _measure_radii(cells: Cells, used: Indices) -> None:
    """A chamfer distance transform over the cells in use, which are in raster order."""
    kind, points_mm, radius, width = cells.kind, cells.points_mm, cells.radius_mm, cells.width
    for cell in used:
        inside, height = kind[cell] != EDGE, points_mm[cell, 2]
        for step in (1, width):
            if kind[cell] == FULL and kind[cell - step] == FULL and kind[cell + step] == FULL:
                before, after = points_mm[cell - step, 2] - height, points_mm[cell + step, 2] - height
                inside &= max(before, after) < STEP_MM
                if kind[cell - 2 * step] == FULL and kind[cell + 2 * step] == FULL:
                    before, after = points_mm[cell - 2 * step, 2] - height, points_mm[cell + 2 * step, 2] - height
                    inside &= min(before, after) < CREASE_MM
        if inside:
            straight = min(radius[cell - 1], radius[cell - width]) + 1
            radius[cell] = min(straight, min(radius[cell - width - 1], radius[cell - width + 1]) + 1.4)
    for cell in used[::-1]:
        straight = min(radius[cell + 1], radius[cell + width]) + 1
        radius[cell] = min(radius[cell], straight, min(radius[cell + width - 1], radius[cell + width + 1]) + 1.4)
    for cell in used:
        radius[cell] = max(radius[cell] - 0.5, 0.3) * points_mm[cell, 3]


@kernel
def _find_blobs(cells: Cells, used: Indices, members: Indices) -> Indices:
    """Put the cells of each large blob in `members`, and return where each blob ends there."""
    kind, blob, width, points_mm = cells.kind, cells.blob, cells.width, cells.points_mm
    ends, blobs, end = np.empty(len(used), np.int32), 0, 0
    for seed in used:
        if blob[seed]:
            continue
        start = at = end
        members[end], blob[seed], end, area_mm2 = seed, blobs + 1, end + 1, 0.0
        while at < end:
            cell, at = members[at], at + 1
            area_mm2 += points_mm[cell, 3] ** 2 * (kind[cell] != DARK)
            for step in (1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width):
                if kind[cell + step] != EMPTY and not blob[cell + step]:
                    members[end], blob[cell + step], end = cell + step, blobs + 1, end + 1
        if area_mm2 < SMALLEST_BLOB_MM2:
            for index in range(start, end):
                kind[members[index]] = EMPTY
            end = start
        else:
            ends[blobs], blobs = end, blobs + 1
    return ends[:blobs]


@kernel
def outside_mm(cells: Cells, members: Indices) -> float:
    """How far beyond the table's edge the innermost cell of a blob is."""
    points_mm, sides, least_mm = cells.points_mm, cells.table_sides, 1e9
    for cell in members:
        beyond_mm = -1e9
        for side in range(len(sides)):
            across = sides[side, 0] * points_mm[cell, 0] + sides[side, 1] * points_mm[cell, 1]
            beyond_mm = max(beyond_mm, -across - sides[side, 2])
        least_mm = min(least_mm, beyond_mm)
    return least_mm


@kernel
def occupy(
    cells: Cells, members: Indices, least_mm: float, is_apart: bool, occupied: Bytes, bodies_mm: Floats,
    areas_mm2: Floats,
) -> None:  # fmt: skip
    """If a blob is higher than `least_mm`, mark it and its surroundings, and add its bulk to the nearest bodies'.

    One that `is_apart` from the table has no arm to mislead, so its low part counts too: often no more is in view.
    """
    points_mm, width, top_mm = cells.points_mm, cells.width, -1e3
    for cell in members:
        top_mm = max(top_mm, points_mm[cell, 2])
    if top_mm < least_mm:
        return
    for cell in members:
        for row in range(cell - width, cell + 2 * width, width):
            occupied[row - 1] = occupied[row] = occupied[row + 1] = 1
        if is_apart or points_mm[cell, 2] > BODY_HEIGHT_MM:
            nearest, least = -1, BODY_REACH_MM**2
            for body in range(len(bodies_mm)):
                gap = (points_mm[cell, 0] - bodies_mm[body, 0]) ** 2 + (points_mm[cell, 1] - bodies_mm[body, 1]) ** 2
                if gap < least:
                    nearest, least = body, gap
            if nearest >= 0 and cells.radius_mm[cell] > BODY_INSET_MM:
                areas_mm2[nearest] += points_mm[cell, 3] ** 2
