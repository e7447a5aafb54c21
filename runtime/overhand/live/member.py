"""One participant in a running graph: a node, the recorder, the player, or a command such as `topic echo`."""

import itertools
import math
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import msgspec
import zmq

from overhand.errors import Fatal, Finished, UserError
from overhand.live import protocol
from overhand.live.bus import Link, Outlet, Publisher, Tally
from overhand.live.protocol import Join, Progress, Reply, Request, Session, Stop, Wire
from overhand.live.run import Run, Sockets
from overhand.message import Delivery, Packet, Topic

T = TypeVar("T")
WIRING_S = 3.0


class Member:
    """Owns its sockets, so it belongs to one thread. `poll` must be called often: it does all the work."""

    def __init__(
        self,
        run: Run,
        name: str,
        publishes: Iterable[Topic] = (),
        subscribes: Collection[str] | None = (),
        *,
        deep: bool = False,
    ) -> None:
        """With `subscribes` None it hears every topic; with `deep`, every message of newest-only topics too."""
        self.name, self._run, self._subscribes, self._deep = name, run, subscribes, deep
        self.tally = Tally()
        self.sent: dict[str, int] = {}
        self.topics: dict[str, Topic] = {}  # all that have been in the graph
        #: Takes the launcher's requests other than Wire and Stop, each with the function that answers it.
        self.on_request: Callable[[Request, Callable[[Any], None]], None] = self._answer_by_default
        self.is_stopped = False
        self._checked_s = time.monotonic()
        self.sockets = Sockets(run)
        self._handlers: dict[Any, Callable[[], list[Packet] | None]] = {}
        self._poll_list: list[tuple[Any, int]] = []
        self._links: dict[str, Link] = {}
        self._offered: list[Outlet] = []
        self._ignored: frozenset[str] = frozenset()
        self._waits: list[tuple[Callable[[], bool], float, Callable[[], None]]] = []
        self._replies: dict[int, Reply] = {}
        self._numbers = itertools.count(1)
        self._early: list[Packet] = []

        topics = list({topic.name: topic for topic in publishes}.values())
        groups = [[topic] for topic in topics if topic.delivery is Delivery.NEWEST]
        groups.append([topic for topic in topics if topic.delivery is not Delivery.NEWEST])
        publishers = [Publisher(self.sockets, name, group) for group in groups if group]
        self._publishers = {topic.name: each for each in publishers for topic in each.outlet.topics}
        self._outlets = [each.outlet for each in publishers]
        for each in publishers:
            self.watch(each.socket, each.greet)
        self._control = self.sockets.context.socket(zmq.DEALER)
        self._control.linger = 300
        self.sockets.connect(self._control, run.control)
        self.watch(self._control, self._read_control)

    def __enter__(self) -> "Member":
        return self

    def __exit__(self, *error: object) -> None:
        self.sockets.close()

    def stop(self) -> None:
        self.is_stopped = True

    @property
    def is_running(self) -> bool:
        """False once told to stop, or if the launcher has gone without a word."""
        if time.monotonic() > self._checked_s + 0.5:
            self._checked_s, self.is_stopped = time.monotonic(), self.is_stopped or not self._run.is_alive
        return not self.is_stopped

    def join(self) -> Session:
        return self.ask(Join(self.name, self._outlets), Session, timeout_s=600)

    def join_as_node(self, ticket: str) -> None:
        self.tell(Join(self.name, self._outlets, ticket))

    def publish(self, packet: Packet) -> None:
        self._publishers[packet.topic].send(packet)
        self.sent[packet.topic] = packet.header.seq + 1

    def ignore(self, topics: frozenset[str]) -> None:
        """Leave these newest-only topics, and rejoin any others. What is sent meanwhile does not count as dropped."""
        if topics != self._ignored:
            self._ignored = topics
            self._early += self._connect(self._offered)

    @property
    def progress(self) -> Progress:
        return [(self.name, topic, count) for topic, count in self.sent.items()]

    def has_received(self, progress: Progress) -> bool:
        """Whether all of that has arrived, or was sent before this member subscribed."""
        heard = {(link.outlet.source, topic) for link in self._links.values() for topic in link.topics}
        return all(
            self.tally.reached((source, topic)) >= n for source, topic, n in progress if (source, topic) in heard
        )

    def poll(self, timeout_s: float) -> list[Packet]:
        """Wait at most this long for something to happen, and return any messages, in the order sent."""
        packets, self._early = self._early, []
        # What the last call returned has been handled by now, so this is the moment to tell anyone who waits for it.
        if self._waits and not packets:
            self._end_waits()
            timeout_s = min(timeout_s, 0.05)
        ready = zmq.zmq_poll(self._poll_list, 0 if packets else max(math.ceil(timeout_s * 1000), 0))
        for socket, _ in ready:
            if (handler := self._handlers.get(socket)) and (received := handler()):
                packets += received
        if len(ready) > 1:
            packets.sort(key=lambda packet: packet.header.stamp_ns)
        return packets

    def watch(self, socket: Any, handler: Callable[[], list[Packet] | None] | None) -> None:
        """Have `poll` call a handler when a socket is readable; None stops that."""
        if handler:
            self._handlers[socket] = handler
        else:
            del self._handlers[socket]
        self._poll_list = [(each, int(zmq.POLLIN)) for each in self._handlers]

    def when(self, condition: Callable[[], bool], timeout_s: float, action: Callable[[], None]) -> None:
        """Act once a condition holds, or the time is up."""
        self._waits.append((condition, time.monotonic() + timeout_s, action))

    def tell(self, request: Request) -> None:
        self._control.send(protocol.letter(0, request))

    def ask(self, request: Request, answer_type: type[T], timeout_s: float = 30) -> T:
        """Ask the launcher, and keep serving the bus until it answers."""
        number, deadline = next(self._numbers), time.monotonic() + timeout_s
        self._control.send(protocol.letter(number, request))
        held: list[Packet] = []
        while number not in self._replies:
            held += self.poll(0.2)
            if number in self._replies:
                break
            if not self.is_running:
                raise Finished("the graph has stopped")
            if time.monotonic() > deadline:
                raise Fatal(f"the graph '{self._run.name}' did not answer within {timeout_s:g} s")
        self._early = held
        reply = self._replies.pop(number)
        if reply.status:
            raise (UserError if reply.status == UserError.status else Fatal)(reply.error)
        return msgspec.msgpack.decode(reply.value, type=answer_type)

    def _end_waits(self) -> None:
        now_s, waits, self._waits = time.monotonic(), self._waits, []
        for condition, deadline, action in waits:
            if condition() or now_s > deadline:
                action()
            else:
                self._waits.append((condition, deadline, action))

    def _read_control(self) -> list[Packet] | None:
        number, request = protocol.read_letter(self._control.recv())

        def answer(value: Any) -> None:
            if number:
                self._control.send(protocol.letter(number, protocol.reply(value)))

        if isinstance(request, Reply):
            self._replies[number] = request
        elif isinstance(request, Stop):
            self.is_stopped = True
        elif isinstance(request, Wire):
            self.when(lambda: all(link.is_ready for link in self._links.values()), WIRING_S, lambda: answer(None))
            return self._connect(request.outlets)
        else:
            self.on_request(request, answer)
        return None

    def _answer_by_default(self, request: Request, answer: Callable[[Any], None]) -> None:
        if isinstance(request, protocol.Settle):
            self.when(lambda: self.has_received(request.progress), request.wait_s, lambda: answer([]))
        else:
            answer(None)

    def _connect(self, outlets: list[Outlet]) -> list[Packet]:
        """Match the links to the graph's outlets, and return what was left in those that go."""
        self._offered, last_words = outlets, []
        ignored = {each.address for each in outlets if each.is_newest and each.topics[0].name in self._ignored}
        addresses = {outlet.address for outlet in outlets} - ignored
        for address in self._links.keys() - addresses:
            link = self._links.pop(address)
            while address not in ignored and link.socket.poll(0):
                last_words += link.receive()
            self.watch(link.socket, None)
            link.socket.close()
        for outlet in outlets:
            self.topics |= {topic.name: topic for topic in outlet.topics}
            wanted = [each.name for each in outlet.topics if self._subscribes is None or each.name in self._subscribes]
            if wanted and outlet.address in addresses and outlet.address not in self._links:
                link = self._links[outlet.address] = Link(self.sockets, outlet, wanted, self.tally, deep=self._deep)
                self.watch(link.socket, link.receive)
        return last_words
