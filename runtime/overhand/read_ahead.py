"""Decoding on another core while this one works."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
AHEAD = 16


def read_ahead(
    items: Iterable[T], work: Callable[[T], R], *, workers: int = 1, is_heavy: Callable[[T], bool] = lambda item: True
) -> Iterator[tuple[T, R]]:
    """Each item with its result, in order. Light items are not worth a thread, and are done in their turn."""
    pending: deque[tuple[T, Future[R] | None]] = deque()

    def take() -> tuple[T, R]:
        item, future = pending.popleft()
        return item, future.result() if future else work(item)

    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            pending.append((item, pool.submit(work, item) if is_heavy(item) else None))
            if len(pending) > AHEAD:
                yield take()
        while pending:
            yield take()
