"""A GIF's palette, which grows as new colours appear."""

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.rendering.images import Rgb

SIZE = 255
UNCHANGED = SIZE  # the index after the last colour, which is transparent
#: The most that one picture may add, so that later ones find room.
FIRST_SHARE, LATER_SHARE = 130, 12
#: A colour is added if it takes away this much error, summed over its pixels.
WORTH_ADDING = 900.0
#: A mean error of this many levels, over a whole picture, calls for a fresh palette.
WORN_OUT = 7.0


class Palette:
    """A colour keeps the index that it first got, so what a moving thing uncovers looks just as it did before."""

    def __init__(self) -> None:
        self.colours = np.zeros((0, 3), np.float32)
        self._indices = np.full(64**3, SIZE, np.uint8)  # of each colour, at six bits a channel

    def index(self, picture: Rgb) -> NDArray[np.uint8]:
        coarse = (picture >> 2).astype(np.int32)
        cells = coarse[..., 0] << 12 | coarse[..., 1] << 6 | coarse[..., 2]
        unknown = cells[self._indices[cells] == SIZE]
        if unknown.size:
            self._learn(*np.unique(unknown, return_counts=True))
        return np.asarray(self._indices[cells])

    def is_worn_out(self, picture: Rgb, indices: NDArray[np.uint8]) -> bool:
        return bool(np.abs(self.colours[indices[::8, ::8]] - picture[::8, ::8]).mean() > WORN_OUT)

    def _learn(self, cells: NDArray[np.int32], counts: NDArray[np.intp]) -> None:
        colours = (np.column_stack([cells >> 12, cells >> 6 & 63, cells & 63]) * (255 / 63)).astype(np.float32)
        errors, nearest = np.full(len(cells), 1e9, np.float32), np.zeros(len(cells), np.uint8)
        limit = min(len(self.colours) + (LATER_SHARE if len(self.colours) else FIRST_SHARE), SIZE)
        for index in range(limit):
            if index == len(self.colours):
                gains = errors * np.sqrt(counts)
                if gains.max() < WORTH_ADDING:
                    break
                self.colours = np.vstack([self.colours, colours[gains.argmax()]])
            distances = np.square(colours - self.colours[index]).sum(axis=1)
            nearest[distances < errors] = index
            errors = np.minimum(errors, distances)
        self._indices[cells] = nearest
