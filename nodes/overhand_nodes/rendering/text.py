"""Text in the bundled fonts, which cover Latin with its accents, Greek and Cyrillic."""

from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overhand_nodes.rendering.images import Colour, Rgb, Rgba

Face = Literal["regular", "bold", "slab"]
FOLDER = Path(__file__).with_name("fonts")
FILES: dict[Face, str] = {"regular": "Lato-Regular.ttf", "bold": "Lato-Bold.ttf", "slab": "RobotoSlab-Bold.otf"}
WHITE = (255, 255, 255)


@lru_cache(maxsize=12)  # each one maps the whole file again
def font(size_px: float, face: Face = "regular") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FOLDER / FILES[face], max(size_px, 1), layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=64)
def can_write(text: str, face: Face = "regular") -> bool:
    """Whether the font has every letter. It draws the same box for all that it lacks."""
    typeface = font(24, face)
    box = bytes(typeface.getmask("\uffff"))
    return all(bytes(typeface.getmask(letter)) != box for letter in text)


def text_image(text: str, size_px: float, colour: Colour = WHITE, face: Face = "regular") -> Rgba:
    """One line of text on a clear ground, as tall as the font's line."""
    typeface = font(size_px, face)
    size = (int(typeface.getlength(text)) + 2, sum(typeface.getmetrics()))
    image = Image.new("RGBA", size, (*colour, 0))
    ImageDraw.Draw(image).text((1, 0), text, colour, typeface)
    return np.asarray(image)


def draw_text(
    image: Rgb,
    text: str,
    at: tuple[float, float],
    size_px: float,
    colour: Colour = WHITE,
    face: Face = "regular",
    anchor: str = "la",
    outline: Colour | None = None,
) -> None:
    """Write on an RGB array in place. `anchor` is Pillow's: `la` is the top left, `mm` the middle."""
    typeface, stroke = font(size_px, face), round(size_px / 12) + 1 if outline else 0
    box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox(at, text, typeface, anchor, stroke_width=stroke)
    left, top = max(int(box[0]) - 1, 0), max(int(box[1]) - 1, 0)
    part = image[top : max(int(box[3]) + 2, 0), left : max(int(box[2]) + 2, 0)]
    if part.size:
        patch = Image.fromarray(part)
        where = (at[0] - left, at[1] - top)
        ImageDraw.Draw(patch).text(where, text, colour, typeface, anchor, stroke_width=stroke, stroke_fill=outline)
        part[:] = np.asarray(patch)


def wrap(text: str, width_px: float, size_px: float, face: Face = "regular") -> list[str]:
    """Break text into lines between its words."""
    lines: list[str] = []
    for word in text.split():
        if lines and font(size_px, face).getlength(f"{lines[-1]} {word}") <= width_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
