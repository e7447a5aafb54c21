"""Drives one node: the same code in its own process, in lockstep and in a unit test."""

import gc
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from overhand.codec import BadMessage, Decoder, encode
from overhand.graph.model import GraphNode
from overhand.message import Delivery, Header, Message, Packet
from overhand.node import Context, Node, Output
from overhand.node_files import neighbours

NEVER = 2**63


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Keep what is made here from the garbage collector: a pass over the libraries' objects stalls a frame by 40 ms."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@dataclass
class Timer:
    call: Callable[[], None]
    hz: float
    phase: float
    count: int = 0

    @property
    def due_ns(self) -> int:
        return round((self.count + self.phase) * 1e9 / self.hz)

    def skip_to(self, time_ns: int) -> int:
        """Make the next tick the first at or after a time, and return how many were passed over."""
        before = self.count
        self.count = max(before, int(time_ns * self.hz / 1e9))
        self.count += self.due_ns < time_ns
        return self.count - before


class Runner:
    """Builds a node, calls its handlers and timers, and stamps what it sends."""

    def __init__(
        self, placed: GraphNode, context: Context, publish: Callable[[Packet], None], now_ns: Callable[[], int]
    ) -> None:
        self.placed, self._publish, self._now_ns = placed, publish, now_ns
        self._folder = placed.folder
        neighbours.enter(self._folder)
        self._interface = interface = placed.interface
        self.sent: dict[str, int] = {}  # topic: the next sequence number
        self.latched_outputs: dict[str, Packet] = {}
        self.latched_inputs: dict[str, Packet] = {}
        self.last_origin_ns = -1
        self._held: list[tuple[str, Message]] | None = []  # what `setup` sends waits for the start
        self._read_in_setup: set[str] = set()
        self._latched_topics = {t.name for t in placed.inputs.values() if t.delivery is Delivery.LATCHED}

        self.node = node = placed.build()
        node.context, node.origin_ns, node._devices = context, 0, []
        self._outputs: dict[str, Output[Any]] = {port: Output(partial(self._send, port)) for port in interface.outputs}
        for port, output in self._outputs.items():
            setattr(node, port, output)
        self._handlers: dict[str, list[tuple[Decoder[Any], Callable[[Any], None], str | None]]] = {}
        for port, declared in interface.inputs.items():
            handler = Decoder(declared.type), getattr(node, f"on_{port}"), declared.only_while
            self._handlers.setdefault(placed.topic(port), []).append(handler)
        self._switched = [topic for topic, ports in self._handlers.items() if all(switch for *_, switch in ports)]
        self.timers = self._make_timers()

    def setup(self) -> None:
        """Call the node's `setup`, noting which parameters it reads: changing one of those must repeat it."""
        node_class, read = type(self.node), self._read_in_setup

        def spy(node: Node, name: str) -> Any:
            read.add(name)
            return node_class.__getattribute__(node, name)

        self.node.__class__ = type(node_class.__name__, (node_class,), {"__getattribute__": spy})
        try:
            self.node.setup()
        finally:
            self.node.__class__ = node_class

    def start(self, at_ns: int = 0, inherited: Iterable[Packet] | None = None, *, crashed: bool = False) -> None:
        """Begin at a time on the run's clock; with `inherited`, carry on from a predecessor's latched messages."""
        self.node.origin_ns = at_ns
        for timer in self.timers:
            timer.skip_to(at_ns)
        resumed = set()
        for packet in inherited or ():
            for port, message_type in self._interface.outputs.items():
                if self.placed.topic(port) == packet.topic and message_type.delivery is Delivery.LATCHED:
                    self._outputs[port].latest = Decoder(message_type)(packet)
                    self.latched_outputs[packet.topic] = packet
                    self.sent[packet.topic] = max(self.sent.get(packet.topic, 0), packet.header.seq + 1)
                    resumed.add(port)
        held, self._held = self._held or [], None
        for port, message in held:
            if port not in resumed or type(self.node).resume is Node.resume:
                self._send(port, message, None)
        if inherited is not None:
            self.node.resume(crashed=crashed)

    def reads(self, topic: str) -> bool:
        return topic in self._handlers

    @property
    def unwanted_topics(self) -> frozenset[str]:
        """Those whose handlers are all switched off just now."""
        return frozenset(
            topic for topic in self._switched if not any(self._is_on(switch) for *_, switch in self._handlers[topic])
        )

    def _is_on(self, switch: str | None) -> bool:
        return switch is None or bool(getattr(self.node, switch))

    def deliver(self, packet: Packet) -> None:
        if packet.topic in self._latched_topics:
            self.latched_inputs[packet.topic] = packet
        for decode, handler, switch in self._handlers.get(packet.topic, ()):
            if self._is_on(switch):
                self.call(packet.header.origin_ns, handler, decode(packet))

    def call(self, origin_ns: int, handler: Callable[..., None], *arguments: Any) -> None:
        self.node.origin_ns = origin_ns
        self.last_origin_ns = max(self.last_origin_ns, origin_ns)
        neighbours.enter(self._folder)
        handler(*arguments)

    @property
    def next_tick_ns(self) -> int:
        return min([timer.due_ns for timer in self.timers], default=NEVER)

    def tick(self) -> None:
        """Run the timer that is due first."""
        timer = min(self.timers, key=lambda timer: timer.due_ns)
        due_ns = timer.due_ns
        timer.count += 1
        self.call(due_ns, timer.call)

    @property
    def devices(self) -> list[tuple[Generator[Any, None, None], Callable[[Any], None]]]:
        return self.node._devices

    def needs_new_setup(self, parameter: str) -> bool:
        return parameter in self._read_in_setup and type(self.node).retune is Node.retune

    def set_parameter(self, name: str, value: Any) -> None:
        """Change a parameter for which `needs_new_setup` is false."""
        before = getattr(self.node, name)
        setattr(self.node, name, self._interface.parameters[name].convert(value, strict=False))
        try:
            self.node.check_parameters()
            self.node.retune(name)
        except Exception:
            setattr(self.node, name, before)
            raise
        if name in self._interface.timers.values():
            self.timers = self._make_timers()
            for timer in self.timers:
                timer.skip_to(self.last_origin_ns + 1)

    def _make_timers(self) -> list[Timer]:
        node, phases = self.node, self._interface.phases
        return [
            Timer(getattr(node, method), getattr(node, hz) if isinstance(hz, str) else hz, phases[method])
            for method, hz in self._interface.timers.items()
        ]

    def _send(self, port: str, message: Message, origin_ns: int | None) -> None:
        message_type = self._interface.outputs[port]
        if not isinstance(message, message_type):
            raise TypeError(f"output '{port}' carries {message_type.__name__}, not {type(message).__name__}")
        if self._held is not None:
            self._held.append((port, message))
            return
        topic = self.placed.topic(port)
        origin_ns = self.node.origin_ns if origin_ns is None else max(int(origin_ns), 0)
        seq = self.sent.get(topic, 0)
        try:
            packet = encode(topic, Header(self.placed.name, seq, self._now_ns(), origin_ns), message)
        except BadMessage as error:
            raise ValueError(str(error)) from None  # the sender's fault, so it gets a traceback
        self.sent[topic] = seq + 1
        if message_type.delivery is Delivery.LATCHED:
            packet.arrays = [array.copy() for array in packet.arrays]
            self._outputs[port].latest, self.latched_outputs[topic] = message, packet
        self._publish(packet)
