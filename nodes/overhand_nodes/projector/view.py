"""How the table's millimetres fall on the picture's pixels."""

from dataclasses import dataclass

import numpy as np

from overhand_calibration import homography
from overhand_messages.table import Table
from overhand_messages.units import Vec2
from overhand_nodes.projector.rectangles import Points
from overhand_nodes.rendering.images import Box

MARGIN = 0.008


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    matrix: Points  # to pixels from the top left; its third coordinate is positive on the table
    px_per_mm: float  # where the table is largest

    def table_mm(self, position: Vec2) -> Vec2:
        x, y = homography.apply(homography.invert(self.matrix), np.multiply(position, self.size)).tolist()
        return x, y


def calibrated_view(table: Table, size: tuple[int, int]) -> View:
    matrix = np.diag([*size, 1.0]) @ np.reshape(np.array(table.projection), (3, 3))
    matrix /= matrix[2] @ (*np.mean(table.play_area_mm, axis=0), 1)
    corners = np.array(table.play_area_mm)
    steps = [homography.apply(matrix, corners + step) - homography.apply(matrix, corners) for step in np.eye(2)]
    return View(size, matrix, float(np.linalg.norm(steps, axis=-1).max()))


def fitted_view(table: Table, size: tuple[int, int], box: Box) -> View:
    """The play area, as large as fits in a box."""
    low, high = np.min(table.play_area_mm, axis=0), np.max(table.play_area_mm, axis=0)
    left, top, width, height = box
    scale = float(np.min((width, height) / (high - low))) * (1 - 2 * MARGIN)
    x, y = (low + high) / 2
    matrix = [[scale, 0, left + width / 2 - scale * x], [0, -scale, top + height / 2 + scale * y], [0, 0, 1]]
    return View(size, np.array(matrix), scale)
