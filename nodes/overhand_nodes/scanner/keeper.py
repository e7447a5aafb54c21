"""Keeps the latest scan and the stored calibration, and makes a table of the two."""

import contextlib
import logging
from pathlib import Path

from msgspec.structs import replace

from overhand_calibration.arrangement import arrange
from overhand_calibration.geometry import CameraPose, TableGeometry
from overhand_calibration.staleness import pin_projector, why_stale
from overhand_calibration.stored import CURE, Calibration, load_calibration, save_calibration
from overhand_calibration.surface import Surface, without_people
from overhand_calibration.tabletop import LOWEST_TABLE_MM, NoTable, Tabletop, find_tabletop
from overhand_messages.table import Corrections, Table, TableChange


class Keeper:
    surface: Surface
    top: Tabletop

    def __init__(self, home: Path, log: logging.Logger) -> None:
        self._home, self._log = home, log
        self._calibration = load_calibration(home) or Calibration()

    def find(self, surface: Surface) -> Tabletop:
        """The surface that the user chose, unless it has gone from that pixel and left the floor showing."""
        pixel, chosen_mm = self._calibration.corrections.surface_pixel, self._calibration.chosen_surface_mm
        if pixel:
            with contextlib.suppress(NoTable):
                top = find_tabletop(surface, pixel)
                if chosen_mm is None or top.plane.below_mm < chosen_mm + LOWEST_TABLE_MM:
                    return top
        return find_tabletop(surface)

    def inherit(self, table: Table) -> None:
        self._calibration = replace(self._calibration, corrections=table.corrections)
        self.surface = Surface(table.camera, table.surface_mm, table.noise_mm)
        self.top = self.find(self.surface)

    def adopt(self, surface: Surface, top: Tabletop, *, in_use: bool) -> Table:
        """The table of a new scan, which has people at it if it is `in_use`. Raises `NoTable`."""
        calibration = self._calibration
        if calibration.projector:
            stale = why_stale(calibration.projector, surface, top)
            calibration = replace(calibration, projector=replace(calibration.projector, stale=stale))
        table = _arrange_somehow(surface, top, calibration)
        if in_use and top.flat:
            geometry = TableGeometry(table)
            height_mm = (geometry.plane_mm - surface.depth_mm) * geometry.height_per_depth
            surface = without_people(surface, height_mm, geometry.on_table)
        self.surface, self.top = surface, top
        if calibration != self._calibration:
            self._store(calibration)
        return replace(table, surface_mm=surface.depth_mm, noise_mm=surface.noise_mm)

    def change(self, table: Table, change: TableChange) -> Table:
        """The table after a change, which is stored. One that raises `NoTable` or `ValueError` changes nothing."""
        former, top = self._calibration, self.top
        calibration = replace(former, corrections=change.corrections or former.corrections)
        pixel = calibration.corrections.surface_pixel
        if pixel != former.corrections.surface_pixel:
            top = find_tabletop(self.surface, pixel)
            calibration = replace(calibration, chosen_surface_mm=round(top.plane.below_mm, 1) if pixel else None)
            if former.projector:
                stale = why_stale(former.projector, self.surface, top)
                calibration = replace(calibration, projector=replace(former.projector, stale=stale))
        if change.picture_mm is not None:
            pose = CameraPose(table.camera, table.camera_to_table)
            projector = pin_projector(self.surface, top, pose, change.picture_mm, change.error_mm)
            arrange(self.surface, top, Calibration(Corrections(pixel, calibration.corrections.side), projector))
            calibration = replace(calibration, projector=projector)
        if change.corrections:
            # A projector that misses the table must not stand in the way of the corrections that would cure it.
            arrange(self.surface, top, calibration if table.projection else replace(calibration, projector=None))
        table = _arrange_somehow(self.surface, top, calibration)
        self.top = top
        self._store(calibration)
        return table

    def _store(self, calibration: Calibration) -> None:
        self._calibration = calibration
        try:
            save_calibration(self._home, calibration)
        except OSError as error:
            self._log.error("The calibration holds for this run only, as it could not be saved: %s", error)


def _arrange_somehow(surface: Surface, top: Tabletop, calibration: Calibration) -> Table:
    """Set aside, for this scan only, as little of the calibration as leaves room for a seat."""
    projector, corrections = calibration.projector, calibration.corrections
    plain = Corrections(corrections.surface_pixel, corrections.side)
    stale = f"The calibration is stale: {projector.stale}. {CURE}" if projector and projector.stale else ""
    for attempt, warning in [
        (calibration, stale),
        (Calibration(plain, projector), f"The stored corrections do not fit this table. {CURE}"),
    ]:
        with contextlib.suppress(NoTable):
            return replace(arrange(surface, top, attempt), warning=warning)
    warning = f"Too little of the projector's picture falls on the table. {CURE}"
    with contextlib.suppress(NoTable):
        return replace(arrange(surface, top, Calibration(corrections)), projector="stale", warning=warning)
    return replace(arrange(surface, top, Calibration(plain)), projector="stale", warning=warning)
