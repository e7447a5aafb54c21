"""Where the user is in each book."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from overhand import home

FILE, VERSION = "bookmarks.json", 1


class Bookmark(Struct, frozen=True):
    page: Annotated[int, Meta(ge=0)] = 0
    scroll: Annotated[float, Meta(ge=0, le=1)] = 0.0  # how much of the page is above the window


class _Stored(Struct):
    books: dict[str, Bookmark] = {}


def load(folder: Path) -> dict[str, Bookmark]:
    """By each book's path."""
    return (home.load(folder / FILE, _Stored, VERSION) or _Stored()).books


def save(folder: Path, book: str, bookmark: Bookmark) -> None:
    """The others are read afresh, as a second run may have moved them."""
    home.save(folder / FILE, _Stored(load(folder) | {book: bookmark}), VERSION)
