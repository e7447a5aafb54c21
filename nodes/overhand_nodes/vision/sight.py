"""Whether the camera can see, and what to do when its picture changes shape."""

import logging

import numpy as np
from msgspec.structs import replace

from overhand_calibration import lens
from overhand_calibration.geometry import CameraPose
from overhand_messages import Camera, Depth, Table

#: Nothing of a table's scene is this close to the camera, as a share of the table's distance.
NEAREST_SHARE = 0.3
LEAST_SEEN_SHARE = 0.15
RECOVERY_S = 1.0  # of good frames, before a fault counts as over and may be reported again
_SAMPLES_ACROSS = 24


class Sight:
    """Warns once of each spell of blindness, and of each change of resolution."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._shape: tuple[int, ...] | None = None
        self._blind_at_s: float | None = None

    def check(self, frame: Depth, table: Table | None, time_s: float) -> bool:
        """Whether the frame shows enough to look for hands in."""
        rows, columns = shape = frame.image_mm.shape
        if self._shape not in (None, shape):
            self._log.warning(f"the depth frames' resolution changed to {columns}x{rows}; carrying on at that size")
        self._shape = shape
        if table is None:  # until there is one, the scanner does the complaining
            return False
        stride = max(columns // _SAMPLES_ACROSS, 1)
        samples = frame.image_mm[::stride, ::stride]
        expected = np.count_nonzero(table.surface_mm[::stride, ::stride]) / table.surface_mm[::stride, ::stride].size
        if np.count_nonzero(samples > NEAREST_SHARE * table.distance_mm) > LEAST_SEEN_SHARE * expected * samples.size:
            if self._blind_at_s is not None and time_s - self._blind_at_s >= RECOVERY_S:
                self._log.info("the camera sees the table again")
                self._blind_at_s = None
            return True
        if self._blind_at_s is None:
            self._log.warning(
                "the camera's lens seems to be covered; no hands will be seen until it is clear"
                if frame.image_mm.any()
                else "the depth frames are all zero; check the camera's power and cable, and that its lens is clear"
            )
        self._blind_at_s = time_s
        return False


def refit(table: Table, camera: Camera, shape: tuple[int, ...]) -> Table:
    """The table as the same camera sees it at another resolution."""
    if (table.camera, table.surface_mm.shape) == (camera, shape):
        return table
    old_pixels = np.rint(lens.project(table.camera, lens.ray_table(camera, shape))).astype(int)
    inside = np.clip(old_pixels, 0, np.subtract(table.surface_mm.shape[::-1], 1))
    rows, columns, known = inside[..., 1], inside[..., 0], (inside == old_pixels).all(axis=-1)
    pose = CameraPose(camera, table.camera_to_table)

    def pixel(point_mm: tuple[float, float]) -> tuple[float, float]:
        column, row = pose.to_pixel(point_mm).tolist()
        return column, row

    return replace(
        table,
        camera=camera,
        surface_mm=table.surface_mm[rows, columns] * known,
        noise_mm=table.noise_mm[rows, columns],
        dealer_pixel=pixel(table.dealer_mm),
        seats=[replace(seat, pixel=pixel(seat.position_mm)) for seat in table.seats],
    )
