"""Publishing and subscribing, with no broker, and the three delivery rules."""

import logging
import secrets
import time
from collections import Counter
from collections.abc import Iterable
from typing import Any

import msgspec
import zmq
import zmq.backend

from overhand.codec import MAX_MESSAGE_BYTES, BadMessage
from overhand.live.run import Sockets
from overhand.live.wire import from_frames, subscription, to_frames
from overhand.message import Delivery, Packet, Topic

log = logging.getLogger(__name__)

#: ZeroMQ sends a new connection its subscriptions in byte order, so one that begins with this byte arrives last.
#: The publisher answers it, and the subscriber then knows that it can miss nothing.
HELLO = b"\xff"
EVERY_QUEUE = 100_000
NEWEST_SEND_QUEUE = 96  # three seconds of depth, for a recorder that a busy machine keeps waiting
NEWEST_QUEUE = 32
DEEP_QUEUE = 600
BATCH = 256
CATCH_UP_S = 0.3
KERNEL_BUFFER_BYTES = 2**20  # a depth frame then crosses in one write
# A plain integer: pyzmq's enums cost microseconds in each `|` and `&`.
_MORE = int(zmq.SNDMORE)
# The C extension's own methods, without the Python wrappers round them.
_send, _receive, _get = zmq.backend.Socket.send, zmq.backend.Socket.recv, zmq.backend.Socket.get
_RCVMORE, _EVENTS = int(zmq.RCVMORE), int(zmq.EVENTS)


class Outlet(msgspec.Struct):
    """One publishing socket. A newest-only topic has its own; a member's other topics share one, and so an order."""

    source: str
    address: str
    topics: list[Topic]

    @property
    def is_newest(self) -> bool:
        return self.topics[0].delivery is Delivery.NEWEST


class Publisher:
    def __init__(self, sockets: Sockets, source: str, topics: list[Topic]) -> None:
        self.socket = socket = sockets.context.socket(zmq.XPUB)
        is_newest = topics[0].delivery is Delivery.NEWEST
        socket.sndhwm = NEWEST_SEND_QUEUE if is_newest else EVERY_QUEUE
        socket.sndbuf = KERNEL_BUFFER_BYTES
        socket.linger = 300
        socket.xpub_verbose = True  # or a topic's second subscriber would go unnoticed
        self.outlet = Outlet(source, sockets.bind(socket), topics)
        self._kept_topics = {topic.name for topic in topics if topic.delivery is not Delivery.EVERY}
        self._kept: dict[bytes, list[Any]] = {}
        self._counts: dict[str, int] = {}

    def send(self, packet: Packet) -> None:
        frames = to_frames(packet)
        # A copy that ZeroMQ owns lets the sender reuse its array, and is quicker than tracking a borrowed one.
        frames[3:] = [zmq.Frame(array, copy=True) for array in frames[3:]]
        self._send(frames)
        self._counts[packet.topic] = packet.header.seq + 1
        if packet.topic in self._kept_topics:
            self._kept[frames[0]] = frames

    def _send(self, frames: list[Any]) -> None:
        for frame in frames[:-1]:
            _send(self.socket, frame, _MORE)
        _send(self.socket, frames[-1])

    def greet(self) -> None:
        """Give new subscribers the last message on their topics, and answer their hellos."""
        while self.socket.poll(0):
            event = self.socket.recv()
            if event.startswith(b"\1" + HELLO):
                self._send([event[1:], msgspec.msgpack.encode(self._counts)])
            elif event.startswith(b"\1") and event[1:] in self._kept:
                self._send(self._kept[event[1:]])


