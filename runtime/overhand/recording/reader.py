"""Reading a recording, whole or cut short, in memory that does not grow with its length."""

import logging
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from mcap.opcode import Opcode

from overhand.errors import UserError
from overhand.message import Delivery, Topic
from overhand.recording.format import FORMAT_VERSION, HOME_PREFIX, MAX_TIME_NS, PROFILE, Manifest, Stored
from overhand.recording.records import DAMAGE, MAGIC, Fields, Place, open_chunk, places_in, read_at, split

log = logging.getLogger(__name__)
_FOOTER = struct.Struct("<BQQQI8s")
_MESSAGE = struct.Struct("<HIQQ")
_CHUNK_INDEX = struct.Struct("<QQQQI")


class _Chunk(NamedTuple):
    first_ns: int
    last_ns: int
    offset: int
    channels: Collection[int] | None  # None if the file does not say


class Recording:
    """An open recording. Use it as a context manager."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[str, Topic] = {}
        self.counts: Counter[str] = Counter()
        self.end_ns = 0  # the last message's stamp
        #: False if the file was cut short or is damaged; what is readable is still read.
        self.is_complete = True
        self._schemas: dict[int, tuple[str, str]] = {}
        self._channels: dict[int, str] = {}
        self._attachments: list[Place] = []
        self._summary: dict[int, memoryview] = {}
        try:
            self._file = path.open("rb")
        except OSError as error:
            raise UserError(f"cannot read {path}: {'it is a folder' if path.is_dir() else error.strerror}") from None
        try:
            self.size = path.stat().st_size
            self.manifest = self._read_head()
            self._read_index()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    @property
    def home(self) -> dict[str, bytes]:
        """The calibration, bankrolls and settings as they were at launch."""
        files = {}
        try:
            for place in self._attachments:
                content = read_at(self._file, place)
                fields = Fields(content)
                fields.numbers("QQ")
                name, _, data = fields.text(), fields.text(), fields.block("Q")
                if fields.numbers("I")[0] not in (0, zlib.crc32(memoryview(content)[:-4])):
                    raise ValueError(f"{name} fails its checksum")
                files[name.removeprefix(HOME_PREFIX)] = bytes(data)
        except DAMAGE as error:
            raise UserError(f"the settings stored in {self.path} are damaged: {error}") from None
        return files

    def messages(
        self, topics: Collection[str] | None = None, start_ns: int = 0, end_ns: int = MAX_TIME_NS
    ) -> Iterator[Stored]:
        """The messages stamped from `start_ns` to before `end_ns`, in the order recorded."""
        wanted = {number for number, topic in self._channels.items() if topics is None or topic in topics}
        for chunk in self._chunks:
            if chunk.last_ns >= start_ns and chunk.first_ns < end_ns and self._may_hold(chunk, wanted):
                yield from (each for each in self._read(chunk, wanted) if start_ns <= each.stamp_ns < end_ns)

    @property
    def last_origin_ns(self) -> int:
        """When the last thing began. Its effects, and so `end_ns`, come a little later."""
        tail = self.messages(None, self.end_ns - 10**8)
        return max((message.origin_ns for message in tail), default=self.end_ns)

    def latched_before(self, time_ns: int) -> list[Stored]:
        """The last message before a time on each latched topic, oldest first."""
        latched = {name for name, topic in self.topics.items() if topic.delivery is Delivery.LATCHED}
        missing = {number for number, topic in self._channels.items() if topic in latched}
        found: list[Stored] = []
        for chunk in reversed(self._chunks if time_ns > 0 else []):
            if chunk.first_ns < time_ns and self._may_hold(chunk, missing):
                last = {each.topic: each for each in self._read(chunk, missing) if each.stamp_ns < time_ns}
                found[:0] = last.values()
                missing = {number for number in missing if self._channels[number] not in last}
        return sorted(found, key=lambda message: message.stamp_ns)

    @staticmethod
    def _may_hold(chunk: _Chunk, channels: set[int]) -> bool:
        return bool(channels) and (chunk.channels is None or not channels.isdisjoint(chunk.channels))

    def _read(self, chunk: _Chunk, wanted: set[int]) -> list[Stored]:
        messages = []
        try:
            for opcode, content in split(open_chunk(self._file, chunk.offset, self.size)):
                if opcode == Opcode.MESSAGE:
                    channel, seq, stamp_ns, origin_ns = _MESSAGE.unpack_from(content)
                    if channel in wanted and max(stamp_ns, origin_ns) < MAX_TIME_NS:
                        data = bytes(content[_MESSAGE.size :])
                        messages.append(Stored(self._channels[channel], seq, stamp_ns, origin_ns, data))
        except DAMAGE as error:
            self.is_complete = False
            log.warning("%s is damaged near %.1f s (%s); skipping that part", self.path, chunk.first_ns / 1e9, error)
        return messages

    def _read_head(self) -> Manifest:
        """The manifest and the attachments come before the first message."""
        if self._file.read(len(MAGIC)) != MAGIC:
            raise UserError(f"{self.path} is not a recording (an MCAP file); `overhand import` reads other formats")
        manifest = None
        try:
            for place in places_in(self._file, len(MAGIC), self.size):
                if place.opcode == Opcode.ATTACHMENT:
                    self._attachments.append(place)
                elif place.opcode == Opcode.METADATA:
                    fields = Fields(read_at(self._file, place))
                    if fields.text() == PROFILE:
                        manifest = msgspec.json.decode(fields.text_map()["manifest"], type=dict)
                elif place.opcode != Opcode.HEADER and manifest is not None:
                    break
            if manifest is None:
                raise UserError(
                    f"{self.path} is an MCAP file, but not overhand's, or it is cut short before its first message; "
                    "`overhand import` reads ROS bags"
                )
            if manifest["version"] != FORMAT_VERSION:
                raise UserError(f"{self.path} has format version {manifest['version']}; upgrade overhand to read it")
            return msgspec.convert(manifest, Manifest)
        except (*DAMAGE, RecursionError) as error:
            raise UserError(f"{self.path} is damaged at its start: {error}") from None

    def _read_index(self) -> None:
        try:
            self._read_summary()
        except DAMAGE:
            self.is_complete = False
            for partly_read in (self.topics, self.counts, self._channels, self._schemas):
                partly_read.clear()
            self._chunks = self._scan()

    def _read_summary(self) -> None:
        """Only the summary's small groups: the chunks' index waits until a message is asked for."""
        self._file.seek(max(self.size - _FOOTER.size, 0))
        opcode, _, start, offsets_start, checksum, magic = _FOOTER.unpack(self._file.read(_FOOTER.size))
        if (opcode, magic) != (Opcode.FOOTER, MAGIC) or not 0 < start <= offsets_start < self.size < start + 2**28:
            raise ValueError("no summary")
        self._file.seek(start)
        summary = memoryview(self._file.read(self.size - start))
        if checksum and zlib.crc32(summary[:-12]) != checksum:
            raise ValueError("the summary fails its checksum")
        for _, content in split(summary[offsets_start - start : -_FOOTER.size]):
            group, offset, length = Fields(content).numbers("BQQ")
            self._summary[group] = summary[offset - start : offset - start + length]
        for group in (Opcode.SCHEMA, Opcode.CHANNEL):
            self._learn(self._summary[group])
        ((_, statistics),) = split(self._summary[Opcode.STATISTICS])
        fields = Fields(statistics)
        self.end_ns = min(fields.numbers("QHIIIIQQ")[-1], MAX_TIME_NS)
        for channel, count in struct.iter_unpack("<HQ", fields.block()):
            self.counts[self._channels[channel]] += count

    @cached_property
    def _chunks(self) -> list[_Chunk]:
        chunks = []
        try:
            for _, content in split(self._summary[Opcode.CHUNK_INDEX]):
                first_ns, last_ns, offset, _, length = _CHUNK_INDEX.unpack_from(content)
                channels = struct.unpack_from("<" + "H8x" * min(length // 10, 2**16), content, _CHUNK_INDEX.size)
                chunks.append(_Chunk(first_ns, last_ns, offset, channels or None))
        except DAMAGE:
            self.counts.clear()
            return self._scan()
        return chunks

    def _scan(self) -> list[_Chunk]:
        """Rebuild the index of a file that has none, from the small index that follows each chunk."""
        found: list[tuple[Place, Counter[int]]] = []
        for place in places_in(self._file, len(MAGIC), self.size):
            if place.opcode == Opcode.CHUNK and place.length >= 16:
                found.append((place, Counter()))
            elif place.opcode == Opcode.MESSAGE_INDEX and found and place.length >= 6:
                channel, length = struct.unpack("<HI", read_at(self._file, place, 6))
                found[-1][1][channel] = length // 16
        chunks, used = [], {channel for _, counts in found for channel in counts}
        for place, counts in found:
            try:
                # A chunk is opened only while some topic's declaration is missing, or if its index may be cut short.
                if not used <= self._channels.keys() or place is found[-1][0] or not counts:
                    counts = self._learn(open_chunk(self._file, place.offset, self.size))
            except DAMAGE:
                continue
            first_ns, last_ns = struct.unpack("<QQ", read_at(self._file, place, 16))
            chunks.append(_Chunk(first_ns, last_ns, place.offset, tuple(counts)))
            self.end_ns = max(self.end_ns, min(last_ns, MAX_TIME_NS))
            self.counts.update({self._channels[each]: n for each, n in counts.items() if each in self._channels})
        return chunks

    def _learn(self, records: bytes | memoryview) -> Counter[int]:
        """Take in any schemas and channels among some records, and count their messages by channel."""
        counts: Counter[int] = Counter()
        for opcode, content in split(records):
            fields = Fields(content)
            if opcode == Opcode.SCHEMA:
                (number,), name, _, schema = fields.numbers("H"), fields.text(), fields.text(), fields.text()
                self._schemas[number] = name, schema
            elif opcode == Opcode.CHANNEL:
                (number, schema_number), topic, _ = fields.numbers("HH"), fields.text(), fields.text()
                name, schema = self._schemas[schema_number]
                self.topics[topic] = Topic(topic, name, Delivery(fields.text_map()["delivery"]), schema)
                self._channels[number] = topic
            elif opcode == Opcode.MESSAGE:
                counts[fields.numbers("H")[0]] += 1
        return counts
