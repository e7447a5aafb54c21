"""A model of what each pixel reads with nobody there, which keeps up with drift and with things put down."""

import math
from typing import NamedTuple

import numpy as np

from overhand_calibration.geometry import TableGeometry
from overhand_nodes.compiled import kernel
from overhand_nodes.vision.arrays import Bytes, Image, Indices, Readings

#: A pixel's mark: it reads as usual, it reads something nearer, or it has lost a reading that it usually has.
USUAL, RAISED, LOST = 0, 1, 2

LEAST_RISE_MM = 4.0
LEAST_RISE_SIGMAS = 3.2
OFF_TABLE_RISE_MM = 15.0  # over the table's plane, where the surface is unknown or is the floor
EDGE_MM = 12.0  # beside a step of this size a pixel may read either side
LARGEST_DRIFT_MM = 25.0
SWEEP_S = 0.4  # each pixel is relearned this often, a few rows in each frame
SETTLING_SWEEPS = 3  # for which something must lie still to become part of the scene
DEPTH_RATE, NOISE_RATE, LOSS_RATE = 0.08, 0.02, 0.12  # for each sweep
UNRELIABLE_LOSS = 0.3
_DRIFT_SAMPLES = 1000


class Model(NamedTuple):
    """An image each. Depths are as at the scan, without the drift since."""

    scene_mm: Image  # 0 where unknown
    noise_mm: Image
    loss: Image  # the share of frames with no reading
    bare_mm: Image  # what shows when an object is taken away
    ceiling_mm: Image  # nothing farther is of interest
    newcomer_mm: Image  # a depth that may replace the scene's
    newcomer_sweeps: Bytes
    limit_mm: Image  # anything nearer is raised
    if_lost: Bytes  # the mark for no reading


