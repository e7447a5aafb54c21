"""Message types, and what travels with every message."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Delivery(enum.Enum):
    """What a subscriber may expect of a topic."""

    EVERY = "every"  # each message, in the order sent
    NEWEST = "newest"  # a slow subscriber skips to the latest
    LATCHED = "latched"  # as EVERY, and a late subscriber gets the last one


class Message(msgspec.Struct):
    """The base of every message type. A field added later needs a default, so that old recordings still read."""

    delivery: ClassVar[Delivery] = Delivery.EVERY
    #: Whether a graph is complete even if nobody publishes this type, as with keys and mouse.
    always_optional: ClassVar[bool] = False


class Mark(Message):
    """Somebody saw something go wrong: the launcher saves the last minute."""

    always_optional = True
    note: str = ""


class Topic(msgspec.Struct, frozen=True):
    """A topic as other processes and recordings know it, without importing its type."""

    name: str
    type: str
    delivery: Delivery
    schema: str  # JSON Schema


class Header(msgspec.Struct, gc=False):
    """Where and when a message comes from. Times are on the run's clock, which starts when all nodes are ready."""

    source: str
    seq: int
    stamp_ns: int  # when it was sent
    origin_ns: int  # when the sensor reading that caused it was captured


class Packet(msgspec.Struct, gc=False):
    """An encoded message. Its arrays stay out of the msgpack body, which holds `{"$array": index}` for each."""

    topic: str
    header: Header
    body: bytes
    arrays: list[NDArray[Any]]
