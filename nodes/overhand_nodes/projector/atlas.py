"""One texture that holds all the art in use, each piece drawn when it is first needed."""

from typing import NamedTuple

from overhand_nodes.projector.art.canvas import Art, render
from overhand_nodes.rendering.textures import Texture

#: The texture is as wide as this much art, which holds a whole deck and many rounds' labels.
SIDE_MM = 1600
SIDE_PX = (1024, 4096)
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
        self.texture = Texture((1, 1))

    def resize(self, px_per_mm: float) -> None:
        self.clear(min(px_per_mm, MAX_PX_PER_MM))
        self._side_px = min(max(round(self.px_per_mm * SIDE_MM), SIDE_PX[0]), SIDE_PX[1])
        self.texture.delete()
        self.texture = Texture((self._side_px, self._side_px))

    def clear(self, px_per_mm: float) -> None:
        self.px_per_mm = px_per_mm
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
            self._patches[art] = Patch(*halves, *(edge / self._side_px for edge in edges))
        return self._patches[art]

    def _reserve(self, width: int, height: int) -> tuple[int, int]:
        shelf = -(-height // 32) * 32
        column, row = self._shelves.get(shelf, (self._side_px, 0))
        if column + width > self._side_px:
            if self._next_row + shelf > self._side_px:
                raise Full
            column, row, self._next_row = 0, self._next_row, self._next_row + shelf
        self._shelves[shelf] = column + width, row
        return column, row
