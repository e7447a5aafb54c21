"""A folder of books. A file is opened only when it comes into view."""

import importlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType

from overhand_nodes.apps.media.book import Book, Leaf
from overhand_nodes.apps.media.folder import BadFile, OnSkip, find_files, reason

_FORMATS = {".txt": "plain_text", ".epub": "epub", ".pdf": "pdf"}
MAX_PAGES = 20_000


class Shelf:
    def __init__(self, folder: Path, on_skip: OnSkip) -> None:
        self.folder, self._on_skip = folder, on_skip
        self._books: dict[Path, Book] = {}

    @cached_property
    def _paths(self) -> list[Path]:
        return list(map(Path, find_files(self.folder, _FORMATS, self._on_skip)))

    def __len__(self) -> int:
        return len(self._paths)

    @property
    def advice(self) -> str:
        return f"There are no books in {self.folder}\nPut plain text, EPUB or PDF files there, and come back."

    def book(self, number: int) -> Book | None:
        """If a file is damaged, those after it move up."""
        while 0 <= number < len(self) and (path := self._paths[number]) not in self._books:
            try:
                if not path.is_file():
                    raise BadFile("it is not an ordinary file")
                self._books[path] = _format_of(path).describe(path)
            except Exception as error:
                self._skip(path, reason(error))
        return self._books[self._paths[number]] if 0 <= number < len(self) else None

    def leaves(self, book: Book) -> Iterator[Leaf]:
        """Its pages as far as they can be read. A book that has none leaves the shelf."""
        count = 0
        try:
            for count, leaf in enumerate(_format_of(book.path).leaves(book.path), 1):
                if count > MAX_PAGES:
                    raise BadFile(f"the limit is {MAX_PAGES:,} pages")
                yield leaf
            if not count:
                raise BadFile("it has no text")
        except Exception as error:
            if count:
                self._on_skip(book.path, f"after page {min(count, MAX_PAGES):,}, {reason(error)}")
            else:
                self._skip(book.path, reason(error))

    def drop_cover(self, path: Path) -> None:
        if path in self._books:
            self._books[path] = replace(self._books[path], cover=None)

    def look_again_if_empty(self) -> None:
        if not self._paths:
            del self._paths

    def _skip(self, path: Path, why: str) -> None:
        self._paths.remove(path)
        self._on_skip(path, why)


def _format_of(path: Path) -> ModuleType:
    """Imported when first needed: each brings a large library."""
    return importlib.import_module(f"{__package__}.{_FORMATS[path.suffix.lower()]}")
