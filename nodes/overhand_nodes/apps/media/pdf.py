"""Books in PDF, whose pages are shown as they were laid out."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image

from overhand_messages.scene import File
from overhand_nodes.apps.media.book import Book, Leaf, tidy
from overhand_nodes.apps.media.folder import BadFile, check_size

MAX_MB = 1000
PAGE_WIDTH_PX = 1050


def describe(path: Path) -> Book:
    with _open(path) as document:
        title, author = (tidy(document.get_metadata_value(field)) for field in ("Title", "Author"))
    return Book(path, title or tidy(path.stem), author, File(str(path), 512, page=0))


def leaves(path: Path) -> Iterator[Leaf]:
    with _open(path) as document:
        for number in range(len(document)):
            width, height = document.get_page_size(number)
            yield Leaf(File(str(path), round(PAGE_WIDTH_PX * max(height / width, 1)), number), width / height)


def render_page(path: Path, number: int, size_px: int) -> Image.Image:
    with _open(path) as document:
        page = document[number]
        with closing(page.render(scale=size_px / max(page.get_size()))) as bitmap:
            image: Image.Image = bitmap.to_pil().convert("RGB")
    return image


def _open(path: Path) -> closing[Any]:
    check_size(path.stat().st_size, MAX_MB)
    try:
        return closing(pypdfium2.PdfDocument(path))
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise BadFile("it needs a password") from None
        raise
