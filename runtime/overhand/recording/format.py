"""What a recording holds. docs/recording.md describes the format."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated

import msgspec

from overhand.codec import MAX_MESSAGE_BYTES, BadMessage
from overhand.graph.model import Graph, NodeSpec
from overhand.interface import REQUIRED, to_plain
from overhand.message import Header, Packet
from overhand.read_ahead import read_ahead
from overhand.recording.packing import Envelope, pack, unpack

FORMAT_VERSION = 1
PROFILE = "overhand"
HOME_PREFIX = "home/"
MAX_TIME_NS = 10**18  # about thirty years

_decode_envelope = msgspec.msgpack.Decoder(Envelope).decode


class Manifest(msgspec.Struct):
    """How the recorded run began."""

    version: int = FORMAT_VERSION
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    graph: str = ""  # empty for imported data
    nodes: dict[str, NodeSpec] = {}
    #: Parameters that were left at their defaults, for the record. A rerun uses the defaults of the code that it runs.
    defaults: dict[str, dict[str, object]] = {}
    #: Above zero, the run was already under way, and earlier messages are the latched ones as they stood.
    start_ns: Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_NS)] = 0
    #: Where a stretch that was taken out of a longer run ends.
    end_ns: Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_NS)] = MAX_TIME_NS
    #: Whether it ran in real time, where nodes may skip frames and meet messages in another order than in a rerun.
    is_live: bool = False

    @classmethod
    def of(
        cls, graph: Graph, seed: int, start_ns: int = 0, end_ns: int = MAX_TIME_NS, *, is_live: bool = False
    ) -> "Manifest":
        defaults = {
            node.name: {
                name: to_plain(parameter.default)
                for name, parameter in node.interface.parameters.items()
                if name not in node.spec.params and parameter.default is not REQUIRED
            }
            for node in graph.nodes.values()
        }
        specs = {name: node.spec for name, node in graph.nodes.items()}
        return cls(FORMAT_VERSION, seed, graph.name, specs, defaults, start_ns, end_ns, is_live)


class Stored(msgspec.Struct, gc=False):
    """A message as a recording holds it, which can be copied without being decompressed."""

    topic: str
    seq: int
    stamp_ns: int
    origin_ns: int
    data: bytes

    @classmethod
    def of(cls, packet: Packet) -> "Stored":
        header = packet.header
        envelope = Envelope(header.source, msgspec.Raw(packet.body), [pack(array) for array in packet.arrays])
        return cls(packet.topic, header.seq, header.stamp_ns, header.origin_ns, msgspec.msgpack.encode(envelope))

    @property
    def source(self) -> str:
        with suppress(ValueError, RecursionError):
            return _decode_envelope(self.data).source
        return ""

    def packet(self) -> Packet:
        try:
            envelope = _decode_envelope(self.data)
            if sum(array.byte_count() for array in envelope.arrays) > MAX_MESSAGE_BYTES:
                raise BadMessage("it is larger than the limit of 64 MiB")
            arrays = [unpack(array) for array in envelope.arrays]
        except (ValueError, RecursionError, BadMessage) as error:
            raise BadMessage(f"'{self.topic}' at {self.stamp_ns / 1e9:.3f} s is damaged: {error}") from None
        header = Header(envelope.source, self.seq, self.stamp_ns, self.origin_ns)
        return Packet(self.topic, header, bytes(envelope.data), arrays)


def unpacked(messages: Iterable[Stored]) -> Iterator[tuple[Stored, Packet]]:
    """Each message with its packet, read and decompressed ahead, on another core."""
    return read_ahead((message, message.packet()) for message in messages)
