"""Decoding a PNG a few rows at a time. Pillow decodes only whole pictures, so each strip is given to it as one."""

import zlib
from collections.abc import Iterator
from typing import Any

from PIL import Image

_MODES = ("L", "LA", "RGB", "RGBA")  # whose pixels Pillow holds just as the file does


def can_strip(image: Any) -> bool:
    is_plain = image.format == "PNG" and not {"interlace", "transparency"} & image.info.keys()
    return is_plain and not image.is_animated and image.tile[0].args in _MODES


def strips(png: Any, rows: int) -> Iterator[Image.Image]:
    """A row is stored as its difference from the one above, so each strip starts with the last one's last row."""
    row_bytes = png.width * len(png.mode)
    above, inflater, chunks = bytes(row_bytes), zlib.decompressobj(), _compressed(png)
    for top in range(0, png.height, rows):
        height = min(rows, png.height - top)
        stored = bytearray(b"\0" + above)
        while missing := (height + 1) * (row_bytes + 1) - len(stored):
            more = inflater.decompress(source := inflater.unconsumed_tail or next(chunks, b""), missing)
            if not source and not more:
                raise EOFError("the picture is cut short")
            stored += more
        strip = Image.frombytes(png.mode, (png.width, height + 1), zlib.compress(stored, 0), "zip", png.mode)
        above = strip.crop((0, height, png.width, height + 1)).tobytes()
        yield strip.crop((0, 1, png.width, height + 1))


def _compressed(png: Any) -> Iterator[bytes]:
    """The contents of the IDAT chunks. Each has its length and its name before it, and a checksum after it."""
    png.fp.seek(png.tile[0].offset - 8)
    while (header := png.fp.read(8))[4:] == b"IDAT":
        length = int.from_bytes(header[:4])
        for start in range(0, length, 2**20):
            yield png.fp.read(min(length - start, 2**20))
        png.fp.read(4)
