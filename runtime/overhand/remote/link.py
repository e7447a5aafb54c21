"""One end of the link between the main machine and a host: a member of its own run that forwards topics."""

import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import zmq

from overhand.changes import CHANGES
from overhand.codec import MAX_MESSAGE_BYTES, BadMessage
from overhand.errors import Exit, Fatal, Finished, UserError
from overhand.graph.model import Graph
from overhand.live.member import Member
from overhand.live.run import Clock, guard
from overhand.message import Packet, Topic
from overhand.plugins import short_type
from overhand.recording.format import Stored
from overhand.remote.keys import MAIN, Keys, read_keys
from overhand.remote.stream import ClockOffset, Incoming, Outgoing

log = logging.getLogger(__name__)
BEAT_S = 0.1
BROKEN_S = 2.0


class MainEnded(Finished):
    """The main machine's run is over, and a host goes back to waiting."""


class Beat(msgspec.Struct, tag=True):
    """Sent ten times a second each way. Times are the sender's `perf_counter_ns`."""

    run: int
    knows: int  # the other end's `run`, which the counts below refer to
    sent_ns: int
    echo_ns: int  # the `sent_ns` of the last beat heard
    held_ns: int  # how long ago that was heard
    ordered: int
    newest: int
    repeat: int  # goes up when the sender has missed something
    nodes: str  # the host's nodes as this end's launch file has them
    is_ready: bool
    seed: int
    clock: Clock | None
    farewell: tuple[int, str] | None


class Parcel(msgspec.Struct, tag=True):
    to_run: int
    number: int
    message: Stored


_read = msgspec.msgpack.Decoder(Beat | Parcel).decode


@dataclass
class End:
    """What a launcher and one of its links tell each other."""

    seed: int = 0
    is_ready: bool = False
    clock: Clock | None = None
    outcome: Exit = field(default_factory=Finished)


