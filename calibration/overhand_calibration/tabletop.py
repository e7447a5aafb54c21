"""Finding the table in a scene: which surface it is, its plane and its outline."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_calibration import lens, polygons
from overhand_calibration.geometry import CameraPose
from overhand_calibration.lens import Floats
from overhand_calibration.planes import FLAT_MM, Plane, dominant_plane, fit_plane
from overhand_calibration.surface import Surface
from overhand_messages.units import Pixel

NEAREST_MM, FARTHEST_MM = 400.0, 2500.0
MOST_TILT_DEG = 48.0
SMALLEST_AREA_MM2 = 350.0 * 350.0
NARROWEST_MM = 300.0

_GRID_STEP = 0.011  # between the rays that are sampled, in radians
_STEEPEST_DEG = 58.0  # to the optical axis: what is steeper is a wall or an edge
_GRAZING_DEG = 72.0
_SMALLEST_PIECE_MM2 = 100.0 * 100.0
LOWEST_TABLE_MM = 280.0  # over the floor. What stands less high on a surface is clutter on it.
_ATTENTION = 0.25  # how far from the optical axis a table is expected, in radians
#: Of the attention that the floor gets, the least that a small table must, and a large one.
_OVERLOOKED_SHARE, _AT_THE_EDGE_SHARE = 0.15, 0.02
_LARGER_THAN_A_BACK_MM2 = 700.0 * 700.0
_PARALLEL_DEG = 12.0
_BAND_MM = 20.0  # within this of a flat table's plane is table
_ARM_MM = 130.0  # a narrower strip is no part of the table
_OUTLINE_TOLERANCE_MM = 6.0

Mask = NDArray[np.bool_]


class NoTable(Exception):
    """Says why none is seen."""


@dataclass(frozen=True)
class Tabletop:
    """A table in a frame of its own, whose x axis runs along the edge that is nearest to the image's bottom."""

    pose: CameraPose
    outline_mm: Floats
    distance_mm: float  # at the image centre
    flat: bool

    @property
    def plane(self) -> Plane:
        return Plane(self.pose.rotation[2], float(self.pose.position_mm[2]))

    def reaches_beyond(self, pose: CameraPose, outline_mm: ArrayLike) -> bool:
        """Whether it sticks out of an earlier outline, which is given in the frame of `pose`."""
        corners_mm = pose.from_camera(self.pose.to_camera(self.outline_mm))
        return bool(polygons.margin_mm(outline_mm, corners_mm).min() < -3 * _OUTLINE_TOLERANCE_MM)


@dataclass
class _Candidate:
    cells: Mask
    plane: Plane
    flat: bool


