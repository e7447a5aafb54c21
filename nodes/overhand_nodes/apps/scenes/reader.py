"""A shelf of books, and the reading of one."""

import math
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from overhand_messages.scene import Caption, Cover, Item, Scene, Unreadable
from overhand_messages.sound import Sound
from overhand_nodes.apps import bookmarks
from overhand_nodes.apps.app import DIRECTIONS, App, Session, hints
from overhand_nodes.apps.reading import WINDOW_ASPECT, Reading
from overhand_nodes.apps.stage import Stage

BOOK_MM, SHELF_TOP_MM = (250.0, 40.0, 350.0), -190.0
PAGE_WIDTH_MM, PAGE_Y_MM = 700.0, -500.0
DRAG_MM_PER_PAGE, KEY_SCROLL = 300.0, 0.12
TURN_S = 0.45
SHELF_HINTS = ("Left, right: choose (arrows)", "Pull: open (Enter)", "Button B: leave (Esc)")
PAGE_HINTS = ("Left, right: turn (arrows)", "Grab: scroll (up, down)", "Push: close (Backspace)")


def _one_line(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1].rstrip() + "…"


class Reader(App):
    name, title, summary = "reader", "Reader", "Your books, in plain text, EPUB or PDF"
    icon, colour, rank = "book", (0.74, 0.5, 0.17), 2
    keys: ClassVar = App.keys | {"enter": "pull", "backspace": "push", "up": "up", "down": "down", "escape": "back"}

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shelf, self._chosen = session.shelf, 0
        self._marks = bookmarks.load(session.home)
        self._open: Reading | None = None
        self._grabbed_at: float | None = None  # the scroll at which the text was grabbed
        self._turn = (0, 0.0, -TURN_S)  # the page that was left, its scroll, and when

    def enter(self) -> None:
        self._shelf.look_again_if_empty()

    def leave(self) -> None:
        self._let_go()
        self._open = None

    def act(self, action: str) -> None:
        if action == "b" or (action == "back" and not self._open):
            super().act("b")
        elif action in ("push", "back"):
            self.leave()
        elif self._open and self._open.is_ready:
            self._read(self._open, action)
        elif not self._open:
            self._browse(action)

    def _browse(self, action: str) -> None:
        if direction := DIRECTIONS.get(action):
            if self._shelf.book(self._chosen + direction):
                self._chosen += direction
                self.session.play(Sound(effect="tick"))
            else:
                self.spring_back(direction)
        elif action == "pull" and (book := self._shelf.book(self._chosen)):
            self._open = Reading(book, self._shelf.leaves(book), self._marks.get(str(book.path), bookmarks.Bookmark()))
            self.session.play(Sound(effect="page"))

    def _read(self, reading: Reading, action: str) -> None:
        if direction := DIRECTIONS.get(action):
            left = (reading.page, reading.scroll, self.session.now_s)
            if reading.turn(direction):
                self._turn = left
                self.session.play(Sound(effect="page"))
            else:
                self.spring_back(direction)
            self._let_go()
        elif action == "grab":
            self._grabbed_at = reading.scroll
        elif action in ("up", "down", "release"):
            reading.drag_to(reading.scroll + {"up": -KEY_SCROLL, "down": KEY_SCROLL, "release": 0}[action])
            self._let_go()

    def _let_go(self) -> None:
        self._grabbed_at = None
        if not self._open or not self._open.is_ready:
            return
        self._open.let_go()
        path, mark = str(self._open.book.path), self._open.bookmark
        if mark != self._marks.get(path, bookmarks.Bookmark()):
            self._marks[path] = mark
            try:
                bookmarks.save(self.session.home, path, mark)
            except OSError as error:
                self.session.warn(f"Cannot remember the page: {error}")

    def advance(self) -> None:
        if reading := self._open:
            reading.read_on()
            if self.pointer.posture != "fist":
                self._grabbed_at = None
            elif self._grabbed_at is not None:
                reading.drag_to(self._grabbed_at + self.pointer.dragged_mm / DRAG_MM_PER_PAGE)
            if reading.is_complete and not reading.leaves:
                self._open = None
        while self._chosen and not self._shelf.book(self._chosen):
            self._chosen -= 1

    def unreadable(self, report: Unreadable) -> None:
        file, path = report.file, Path(report.file.path)
        if file.member or file.page is not None:
            part = "the cover" if file.page is None else f"page {file.page + 1}"
            self.session.warn(f"Skipped {part} of {path.name}: {report.reason}")
            if not file.page:
                self._shelf.drop_cover(path)

    def show(self, stage: Stage) -> Scene:
        scene = Scene(self.name, eye_mm=(0, -1530, 0))
        self._place_shelf(stage)
        if not (book := self._shelf.book(self._chosen)):
            return replace(scene, captions=[Caption(self._shelf.advice, (0.5, 0.4))])
        scene.state = {"book": book.title, "author": book.author, "page": None, "scroll": None}
        if (reading := self._open) and reading.is_ready:
            self._place_pages(stage, reading)
            count = f" of {len(reading.leaves):,}" if reading.is_complete else ""
            scene.state |= {"page": reading.page + 1, "scroll": round(reading.scroll, 3)}
            scene.upcoming = [leaf.picture for leaf in reading.leaves[max(reading.page - 1, 0) : reading.page + 2]]
            scene.captions = [
                Caption(f"{_one_line(book.title, 80)}   ·   page {reading.page + 1:,}{count}", (0.5, 0.035), "hint"),
                hints(*PAGE_HINTS),
            ]
        else:
            scene.captions = [
                Caption(_one_line(book.title, 56), (0.5, 0.1), "title"),
                Caption(_one_line(book.author, 80), (0.5, 0.17)),
                Caption(f"{self._chosen + 1} of {len(self._shelf)}", (0.5, 0.86), "hint"),
                hints(*SHELF_HINTS),
            ]
        return scene

    def _place_shelf(self, stage: Stage) -> None:
        """It sinks out of the way of an open book."""
        drop = 900 * bool(self._open)
        for slot in range(-3, 4):
            if book := self._shelf.book(self._chosen + slot):
                side, scale = (slot > 0) - (slot < 0), 1 if slot else 1.15
                x = 270 * slot + 90 * side - 110 * self.overshoot * (not self._open)
                position = (x, 60 if slot else -90, SHELF_TOP_MM + scale * BOOK_MM[2] / 2 - drop)
                cover = book.cover or Cover(book.title[:120], book.author[:120])
                turn = (0, 0, -28 * side if slot else -12)
                item = Item("block", position, BOOK_MM, turn, scale, (0.78, 0.73, 0.62), picture=cover)
                stage.place(book.path, item, replace(item, position_mm=(2 * x, 60, position[2]), scale=0), 0.55)
        stage.place("floor", Item("floor", (0, 0, -1000)))
        stage.place("shelf", Item("table", (0, 40, SHELF_TOP_MM - 18 - drop), (2400, 400, 36)), glide_s=0.55)

    def _place_pages(self, stage: Stage, reading: Reading) -> None:
        """While a page turns, the earlier of the two swings about its left edge, in front of the later."""
        other, other_scroll, turned_s = self._turn
        progress = (self.session.now_s - turned_s) / TURN_S
        pages = [(reading.page, reading.scroll)]
        if progress < 1 and other < len(reading.leaves):
            pages = sorted([*pages, (other, other_scroll)])
        for index, (number, scroll) in enumerate(pages):
            is_swinging = len(pages) == 2 and index == 0
            swung = is_swinging * (progress if number == other else 1 - progress)
            angle, share, leaf = math.radians(100 * swung**2), reading.share_in_view(number), reading.leaves[number]
            x = PAGE_WIDTH_MM / 2 * (math.cos(angle) - 1) - 70 * self.overshoot
            position = (x, PAGE_Y_MM - is_swinging - PAGE_WIDTH_MM / 2 * math.sin(angle), 0.0)
            size, turn = (PAGE_WIDTH_MM, 0, PAGE_WIDTH_MM / leaf.aspect * share), (0, 0, -math.degrees(angle))
            card = Item("card", position, size, turn, colour=(1 - 0.3 * swung,) * 3, picture=leaf.picture)
            card = replace(card, crop=(0, scroll, 1, share))
            if len(pages) == 2:
                stage.place(("page", number), card, glide_s=0.01)
            else:
                stage.place(("page", number), card, replace(card, position_mm=(0, -90, 0), scale=0), glide_s=0.4)
        height, share = PAGE_WIDTH_MM / WINDOW_ASPECT, reading.share_in_view(reading.page)
        if share < 1:
            position = (PAGE_WIDTH_MM / 2 + 14, PAGE_Y_MM, height * (0.5 - reading.bookmark.scroll - share / 2))
            colour = (1, 0.8, 0.3) if self._grabbed_at is not None else (0.45, 0.48, 0.55)
            bar = Item("card", position, (6, 0, height * share), colour=colour)
            stage.place("bar", bar, replace(bar, scale=0), glide_s=0.4)