class Link:
    def __init__(self, graph: Graph, host: str, keys: Keys, *, is_main: bool) -> None:
        self.ours, self.theirs = End(), End()
        self.is_known = False  # whether the other end has been heard
        self.peer = host if is_main else MAIN
        self._address, self._keys, self._is_main = f"tcp://{graph.hosts[host]}", keys, is_main
        placed, elsewhere = graph.on_host(host), graph.on_host(host, False)
        inbound = {name: topic for name, topic in elsewhere.published.items() if name in placed.subscribed}
        outbound = placed.published | {CHANGES.name: CHANGES}
        # Everything goes to the main machine, so that its recording is whole.
        self.publishes: dict[str, Topic] = outbound if is_main else inbound
        self.reads = set(inbound if is_main else outbound)
        self._nodes = _fingerprint(placed)
        self._run, self._their_run = secrets.randbits(63) + 1, 0
        self._outgoing, self._incoming, self._offset = Outgoing(), Incoming(), ClockOffset()
        self._their_sources: set[str] = set()
        self._heard: tuple[int, int] = (0, 0)
        self._repeats = self._their_repeats = 0
        self._is_up = self._saw_gap = False

    def run(self, member: Member, on_clock: Callable[[Clock], object]) -> None:
        self._member, self._on_clock = member, on_clock
        with zmq.Context() as context:  # its own, as a context has one allow-list
            authenticator = guard(context, self._keys.peers.values())
            try:
                self._socket = self._open(context)
                self._forward()
            finally:
                authenticator.stop()
                context.destroy()

    def _open(self, context: zmq.Context[zmq.Socket[bytes]]) -> zmq.Socket[bytes]:
        socket = context.socket(zmq.DEALER if self._is_main else zmq.ROUTER)
        socket.curve_publickey, socket.curve_secretkey = self._keys.public.encode(), self._keys.secret.encode()
        socket.linger, socket.maxmsgsize, socket.sndhwm, socket.rcvhwm = 300, MAX_MESSAGE_BYTES + 2**20, 10_000, 10_000
        socket.heartbeat_ivl, socket.heartbeat_timeout, socket.handshake_ivl = 500, 3000, 3000
        socket.ipv6 = "[" in self._address
        try:
            if self._is_main:
                socket.curve_serverkey, socket.routing_id = self._keys.peers[self.peer].encode(), MAIN.encode()
                socket.immediate, socket.connect_timeout = True, 1000
                socket.connect(self._address)
            else:
                socket.curve_server = socket.router_handover = True
                socket.bind(self._address)
        except zmq.ZMQError as error:
            need = "" if self._is_main else "; it must be one of this machine's own IP addresses, with a free port"
            raise UserError(f"cannot use the address {self._address[6:]}: {error.strerror}{need}") from None
        return socket

    def _forward(self) -> None:
        member, next_beat_s, remind_s = self._member, 0.0, time.monotonic() + 10
        member.join()
        member.watch(self._socket, self._receive)
        log.info("waiting for '%s' (%s)", self.peer, self._address[6:])
        try:
            while not member.is_stopped:
                self._take(member.poll(max(next_beat_s - time.monotonic(), 0)))
                if self._is_up and self.theirs.is_ready:
                    for number, message in self._outgoing.due():
                        self._send(Parcel(self._their_run, number, message))
                if (now_s := time.monotonic()) >= next_beat_s:
                    next_beat_s = now_s + BEAT_S
                    self._beat()
                if self._is_main and not self.is_known and now_s > remind_s:
                    remind_s = now_s + 60
                    log.warning("no answer from '%s'. Is it running with --host, with keys made together?", self.peer)
        finally:
            self._beat((self.ours.outcome.status, str(self.ours.outcome)))

    def _take(self, packets: list[Packet]) -> None:
        for packet in packets:
            if packet.header.source not in self._their_sources:
                self._outgoing.add(Stored.of(packet), self._member.topics[packet.topic].delivery)

    def _send(self, letter: Beat | Parcel) -> None:
        frames = [*([] if self._is_main else [MAIN.encode()]), msgspec.msgpack.encode(letter)]
        try:
            self._socket.send_multipart(frames, zmq.DONTWAIT)
        except zmq.Again:
            self._set_up(False)

    def _beat(self, farewell: tuple[int, str] | None = None) -> None:
        now_ns, (echo_ns, heard_ns), ours = time.perf_counter_ns(), self._heard, self.ours
        self._repeats, self._saw_gap = self._repeats + self._saw_gap, False
        beat = Beat(
            run=self._run,
            knows=self._their_run,
            sent_ns=now_ns,
            echo_ns=echo_ns,
            held_ns=now_ns - heard_ns,
            ordered=self._incoming.ordered,
            newest=self._incoming.newest,
            repeat=self._repeats,
            nodes=self._nodes,
            is_ready=ours.is_ready,
            seed=ours.seed,
            clock=ours.clock,
            farewell=farewell,
        )
        self._send(beat)
        if now_ns - heard_ns > BROKEN_S * 1e9:
            self._set_up(False)

    def _set_up(self, is_up: bool) -> None:
        if is_up and not self._is_up:
            log.info("the link to '%s' is up", self.peer)
            self._outgoing.repeat()
        elif self._is_up and not is_up:
            log.warning("the link to '%s' is broken; trying to mend it", self.peer)
        self._is_up = is_up

    def _receive(self) -> None:
        for _ in range(256):
            if not self._socket.poll(0):
                return
            try:
                letter = _read(self._socket.recv_multipart()[-1])
                if isinstance(letter, Beat):
                    self._hear(letter)
                elif letter.to_run == self._run:
                    self._unwrap(letter)
            except (msgspec.MsgspecError, BadMessage) as error:
                log.warning("'%s' sent something damaged, or runs another version: %s", self.peer, error)

    def _unwrap(self, parcel: Parcel) -> None:
        self._saw_gap |= parcel.number > self._incoming.ordered + 1
        if self._incoming.accept(parcel.number) and parcel.message.topic in self.publishes:
            packet = parcel.message.packet()
            if packet.topic == CHANGES.name:
                packet.header.source = self.peer
            self._their_sources.add(packet.header.source)
            self._member.publish(packet)

    def _hear(self, beat: Beat) -> None:
        now_ns = time.perf_counter_ns()
        if beat.farewell and beat.run != self._their_run:
            return
        if beat.nodes != self._nodes and self._is_main:
            raise UserError(
                f"'{self.peer}' has other nodes or parameters; give both machines the same file and options"
            )
        if beat.run != self._their_run:
            if self._their_run and not self._is_main:
                raise MainEnded
            self._their_run, self._their_repeats = beat.run, 0
            self._incoming, self._offset = Incoming(), ClockOffset()
            if self.is_known:
                self._outgoing.begin_again()
        if beat.farewell:
            self._part(*beat.farewell)
        self._heard = beat.sent_ns, now_ns
        self.theirs.seed, self.theirs.is_ready, self.is_known = beat.seed, beat.is_ready, True
        if beat.knows != self._run:
            return
        self._set_up(True)
        self._outgoing.confirm(beat.ordered, beat.newest)
        if beat.repeat > self._their_repeats:
            self._their_repeats = beat.repeat
            self._outgoing.repeat()
        self._offset.add(beat.echo_ns, beat.held_ns, beat.sent_ns, now_ns)
        if beat.clock and not self._is_main and (offset_ns := self._offset.offset_ns) is not None:
            self._follow(Clock(beat.clock.zero_ns - offset_ns))

    def _part(self, status: int, reason: str) -> None:
        if not self._is_main:
            raise MainEnded
        if status:
            raise Fatal(f"on '{self.peer}': {reason}")

    def _follow(self, wanted: Clock) -> None:
        """A host keeps the main machine's time. Small steps follow drift, and never turn a frame's time back."""
        clock = self.theirs.clock
        error_ns = wanted.zero_ns - clock.zero_ns if clock else 0
        if not clock or abs(error_ns) > 200_000:
            self.theirs.clock = Clock(clock.zero_ns + max(min(error_ns, 1_000_000), -1_000_000)) if clock else wanted
            self._on_clock(self.theirs.clock)


def links_of(graph: Graph, launch_file: Path, host: str | None) -> list[Link]:
    """A host's one link, or the main machine's link to each host that has a node."""
    if host:
        return [Link(graph, host, read_keys(launch_file, host, [MAIN]), is_main=False)]
    used = [name for name in graph.hosts if graph.on_host(name).nodes]
    return [Link(graph, name, read_keys(launch_file, MAIN, used), is_main=True) for name in used]


def _fingerprint(graph: Graph) -> str:
    """What both machines must agree on. Paths may differ."""
    described = {
        name: (
            short_type(node.spec.use),
            node.spec.remap,
            {key: value for key, value in node.spec.params.items() if not node.interface.parameters[key].is_path},
        )
        for name, node in graph.nodes.items()
    }
    return msgspec.json.encode(described, order="sorted").decode()
