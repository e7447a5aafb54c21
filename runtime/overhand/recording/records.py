"""MCAP's records, read with every length checked.

The mcap package writes our files. Its readers trust the sizes that a file claims, and parse the whole index before
giving any of it, so they neither survive a damaged file nor open an hour as quickly as a minute.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from mcap.opcode import Opcode

from overhand.codec import MAX_MESSAGE_BYTES, BadMessage
from overhand.home import MAX_SNAPSHOT_BYTES
from overhand.recording.packing import decompress

MAGIC = b"\x89MCAP0\r\n"
PREFIX = struct.Struct("<BQ")  # opcode, length
MAX_CHUNK_BYTES = 2 * MAX_MESSAGE_BYTES
MAX_RECORD_BYTES = MAX_SNAPSHOT_BYTES + 2**20
#: What reading a damaged record raises.
DAMAGE = (struct.error, ValueError, KeyError, BadMessage)


class Fields:
    """Reads one record's fields in turn."""

    def __init__(self, data: bytes | memoryview) -> None:
        self._data, self._at = memoryview(data), 0

    def numbers(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from(f"<{layout}", self._data, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return values

    def block(self, length_layout: str = "I") -> memoryview:
        (length,) = self.numbers(length_layout)
        if length > len(self._data) - self._at:
            raise ValueError("a field runs past the end of its record")
        self._at += length
        return self._data[self._at - length : self._at]

    def text(self) -> str:
        return str(self.block(), "utf-8")

    def text_map(self) -> dict[str, str]:
        entries, found = Fields(self.block()), {}
        while entries._at < len(entries._data):
            key = entries.text()
            found[key] = entries.text()
        return found


class Place(NamedTuple):
    opcode: int
    offset: int  # of the record's opcode
    length: int  # of its content

    @property
    def end(self) -> int:
        return self.offset + PREFIX.size + self.length


def places_in(file: BinaryIO, start: int, end: int) -> Iterator[Place]:
    """The whole records between two offsets, up to the first that is cut short."""
    while start + PREFIX.size <= end:
        file.seek(start)
        opcode, length = PREFIX.unpack(file.read(PREFIX.size))
        place = Place(opcode, start, length)
        if place.end > end or length > MAX_RECORD_BYTES or opcode == 0:
            return
        yield place
        start = place.end


def read_at(file: BinaryIO, place: Place, limit: int = MAX_RECORD_BYTES) -> bytes:
    file.seek(place.offset + PREFIX.size)
    return file.read(min(place.length, limit))


def split(data: bytes | memoryview) -> Iterator[tuple[int, memoryview]]:
    """The records that lie end to end in memory, as (opcode, content)."""
    view, at = memoryview(data), 0
    while at < len(view):
        opcode, length = PREFIX.unpack_from(view, at)
        at += PREFIX.size + length
        if at > len(view):
            raise ValueError("a record runs past the end of its block")
        yield opcode, view[at - length : at]


def open_chunk(file: BinaryIO, offset: int, file_size: int) -> bytes | memoryview:
    """The records inside the chunk at an offset."""
    place = next(places_in(file, offset, file_size), None)
    if place is None or place.opcode != Opcode.CHUNK:
        raise ValueError("a block of messages is missing")
    fields = Fields(read_at(file, place))
    _, _, size, checksum = fields.numbers("QQQI")
    compression, data = fields.text(), fields.block("Q")
    if size > MAX_CHUNK_BYTES or compression not in ("", "zstd"):
        raise ValueError("a block of messages is over 128 MiB, or not compressed with zstd")
    content = decompress(data, size) if compression else data
    if checksum and zlib.crc32(content) != checksum:
        raise ValueError("a block of messages fails its checksum")
    return content
