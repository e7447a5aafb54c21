"""Decoding pictures the right way up, at the size wanted, in bounded memory."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image

from overhand_messages.scene import File
from overhand_nodes.apps.media import png_strips
from overhand_nodes.apps.media.folder import BadFile, check_size
from overhand_nodes.rendering.shrinking import shrunk_to

#: What each decoder can take in about 200 MB, but for a baseline JPEG and a plain PNG, which shrink as they are read.
MAX_MEGAPIXELS = {"JPEG": 250, "PNG": 50, "TIFF": 50, "BMP": 50, "GIF": 50, "WEBP": 13, "AVIF": 25, "HEIF": 25}
MAX_PLAIN_PNG_MEGAPIXELS = 150
MAX_PROGRESSIVE_MEGASAMPLES = 100  # of two bytes each, all held at once
MAX_FILE_MB, MAX_COVER_MB = 200, 30
HEIF_SUFFIXES = (".heic", ".heif")
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".avif", *HEIF_SUFFIXES)
_STRIP_PIXELS = 250_000
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Image.MAX_IMAGE_PIXELS = None  # the limits above take its place
Image.init()
with suppress(ImportError):
    import pi_heif

    pi_heif.register_heif_opener()


def aspect_of(path: Path) -> float:
    """Width over height, from the header alone."""
    with _open_file(path) as image:
        return image.height / image.width if _orientation(image) in (5, 6, 7, 8) else image.width / image.height


def decode(file: File, size_px: int) -> Image.Image:
    """In RGB, with its longer side no more than `size_px`."""
    if file.page is not None:
        from overhand_nodes.apps.media.pdf import render_page

        return render_page(Path(file.path), file.page, size_px)
    if file.member:
        with zipfile.ZipFile(file.path) as archive:
            check_size(archive.getinfo(file.member).file_size, MAX_COVER_MB)
            source = _open(io.BytesIO(archive.read(file.member)))
    else:
        source = _open_file(Path(file.path))
    with source:
        turn, ratio = _UPRIGHT.get(_orientation(source)), size_px / max(source.size)
        source.draft("RGB", (max(int(source.width * ratio), 1), max(int(source.height * ratio), 1)))
        image = _reduced(source, max(max(source.size) // (2 * size_px), 1))
    image = shrunk_to(image, size_px)
    return image if turn is None else image.transpose(turn)


def _open_file(path: Path) -> Image.Image:
    check_size(path.stat().st_size, MAX_FILE_MB)
    if not path.is_file():
        raise BadFile("it is not an ordinary file")
    if path.suffix.lower() in HEIF_SUFFIXES and "HEIF" not in Image.OPEN:
        raise BadFile("HEIC pictures need `pip install pi-heif`")
    return _open(path)


def _open(source: Path | IO[bytes]) -> Image.Image:
    image = Image.open(source, formats=[name for name in MAX_MEGAPIXELS if name in Image.OPEN])
    kind = "JPEG" if image.format == "MPO" else str(image.format)  # a JPEG with a depth map or a second view
    limit = _progressive_limit(image) if image.info.get("progressive") else MAX_MEGAPIXELS[kind]
    if png_strips.can_strip(image):
        limit = MAX_PLAIN_PNG_MEGAPIXELS
    if (megapixels := image.width * image.height / 1e6) >= limit + 1:
        image.close()
        raise BadFile(f"it has {megapixels:,.0f} megapixels, and the limit for such a {kind} is {limit}")
    return image


def _progressive_limit(jpeg: Any) -> int:
    """In megapixels. A colour picture has from 1.5 to 4 samples for each pixel."""
    shares = [across * down for _, across, down, _ in jpeg.layer]
    return int(MAX_PROGRESSIVE_MEGASAMPLES * max(shares) / sum(shares))


def _orientation(image: Image.Image) -> int:
    if image.format == "TIFF":  # Pillow turns these by itself
        return 1
    # PNG's own `getexif` would decode the whole picture, in case the tags came after it.
    return int(Image.Image.getexif(image).get(ExifTags.Base.Orientation) or 1)


def _reduced(source: Image.Image, factor: int) -> Image.Image:
    """On white, a strip at a time, so that there is never a second copy at full size."""
    result = Image.new("RGB", (-(-source.width // factor), -(-source.height // factor)), "white")
    rows = factor * max(_STRIP_PIXELS // (source.width * factor), 1)
    tops = range(0, source.height, rows)
    crops = (source.crop((0, top, source.width, min(top + rows, source.height))) for top in tops)
    strips = png_strips.strips(source, rows) if png_strips.can_strip(source) else crops
    for top, strip in zip(tops, strips, strict=True):
        if strip.mode.startswith("I;16"):
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        strip = strip.convert("RGBA").reduce(factor)
        result.paste(strip, (0, top // factor), strip)
    return result
