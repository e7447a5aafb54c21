"""The live depth image, with the table, the seats and the dealer drawn on it."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_calibration import polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.lens import Floats
from overhand_messages import Depth
from overhand_messages.sketch import Circle, Colour, Line, Shape, Text
from overhand_messages.units import Vec2
from overhand_nodes.setup.editor import Handle
from overhand_nodes.setup.page import BLUE, GREEN, INK, PAPER

Box = tuple[float, float, float, float]

_MOST_COLUMNS = 512
#: Heights over the table and their colours: dark floor, green table, pale things on it.
_HEIGHTS_MM = (-900, -40, -10, 6, 14, 120, 400)
_COLOURS = ((22, 26, 36), (48, 56, 74), (24, 74, 58), (34, 96, 72), (176, 132, 132), (226, 190, 190), (250, 240, 240))
_BEYOND_THE_EDGE = 0.006  # how far what is drawn may stick out of the image


class CameraView:
    """Fits the image into a box (left, top, width, height) of the picture."""

    def __init__(self, depth: Depth, geometry: TableGeometry | None, room: Box, aspect: float) -> None:
        self._depth = depth
        self.geometry = geometry if geometry and geometry.shape == depth.image_mm.shape else None
        self._size = np.array(depth.image_mm.shape[::-1])
        self._scale = min(room[2] * aspect / self._size[0], room[3] / self._size[1]) / np.array((aspect, 1))
        self._corner = np.add(room[:2], (room[2:] - self._size * self._scale) / 2)

    @property
    def box(self) -> Box:
        left, top, width, height = np.append(self._corner, self._size * self._scale).tolist()
        return left, top, width, height

    def image(self) -> NDArray[np.uint8]:
        step = -(-self._size[0] // _MOST_COLUMNS)
        depth_mm = self._depth.image_mm[::step, ::step]
        if self.geometry:
            height_mm = (self.geometry.plane_mm[::step, ::step] - depth_mm) * self.geometry.height_per_depth[
                ::step, ::step
            ]
            ramp = np.arange(_HEIGHTS_MM[0], _HEIGHTS_MM[-1] + 1)
            palette = np.column_stack([np.interp(ramp, _HEIGHTS_MM, part) for part in np.transpose(_COLOURS)])
            image = palette.astype(np.uint8).take((height_mm - ramp[0]).astype(np.intp), axis=0, mode="clip")
        else:
            shade = cv2.convertScaleAbs(depth_mm, alpha=200 / max(float(np.percentile(depth_mm[::4, ::4], 90)), 1))
            image = cv2.cvtColor(255 - shade, cv2.COLOR_GRAY2RGB)
        image[depth_mm == 0] = 0
        return np.asarray(image, np.uint8)

    def pixel_at(self, position: ArrayLike) -> Floats:
        """The image's pixel that is nearest to a position in the picture."""
        return np.asarray(np.clip((np.asarray(position) - self._corner) / self._scale - 0.5, 0, self._size - 1))

    def contains(self, position: Vec2) -> bool:
        share = (position - self._corner) / (self._size * self._scale)
        return bool(((share >= 0) & (share <= 1)).all())

    def positions(self, points_mm: ArrayLike) -> list[Vec2]:
        assert self.geometry
        positions = (self.geometry.to_pixel(points_mm) + 0.5) * self._scale + self._corner
        far_corner = self._corner + self._size * self._scale
        return polygons.as_corners(np.clip(positions, self._corner - _BEYOND_THE_EDGE, far_corner + _BEYOND_THE_EDGE))

    def shapes(self, handles: list[Handle], chosen: int | None) -> list[Shape]:
        assert self.geometry
        table = self.geometry.table
        shapes: list[Shape] = [self._polygon(table.outline_mm, GREEN)]
        if table.projection:
            shapes.append(self._polygon(table.play_area_mm, INK, 0.0015))
        dealer_mm = next(handle.at_mm for handle in handles if handle.kind == "dealer")
        turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        ring = np.column_stack([np.cos(turns), np.sin(turns)])
        for handle in handles:
            if handle.kind == "seat":
                shapes.append(Line(self.positions([handle.at_mm, dealer_mm]), (70, 120, 150), 0.0015))
                shapes.append(Line(self.positions(handle.at_mm + ring * table.seats[0].radius_mm), BLUE, closed=True))
        for index, handle in enumerate(handles):
            at, radius = self.positions(handle.at_mm)[0], 0.011 if handle.kind == "edge" else 0.022
            shapes.append(Circle(at, radius, {"seat": BLUE, "dealer": INK, "edge": GREEN}[handle.kind], 0))
            if handle.kind != "edge":
                name = "D" if handle.kind == "dealer" else str(handle.index + 1)
                shapes.append(Text(name, at, 0.028, PAPER, "mm", bold=True))
            if index == chosen:
                shapes.append(Circle(at, radius + 0.009, INK))
        return shapes

    def _polygon(self, corners_mm: list[Vec2], colour: Colour, width: float = 0.003) -> Line:
        """In short pieces, since the lens bends straight lines."""
        pieces_mm = np.linspace(corners_mm, np.roll(corners_mm, -1, axis=0), 8, endpoint=False, axis=1)
        return Line(self.positions(pieces_mm), colour, width, closed=True)
