"""Turning a sketch into pixels."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_messages.sketch import Circle, Line, Shape, Sketch, Text
from overhand_nodes.rendering.images import Rgb
from overhand_nodes.rendering.text import Face, draw_text

_FRACTION_BITS = 4  # OpenCV takes sixteenths of a pixel
_FARTHEST_PX = 100_000


def paint(sketch: Sketch, size: tuple[int, int]) -> Rgb:
    """An image of this (width, height)."""
    width, height = size
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), size, sketch.background, cv2.FILLED)
    if sketch.image is not None:
        left, top, wide, tall = np.round(np.multiply(sketch.image_box, size * 2)).astype(int)
        part = image[top : top + tall, left : left + wide]
        if part.size:
            part[:] = cv2.resize(sketch.image, part.shape[1::-1])
    for shape in sketch.shapes:
        paint_shape(image, shape)
    return image


def paint_shape(image: Rgb, shape: Shape) -> None:
    height, width = image.shape[:2]

    def fixed(points: ArrayLike) -> NDArray[np.int32]:
        pixels = np.clip(np.multiply(points, (width, height)) - 0.5, -_FARTHEST_PX, _FARTHEST_PX)
        return np.asarray(np.round(pixels * 2**_FRACTION_BITS), np.int32)

    def thickness(share: float) -> int:
        return max(1, round(share * height)) if share else cv2.FILLED

    smooth = cv2.LINE_AA, _FRACTION_BITS
    match shape:
        case Line(points, colour, 0):
            cv2.fillPoly(image, [fixed(points)], colour, *smooth)
        case Line(points, colour, share, closed):
            cv2.polylines(image, [fixed(points)], closed, colour, thickness(share), *smooth)
        case Circle(centre, radius, colour, share, part):
            axes = [round(radius * height * 2**_FRACTION_BITS)] * 2
            cv2.ellipse(image, fixed(centre).tolist(), axes, -90, 0, 360 * part, colour, thickness(share), *smooth)
        case Text(text, (x, y), share, colour, anchor, bold):
            face: Face = "bold" if bold else "regular"
            draw_text(image, text, (x * width, y * height), round(share * height), colour, face, anchor)
