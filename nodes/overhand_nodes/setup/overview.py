"""The set-up screen's first page: what the scanner found, every value correctable, and advice."""

from dataclasses import replace as with_fields

import numpy as np
from msgspec.structs import replace

from overhand_calibration import polygons
from overhand_calibration.advice import advise
from overhand_calibration.layout import MOST_SEATS
from overhand_messages import Key, Mouse
from overhand_messages.sketch import Shape, Sketch, Text
from overhand_messages.table import Corrections, TableChange
from overhand_nodes.setup import editor
from overhand_nodes.setup.camera_view import CameraView
from overhand_nodes.setup.corners import CornerPage
from overhand_nodes.setup.page import ARROWS, BLUE, FAINT, GREEN, PAPER, RED, Page, Situation
from overhand_nodes.setup.panel import Panel
from overhand_nodes.setup.targets import TargetPage

_VIEW = (0.02, 0.03, 0.625, 0.88)
_GRIP = 0.05  # of the picture's height
_NUDGE_MM, _LONG_NUDGE_MM = 5.0, 25.0
_NOTICE = (255, 214, 170)


class Overview(Page):
    def __init__(self, situation: Situation) -> None:
        super().__init__(situation)
        self._chosen: int | None = None
        self._dragged_to_mm: np.ndarray | None = None
        self._asked: Corrections | None = None  # and not yet answered, so that quick key presses add up
        self._panel = Panel(situation.aspect)

    def key(self, key: Key) -> Page | None:
        geometry = self.situation.geometry
        if key.key == "escape":
            return None
        if key.key == "d":
            self.situation.change(TableChange(rescan=True))
        if geometry is None:
            return self
        if key.key in ("enter", "c"):
            return (TargetPage if key.key == "enter" else CornerPage)(self.situation, geometry, self)
        handles = editor.handles(geometry.table)
        if key.key == "tab":
            self._chosen = 0 if self._chosen is None else (self._chosen + (-1 if key.shift else 1)) % len(handles)
        elif key.key in ARROWS and self._chosen is not None:
            # The arrows follow the image, on whichever side of it the players are.
            way = geometry.rotation[:2, :2] @ ARROWS[key.key]
            way = np.sign(way) * (np.abs(way) == np.abs(way).max())
            handle = handles[self._chosen]
            to_mm = handle.at_mm + way * (_LONG_NUDGE_MM if key.shift else _NUDGE_MM)
            self._ask(editor.moved(geometry.table, self._corrections, handle, to_mm))
        else:
            self._ask(editor.after_key(geometry.table, self._corrections, key.key))
        return self

    def mouse(self, mouse: Mouse) -> Page | None:
        if mouse.kind == "press" and (key := self._panel.key_at(mouse.position)):
            return self.key(Key(key))
        if mouse.kind == "scroll" and mouse.scroll:
            return self.key(Key("x" if mouse.scroll > 0 else "z"))
        if (view := self._view()) is None or view.geometry is None:
            return self
        table, pixel = view.geometry.table, view.pixel_at(mouse.position)
        handles = editor.handles(table)
        if mouse.kind == "press" and mouse.buttons == ["right"] and view.contains(mouse.position):
            self._ask(Corrections(polygons.as_corners(pixel.round())[0], self._corrections.side))
        elif mouse.kind == "press":
            offsets = np.subtract(view.positions([handle.at_mm for handle in handles]), mouse.position)
            distances = np.linalg.norm(offsets * (self.situation.aspect, 1), axis=1)
            self._chosen = int(distances.argmin()) if distances.min() < _GRIP else None
        elif mouse.kind == "move" and self._chosen is not None and mouse.buttons == ["left"]:
            self._dragged_to_mm = view.geometry.on_plane(pixel)
        elif mouse.kind == "release" and self._chosen is not None and self._dragged_to_mm is not None:
            self._ask(editor.moved(table, self._corrections, handles[self._chosen], view.geometry.on_plane(pixel)))
            self._dragged_to_mm = None
        return self

    def scanner_answered(self, *, new_scan: bool) -> Page | None:
        geometry = self.situation.geometry
        if geometry and (geometry.table.corrections == self._asked or self.situation.status.problem):
            self._asked = None
        if geometry and self._chosen is not None and self._chosen >= len(editor.handles(geometry.table)):
            self._chosen = self._dragged_to_mm = None
        return self

    def sketch(self) -> Sketch:
        self._panel = self._fill_panel()
        sketch = Sketch(shown=True, background=PAPER, shapes=list(self._panel.shapes))
        if (view := self._view()) is None:
            return sketch
        shapes: list[Shape] = []
        if view.geometry:
            handles = editor.handles(view.geometry.table)
            if self._chosen is not None and self._dragged_to_mm is not None:
                handles[self._chosen] = with_fields(handles[self._chosen], at_mm=self._dragged_to_mm)
            shapes = view.shapes(handles, self._chosen)
        hints: tuple[str, ...] = (
            "Drag a seat, the dealer or an edge; or choose it with Tab and move it with the arrows.",
            "Right-click a surface to make it the table.  F10 moves to the next screen, F11 fills it.",
        )
        size = 0.022 * min(self.situation.aspect / (16 / 9), 1.0)
        hints = hints if view.geometry else ()
        shapes += [Text(hint, (0.3325, 0.942 + 0.031 * row), size, FAINT, "mm") for row, hint in enumerate(hints)]
        return replace(sketch, image=view.image(), image_box=view.box, shapes=shapes + sketch.shapes)

    @property
    def _corrections(self) -> Corrections:
        assert self.situation.geometry
        return self._asked or self.situation.geometry.table.corrections

    def _ask(self, corrections: Corrections) -> None:
        if corrections != self._corrections:
            self._asked = corrections
            self.situation.change(TableChange(corrections=corrections))

    def _view(self) -> CameraView | None:
        situation = self.situation
        return CameraView(situation.depth, situation.geometry, _VIEW, situation.aspect) if situation.depth else None

    def _fill_panel(self) -> Panel:
        geometry, depth, status = self.situation.geometry, self.situation.depth, self.situation.status
        panel = Panel(self.situation.aspect)
        panel.heading("Set up the table")
        if geometry is None:
            panel.row("", [("Detect table  (D)", "d"), ("Leave  (Esc)", "escape")])
            panel.paragraph(status.problem or "Looking for the table. Keep it clear.", RED if status.problem else FAINT)
            return panel
        table, corrections = geometry.table, geometry.table.corrections
        width_mm, depth_mm = np.ptp(table.outline_mm, axis=0)
        panel.paragraph(f"{width_mm:.0f} by {depth_mm:.0f} mm, {table.distance_mm:.0f} mm from the camera")
        panel.row(f"Players: {corrections.side}", [("Next side  (S)", "s")])
        counts = [(str(count or "any"), str(count)) for count in range(MOST_SEATS + 1)]
        panel.row(f"Seats: {len(table.seats)}", counts, chosen=str(corrections.seats or 0))
        panel.row(f"Seat size: {2 * table.seats[0].radius_mm:.0f} mm", [("Less  (Z)", "z"), ("More  (X)", "x")])
        panel.row(f"Turned: {corrections.turn_deg:.0f}°", [("Left  (Q)", "q"), ("Right  (E)", "e")])
        panel.row("", [("Detect table  (D)", "d"), ("Undo corrections  (R)", "r")])
        panel.space(0.012)
        main = "escape" if table.projector == "good" else "enter"
        panel.row("", [("Calibrate the projector by touch  (Enter)", "enter")], main=main)
        panel.row("", [("Or drag its corners  (C)", "c"), ("Done  (Esc)", "escape")], main=main)
        panel.space(0.012)
        if status.problem or status.scanning:
            panel.paragraph(status.problem or "Scanning. Keep the table clear.", RED if status.problem else BLUE)
        advice = advise(geometry, depth.image_mm) if depth else []
        for item in advice:
            panel.paragraph(item.text, _NOTICE)
        if not advice:
            panel.paragraph("All is well.", GREEN)
        return panel