class Surface:
    """Marks the pixels that differ from the empty scene, and learns from those that nobody is near."""

    def __init__(self, geometry: TableGeometry) -> None:
        table, plane_mm = geometry.table, geometry.plane_mm
        scene_mm = np.array(table.surface_mm, np.float32)
        known = geometry.on_table & (scene_mm > 0)
        self.model = Model(
            scene_mm=scene_mm,
            noise_mm=np.array(table.noise_mm, np.float32),
            loss=(scene_mm == 0).astype(np.float32),
            bare_mm=np.where(scene_mm > plane_mm - EDGE_MM, scene_mm, plane_mm),
            ceiling_mm=plane_mm + np.where(known, np.float32(60), np.float32(-OFF_TABLE_RISE_MM)),
            newcomer_mm=np.zeros_like(scene_mm),
            newcomer_sweeps=np.zeros(scene_mm.shape, np.uint8),
            limit_mm=np.zeros_like(scene_mm),
            if_lost=np.zeros(scene_mm.shape, np.uint8),
        )
        #: How much farther the whole table reads now than at the scan.
        self.drift_mm = 0.0
        self.marks = np.zeros(scene_mm.shape, np.uint8)
        samples = np.flatnonzero(known).astype(np.int32)
        self._samples = samples[:: len(samples) // _DRIFT_SAMPLES + 1].copy()
        self._next_row = 0
        _set_limits(self.model, 0, len(scene_mm))

    def compare(self, image_mm: Readings) -> None:
        """Update `drift_mm` and `marks`."""
        self.drift_mm = _drift_mm(image_mm, self.model.scene_mm, self._samples, self.drift_mm)
        _mark(image_mm, self.model.limit_mm, self.model.if_lost, self.drift_mm, self.marks)

    def learn(self, image_mm: Readings, occupied: Bytes, stride: int, elapsed_s: float) -> None:
        """`occupied` is a grid of `stride` pixels, with a border of one cell, that shows where people are."""
        rows, first = len(image_mm), self._next_row
        last = min(first + math.ceil(rows * min(elapsed_s / SWEEP_S, 0.25)), rows)
        _learn(image_mm, self.model, self.drift_mm, occupied, stride, first, last)
        _set_limits(self.model, max(first - 1, 0), last)
        self._next_row = last % rows


@kernel
def _drift_mm(image_mm: Readings, scene_mm: Image, samples: Indices, drift_mm: float) -> float:
    """A robust mean of the change in depth, sought from the last estimate."""
    readings, scene = image_mm.reshape(-1), scene_mm.reshape(-1)
    for _ in range(10):
        total, near = 0.0, 0
        for pixel in samples:
            change = readings[pixel] - scene[pixel] - drift_mm
            if abs(change) < LARGEST_DRIFT_MM:
                total += min(max(change, -3.0), 3.0)
                near += 1
        if near <= 0.2 * len(samples):
            break
        drift_mm += total / near
        if abs(total / near) < 0.3:
            break
    return drift_mm


@kernel
def _mark(image_mm: Readings, limit_mm: Image, if_lost: Bytes, drift_mm: float, marks: Bytes) -> None:
    drift = np.float32(drift_mm)
    for row in range(image_mm.shape[0]):
        for column in range(image_mm.shape[1]):
            reading, lost = image_mm[row, column], if_lost[row, column]
            raised = np.uint8(np.float32(reading) < limit_mm[row, column] + drift)
            marks[row, column] = raised if reading else lost


@kernel
def _set_limits(model: Model, first: int, last: int) -> None:
    scene_mm, noise_mm, ceiling_mm, loss = model.scene_mm, model.noise_mm, model.ceiling_mm, model.loss
    limit_mm, if_lost = model.limit_mm, model.if_lost
    rows, columns = scene_mm.shape
    line, unknown = np.zeros(columns + 2, np.float32), np.float32(1e5)
    for row in range(first, last):
        # Whole rows and a padded copy, so that the loops vectorise.
        above, here, below = scene_mm[max(row - 1, 0)], scene_mm[row], scene_mm[min(row + 1, rows - 1)]
        noises, ceilings, limits = noise_mm[row], ceiling_mm[row], limit_mm[row]
        for column in range(columns):
            line[column + 1] = here[column]
            if_lost[row, column] = LOST if loss[row, column] < UNRELIABLE_LOSS else USUAL
        for column in range(columns):
            depth = here[column] if here[column] > 0 else unknown
            across = min(
                line[column] if line[column] > 0 else depth, line[column + 2] if line[column + 2] > 0 else depth
            )
            down = min(above[column] if above[column] > 0 else depth, below[column] if below[column] > 0 else depth)
            depth = min(across, down) if depth - min(across, down) > EDGE_MM else depth
            limits[column] = min(depth - max(LEAST_RISE_MM, LEAST_RISE_SIGMAS * noises[column]), ceilings[column])


@kernel
def _learn(
    image_mm: Readings, model: Model, drift_mm: float, occupied: Bytes, stride: int, first: int, last: int
) -> None:
    scene_mm, noise_mm, loss, bare_mm, _, newcomer_mm, newcomer_sweeps, _, _ = model
    columns = image_mm.shape[1]
    for row in range(first, last):
        cells = occupied[row // stride + 1]
        cell, cell_end = 1, stride
        for column in range(columns):
            if column == cell_end:
                cell, cell_end = cell + 1, cell_end + stride
            free, reading = cells[cell] == 0, image_mm[row, column]
            if free:
                loss[row, column] += LOSS_RATE * ((reading == 0) - loss[row, column])
            if reading == 0:
                continue
            depth, noise = reading - drift_mm, noise_mm[row, column]
            change, tolerance = depth - scene_mm[row, column], max(4 * noise, 6.0)
            if abs(change) < tolerance:
                newcomer_sweeps[row, column] = 0
                if free:
                    scene_mm[row, column] += DEPTH_RATE * change
                    noise_mm[row, column] = math.sqrt(noise * noise + NOISE_RATE * (change * change - noise * noise))
                continue
            revealed = change > 0 and scene_mm[row, column] > 0
            if not (free or revealed):
                newcomer_sweeps[row, column] = 0
                continue
            sweeps = newcomer_sweeps[row, column] + 1
            if abs(depth - newcomer_mm[row, column]) > 2 * tolerance:
                sweeps = 1
            newcomer_mm[row, column] += (depth - newcomer_mm[row, column]) / sweeps
            if sweeps >= SETTLING_SWEEPS - revealed:
                # What shows where an object was may be a hand, so it has to settle over the bare table in its turn.
                settled = newcomer_mm[row, column]
                bare = revealed and settled < bare_mm[row, column] + tolerance
                scene_mm[row, column], sweeps = bare_mm[row, column] if bare else settled, 0
            newcomer_sweeps[row, column] = sweeps
