"""Pages of text, and covers for books that have none."""

import bisect
import colorsys
import itertools
import zlib
from functools import lru_cache

from PIL import Image, ImageDraw

from overhand_messages.scene import HEADING, PAGE_ASPECT, Cover, Page
from overhand_nodes.rendering.text import Face, font

PAPER, INK, GILT = (250, 246, 236), (34, 30, 28), (240, 214, 150)


def page(sheet: Page, zoom: float) -> Image.Image:
    """The type shrinks a little if the text would not fit."""
    width = round(1000 * zoom)
    image, margin = Image.new("RGB", (width, round(width / PAGE_ASPECT)), PAPER), 0.08 * width
    for size in range(round(28 * zoom), 3, -1):
        lines, y = [], 0.9 * margin
        for paragraph in sheet.paragraphs:
            style: tuple[float, Face] = (1.4 * size, "slab") if paragraph.startswith(HEADING) else (size, "regular")
            for line in _lines(paragraph.removeprefix(HEADING), width - 2 * margin, *style):
                lines.append((y, line, style))
                y += 1.45 * style[0]
            y += 0.6 * size
        if y <= image.height - 0.6 * margin:
            break
    pen = ImageDraw.Draw(image)
    # Pillow draws each letter afresh and holds the interpreter meanwhile, which would stall the window's thread.
    for y, line, style in lines:
        for letter, x in zip(line, _offsets(line, *style), strict=False):
            mask, left, top = _glyph(letter, *style)
            pen.bitmap((round(margin + x) + left, round(y) + top), mask, INK)
    return image


def cover(book: Cover, zoom: float) -> Image.Image:
    """Cloth of a colour that follows from the title."""
    red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(book.title.encode()) % 360 / 360, 0.62, 125)
    width, height = round(360 * zoom), round(504 * zoom)
    image = Image.new("RGB", (width, height), (round(red), round(green), round(blue)))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 0.05 * width, height), (round(red * 0.6), round(green * 0.6), round(blue * 0.6)))
    pen.rectangle((0.11 * width, 0.05 * height, 0.94 * width, 0.95 * height), outline=GILT, width=round(3 * zoom))
    pen.regular_polygon((0.525 * width, 0.68 * height, 12 * zoom), 4, 45, GILT)
    longest = max(map(len, book.title.split()), default=1)
    title_size = zoom * max(min(44, 430 / longest, 260 / max(len(book.title), 1) ** 0.5), 20)
    blocks: list[tuple[str, float, Face, float]] = [
        (book.title, title_size, "slab", 0.35),
        (book.author, 24 * zoom, "regular", 0.82),
    ]
    for text, size, face, y in blocks:
        lines = "\n".join(_lines(text, 0.74 * width, size, face)[: 6 if face == "slab" else 3])
        pen.text((0.525 * width, y * height), lines, GILT, font(size, face), "mm", 0.25 * size, "center")
    return image


def _lines(text: str, width_px: float, size_px: float, face: Face) -> list[str]:
    """Broken between words, or within one that is wider than the line."""
    offsets, lines, start = _offsets(text, size_px, face), [], 0
    while start < len(text):
        end = max(bisect.bisect(offsets, offsets[start] + width_px) - 1, start + 1)
        if end < len(text) and (space := text.rfind(" ", start, end + 1)) > start:
            end = space + 1
        lines.append(text[start:end].rstrip())
        start = end
    return lines


def _offsets(text: str, size_px: float, face: Face) -> list[float]:
    """Where each letter starts, and where the last ends."""
    return [0.0, *itertools.accumulate(_advance(text[at : at + 2], size_px, face) for at in range(len(text)))]


@lru_cache(maxsize=8192)
def _advance(pair: str, size_px: float, face: Face) -> float:
    return font(size_px, face).getlength(pair) - font(size_px, face).getlength(pair[1:])


@lru_cache(maxsize=1024)
def _glyph(letter: str, size_px: float, face: Face) -> tuple[Image.Image, int, int]:
    """Its mask, and how far right and down of the pen that goes."""
    left, top, right, bottom = map(int, font(size_px, face).getbbox(letter))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font(size_px, face))
    return mask, left, top
