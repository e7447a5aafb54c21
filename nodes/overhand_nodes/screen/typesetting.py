"""Pages of text, and covers for books that have none."""

import colorsys
import zlib

from PIL import Image, ImageDraw

from overhand_messages.scene import HEADING, PAGE_ASPECT, Cover, Page
from overhand_nodes.rendering.text import Face, font, wrap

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
                lines.append((y, line, font(*style)))
                y += 1.45 * style[0]
            y += 0.6 * size
        if y <= image.height - 0.6 * margin:
            break
    pen = ImageDraw.Draw(image)
    for y, line, typeface in lines:
        pen.text((margin, y), line, INK, typeface)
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
    """As `wrap`, but a word wider than the line is broken too."""
    lines = []
    for line in wrap(text, width_px, size_px, face):
        while len(line) > 1 and (length := font(size_px, face).getlength(line)) > width_px:
            cut = max(int(0.95 * len(line) * width_px / length), 1)
            lines.append(line[:cut])
            line = line[cut:]
        lines.append(line)
    return lines