class Tally:
    """What a member has received from each publisher of each topic."""

    def __init__(self) -> None:
        self.seen: dict[tuple[str, str], tuple[int, int]] = {}  # (source, topic): the last seq and stamp
        self.before_joining: dict[tuple[str, str], int] = {}
        self.relinked: set[tuple[str, str]] = set()  # a new process has the topic, and numbers it as it likes
        self.drops: Counter[str] = Counter()
        self.unwanted: frozenset[str] = frozenset()  # topics whose messages are not missed

    def note_drops(self, topic: str, count: int) -> None:
        if topic not in self.unwanted:
            self.drops[topic] += count

    def reached(self, key: tuple[str, str]) -> int:
        """How many of a publisher's messages on a topic are behind us."""
        return max(self.seen.get(key, (-1,))[0] + 1, self.before_joining.get(key, 0))

    def is_new(self, packet: Packet) -> bool:
        """Count a gap as drops. A message sent again for a late subscriber reaches everyone, and is not new."""
        header = packet.header
        key = header.source, packet.topic
        if last := self.seen.get(key):
            if header.seq <= last[0] and header.stamp_ns <= last[1]:
                return False
            if header.seq > last[0] + 1 and key not in self.relinked:
                self.note_drops(packet.topic, header.seq - last[0] - 1)
        self.relinked.discard(key)
        self.seen[key] = header.seq, header.stamp_ns
        return True


class Link:
    """A connection to one outlet."""

    def __init__(self, sockets: Sockets, outlet: Outlet, topics: Iterable[str], tally: Tally, *, deep: bool) -> None:
        self.outlet, self._tally, self.topics = outlet, tally, list(topics)
        self.is_ready = False
        self._skips = outlet.is_newest and not deep
        self.socket = socket = sockets.context.socket(zmq.SUB)
        socket.rcvhwm = (DEEP_QUEUE if deep else NEWEST_QUEUE) if outlet.is_newest else EVERY_QUEUE
        socket.maxmsgsize = MAX_MESSAGE_BYTES
        for topic in self.topics:
            socket.subscribe(subscription(topic))
            tally.relinked.add((outlet.source, topic))
        self._hail()
        sockets.connect(socket, outlet.address)

    def receive(self) -> list[Packet]:
        """What has arrived. Call it when the socket is readable."""
        packets = self._drain()
        if not self._skips or len(packets) < 2:
            return packets
        if len(packets) >= NEWEST_QUEUE // 4:  # a full queue may be half empty, and hold answers and repeats
            packets += self._catch_up()
        self._tally.note_drops(packets[-1].topic, len(packets) - 1)
        return packets[-1:]

    def _catch_up(self) -> list[Packet]:
        """A full queue drops the newest, so all that waits may be stale. Read on to the last that the sender sent."""
        topic, packets, deadline_s = self.topics[0], [], time.monotonic() + CATCH_UP_S
        patience_ms = 3
        self.socket.unsubscribe(self._hello)
        self._hail()
        while time.monotonic() < deadline_s:
            if self._sent is not None and self._tally.reached((self.outlet.source, topic)) >= self._sent.get(topic, 0):
                break
            if self.socket.poll(patience_ms):
                packets += self._drain()
            else:  # the answer, or the last message, found the queue full: ask for it again
                self.socket.subscribe(self._hello if self._sent is None else subscription(topic))
                patience_ms *= 2
        return packets

    def _hail(self) -> None:
        self._hello = HELLO + secrets.token_bytes(8)
        self._sent: dict[str, int] | None = None  # the answer: how many messages each topic has had
        self.socket.subscribe(self._hello)

    def _drain(self) -> list[Packet]:
        packets, socket = [], self.socket
        for _ in range(BATCH):
            frames: list[Any] = [_receive(socket)]
            while _get(socket, _RCVMORE):
                frames.append(_receive(socket, 0, len(frames) < 3))
            if frames[0].startswith(HELLO):
                self._sent = sent = msgspec.msgpack.decode(frames[1])
                if not self.is_ready:
                    self._tally.before_joining |= {(self.outlet.source, topic): n for topic, n in sent.items()}
                self.is_ready = True
            else:
                try:
                    if self._tally.is_new(packet := from_frames(frames)):
                        packets.append(packet)
                except BadMessage as error:
                    log.warning("%s", error)
            if not int(_get(socket, _EVENTS)) & 1:
                break
        return packets
