"""The calibration that is kept between runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct

from overhand import home
from overhand.errors import Fatal
from overhand_calibration import movement
from overhand_calibration.layout import MOST_SEATS
from overhand_calibration.projector_fit import MOST_ERROR_MM
from overhand_messages.table import Corrections
from overhand_messages.units import Vec3

FILE_NAME = "calibration.json"
PREVIOUS_FILE_NAME = "calibration-previous.json"
VERSION = 1
CURE = "Run `overhand launch calibrate`."

LEAST_SEAT_RADIUS_MM, MOST_SEAT_RADIUS_MM = 60.0, 300.0
_FARTHEST_MM = 20_000.0
_SHORTEST_SIDE_MM = 100.0


class Projector(Struct, frozen=True, forbid_unknown_fields=True):
    """Where the picture falls. Points are in the camera's frame, which a moved table leaves alone."""

    picture_mm: tuple[Vec3, Vec3, Vec3, Vec3]  # its corners, clockwise from its top left
    error_mm: float | None  # None if the corners were dragged
    #: The scene at the time, by which a moved camera is noticed: the table's outline, and `movement.remember`.
    outline_mm: list[Vec3]
    scene_mm: bytes  # little-endian uint16
    stale: str = ""  # why it can no longer be trusted

    def __post_init__(self) -> None:
        corners = np.array(self.picture_mm)
        if not (np.abs(corners) < _FARTHEST_MM).all():
            raise ValueError("the picture's corners are not all on the table's plane")
        if not 0 <= (self.error_mm or 0) <= MOST_ERROR_MM:
            raise ValueError(f"a calibration's error is 0 to {MOST_ERROR_MM:.0f} mm")
        sides = np.roll(corners, -1, axis=0) - corners
        turns = np.cross(sides, np.roll(sides, -1, axis=0))
        if np.linalg.norm(turns, axis=1).min() < _SHORTEST_SIDE_MM**2 or (turns @ turns[0]).min() <= 0:
            raise ValueError("the picture's corners make no convex quadrilateral")
        if len(self.outline_mm) < 3 or not (np.abs(self.outline_mm) < _FARTHEST_MM).all():
            raise ValueError("the table's outline needs three corners in the camera's range")
        if len(self.scene_mm) != 2 * movement.SAMPLES:
            raise ValueError("the scene has the wrong size")


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    corrections: Corrections = Corrections()
    projector: Projector | None = None
    #: How far below the camera the surface at `corrections.surface_pixel` was, when the user chose it.
    chosen_surface_mm: float | None = None

    def __post_init__(self) -> None:
        given = self.corrections
        numbers = [given.turn_deg, *given.trim_mm, *given.dealer_shift_mm, *(given.surface_pixel or ())]
        if not (np.abs([*numbers, *np.ravel(given.seat_shifts_mm)]) < _FARTHEST_MM).all():
            raise ValueError("a correction is out of range")
        if given.seats is not None and not 1 <= given.seats <= MOST_SEATS:
            raise ValueError(f"a table has 1 to {MOST_SEATS} seats")
        if given.seat_radius_mm is not None and not LEAST_SEAT_RADIUS_MM <= given.seat_radius_mm <= MOST_SEAT_RADIUS_MM:
            raise ValueError(f"a seat's radius is {LEAST_SEAT_RADIUS_MM:.0f} to {MOST_SEAT_RADIUS_MM:.0f} mm")


def load_calibration(folder: Path) -> Calibration | None:
    """None if there is none. A damaged one raises `Fatal`, and is left as it is."""
    return home.load(folder / FILE_NAME, Calibration, VERSION)


def save_calibration(folder: Path, calibration: Calibration) -> None:
    """Store it all at once. When that replaces a projector's calibration, the former file is kept beside it."""
    former = load_calibration(folder)
    picture_mm = calibration.projector and calibration.projector.picture_mm
    if former and former.projector and former.projector.picture_mm != picture_mm:
        home.save(folder / PREVIOUS_FILE_NAME, former, VERSION)
    home.save(folder / FILE_NAME, calibration, VERSION)


@dataclass(frozen=True)
class Health:
    state: Literal["good", "missing", "damaged", "stale"]
    detail: str  # a sentence, with the cure if one is needed


def check_calibration(folder: Path) -> Health:
    """The state of the stored calibration, as the last run left it. It needs no camera."""
    try:
        calibration = load_calibration(folder) or Calibration()
    except Fatal as damage:
        return Health("damaged", str(damage))
    projector = calibration.projector
    if projector is None:
        return Health("missing", f"The projector is not calibrated. {CURE}")
    if projector.stale:
        return Health("stale", f"The calibration is stale: {projector.stale}. {CURE}")
    how = "by dragging its corners" if projector.error_mm is None else f"to {projector.error_mm:.1f} mm"
    return Health("good", f"The projector is calibrated {how}.")
