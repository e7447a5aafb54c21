"""One texture that holds all the art in use, each piece drawn when it is first needed."""

from typing import NamedTuple

from overhand_nodes.projector.art.canvas import Art, render
from overhand_nodes.rendering.textures import Texture

SIDE_PX = 3072
MAX_PX_PER_MM = 3.0


class Full(Exception):
    """Clear the atlas and start the picture again."""


class Patch(NamedTuple):
    half_width_mm: float
    half_height_mm: float
    left: float
    top: float
    right: float
    bottom: float


class Atlas:
    def __init__(self) -> None:
        self.texture = Texture((SIDE_PX, SIDE_PX))
        self.clear(1.0)

    def clear(self, px_per_mm: float) -> None:
        self.px_per_mm = min(px_per_mm, MAX_PX_PER_MM)
        self._patches: dict[Art, Patch] = {}
        self._shelves: dict[int, tuple[int, int]] = {}  # height: the next free column and row
        self._next_row = 0

    def __getitem__(self, art: Art) -> Patch:
        if art not in self._patches:
            image = render(art, self.px_per_mm)
            height, width = image.shape[:2]
            column, row = self._reserve(width, height)
            self.texture.write(image, column, row)
            # From the middle of the outer pixels, so that no neighbour bleeds in.
            edges = (column + 0.5, row + 0.5, column + width - 0.5, row + height - 0.5)
            halves = ((width - 1) / 2 / self.px_per_mm, (height - 1) / 2 / self.px_per_mm)
            self._patches[art] = Patch(*halves, *(edge / SIDE_PX for edge in edges))
        return self._patches[art]

    def _reserve(self, width: int, height: int) -> tuple[int, int]:
        shelf = -(-height // 32) * 32
        column, row = self._shelves.get(shelf, (SIDE_PX, 0))
        if column + width > SIDE_PX:
            if self._next_row + shelf > SIDE_PX:
                raise Full
            column, row, self._next_row = 0, self._next_row, self._next_row + shelf
        self._shelves[shelf] = column + width, row
        return column, row
