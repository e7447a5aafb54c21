"""A packet as ZeroMQ frames: topic, msgpack header, msgpack body, then a raw frame per array."""

from collections.abc import Sequence
from itertools import starmap
from typing import Annotated, Any

import msgspec

from overhand.codec import BadMessage, Layout
from overhand.message import Header, Packet

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


class _WireHeader(msgspec.Struct, gc=False):
    source: str
    seq: _Count
    stamp_ns: _Count
    origin_ns: _Count
    arrays: list[Layout] = []


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_WireHeader).decode


def subscription(topic: str) -> bytes:
    """Subscriptions match by prefix, so a zero byte keeps `glove` from getting `glove_raw`."""
    return topic.encode() + b"\0"


def to_frames(packet: Packet) -> list[Any]:
    header, arrays = packet.header, packet.arrays
    wire = _WireHeader(header.source, header.seq, header.stamp_ns, header.origin_ns, list(map(Layout.of, arrays)))
    return [subscription(packet.topic), _encode(wire), packet.body, *arrays]


def from_frames(frames: Sequence[Any]) -> Packet:
    try:
        topic, header, body, *raws = frames
        wire = _decode(header)
        arrays = list(starmap(Layout.view, zip(wire.arrays, raws, strict=True)))
        name = str(topic[:-1], "utf-8")
    except (ValueError, RecursionError) as error:
        raise BadMessage(f"a message on the bus is damaged: {error}") from None
    return Packet(name, Header(wire.source, wire.seq, wire.stamp_ns, wire.origin_ns), body, arrays)


def to_bytes(packet: Packet) -> list[bytes]:
    """A packet in a form that can travel inside a control message."""
    return [frame if isinstance(frame, bytes) else frame.tobytes() for frame in to_frames(packet)]
