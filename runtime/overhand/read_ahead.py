"""Reading and decoding on another core while this one works."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
AHEAD = 16


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, made on another thread a batch at a time."""
    with ThreadPoolExecutor(1) as pool:
        pending = deque(pool.submit(lambda: list(islice(items, AHEAD))) for _ in range(2))
        while batch := pending.popleft().result():
            pending.append(pool.submit(lambda: list(islice(items, AHEAD))))
            yield from batch


def map_on_two_cores(items: Iterable[T], work: Callable[[T], R]) -> Iterator[tuple[T, R]]:
    """Each item with its result, in order. Unlike `Executor.map`, it holds only a few at once."""
    pending: deque[tuple[T, Future[R]]] = deque()
    with ThreadPoolExecutor(2) as pool:
        for item in items:
            pending.append((item, pool.submit(work, item)))
            if len(pending) > AHEAD:
                first, future = pending.popleft()
                yield first, future.result()
        yield from ((item, future.result()) for item, future in pending)
