"""The scanner node."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from overhand import Node, Output, optional
from overhand_messages.depth import Camera, Depth
from overhand_messages.game import Game
from overhand_messages.table import ScanStatus, Table, TableChange

if TYPE_CHECKING:
    from overhand_calibration.surface import Surface

#: Why a scan is made: there is no table to use, the user asked for one, or the table seems to have moved.
Cause = Literal["needed", "asked", "suspected"]

_BLANK_FOR_S = 0.25
_RETRY_S = 1.0


class Scanner(Node):
    """Find the table, lay out the seats and the dealer, and scan again between rounds if the table has moved."""

    follow: bool = True  # whether a moved table or camera is scanned again

    table: Output[Table]
    scan_status: Output[ScanStatus]

    def setup(self) -> None:
        from overhand_nodes.scanner import exposure, keeper, watch

        self._exposures, self._watches = exposure, watch
        self._keeper = keeper.Keeper(self.context.home, self.log)
        self._exposure: exposure.Exposure | None = None
        self._watch: watch.Watch | None = None
        self._cause: Cause | None = "needed"
        self._format: tuple[Camera, tuple[int, ...]] | None = None
        self._game: Game | None = None
        self._blank_since_s: float | None = None
        self._retry_s = 0.0
        self._trouble = ""
        self._in_setup = False

    def resume(self, *, crashed: bool) -> None:
        from overhand_calibration.tabletop import NoTable

        if table := self.table.latest:
            self._in_setup = table.in_setup
            try:
                self._keeper.inherit(table)
            except NoTable:  # it came from another kind of scanner
                return
            self._cause, self._format = None, (table.camera, table.surface_mm.shape)
            self._watch = self._watches.Watch(self._keeper.surface, self._keeper.top)

    def on_depth(self, message: Depth) -> None:
        time_s = self.origin_ns / 1e9
        if self._is_blind(message, time_s):
            return
        self._follow_format(message)
        if not self._cause and self.follow and self._watch and self._watch.suspects(message, time_s):
            self._cause = "suspected" if self._is_between_rounds() else None
        if self._cause and time_s >= self._retry_s:
            self._exposure = self._exposure or self._exposures.Exposure()
            if surface := self._exposure.add(message):
                self._exposure = None
                self._finish_scan(surface, time_s)

    @optional
    def on_game(self, message: Game) -> None:
        self._game = message

    def on_table_changes(self, message: TableChange) -> None:
        from overhand_calibration.tabletop import NoTable

        table, was_in_setup = self.table.latest, self._in_setup
        if message.in_setup is not None:
            self._in_setup = message.in_setup
        if message.rescan:
            self._cause, self._exposure, self._retry_s = "needed" if self._cause == "needed" else "asked", None, 0.0
            self._report("", scanning=True)
        if table is None or self._watch is None:
            return
        # Leaving the set-up screen stores what it showed, so that it does not open by itself again.
        if message.corrections or message.picture_mm is not None or (was_in_setup and not self._in_setup):
            top = self._keeper.top
            try:
                table = self._keeper.change(table, message)
                self._report("")
            except (NoTable, ValueError) as reason:
                self.scan_status.send(ScanStatus(problem=f"That change was not made: {reason}."))
                self.log.warning("That change was not made: %s.", reason)
            if self._keeper.top is not top:
                self._watch = self._watches.Watch(self._keeper.surface, self._keeper.top)
        if table is not self.table.latest or self._in_setup != was_in_setup:
            self._publish(table, scans=0)

    def _is_blind(self, depth: Depth, time_s: float) -> bool:
        if not self._exposures.is_blank(depth.image_mm):
            self._blank_since_s = None
            if self._trouble == "blank":
                self._report("")
            return False
        if self._blank_since_s is None:
            self._blank_since_s = time_s
        if time_s - self._blank_since_s >= _BLANK_FOR_S:
            self._report("The camera sees nothing: it is still starting, or its lens is covered.", trouble="blank")
        return True

    def _follow_format(self, depth: Depth) -> None:
        former, self._format = self._format, (depth.camera, depth.image_mm.shape)
        if former and former != self._format:
            rows, columns = depth.image_mm.shape
            what = "lens data have changed" if former[1] == (rows, columns) else f"resolution is now {columns}x{rows}"
            self.log.info("The camera's %s, so the table is scanned again.", what)
            self._cause, self._exposure, self._retry_s = "needed", None, 0.0

    def _is_between_rounds(self) -> bool:
        game = self._game
        if game is None or game.phase == "results":
            return True
        return game.phase == "betting" and not any(seat.hands for seat in game.seats)

    def _finish_scan(self, surface: Surface, time_s: float) -> None:
        from overhand_calibration.tabletop import NoTable

        try:
            top = self._keeper.find(surface)
            if self._cause == "suspected" and self._watch:
                in_play = self._game is not None and self._game.phase not in ("results", "betting")
                if in_play or not self._watch.confirms(surface, top, time_s):
                    self._cause = None
                    return
                self.log.info("The table or the camera has moved.")
            table = self._keeper.adopt(surface, top, in_use=self.table.latest is not None)
        except NoTable as reason:
            self._retry_s = time_s + _RETRY_S
            self._cause = None if self._cause == "suspected" else self._cause
            self._report(f"No table is seen: {reason}.", trouble="no table")
            return
        self._cause, self._watch = None, self._watches.Watch(self._keeper.surface, top)
        xs, ys = zip(*table.outline_mm, strict=True)
        size = f"{max(xs) - min(xs):.0f} by {max(ys) - min(ys):.0f} mm"
        seats = f"{len(table.seats)} seat{'s' * (len(table.seats) > 1)}"
        self.log.info("Found a table of %s, %.0f mm from the camera, with %s.", size, table.distance_mm, seats)
        self._report("")
        self._publish(table, scans=1)

    def _publish(self, table: Table, scans: int) -> None:
        former = self.table.latest
        if table.warning and table.warning != (former and former.warning):
            self.log.warning("%s", table.warning)
        self.table.send(replace(table, in_setup=self._in_setup, scan=(former.scan if former else 0) + scans))

    def _report(self, problem: str, *, trouble: str = "", scanning: bool = False) -> None:
        """Each kind of trouble is logged once, however long it lasts."""
        is_visions = trouble == "blank" and self.table.latest  # once there is a table, vision warns of that
        if trouble and trouble != self._trouble and not is_visions:
            self.log.warning("%s", problem)
        self._trouble = trouble
        if (status := ScanStatus(scanning, problem)) != (self.scan_status.latest or ScanStatus()):
            self.scan_status.send(status)
