"""The member that hears everything: it writes the recording, and keeps the last minute for when somebody marks it."""

import logging
import queue
import shutil
import time
from collections import deque
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import msgspec

from overhand import system
from overhand.changes import CHANGES, Change
from overhand.codec import Decoder, encode
from overhand.errors import Exit
from overhand.live.member import Member
from overhand.message import Delivery, Header, Mark, Packet, Topic
from overhand.recording.feed import PUBLISHER
from overhand.recording.format import Manifest, Stored
from overhand.recording.writer import Writer, new_recording

log = logging.getLogger(__name__)
RECORDER = "recorder"  # its name as a member
FLUSH_S = 0.4
#: A frame is compressed only when the nodes, which got it at the same moment, have had the cores to themselves.
FRAME_FIRST_S = 0.014
REPORT_S = 60.0
MEMORY_NS = 60 * 10**9
MEMORY_BYTES = 2**30


def human_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


class Tape:
    """A recording being made. If the disk fills, it stops and the run goes on."""

    def __init__(self, writer: Writer, topics: Collection[str] | None) -> None:
        self._writer: Writer | None = writer
        self.path, self._topics = writer.path, topics
        self._size = 0
        self._began_s = self._flushed_s = time.monotonic()
        self._report_s = self._began_s + 10
        self.trouble = ""

    @property
    def status(self) -> str:
        if self.trouble:
            return f"{self.path} stopped at {human_size(self._size)}: {self.trouble}"
        hourly = self._size * 3600 / max(time.monotonic() - self._began_s, 1)
        free = shutil.disk_usage(self.path.parent).free if self.path.parent.exists() else 0
        return f"{self.path}: {human_size(self._size)}, {human_size(hourly)} an hour, {human_size(free)} free"

    def write(self, messages: list[Stored], topics: Mapping[str, Topic]) -> None:
        if not self._writer:
            return
        try:
            for topic in topics.values():
                if self._keeps(topic.name):
                    self._writer.declare(topic)
            for message in messages:
                if self._keeps(message.topic):
                    self._writer.write(message)
            if (now_s := time.monotonic()) > self._flushed_s + FLUSH_S:
                self._writer.flush()
                self._flushed_s, self._size = now_s, self._writer.size
        except OSError as error:
            self._give_up(self._writer, error)
            return
        if now_s > self._report_s:
            self._report_s = now_s + REPORT_S
            log.info("recording %s", self.status)

    def close(self) -> None:
        if self._writer:
            try:
                self._writer.close()
                log.info("recorded %s (%s)", self.path, human_size(self.path.stat().st_size))
            except OSError as error:
                self._give_up(self._writer, error)

    def _keeps(self, topic: str) -> bool:
        return self._topics is None or topic in self._topics or topic == CHANGES.name

    def _give_up(self, writer: Writer, error: OSError) -> None:
        writer.abandon()
        self._writer, self.trouble = None, error.strerror or str(error)
        log.error("recording to %s has stopped: %s. What was written still opens.", self.path, self.trouble)


class Memory:
    """The last minute, and how the graph and its latched topics stood when that minute began."""

    def __init__(self, manifest: Manifest, home: Mapping[str, bytes]) -> None:
        self._manifest, self._home = msgspec.structs.replace(manifest, nodes=dict(manifest.nodes)), home
        self._messages: deque[Stored] = deque()
        self._primers: dict[str, Stored] = {}
        self._bytes = 0

    def add(self, message: Stored, topics: Mapping[str, Topic]) -> None:
        message.data = bytes(memoryview(message.data))  # msgspec leaves half as much again allocated behind its output
        self._messages.append(message)
        self._bytes += len(message.data) + 200
        while self._messages[0].stamp_ns < message.stamp_ns - MEMORY_NS or self._bytes > MEMORY_BYTES:
            old = self._messages.popleft()
            self._bytes -= len(old.data) + 200
            self._manifest.start_ns = max(self._manifest.start_ns, old.stamp_ns + 1)
            if old.topic == CHANGES.name:
                change = Decoder(Change)(old.packet())
                self._manifest.nodes[change.node] = change.spec
            elif topics[old.topic].delivery is Delivery.LATCHED:
                self._primers[old.topic] = old

    def saver(self, topics: Mapping[str, Topic]) -> Callable[[], str]:
        """A function that writes this moment's memory to a new file, and says how that went. Any thread may call it."""
        manifest = msgspec.structs.replace(self._manifest, nodes=dict(self._manifest.nodes))
        messages, declared = [*self._primers.values(), *self._messages], list(topics.values())
        path = Path(f"mark-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + ".mcap").absolute()

        def save() -> str:
            try:
                with new_recording(path, manifest, self._home) as writer:
                    for topic in declared:
                        writer.declare(topic)
                    for message in messages:
                        writer.write(message)
            except Exit as error:
                return f"the mark was not saved: {error}"
            return f"marked: the last minute is in {path}"

        return save


class Recorder:
    """Runs on a thread of the launcher's, and also publishes the launcher's changes."""

    def __init__(self, memory: Memory) -> None:
        self.tape: Tape | None = None
        self._memory = memory
        #: The last message on each topic from each source, arrays only if latched: what a restarted node inherits.
        self.last: dict[tuple[str, str], Packet] = {}
        self.changes: queue.SimpleQueue[tuple[int, Change]] = queue.SimpleQueue()
        self.last_mark = ""
        self._saving = ThreadPoolExecutor(1)
        self._marked_ns = -(10**18)
        self._tidy_s = 0.0

    def run(self, member: Member) -> None:
        try:
            member.join()
            while not member.is_stopped:
                self._step(member, 0.1)
            self._step(member, 0.02 * (not self.changes.empty()))
        finally:
            if self.tape:
                self.tape.close()
            self._saving.shutdown()
        for topic, count in member.tally.drops.items():
            log.warning("the recorder fell behind, and missed %d messages on '%s'", count, topic)

    def _step(self, member: Member, timeout_s: float) -> None:
        while not self.changes.empty():
            now_ns, change = self.changes.get()
            header = Header(member.name, member.sent.get(CHANGES.name, 0), now_ns, now_ns)
            member.publish(encode(CHANGES.name, header, change))
        packets = member.poll(timeout_s)
        for packet in packets:
            is_latched = member.topics[packet.topic].delivery is Delivery.LATCHED
            kept = packet if is_latched else Packet(packet.topic, packet.header, b"", [])
            self.last[packet.header.source, packet.topic] = kept
        if any(packet.arrays for packet in packets):
            time.sleep(FRAME_FIRST_S)
        messages = [Stored.of(packet) for packet in packets]
        for packet, message in zip(packets, messages, strict=True):
            self._memory.add(message, member.topics)
            if member.topics[packet.topic].type == Mark.__name__:
                self._mark(packet, member)
        if self.tape:
            self.tape.write(messages, member.topics)
        if (now_s := time.monotonic()) > self._tidy_s:  # frames of many sizes come and go, and leave holes in the heap
            self._tidy_s = now_s + system.TIDY_S
            system.give_back_memory()

    def _mark(self, packet: Packet, member: Member) -> None:
        time_ns, before_ns = packet.header.stamp_ns, self._marked_ns
        self._marked_ns = time_ns
        if time_ns > before_ns + 10**9 or packet.header.source.startswith(PUBLISHER):  # a key hit twice marks once
            self._saving.submit(self._save, self._memory.saver(member.topics))

    def _save(self, save: Callable[[], str]) -> None:
        self.last_mark = save()
        log.info("%s", self.last_mark)