class _Grid:
    """The scene, sampled coarsely enough that its slopes stand out from the noise."""

    def __init__(self, surface: Surface) -> None:
        self.step = max(1, round(_GRID_STEP * surface.camera.fx))
        sampled = np.s_[self.step // 2 :: self.step, self.step // 2 :: self.step]
        self.depth_mm = cv2.medianBlur(surface.depth_mm, 5 if self.step > 2 else 3)[sampled].astype(np.float64)
        rays = lens.ray_table(surface.camera, surface.depth_mm.shape)[sampled]
        self.points_mm = rays * self.depth_mm[..., None]
        self.area_mm2 = (self.depth_mm * self.step / surface.camera.fx) ** 2
        self.attention = np.exp(-(rays[..., 0] ** 2 + rays[..., 1] ** 2) / (2 * _ATTENTION**2))

    def gentle(self) -> Mask:
        """The cells whose surface faces the camera."""
        normals = np.cross(*np.gradient(self.points_mm, axis=(0, 1)))
        lengths = np.linalg.norm(normals, axis=-1)
        facing = np.abs(normals[..., 2]) > math.cos(math.radians(_STEEPEST_DEG)) * lengths
        # Far off the axis, the jump from a table to the floor runs along the ray and would pass for a slope.
        toward = np.abs((normals * self.points_mm).sum(axis=-1))
        facing &= toward > math.cos(math.radians(_GRAZING_DEG)) * lengths * np.linalg.norm(self.points_mm, axis=-1)
        return np.asarray(facing & (cv2.erode((self.depth_mm > 0).astype(np.uint8), np.ones((3, 3))) > 0))

    def cell(self, pixel: Pixel) -> tuple[int, int]:
        rows, columns = self.depth_mm.shape
        return int(np.clip(pixel[1] // self.step, 0, rows - 1)), int(np.clip(pixel[0] // self.step, 0, columns - 1))


def find_tabletop(surface: Surface, at_pixel: Pixel | None = None) -> Tabletop:
    """The table in a scene, or the surface seen at a pixel. Raises `NoTable`."""
    if min(surface.depth_mm.shape) < 8 * max(1, _GRID_STEP * surface.camera.fx):
        raise NoTable("the image is too small to hold a table")
    grid = _Grid(surface)
    chosen = _choose(grid, _candidates(grid), at_pixel)
    if not NEAREST_MM <= chosen.plane.below_mm <= FARTHEST_MM:
        raise NoTable(
            f"the surface in view is {chosen.plane.below_mm / 1000:.1f} m from the camera, "
            "which should hang 0.8 to 2 m above the table"
        )
    level = CameraPose(surface.camera, level_frame(chosen.plane))
    outline_mm = _outline(surface, grid, chosen, level)
    turn_deg = _edge_turn_deg(outline_mm, level.view_mm(surface.depth_mm.shape))
    pose = level.moved(turn_deg, (0.0, 0.0))
    outline_mm = pose.from_camera(level.to_camera(outline_mm))[:, :2]
    width_mm, depth_mm = np.ptp(outline_mm, axis=0)
    if min(width_mm, depth_mm) < NARROWEST_MM:
        raise NoTable(f"the flat surface in view is only {width_mm:.0f} by {depth_mm:.0f} mm")
    return Tabletop(pose, outline_mm, _distance_mm(surface, grid, chosen), chosen.flat)


def _candidates(grid: _Grid) -> list[_Candidate]:
    """The smooth surfaces in view. Pieces of one plane, as an arm or a tripod cuts them, count as one."""
    count, labels = cv2.connectedComponents(grid.gentle().astype(np.uint8), connectivity=4)
    areas_mm2 = np.bincount(labels.ravel(), grid.area_mm2.ravel(), count)
    sizes = np.bincount(labels.ravel(), minlength=count)
    candidates: list[_Candidate] = []
    for label in np.argsort(-sizes, kind="stable"):
        if label == 0 or sizes[label] < 12 or areas_mm2[label] < _SMALLEST_PIECE_MM2:
            continue
        cells = labels == label
        points_mm = grid.points_mm[cells]
        for candidate in candidates:
            if candidate.flat and _continues(grid, candidate, cells):
                candidate.cells |= cells
                break
        else:
            plane = dominant_plane(points_mm)
            flat = bool(np.mean(np.abs(plane.height_mm(points_mm)) <= FLAT_MM) >= 0.45)
            candidates.append(_Candidate(cells, plane if flat else fit_plane(points_mm), flat))
    for candidate in candidates:
        if candidate.flat:
            candidate.plane = dominant_plane(grid.points_mm[candidate.cells])
    return [candidate for candidate in candidates if grid.area_mm2[candidate.cells].sum() >= SMALLEST_AREA_MM2]


def _continues(grid: _Grid, candidate: _Candidate, cells: Mask) -> bool:
    """Whether cells lie in a surface's plane, with no floor showing between them."""
    height_mm = candidate.plane.height_mm(grid.points_mm)
    if np.mean(np.abs(height_mm[cells]) <= _BAND_MM) < 0.5:
        return False
    here, there = np.argwhere(cells).mean(axis=0), np.argwhere(candidate.cells).mean(axis=0)
    between = tuple(np.linspace(here, there, 200).round().astype(int).T)
    return not np.any((height_mm[between] < -LOWEST_TABLE_MM) & (grid.depth_mm[between] > 0))


def _choose(grid: _Grid, candidates: list[_Candidate], at_pixel: Pixel | None) -> _Candidate:
    if not candidates:
        raise NoTable("no surface in view is large and smooth enough to be a table")
    level = [candidate for candidate in candidates if candidate.plane.angle_deg() <= MOST_TILT_DEG]
    if not level:
        tilt_deg = candidates[0].plane.angle_deg()
        raise NoTable(f"the largest surface in view is tilted by {tilt_deg:.0f}°; point the camera down at the table")
    if at_pixel is not None:
        for candidate in level:
            if candidate.cells[grid.cell(at_pixel)]:
                return candidate

    def weight(candidate: _Candidate) -> float:
        return float(grid.attention[candidate.cells].sum())

    def stands_on(upper: _Candidate, lower: _Candidate) -> bool:
        high = np.median(lower.plane.height_mm(grid.points_mm[upper.cells])) >= LOWEST_TABLE_MM
        if not high or upper.plane.angle_deg(lower.plane.up) > _PARALLEL_DEG:
            return False
        share = weight(upper) / weight(lower)
        # A back that leans over a table is high too, but it is neither large nor flat.
        large = grid.area_mm2[upper.cells].sum() >= _LARGER_THAN_A_BACK_MM2
        return bool(share > (_AT_THE_EDGE_SHARE if large else _OVERLOOKED_SHARE if upper.flat else 1))

    tables = [lower for lower in level if not any(stands_on(upper, lower) for upper in level)]
    return max(tables or level, key=weight)


def level_frame(plane: Plane) -> Floats:
    """From the camera's frame to one on the plane, under the camera, with x along the image's rows."""
    right = np.array([1.0, 0.0, 0.0]) - plane.up[0] * plane.up
    right /= np.linalg.norm(right)
    frame = np.eye(4)
    frame[:3, :3] = right, np.cross(plane.up, right), plane.up
    frame[2, 3] = plane.below_mm
    return frame


def _outline(surface: Surface, grid: _Grid, chosen: _Candidate, pose: CameraPose) -> Floats:
    """The convex hull, at the image's own resolution, of what is level with the table and joins it."""
    rows, columns = surface.depth_mm.shape
    rays = lens.ray_table(surface.camera, (rows, columns))
    height_mm = (rays @ chosen.plane.up.astype(np.float32)) * surface.depth_mm + chosen.plane.below_mm
    low_mm = high_mm = 0.0
    if not chosen.flat:
        low_mm, high_mm = np.percentile(chosen.plane.height_mm(grid.points_mm[chosen.cells]), [0.5, 99.5])
    band_mm = _BAND_MM
    level = (surface.depth_mm > 0) & (height_mm >= low_mm - band_mm) & (height_mm <= high_mm + band_mm)
    # An arm at the table's height must not stretch it, so strips with floor on both sides go. Clutter stays.
    not_floor = (surface.depth_mm > 0) & (height_mm >= low_mm - band_mm)
    solid = cv2.morphologyEx(not_floor.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    reach = max(3, round(_ARM_MM * surface.camera.fx / chosen.plane.below_mm)) | 1
    broad = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((reach, reach), np.uint8))
    cells = cv2.dilate(chosen.cells.astype(np.uint8), np.ones((5, 5), np.uint8))
    level &= cv2.resize(cells, (columns, rows), interpolation=cv2.INTER_NEAREST) > 0
    body = (level & (broad > 0)).astype(np.uint8)
    if np.count_nonzero(body) < reach * reach:
        raise NoTable("the surface in view is too narrow, or too full of holes, to be a table")

    def hull(mask: Mask) -> Floats:
        contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        pixels = np.concatenate(contours)[:, 0].astype(np.intp)
        # A flat table's rim reads too far, which would push it outward.
        points_mm = pose.on_plane(pixels, 0.0 if chosen.flat else height_mm[pixels[:, 1], pixels[:, 0]])
        corners = cv2.approxPolyDP(cv2.convexHull(points_mm.astype(np.float32)), _OUTLINE_TOLERANCE_MM, closed=True)
        return polygons.anticlockwise(corners[:, 0].astype(np.float64))

    # That cut the corners off a table that lies askew. They are what else is level within its rectangle.
    centre, (width_mm, depth_mm), angle_deg = cv2.minAreaRect(hull(body > 0).astype(np.float32))
    box = polygons.anticlockwise(cv2.boxPoints((centre, (width_mm + 10, depth_mm + 10), angle_deg)).astype(np.float64))
    fringe = level & (body == 0) & (cv2.dilate(body, np.ones((reach, reach), np.uint8)) > 0)
    fringe_mm = pose.from_camera(rays[fringe] * surface.depth_mm[fringe][:, None])
    fringe[fringe] = polygons.margin_mm(box, fringe_mm) >= 0
    return hull((body > 0) | fringe)


def _edge_turn_deg(outline_mm: Floats, view_mm: Floats) -> float:
    """The angle, within 45°, of the table's own straight edges; 0 if it shows none."""
    along = np.roll(outline_mm, -1, axis=0) - outline_mm
    own = polygons.margin_mm(view_mm, outline_mm + along / 2) > 40  # the others are where the view ends
    lengths_mm, angles = np.hypot(*along[own].T), np.arctan2(along[own, 1], along[own, 0])
    # Four times an angle is the same for all four sides of a rectangle.
    turns = np.exp(4j * angles)
    if not own.any() or lengths_mm.max() < NARROWEST_MM:
        return 0.0
    agreeing = np.abs(np.angle(turns / turns[np.argmax(lengths_mm)])) < math.radians(4 * 3)
    if lengths_mm[agreeing].sum() < 0.33 * lengths_mm.sum():
        return 0.0
    return float(np.degrees(np.angle((lengths_mm**2 * turns)[agreeing].sum())) / 4)


def _distance_mm(surface: Surface, grid: _Grid, chosen: _Candidate) -> float:
    """An uneven surface's own depth at the image centre, and a flat one's whatever lies on it."""
    rows, columns = surface.depth_mm.shape
    centre = ((columns - 1) / 2, (rows - 1) / 2)
    plane_mm = float(-chosen.plane.below_mm / (lens.rays(surface.camera, centre) @ chosen.plane.up))
    row, column = grid.cell(centre)
    middle = np.s_[row - 1 : row + 2, column - 1 : column + 2]
    heights_mm = chosen.plane.height_mm(grid.points_mm[middle][chosen.cells[middle]])
    if not heights_mm.size:
        return plane_mm
    height_mm = float(np.median(heights_mm))
    if chosen.flat and height_mm > _BAND_MM:
        return plane_mm
    return plane_mm * (1 - height_mm / chosen.plane.below_mm)
