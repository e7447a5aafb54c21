"""The set-up node."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from overhand import Node, Output, optional
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.stored import FILE_NAME
from overhand_messages import Depth, Hands, Key, Mouse, Table
from overhand_messages.sketch import Display, Sketch
from overhand_messages.table import ScanStatus, TableChange
from overhand_nodes.setup.page import Page, Situation

if TYPE_CHECKING:
    from overhand_nodes.setup.overview import Overview

OPEN_KEY = "f9"
_VIEW_EVERY_S = 0.125


class Setup(Node):
    """Correct the table and calibrate the projector, on a screen that F9 opens in the projector's window."""

    #: When it opens by itself. `first` is on a real screen with a real camera, as long as nothing has been stored.
    opens: Literal["first", "always", "never"] = "first"

    sketch: Output[Sketch]
    table_changes: Output[TableChange]

    def setup(self) -> None:
        self._situation = Situation(self.table_changes.send, self.log.info)
        self._page: Page | None = None
        self._overview: Overview | None = None
        self._is_first = self.opens == "first" and not (self.context.home / FILE_NAME).exists()
        self._is_due = self.opens == "always"
        self._viewed_s = 0.0

    def resume(self, *, crashed: bool) -> None:
        if self.sketch.latest:
            self._is_first, self._is_due = False, self.sketch.latest.shown

    def on_display(self, message: Display) -> None:
        self._situation.aspect = message.width / message.height
        if self.sketch.latest is None:
            self.sketch.send(Sketch())  # tells the window that there is a set-up screen to offer
        if self._is_first and message.attended:
            self._is_first, self._is_due = False, True
        self._show(self._page)

    def on_depth(self, message: Depth) -> None:
        self._situation.depth = message
        if self._is_due:
            self._open()
        elif self._page and self._page is self._overview and self.origin_ns / 1e9 >= self._viewed_s + _VIEW_EVERY_S:
            self._show(self._page)

    def on_table(self, message: Table) -> None:
        former = self._situation.geometry
        self._situation.geometry = TableGeometry(message)
        self._hear_scanner(new_scan=former is not None and former.table.scan != message.scan)

    @optional
    def on_scan_status(self, message: ScanStatus) -> None:
        self._situation.status = message
        self._hear_scanner(new_scan=False)

    @optional
    def on_hands(self, message: Hands) -> None:
        self._situation.time_s = self.origin_ns / 1e9
        if self._page and self._page is not self._overview:
            self._show(self._page.hands(message))

    def on_keys(self, message: Key) -> None:
        if message.down and self._page:
            self._show(None if message.key == OPEN_KEY else self._page.key(message))
        elif message.down and message.key == OPEN_KEY:
            self._open()

    def on_mouse(self, message: Mouse) -> None:
        if self._page and (message.kind != "move" or message.buttons):
            self._show(self._page.mouse(message))

    def _open(self) -> None:
        from overhand_nodes.setup.overview import Overview

        self._is_due, self._overview = False, Overview(self._situation)
        self.table_changes.send(TableChange(in_setup=True))
        self._show(self._overview)

    def _hear_scanner(self, *, new_scan: bool) -> None:
        if self._page and self._overview:
            self._overview.scanner_answered(new_scan=new_scan)
            self._show(self._page.scanner_answered(new_scan=new_scan))

    def _show(self, page: Page | None) -> None:
        former, self._page = self._page, page
        if page:
            sketch, shown = page.sketch(), self.sketch.latest
            if sketch.image is not None or shown is None or shown.image is not None or sketch != shown:
                self._viewed_s = self.origin_ns / 1e9
                self.sketch.send(sketch)
        elif former:
            self.table_changes.send(TableChange(in_setup=False))
            self.sketch.send(Sketch())
