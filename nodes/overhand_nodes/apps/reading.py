"""An open book: its pages so far, the one on show, and how far that is scrolled."""

from collections.abc import Iterator
from itertools import islice

from overhand_nodes.apps.bookmarks import Bookmark
from overhand_nodes.apps.media.book import Book, Leaf

WINDOW_ASPECT = 1.27  # of the part of a page that is in view
OVERDRAG = 0.2  # of the page's height
PAGES_PER_FRAME = 120


class Reading:
    def __init__(self, book: Book, leaves: Iterator[Leaf], bookmark: Bookmark) -> None:
        self.book, self._unread = book, leaves
        self.page, self.scroll = bookmark.page, bookmark.scroll
        self.leaves: list[Leaf] = []
        self.is_complete = False

    def read_on(self) -> None:
        """A little for each frame, so that a long book holds nothing up."""
        if not self.is_complete:
            self.leaves += (more := list(islice(self._unread, PAGES_PER_FRAME)))
            self.is_complete = len(more) < PAGES_PER_FRAME
            if self.is_complete and self.page >= len(self.leaves):
                self.page, self.scroll = max(len(self.leaves) - 1, 0), 0.0

    @property
    def is_ready(self) -> bool:
        return self.page < len(self.leaves)

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.page, round(self._within(self.scroll, 0), 4))

    def share_in_view(self, page: int) -> float:
        return min(self.leaves[page].aspect / WINDOW_ASPECT, 1.0)

    def turn(self, direction: int) -> bool:
        """Say whether there was a page to turn to."""
        if exists := 0 <= self.page + direction < len(self.leaves):
            self.page, self.scroll = self.page + direction, 0.0
        return exists

    def drag_to(self, scroll: float) -> None:
        self.scroll = self._within(scroll, OVERDRAG)

    def let_go(self) -> None:
        self.scroll = self._within(self.scroll, 0)

    def _within(self, scroll: float, slack: float) -> float:
        return min(max(scroll, -slack), 1 - self.share_in_view(self.page) + slack) if self.is_ready else scroll
