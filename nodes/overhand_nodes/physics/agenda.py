"""Putting inputs back in the order of their origins."""

import heapq
import itertools
from collections.abc import Callable


class Agenda:
    """Messages from different nodes race each other in a live run, but a rerun meets them in order of origin.

    One that takes effect a fixed moment after its origin does so at the same step in both, unless it came later still.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def add(self, due_ns: int, action: Callable[[], None]) -> None:
        heapq.heappush(self._waiting, (due_ns, next(self._order), action))

    def run_until(self, now_ns: int) -> None:
        while self._waiting and self._waiting[0][0] <= now_ns:
            heapq.heappop(self._waiting)[2]()
