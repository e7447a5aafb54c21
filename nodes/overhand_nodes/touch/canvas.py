"""The paint canvas."""

import numpy as np
from numpy.typing import NDArray

from overhand_calibration import homography, polygons
from overhand_messages import Hands, Key, Table
from overhand_messages.sketch import Circle, Line, Shape, Sketch, Text
from overhand_messages.units import Vec2
from overhand_nodes.setup.host import SketchHost
from overhand_nodes.touch.placement import table_to_picture

PAINTS = ((255, 112, 112), (255, 206, 84), (84, 214, 136), (96, 182, 255), (196, 144, 255))
CLEAR_KEY = "space"
_BRUSH, _RING = 0.008, 0.03  # of the picture's height
_STRIP_ASPECT = 16  # of the strip that holds the words, which is as wide as the table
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
        self._print = self._printed()

    def key_event(self, key: Key) -> None:
        if key.down and key.key == CLEAR_KEY and not self.shows_sketch:
            self._paper[:] = 0
            self.invalidate()

    def on_table(self, message: Table) -> None:
        self._table, self._to_picture, self._fingers = message, table_to_picture(message), {}
        self._print = self._printed()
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
        picture = np.maximum(self._paper, self._print)
        for at in self._fingers.values():
            self._paint_shape(picture, Circle(at, _RING, (255, 255, 255)))
        self.surface.show_image(picture)

    def _printed(self) -> NDArray[np.uint8]:
        """The outline and the words, which lie on the table and so suit a turned or mirrored projector."""
        import cv2

        from overhand_nodes.setup.painting import paint

        size = self.surface.size
        if (table := self._table) is None:
            return paint(Sketch(shapes=[Text("Looking for the table", (0.5, 0.5), 0.04, _FAINT, "mm")]), size)
        state = table.warning or ("" if table.projection else "The projector is not calibrated.")
        corners_mm = polygons.four_corners(table.play_area_mm)
        middle_mm = np.average(corners_mm, axis=0, weights=(1, 1, 8, 8))  # by the far edge
        strip_mm = middle_mm + (homography.PICTURE_CORNERS - 0.5) * (1, -1 / _STRIP_ASPECT) * np.ptp(corners_mm[:, 0])
        strip_size = size[0], round(size[0] / _STRIP_ASPECT)
        words: list[Shape] = [
            Text("Paint with a finger.  Space clears, F9 sets up.", (0.5, 0.3), 0.26, _FAINT, "mm"),
            Text(state, (0.5, 0.7), 0.26, PAINTS[1], "mm"),
        ]
        warp = homography.fit(
            homography.PICTURE_CORNERS * strip_size, homography.apply(self._to_picture, strip_mm) * size
        )
        picture = np.asarray(cv2.warpPerspective(paint(Sketch(shapes=words), strip_size), warp, size), np.uint8)
        self._paint_shape(picture, Line(self._place(table.play_area_mm), _FAINT, 0.004, closed=True))
        return picture

    def _place(self, points_mm: Vec2 | list[Vec2]) -> list[Vec2]:
        return polygons.as_corners(homography.apply(self._to_picture, points_mm))
