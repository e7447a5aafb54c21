"""Has the table or the camera moved?

Hands and people only ever bring the scene nearer, and in patches. So the evidence is floor where there was table, table
where there was floor, or the whole surface tilting or rising. It is read along a fixed, sparse set of rays.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_calibration import lens, polygons
from overhand_calibration.geometry import CameraPose
from overhand_calibration.lens import Floats
from overhand_messages.depth import Camera

_ROWS, _COLUMNS, _STEP = 120, 144, 0.012
SAMPLES = _ROWS * _COLUMNS
#: What a sample holds, besides 0 for no reading, where it tells nothing: out of view, or on a flickering edge.
_SILENT = 1

_FLOOR_MM = -200.0
_LEVEL_MM = 8.0
_EDGE_MM = 50.0
_VACATED_MM2, _GAINED_MM2 = 6000.0, 9000.0  # about 10 mm along a table's end
_TILT_DEG, _RISE_MM = 0.5, 14.0  # a warming sensor stays well within both

Samples = NDArray[np.uint16]


@dataclass(frozen=True)
class Movement:
    vacated: bool  # floor shows where the table was
    gained: bool  # something level with the table, perhaps a person, is where the floor was
    uncovered: bool  # or where somebody was
    tilted: bool  # the surface has tilted, risen or sunk
    hidden: bool  # hardly any of the surface is where it was

    def __bool__(self) -> bool:
        return self.vacated or self.gained or self.uncovered or self.tilted or self.hidden


def sample(camera: Camera, image_mm: NDArray[np.uint16] | NDArray[np.float32]) -> Samples:
    rows, columns, in_view = _pixels(camera, image_mm.shape)
    return np.where(in_view, image_mm[rows, columns], _SILENT).astype(np.uint16)


def remember(camera: Camera, surface_mm: NDArray[np.float32]) -> Samples:
    """Samples of an empty scene, to compare later ones with."""
    rows, columns, _ = _pixels(camera, surface_mm.shape)
    padded = np.pad(surface_mm, 1, mode="edge")
    around = np.stack([padded[rows + down, columns + across] for down in range(3) for across in range(3)])
    return np.where(np.ptp(around, axis=0) > _EDGE_MM, _SILENT, sample(camera, surface_mm.round())).astype(np.uint16)


class Lookout:
    """Compares samples with those of a remembered scene, in which the table had this pose and outline."""

    def __init__(self, remembered: Samples, pose: CameraPose, outline_mm: ArrayLike) -> None:
        directions = _rays() @ pose.rotation.T
        self._descent = np.maximum(-directions[:, 2], 1e-3)
        self._camera_height_mm = float(pose.position_mm[2])
        plane_mm = self._camera_height_mm / self._descent
        self._points_mm = directions[:, :2] * plane_mm[:, None] + pose.position_mm[:2]
        self._area_mm2 = (plane_mm * _STEP) ** 2
        self._remembered = remembered
        self._heights_mm = self._height_mm(remembered)
        self._margin_mm = polygons.margin_mm(outline_mm, self._points_mm)
        seen = remembered > _SILENT
        self._table = seen & (self._margin_mm > 0) & (np.abs(self._heights_mm) < -_FLOOR_MM / 2)
        self._floor = (self._margin_mm < 0) & ((remembered == 0) | (seen & (self._heights_mm < _FLOOR_MM)))
        self._covered = (self._margin_mm < 0) & seen & (self._heights_mm > _EDGE_MM)

    def compare(self, samples: Samples) -> Movement:
        heights_mm, seen = self._height_mm(samples), samples > _SILENT
        table, level = self._table & seen, seen & (np.abs(heights_mm) < _LEVEL_MM)
        changes_mm = (heights_mm - self._heights_mm)[table]
        near = np.abs(changes_mm) < _EDGE_MM
        hidden = near.sum() < 0.1 * len(near)
        return Movement(
            vacated=bool(self._area_mm2[table & (heights_mm < _FLOOR_MM)].sum() > _VACATED_MM2),
            gained=bool(self._area_mm2[self._floor & level].sum() > _GAINED_MM2),
            uncovered=bool(self._area_mm2[self._covered & level].sum() > _GAINED_MM2),
            tilted=bool(
                near.sum() > 0.25 * self._table.sum() and _tilts(self._points_mm[table][near], changes_mm[near])
            ),
            hidden=bool(hidden),
        )

    def room_is_unmoved(self, samples: Samples) -> bool:
        """Whether the edges of furniture round the table show that the camera has stayed where it was."""
        beside = (self._remembered > _SILENT) & (samples > _SILENT) & (self._margin_mm < 0)
        beside &= np.minimum(np.abs(self._heights_mm), np.abs(self._height_mm(samples))) > _EDGE_MM
        before = np.where(beside, self._remembered, np.nan).reshape(_ROWS, _COLUMNS)
        same = np.abs(samples.reshape(_ROWS, _COLUMNS) - before) < _EDGE_MM
        # A camera that slides along an edge sees it unchanged, so edges in both directions must hold.
        for depth_mm, holds in ((before, same), (before.T, same.T)):
            edges = np.abs(depth_mm[2:] - depth_mm[:-2]) > 3 * _EDGE_MM  # the sample on the edge is silent
            if edges.sum() < 10 or (holds[2:] & holds[:-2])[edges].mean() < 0.85:
                return False
        return True

    def _height_mm(self, samples: Samples) -> Floats:
        return np.asarray(self._camera_height_mm - samples * self._descent)


def _tilts(points_mm: Floats, changes_mm: Floats) -> bool:
    """Whether the change of most of the surface is a slope or a step that matters."""
    points_mm, changes_mm = points_mm[::4], changes_mm[::4]
    terms = np.column_stack([(points_mm - points_mm.mean(axis=0)) / 1000, np.ones(len(points_mm))])
    fitted = np.array([0.0, 0.0, np.median(changes_mm)])
    for tolerance_mm in (30.0, 12.0, 6.0, 6.0):
        agree = np.abs(terms @ fitted - changes_mm) < tolerance_mm
        if agree.mean() < 0.3:
            return False
        fitted = np.linalg.lstsq(terms[agree], changes_mm[agree])[0]
    return bool(math.degrees(math.hypot(*fitted[:2]) / 1000) > _TILT_DEG or abs(fitted[2]) > _RISE_MM)


@lru_cache(maxsize=1)
def _rays() -> Floats:
    """A grid whose rows and columns are staggered, so that no straight edge can hide between two of them."""
    rows, columns = np.indices((_ROWS, _COLUMNS)).reshape(2, -1)
    golden = (math.sqrt(5) - 1) / 2
    x, y = columns - _COLUMNS / 2 + rows * golden % 1, rows - _ROWS / 2 + columns * golden % 1
    return np.column_stack([x * _STEP, y * _STEP, np.ones(SAMPLES)])


@lru_cache(maxsize=2)
def _pixels(camera: Camera, shape: tuple[int, ...]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
    pixels = np.round(lens.project(camera, _rays()))
    inside = np.clip(pixels, 0, (shape[1] - 1, shape[0] - 1))
    # Far outside the image, a distortion polynomial can fold back into it.
    true_to_ray = np.abs(lens.rays(camera, inside) - _rays()).max(axis=1) < 1.5 / camera.fx
    return inside[:, 1].astype(np.intp), inside[:, 0].astype(np.intp), (pixels == inside).all(axis=1) & true_to_ray
