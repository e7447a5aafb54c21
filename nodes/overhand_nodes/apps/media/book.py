"""What the reader needs of a book, and the cutting of running text into pages."""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from overhand_messages.scene import HEADING, PAGE_ASPECT, Page, Picture

LINES_PER_PAGE, LETTERS_PER_LINE = 31, 66


class Leaf(NamedTuple):
    picture: Picture
    aspect: float = PAGE_ASPECT


@dataclass(frozen=True)
class Book:
    """Each format's module has `describe(path) -> Book`, and `leaves(path)`, which reads only as far as it is asked."""

    path: Path
    title: str
    author: str = ""
    cover: Picture | None = None


def tidy(text: str) -> str:
    """Single spaces, and accents joined to their letters, as the fonts have them."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\xad", "").split()))


def paginate(paragraphs: Iterable[str]) -> Iterator[Leaf]:
    """By counting letters rather than measuring them, so that a bookmark means the same in any window."""
    page: list[str] = []
    room = float(LINES_PER_PAGE)
    for paragraph in paragraphs:
        start, is_heading = 0, paragraph.startswith(HEADING)
        while start < len(paragraph):
            if room < (6 if is_heading else 2):
                yield Leaf(Page(tuple(page)))
                page, room = [], LINES_PER_PAGE
            end = start + int(room) * LETTERS_PER_LINE
            if end < len(paragraph) and (space := paragraph.rfind(" ", end - LETTERS_PER_LINE, end)) > 0:
                end = space + 1
            page.append(paragraph[start:end].rstrip())
            room -= math.ceil(len(page[-1]) / LETTERS_PER_LINE) * (2 if is_heading else 1) + 0.5
            start = end
    if page:
        yield Leaf(Page(tuple(page)))
