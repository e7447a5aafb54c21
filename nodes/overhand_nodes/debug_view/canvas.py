"""Drawing on an enlarged depth image, in the image's own pixels."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_nodes.rendering.images import Colour, Rgb
from overhand_nodes.rendering.text import text_image

#: Bits of OpenCV's coordinates that hold fractions of a pixel.
SHIFT = 3
INK, FAINT, BACKGROUND = (240, 240, 240), (140, 150, 165), (14, 15, 19)


@lru_cache(maxsize=512)
def _coverage(text: str, size_px: int) -> NDArray[np.float32]:
    return np.asarray(text_image(text, size_px)[..., 3:] / 255, np.float32)


def write(image: Rgb, text: str, left: float, top: float, size_px: float, colour: Colour = INK) -> None:
    """A line of text, cut off at the image's edges."""
    cover = _coverage(text, round(size_px))
    part = image[max(round(top), 0) :, max(round(left), 0) :][: cover.shape[0], : cover.shape[1]]
    part[:] = part + cover[: part.shape[0], : part.shape[1]] * (np.array(colour, np.float32) - part)


class Canvas:
    def __init__(self, image: Rgb, scale: float) -> None:
        self._image, self._scale = image, scale
        #: The size of text, which the lines' widths follow.
        self.em = image.shape[1] / 52

    def line(self, pixels: ArrayLike, colour: Colour, *, closed: bool = False, heavy: bool = False) -> None:
        width = max(round(self.em / (6 if heavy else 15)), 1)
        cv2.polylines(self._image, [self._place(pixels)], closed, colour, width, cv2.LINE_AA, SHIFT)

    def dot(self, pixel: ArrayLike, radius_em: float, colour: Colour, *, filled: bool) -> None:
        radius = round(radius_em * self.em * 2**SHIFT)
        width = -1 if filled else max(round(self.em / 10), 1)
        cv2.circle(self._image, self._place(pixel)[0].tolist(), radius, colour, width, cv2.LINE_AA, SHIFT)

    def label(self, text: str, pixel: ArrayLike, colour: Colour = INK, below_em: float = 0.0, line: int = 0) -> None:
        """Text on a dark ground, centred on a pixel or below it, and moved inside the picture with its second line."""
        height, width = _coverage(text, round(self.em)).shape[:2]
        column, row = self._place(pixel)[0] / 2**SHIFT
        left = max(min(round(column - width / 2), self._image.shape[1] - width), 0)
        top = max(min(round(row - height / 2 + below_em * self.em), self._image.shape[0] - 2 * height), 0)
        top += line * height
        self._image[top : top + height, max(left - 2, 0) : left + width + 2] //= 4
        write(self._image, text, left, top, self.em, colour)

    def _place(self, pixels: ArrayLike) -> NDArray[np.int32]:
        places = (np.reshape(pixels, (-1, 2)) + 0.5) * self._scale - 0.5
        return np.asarray(np.rint(np.nan_to_num(places).clip(-30000, 30000) * 2**SHIFT), np.int32)
