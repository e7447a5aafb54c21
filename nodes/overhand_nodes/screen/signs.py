"""The white icons and labels on the menu's cubes."""

import math
from typing import Any

from PIL import Image, ImageDraw

from overhand_messages.scene import Row, Sign
from overhand_nodes.rendering.text import font

#: A shape in a square of 100: its kind, its numbers, and whether it paints (255) or rubs out (0).
Stroke = tuple[str, tuple[float, ...], int]


def _rays(count: int, inner: float, outer: float, width: float, kind: str) -> list[Stroke]:
    headings = [(math.cos(2 * math.pi * n / count), math.sin(2 * math.pi * n / count)) for n in range(count)]
    return [(kind, (width, 50 + inner * x, 50 + inner * y, 50 + outer * x, 50 + outer * y), 255) for x, y in headings]


def _tiles(xs: tuple[int, ...], ys: tuple[int, ...], width: int, height: int) -> list[Stroke]:
    return [("box", (x, y, x + width, y + height), 255) for x in xs for y in ys]


# fmt: off
ICONS: dict[str, list[Stroke]] = {
    "cap": [("polygon", (24, 50, 76, 50, 76, 74, 50, 84, 24, 74), 255), ("line", (7, 18, 48, 50, 63, 82, 48), 0),
            ("polygon", (50, 16, 98, 38, 50, 60, 2, 38), 255), ("line", (4, 90, 40, 90, 70), 255)],
    "cubes": [("polygon", (50, 4, 90, 26, 90, 73, 50, 96, 10, 73, 10, 26), 255),
              ("line", (5, 8, 25, 50, 49, 92, 25), 0), ("line", (5, 50, 49, 50, 98), 0)],
    "gear": [*_rays(8, 20, 45, 17, "bar"), ("disc", (50, 50, 34), 255), ("disc", (50, 50, 15), 0)],
    "sun": [*_rays(8, 33, 44, 7, "line"), ("disc", (50, 50, 21), 255)],
    "speaker": [("disc", (48, 50, 46), 255), ("disc", (48, 50, 39), 0), ("disc", (48, 50, 29), 255),
                ("disc", (48, 50, 22), 0), ("polygon", (44, 50, 100, -8, -8, -8, -8, 108, 100, 108), 0),
                ("polygon", (6, 36, 26, 36, 52, 13, 52, 87, 26, 64, 6, 64), 255)],
    "hand": [("line", (11, 34, 55, 34, 16), 255), ("line", (11, 48, 55, 48, 9), 255),
             ("line", (11, 62, 55, 62, 14), 255),
             ("line", (11, 76, 66, 76, 27), 255), ("line", (13, 38, 83, 14, 54), 255), ("disc", (55, 69, 26.5), 255),
             ("box", (28.5, 48, 81.5, 70), 255)],
    "pawn": [("disc", (50, 22, 17), 255), ("box", (31, 38, 69, 46), 255), ("box", (20, 82, 80, 96), 255),
             ("polygon", (41, 44, 59, 44, 61, 64, 71, 83, 29, 83, 39, 64), 255)],
    "book": [("polygon", (4, 18, 28, 15, 47, 24, 47, 86, 28, 77, 4, 80), 255),
             ("polygon", (96, 18, 72, 15, 53, 24, 53, 86, 72, 77, 96, 80), 255)],
    "wall": _tiles((3, 36, 69), (13, 39, 65), 28, 21),
    "photos": [("polygon", (18, 22, 88, 8, 98, 62, 30, 76), 255), ("box", (-2, 26, 82, 94), 0),
               ("box", (3, 31, 77, 89), 255), ("box", (9, 37, 71, 83), 0), ("disc", (58, 49, 6), 255),
               ("polygon", (9, 83, 30, 52, 45, 72, 54, 63, 71, 83), 255)],
    "eye": [("polygon", tuple(v for n in range(40) for v in (50 + 48 * (1 - abs(n - 20) / 10),
                                                             50 + 29 * math.sin(n * math.pi / 20))), 255),
            ("disc", (50, 50, 21), 0), ("disc", (50, 50, 10), 255)],
    "left": [("line", (14, 90, 50, 12, 50), 255), ("line", (14, 44, 18, 12, 50, 44, 82), 255)],
    "right": [("line", (14, 10, 50, 88, 50), 255), ("line", (14, 56, 18, 88, 50, 56, 82), 255)],
    "tick": [("line", (15, 12, 54, 38, 80, 88, 22), 255)],
}
# fmt: on


def sign(picture: Sign, zoom: float) -> Image.Image:
    side = round(320 * zoom)
    mask = Image.new("L", (side, side))
    size, top = (side // 2, round(0.13 * side)) if picture.label else (side, 0)
    pen = ImageDraw.Draw(mask)
    if picture.icon in ICONS:
        mask.paste(_icon(ICONS[picture.icon]).resize((size, size), Image.Resampling.BOX), ((side - size) // 2, top))
    else:
        _write(pen, picture.icon, (side / 2, top + size / 2), size, 0.8 * side, "mm")
    _write(pen, picture.label, (side / 2, 0.79 * side), 0.135 * side, 0.82 * side, "mm")
    return _white(mask)


def row(picture: Row, zoom: float) -> Image.Image:
    height = round(128 * zoom)
    mask = Image.new("L", (5 * height, height))
    pen = ImageDraw.Draw(mask)
    _write(pen, picture.label, (0.35 * height, height / 2), 0.42 * height, 3 * height, "lm")
    _write(pen, picture.value, (4.65 * height, height / 2), 0.42 * height, 1.3 * height, "rm")
    return _white(mask)


def _write(pen: Any, text: str, at: tuple[float, float], size_px: float, width_px: float, anchor: str) -> None:
    fit = min(width_px / max(font(size_px, "bold").getlength(text), 1), 1)
    pen.text(at, text, 255, font(size_px * fit, "bold"), anchor)


def _icon(strokes: list[Stroke], scale: int = 8) -> Image.Image:
    """Drawn large, to be smoothed by shrinking."""
    mask = Image.new("L", (100 * scale, 100 * scale))
    pen = ImageDraw.Draw(mask)
    for kind, numbers, ink in strokes:
        first, *rest = values = [scale * number for number in numbers]
        if kind == "polygon":
            pen.polygon(values, ink)
        elif kind == "box":
            pen.rounded_rectangle(values, 3 * scale, ink)
        elif kind == "disc":
            pen.circle(values[:2], values[2], ink)
        else:
            pen.line(rest, ink, round(first))
            for joint in zip(rest[::2], rest[1::2], strict=True) if kind == "line" else ():
                pen.circle(joint, first / 2, ink)
    return mask


def _white(mask: Image.Image) -> Image.Image:
    image = Image.new("RGBA", mask.size, "white")
    image.putalpha(mask)
    return image
