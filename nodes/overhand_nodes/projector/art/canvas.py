"""Smooth drawing in millimetres, about the middle of an image, with y downward."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from overhand_messages.units import Vec2
from overhand_nodes.rendering.images import Rgba
from overhand_nodes.rendering.text import Face, font

Ink = tuple[int, ...]
#: A function that makes a Canvas from pixels per millimetre and some arguments, followed by those arguments.
Art = tuple[Any, ...]

SUPERSAMPLING = 3
CLEAR = (0, 0, 0, 0)
WHITE, IVORY, BLACK = (255, 255, 255), (250, 247, 238), (24, 24, 30)
GOLD, RED, BLUE = (240, 200, 104), (200, 24, 40), (30, 66, 140)


def render(art: Art, px_per_mm: float) -> Rgba:
    """The art's pixels, with premultiplied alpha."""
    paint: Callable[..., Canvas] = art[0]
    canvas = paint(px_per_mm, *art[1:])
    return np.asarray(canvas.image.convert("RGBa").reduce(canvas.supersampling))


def text_width_mm(text: str, size_mm: float, face: Face = "bold") -> float:
    return font(100, face).getlength(text) * size_mm / 100


def rounded(points: Sequence[Vec2]) -> list[Vec2]:
    """A smooth closed curve, by cutting a polygon's corners again and again. A point given thrice stays sharp."""
    curve = np.array(points, float)
    for _ in range(3):
        following = np.roll(curve, -1, axis=0)
        curve = np.stack([0.75 * curve + 0.25 * following, 0.25 * curve + 0.75 * following], axis=1).reshape(-1, 2)
    return [(x, y) for x, y in curve.tolist()]


def mirrored(right_half: Sequence[Vec2]) -> list[Vec2]:
    return [*right_half, *((-x, y) for x, y in reversed(right_half))]


class Canvas:
    """Ink replaces what is under it, so CLEAR cuts holes."""

    def __init__(self, px_per_mm: float, width_mm: float, height_mm: float, supersampling: int = SUPERSAMPLING) -> None:
        self.supersampling, self.px_per_mm = supersampling, px_per_mm * supersampling
        # A clear pixel all round lets a turned image's edges blend smoothly.
        columns, rows = ((ceil(mm * px_per_mm) + 2) * supersampling for mm in (width_mm, height_mm))
        self.image = Image.new("RGBA", (columns, rows))
        self._pen = ImageDraw.Draw(self.image)

    def polygon(self, points: Sequence[Vec2], ink: Ink, edge: Ink | None = None, edge_mm: float = 0.35) -> None:
        self._pen.polygon(self._pixels(points), ink)
        if edge:
            self._pen.line(self._pixels([*points, points[0]]), edge, self._width(edge_mm))

    def line(self, points: Sequence[Vec2], ink: Ink, width_mm: float) -> None:
        """A line with round ends and joints."""
        self._pen.line(self._pixels(points), ink, self._width(width_mm))
        for point in points:
            self.disc(point, width_mm / 2, ink)

    def disc(self, centre: Vec2, radius_mm: float, ink: Ink, edge: Ink | None = None, edge_mm: float = 0.35) -> None:
        self._pen.ellipse(self._bounds(centre, 2 * radius_mm, 2 * radius_mm), ink, edge, self._width(edge_mm))

    def sector(self, centre: Vec2, radius_mm: float, from_deg: float, to_deg: float, ink: Ink) -> None:
        self._pen.pieslice(self._bounds(centre, 2 * radius_mm, 2 * radius_mm), from_deg, to_deg, ink)

    def box(
        self,
        centre: Vec2,
        size: Vec2,
        corner_mm: float,
        ink: Ink | None,
        edge: Ink | None = None,
        edge_mm: float = 0.35,
    ) -> None:
        bounds = [round(value) for value in self._bounds(centre, *size)]
        radius = min(round(corner_mm * self.px_per_mm), min(bounds[2] - bounds[0], bounds[3] - bounds[1]) // 2 - 1)
        self._pen.rounded_rectangle(bounds, max(radius, 0), ink, edge, self._width(edge_mm))

    def text(
        self, text: str, at: Vec2, size_mm: float, ink: Ink, face: Face = "bold", max_width_mm: float = 1e9
    ) -> None:
        """Write a line centred on a point, smaller if it would be too wide."""
        size_mm *= min(1, max_width_mm / max(text_width_mm(text, size_mm, face), 1e-6))
        baseline = self._pixels([(at[0], at[1] + 0.36 * size_mm)])[0]
        self._pen.text(baseline, text, ink, font(round(size_mm * self.px_per_mm), face), "ms")

    def blur(self, radius_mm: float) -> None:
        self.image.putalpha(self.image.getchannel("A").filter(ImageFilter.GaussianBlur(radius_mm * self.px_per_mm)))

    def add_half_turn(self) -> None:
        """Lay a copy of the drawing, upside down, under it."""
        self.image.paste(Image.alpha_composite(self.image.transpose(Image.Transpose.ROTATE_180), self.image))

    def add(self, other: "Canvas", at: Vec2 = (0, 0)) -> None:
        x, y = self._pixels([at])[0]
        self.image.alpha_composite(other.image, (round(x - other.image.width / 2), round(y - other.image.height / 2)))

    def _pixels(self, points: Sequence[Vec2]) -> list[Vec2]:
        middle_x, middle_y = (self.image.width - 1) / 2, (self.image.height - 1) / 2
        return [(middle_x + x * self.px_per_mm, middle_y + y * self.px_per_mm) for x, y in points]

    def _bounds(self, centre: Vec2, width_mm: float, height_mm: float) -> list[float]:
        x, y = centre
        corners = self._pixels([(x - width_mm / 2, y - height_mm / 2), (x + width_mm / 2, y + height_mm / 2)])
        return [*corners[0], *corners[1]]

    def _width(self, mm: float) -> int:
        return max(round(mm * self.px_per_mm), 1)


def shadow(px_per_mm: float, size: Vec2, corner_mm: float, blur_mm: float) -> Canvas:
    canvas = Canvas(px_per_mm, size[0] + 5 * blur_mm, size[1] + 5 * blur_mm, supersampling=1)
    canvas.box((0, 0), size, corner_mm, (0, 0, 0))
    canvas.blur(blur_mm)
    return canvas


def band(px_per_mm: float, width_mm: float) -> Canvas:
    """The soft-edged strip from which arcs are bent."""
    canvas = Canvas(px_per_mm, 0, width_mm + 2 / px_per_mm, supersampling=1)
    off_middle_px = np.abs(np.arange(canvas.image.height) - (canvas.image.height - 1) / 2)
    pixels = np.full((canvas.image.height, 2, 4), 255, np.uint8)
    pixels[..., 3] = 255 * np.clip((width_mm * px_per_mm / 2 - off_middle_px) / 1.8 + 0.5, 0, 1)[:, None]
    canvas.image = Image.fromarray(pixels)
    return canvas
