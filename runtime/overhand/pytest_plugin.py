"""Gives every pytest session the `bench` fixture."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from overhand.node import Context, Node

if TYPE_CHECKING:
    from overhand.testing import Bench


@pytest.fixture
def bench(tmp_path: Path) -> Iterator[Callable[..., Bench]]:
    """`bench(Waves, min_fingers=5)` sets one node up on a virtual clock, with `tmp_path` as its home."""
    from overhand.testing import Bench

    with ExitStack() as stack:

        def start(node_type: type[Node] | str, *, seed: int = 0, **params: Any) -> Bench:
            return stack.enter_context(Bench.of_node(node_type, Context(seed, tmp_path), **params))

        yield start
