"""What every vision node does, whatever its method."""

from collections.abc import Iterator
from itertools import count
from typing import Protocol

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from overhand import Node, Output
from overhand_messages import Camera, Depth, Hands, Table
from overhand_messages.hands import Touch
from overhand_nodes.vision.sight import Sight, refit


class Finder(Protocol):
    """A method of finding hands, made for one `Table`."""

    def __call__(self, image_mm: NDArray[np.uint16], time_s: float) -> Hands: ...


class VisionNode(Node):
    """Sends one `hands` message for each frame, and rides out a blind camera or a change of resolution."""

    hands: Output[Hands]

    def make_finder(self, table: Table, ids: Iterator[int]) -> Finder:
        """Called for each new table. `ids` yields numbers that no hand, tip or touch of the run has had."""
        raise NotImplementedError

    def setup(self) -> None:
        self._table: Table | None = None
        self._view: tuple[tuple[int, ...], Camera] | None = None  # that the finder was made for
        self._held: list[Touch] = []
        self._finder: Finder | None = None
        self._ids: Iterator[int] | None = count(1)
        self._sight = Sight(self.log)

    def resume(self, *, crashed: bool) -> None:
        self._ids = None

    def on_table(self, message: Table) -> None:
        if self._table is None or not _same_scene(message, self._table):
            self._table, self._view = message, None

    def on_depth(self, message: Depth) -> None:
        image_mm, time_s = message.image_mm, self.origin_ns / 1e9
        sees = self._sight.check(message, self._table, time_s)
        if self._table is None:
            self.hands.send(Hands([]))
            return
        if self._ids is None:  # a predecessor used far fewer than one a millisecond
            self._ids = count(self.origin_ns // 10**6 + 1)
        if self._finder is None or self._view != (image_mm.shape, message.camera):
            self._finder = self.make_finder(refit(self._table, message.camera, image_mm.shape), self._ids)
            self._view = image_mm.shape, message.camera
        hands = self._finder(image_mm if sees else np.zeros_like(image_mm), time_s)
        # A touch must end even if the finder that began it has been replaced.
        reported = {touch.id for touch in hands.touches}
        hands.touches[:0] = [replace(touch, phase="up") for touch in self._held if touch.id not in reported]
        self._held = [touch for touch in hands.touches if touch.phase != "up"]
        self.hands.send(hands)


def _same_scene(new: Table, old: Table) -> bool:
    """Tables are also sent for a new warning or projection, which must not make vision forget its hands."""
    return (
        (new.camera, new.seats, new.dealer_mm, new.outline_mm) == (old.camera, old.seats, old.dealer_mm, old.outline_mm)
        and np.array_equal(new.camera_to_table, old.camera_to_table)
        and np.array_equal(new.surface_mm, old.surface_mm)
    )
