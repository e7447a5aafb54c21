"""The base class of nodes, and the pieces with which they declare themselves."""

from __future__ import annotations

import enum
import hashlib
import logging
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

from overhand.message import Message

if TYPE_CHECKING:
    from numpy.random import Generator as Random

M = TypeVar("M", bound=Message)
T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., None])

READ_ONLY = "read only"
#: A path parameter that the node only reads data from. No other kind of path is taken from a recording.
ReadOnlyPath = Annotated[Path, READ_ONLY]
NODE_NAME = "node name"
#: A parameter that names a node. A value given for it must be in the graph, or be empty.
NodeName = Annotated[str, NODE_NAME]


class Role(enum.Enum):
    """How a node meets the world. All but PURE are edge nodes, which a rerun leaves out."""

    PURE = "pure"  # a function of its inputs, parameters and seed
    DEVICE = "device"  # reads hardware; a replay stands in for it
    SIMULATOR = "simulator"  # stands in for hardware; its graph works in a scratch folder
    WINDOW = "window"  # draws; in lockstep it runs only for a screenshot or a video
    OUTPUT = "output"  # acts on the world in another way: sound, a socket, a file


@dataclass(frozen=True)
class Context:
    """What a node may know of the run that it is part of."""

    seed: int
    home: Path
    scratch: bool = True  # whether `home` is thrown away after the run, as in demos and replays
    realtime: bool = False  # false on a virtual clock, where nobody is listening
    headless: bool = True  # whether windows draw off screen
    screenshot: Path | None = None  # where a window saves its last picture
    video: Path | None = None  # where a window saves all its pictures


class Output(Generic[M]):
    """A topic that a node publishes, declared as `name: Output[Type]`."""

    def __init__(self, publish: Callable[[M, int | None], None]) -> None:
        self._publish = publish
        #: The last message on a latched topic. In `Node.resume`, it is that of the node's predecessor.
        self.latest: M | None = None

    def send(self, message: M, *, origin_ns: int | None = None) -> None:
        """Publish a message, by default with the origin of what is being handled."""
        self._publish(message, origin_ns)


class Node:
    """A step in a graph.

    Annotated attributes are its parameters, `Output` attributes its outputs, and `on_<topic>` methods its inputs.
    """

    role: ClassVar[Role] = Role.PURE

    #: The node's name in the graph.
    node_name: str
    context: Context
    #: The origin of the message being handled, or the timer's scheduled tick. Decisions follow this time.
    origin_ns: int
    _devices: list[tuple[Generator[Any, None, None], Callable[[Any], None]]]

    def check_parameters(self) -> None:
        """Raise `UserError` for values that do not go together. `overhand check` calls this, with no `context`."""

    def setup(self) -> None:
        """Prepare to run. Import heavy libraries and warm them up here: the clock has not started."""

    def resume(self, *, crashed: bool) -> None:
        """Carry on from a predecessor, whose latched messages are in each output's `latest`.

        Called before any input when the node is restarted, swapped in, or replayed from the middle of a run.
        """

    def retune(self, parameter: str) -> None:
        """React to a parameter's new value, or refuse it by raising `UserError`.

        Unless this is overridden, changing a parameter that `setup` read sets the node up afresh and resumes it.
        """

    def teardown(self) -> None:
        """Release what `setup` took."""

    def read_device(self, readings: Generator[T | None, None, None], handler: Callable[[T], None]) -> None:
        """From `setup`: run a blocking generator on a thread of the runtime's, and handle its items on the main one.

        An item's origin is the moment at which it was yielded. Yield None at least twice a second while waiting, so
        that the generator can be closed at the end of the run.
        """
        self._devices.append((readings, handler))

    @cached_property
    def log(self) -> logging.Logger:
        """Writes to the terminal, labelled with the node's name."""
        return logging.getLogger(f"overhand.nodes.{self.node_name}")

    @cached_property
    def seed(self) -> int:
        """This node's own 64 bits, which follow from the run's seed and the node's name."""
        digest = hashlib.blake2b(f"{self.context.seed}/{self.node_name}".encode(), digest_size=8).digest()
        return int.from_bytes(digest, "little")

    @cached_property
    def rng(self) -> Random:
        """The only source of chance that a node should use."""
        import numpy as np

        return np.random.default_rng(self.seed)


def every(*, hz: float | str, phase: float = 0.0) -> Callable[[Method], Method]:
    """Call a method `hz` times a second of the run's clock, from `phase` of a period after zero.

    A string names the parameter that holds the rate.
    """

    def mark(method: Method) -> Method:
        method.__dict__.update(timer_hz=hz, timer_phase=phase)
        return method

    return mark


def optional(handler: Method) -> Method:
    """Mark an input that the graph need not supply."""
    handler.__dict__["optional"] = True
    return handler


def only_while(attribute: str) -> Callable[[Method], Method]:
    """Mark a newest-only input that is handled only while an attribute of the node, such as a parameter, is true."""

    def mark(handler: Method) -> Method:
        handler.__dict__["only_while"] = attribute
        return handler

    return mark
