"""The paint canvas."""

import numpy as np

from overhand_calibration import homography, polygons
from overhand_messages import Hands, Key, Table
from overhand_messages.sketch import Circle, Line, Shape, Text
from overhand_messages.units import Vec2
from overhand_nodes.setup.host import SketchHost
from overhand_nodes.touch.placement import table_to_picture

PAINTS = ((255, 112, 112), (255, 206, 84), (84, 214, 136), (96, 182, 255), (196, 144, 255))
CLEAR_KEY = "space"
_BRUSH, _RING = 0.008, 0.03  # of the picture's height
_FAINT = (120, 132, 146)


class Canvas(SketchHost):
    """Paint with your fingers. A ring lies round each fingertip, and the table is outlined, so any misfit shows."""

    title = "overhand: touch"
    remembered_as = "projector"

    def prepare(self) -> None:
        from overhand_nodes.setup.painting import paint_shape

        self._paint_shape = paint_shape
        self._table: Table | None = None
        self._fingers: dict[int, Vec2] = {}
        self.resized()

    def resized(self) -> None:
        width, height = self.surface.size
        self._paper = np.zeros((height, width, 3), np.uint8)

    def key_event(self, key: Key) -> None:
        if key.down and key.key == CLEAR_KEY and not self.shows_sketch:
            self._paper[:] = 0
            self.invalidate()

    def on_table(self, message: Table) -> None:
        self._table, self._to_picture, self._fingers = message, table_to_picture(message), {}
        self.invalidate()

    def on_hands(self, message: Hands) -> None:
        if self._table is None or self._table.in_setup or not (message.touches or self._fingers):
            return
        former, self._fingers = self._fingers, {}
        for touch in message.touches:
            if touch.phase != "up":
                at = self._fingers[touch.id] = self._place(touch.position_mm)[0]
                stroke = Line([former.get(touch.id, at), at], PAINTS[touch.id % len(PAINTS)], _BRUSH)
                self._paint_shape(self._paper, stroke)
        self.show()

    def draw(self) -> None:
        if self.draw_sketch():
            return
        picture = self._paper.copy()
        for shape in self._overlay():
            self._paint_shape(picture, shape)
        self.surface.show_image(picture)

    def _overlay(self) -> list[Shape]:
        if (table := self._table) is None:
            return [Text("Looking for the table", (0.5, 0.5), 0.04, _FAINT, "mm")]
        state = table.warning or ("" if table.projection else "The projector is not calibrated.")
        corners_mm = polygons.four_corners(table.play_area_mm)
        x, y = self._place(np.average(corners_mm, axis=0, weights=(1, 1, 8, 8)).tolist())[0]  # by the far edge
        return [
            Line(self._place(table.play_area_mm), _FAINT, 0.004, closed=True),
            Text("Paint with a finger.  Space clears, F9 sets up.", (x, y), 0.026, _FAINT, "mm"),
            Text(state, (x, y + 0.04), 0.026, PAINTS[1], "mm"),
            *(Circle(at, _RING, (255, 255, 255)) for at in self._fingers.values()),
        ]

    def _place(self, points_mm: Vec2 | list[Vec2]) -> list[Vec2]:
        return polygons.as_corners(homography.apply(self._to_picture, points_mm))
