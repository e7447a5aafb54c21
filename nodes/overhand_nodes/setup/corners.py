"""The page on which the user calibrates the projector by dragging four marks onto the table's corners."""

import numpy as np

from overhand_calibration import homography, polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.projector_fit import BadFit, picture_from_pairs
from overhand_messages import Hands, Key, Mouse
from overhand_messages.sketch import Circle, Line, Shape, Sketch, Text
from overhand_messages.table import TableChange
from overhand_messages.units import Vec2
from overhand_nodes.setup.dwell import Dwell
from overhand_nodes.setup.page import ARROWS, BLUE, GREEN, INK, RED, Page, Situation, captions
from overhand_nodes.setup.targets import ResultPage

NAMES = ("players' left", "players' right", "far right", "far left")
_AT_FIRST = ((0.15, 0.85), (0.85, 0.85), (0.85, 0.15), (0.15, 0.15))
_GRIP, _NUDGE, _LONG_NUDGE = 0.08, 0.001, 0.01  # of the picture's height


class CornerPage(Page):
    def __init__(self, situation: Situation, geometry: TableGeometry, back: Page) -> None:
        super().__init__(situation)
        self._back, self._dwell, table = back, Dwell(), geometry.table
        self._spots_mm = polygons.four_corners(table.outline_mm)
        self._marks = np.array(_AT_FIRST)
        if table.projection and table.projector == "good":
            self._marks = np.clip(homography.apply(table.projection, self._spots_mm), 0, 1)
        self._names, self._chosen, self._dragging = list(NAMES), 0, False
        self._fingers_mm: list[Vec2] = []
        self._problem = ""

    def key(self, key: Key) -> Page | None:
        self._problem = ""
        if key.key in ARROWS:
            step = np.multiply(ARROWS[key.key], _LONG_NUDGE if key.shift else _NUDGE) / (self.situation.aspect, 1)
            self._marks[self._chosen] = np.clip(self._marks[self._chosen] + step, 0, 1)
        elif key.key == "tab":
            self._chosen = (self._chosen + (-1 if key.shift else 1)) % 4
        elif key.key == "r":
            self._marks = np.roll(self._marks, 1, axis=0)
        elif key.key == "f":
            self._marks = self._marks[[1, 0, 3, 2]]
        elif key.key == "enter":
            return self._save()
        return self._back if key.key == "escape" else self

    def mouse(self, mouse: Mouse) -> Page | None:
        if mouse.kind == "press":
            distances = np.linalg.norm((self._marks - mouse.position) * (self.situation.aspect, 1), axis=1)
            self._dragging, self._problem, self._dwell = bool(distances.min() < _GRIP), "", Dwell()
            self._chosen = int(distances.argmin()) if self._dragging else self._chosen
        elif self._dragging:
            self._marks[self._chosen] = np.clip(mouse.position, 0, 1)
            self._dragging = mouse.kind != "release"
        return self

    def hands(self, hands: Hands) -> Page | None:
        self._fingers_mm = [touch.position_mm for touch in hands.touches]
        if self._dragging and (spot_mm := self._dwell.update(hands, self.situation.time_s)):
            self._spots_mm[self._chosen], self._names[self._chosen] = spot_mm, "where you touched"
        return self

    def scanner_answered(self, *, new_scan: bool) -> Page | None:
        return self._back if new_scan else self

    def sketch(self) -> Sketch:
        marks, crossed = polygons.as_corners(self._marks), not polygons.is_convex(self._marks)
        shapes: list[Shape] = [Line(marks, RED if crossed else BLUE, closed=True)]
        for index, (mark, name) in enumerate(zip(marks, self._names, strict=True)):
            colour = INK if index == self._chosen else BLUE
            x, y = np.add(mark, np.sign(np.subtract(0.5, mark)) * (0.02, 0.06)).tolist()
            shapes += [Circle(mark, 0.03, colour, 0.005), Circle(mark, 0.005, colour, 0)]
            shapes.append(Text(name, (x, y), 0.03, colour, "lm" if mark[0] < 0.5 else "rm"))
        if self._dragging and (progress := round(self._dwell.progress, 1)):
            shapes.append(Circle(marks[self._chosen], 0.045, GREEN, 0.008, progress))
        if self._fingers_mm and not crossed:
            fingers = homography.apply(homography.fit(self._spots_mm, self._marks), self._fingers_mm)
            shapes += [Circle(finger, 0.025, GREEN) for finger in polygons.as_corners(fingers.round(3))]
        shapes += captions(
            self._problem or "Drag each mark onto its corner of the table",
            "If a corner is not lit or not seen, hold the mark on a lit spot, and touch it with a fingertip.",
            "Tab and the arrows nudge.  R turns the marks round, F flips them.",
            "Enter saves.  Esc goes back.",
            top=0.42,
        )
        return Sketch(shown=True, fills_screen=True, shapes=shapes)

    def _save(self) -> Page:
        if self._names == list(NAMES) and set(polygons.as_corners(self._marks)) == set(_AT_FIRST):
            self._problem = "Not saved: first drag the marks onto the table's corners"
            return self
        try:
            picture_mm = picture_from_pairs(self._marks, self._spots_mm)
        except BadFit as reason:
            self._problem = f"Not saved: {reason}"
            return self
        self.situation.change(TableChange(picture_mm=polygons.as_corners(picture_mm)))
        return ResultPage(self.situation, self._back, "Its corners are where you dragged them.", awaits_scanner=True)
