"""What every vision node does, whatever its method."""

from collections.abc import Iterator
from itertools import count
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from overhand import Node, Output
from overhand_messages import Depth, Hands, Table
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
        self._fitted: Table | None = None
        self._finder: Finder | None = None
        self._ids: Iterator[int] | None = count(1)
        self._sight = Sight(self.log)

    def resume(self, *, crashed: bool) -> None:
        self._ids = None

    def on_table(self, message: Table) -> None:
        self._table, self._fitted = message, None

    def on_depth(self, message: Depth) -> None:
        image_mm, time_s = message.image_mm, self.origin_ns / 1e9
        sees = self._sight.check(message, self._table, time_s)
        if self._table is None:
            self.hands.send(Hands([]))
            return
        if self._ids is None:  # a predecessor used far fewer than one a millisecond
            self._ids = count(self.origin_ns // 10**6 + 1)
        fitted = self._fitted
        if not (self._finder and fitted) or (fitted.surface_mm.shape, fitted.camera) != (
            image_mm.shape,
            message.camera,
        ):
            self._fitted = refit(self._table, message.camera, image_mm.shape)
            self._finder = self.make_finder(self._fitted, self._ids)
        # A blind frame still goes to the finder, whose hands and touches must end.
        self.hands.send(self._finder(image_mm if sees else np.zeros_like(image_mm), time_s))
