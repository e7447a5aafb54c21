"""The column of values, buttons and advice beside the camera's view."""

import textwrap
from collections.abc import Sequence

from overhand_messages.sketch import Colour, Line, Shape, Text
from overhand_messages.units import Vec2
from overhand_nodes.setup.page import FAINT, GREEN, INK, PAPER

LEFT, RIGHT = 0.665, 0.98
_BUTTONS_LEFT, _GAP = 0.805, 0.005
_ROW, _TEXT = 0.053, 0.023
_LETTERS_PER_LINE = 52
_BUTTON, _CHOSEN_BUTTON = (44, 52, 64), (78, 96, 122)


class Panel:
    """Is filled from the top down. Each button stands for a key, so all that a mouse can do, keys can too."""

    def __init__(self, aspect: float) -> None:
        self.shapes: list[Shape] = []
        self._buttons: list[tuple[float, float, float, float, str]] = []
        self._zoom, self._y = min(aspect / (16 / 9), 1.0), 0.03

    def key_at(self, position: Vec2) -> str | None:
        x, y = position
        hits = (key for left, top, right, bottom, key in self._buttons if left <= x <= right and top <= y <= bottom)
        return next(hits, None)

    def heading(self, text: str) -> None:
        self.shapes.append(Text(text, (LEFT, self._y), 0.04 * self._zoom, INK, bold=True))
        self.space(0.058)

    def paragraph(self, text: str, colour: Colour = FAINT) -> None:
        for line in textwrap.wrap(text, _LETTERS_PER_LINE):
            self.shapes.append(Text(line, (LEFT, self._y), _TEXT * self._zoom, colour))
            self.space(0.029)
        self.space(0.009)

    def space(self, height: float) -> None:
        self._y += height * self._zoom

    def row(self, label: str, buttons: Sequence[tuple[str, str]], chosen: str = "", main: str = "") -> None:
        """Buttons, each a (text, key), which fill the row if it has no label."""
        top, bottom = self._y, self._y + (_ROW - 0.009) * self._zoom
        middle, size, start = (top + bottom) / 2, _TEXT * self._zoom, _BUTTONS_LEFT if label else LEFT
        if label:
            self.shapes.append(Text(label, (LEFT, middle), size, INK, "lm"))
        pitch = (RIGHT + _GAP - start) / len(buttons)
        for index, (text, key) in enumerate(buttons):
            left, right = start + index * pitch, start + (index + 1) * pitch - _GAP
            colour = GREEN if key == main else _CHOSEN_BUTTON if key == chosen else _BUTTON
            self.shapes.append(Line([(left, top), (right, top), (right, bottom), (left, bottom)], colour, 0))
            self.shapes.append(Text(text, ((left + right) / 2, middle), size, PAPER if key == main else INK, "mm"))
            self._buttons.append((left, top, right, bottom, key))
        self.space(_ROW)
