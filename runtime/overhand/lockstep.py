"""A whole graph in one process on a virtual clock: no drops, and the same result every time."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from overhand.changes import Change
from overhand.errors import UserError
from overhand.graph.model import Graph, GraphNode
from overhand.message import Delivery, Packet
from overhand.node import Context, Role
from overhand.runner import NEVER, Runner

MAX_MESSAGES_AT_ONE_INSTANT = 1_000_000


class Lockstep:
    """Handlers take no time here, and each message from outside is followed to its last effect before the next.

    At any one instant, edge nodes' timers come first, then their messages, then pure nodes' timers. A rerun has
    only those messages to go by, and so meets them in the same order.
    """

    def __init__(
        self,
        graph: Graph,
        context_of: Callable[[GraphNode], Context],
        on_sent: Callable[[Packet], None] = lambda packet: None,
        changes: Sequence[Change] = (),
    ) -> None:
        self.now_ns = 0
        self.busy = ""  # the node that was called last, to blame for a crash
        self.runners: dict[str, Runner] = {}
        self._graph, self._context_of, self._on_sent = graph, context_of, on_sent
        self._inner: deque[Packet] = deque()
        self._from_edges: list[tuple[int, int, Packet]] = []
        self._order = itertools.count()
        self._answering = False  # whether an edge node that sends now is answering the graph
        self._latched: dict[str, Packet] = {}
        self._latched_topics: set[str] = set()
        self._down_until_ns: dict[str, int] = {}
        self._changes = {name: deque(c for c in changes if c.node == name) for name in graph.nodes}

    def set_up(self) -> None:
        for node in self._graph.in_flow_order():
            self.runners[node.name] = self._set_up(node)

    def start(self, at_ns: int = 0, primers: Sequence[Packet] | None = None) -> None:
        """`primers` are the latched messages from before a start in the middle of a run."""
        self.now_ns = at_ns
        self._inner.extend(primers or ())
        for name, runner in self.runners.items():
            self.busy = name
            runner.start(at_ns, primers)
        self._settle(already_known=len(primers or ()))

    def __enter__(self) -> "Lockstep":
        return self

    def __exit__(self, *error: object) -> None:
        with ExitStack() as stack:
            for runner in reversed(self.runners.values()):
                stack.callback(self._tear_down, runner)

    def _tear_down(self, runner: Runner) -> None:
        blamed, self.busy = self.busy, runner.placed.name
        runner.node.teardown()
        self.busy = blamed

    @property
    def is_idle(self) -> bool:
        """Whether nothing more can happen without a message from outside."""
        return not self._from_edges and not any(runner.timers for runner in self.runners.values())

    def feed(self, packet: Packet) -> None:
        """Hand the graph a message from outside, at the time of its stamp."""
        self.run_until(packet.header.stamp_ns)
        self._inner.append(packet)
        self._settle(already_known=1)

    def run_until(self, end_ns: int) -> None:
        """Run everything that is due before a time."""
        while True:
            due = [
                (r.next_tick_ns, 2 * (r.node.role is Role.PURE), name) for name, r in self.runners.items() if r.timers
            ]
            if self._from_edges:
                due.append((self._from_edges[0][0], 1, ""))
            time_ns, rank, name = min(due, key=lambda event: event[:2], default=(NEVER, 0, ""))
            if time_ns >= end_ns:
                break
            self.now_ns = max(self.now_ns, time_ns)
            if not name:
                self._inner.append(heapq.heappop(self._from_edges)[2])
            elif (runner := self._runner_at(name, time_ns)).next_tick_ns == time_ns:
                self._answering = rank > 0
                runner.tick()
            self._settle()
        if end_ns < NEVER:
            self.now_ns = max(self.now_ns, end_ns)

    def _settle(self, already_known: int = 0) -> None:
        self._answering = True
        for count in itertools.count():
            if not self._inner:
                return
            packet = self._inner.popleft()
            if count > MAX_MESSAGES_AT_ONE_INSTANT:
                raise UserError(f"nodes keep answering each other on '{packet.topic}', so the clock cannot advance")
            if count >= already_known:
                self._on_sent(packet)
            origin_ns, is_latched = packet.header.origin_ns, packet.topic in self._latched_topics
            for name in self.runners:
                if self.runners[name].reads(packet.topic):
                    runner = self._runner_at(name, origin_ns)
                    if is_latched or origin_ns >= self._down_until_ns.get(name, 0):
                        runner.deliver(packet)
            if is_latched:
                self._latched[packet.topic] = packet

    def _set_up(self, node: GraphNode) -> Runner:
        self.busy = node.name
        is_pure = node.spec.role is Role.PURE
        now_ns = (lambda: self.now_ns) if is_pure else (lambda: self.now_ns + self._answering)
        runner = Runner(node, self._context_of(node), partial(self._publish, is_pure), now_ns)
        self._latched_topics |= {topic.name for topic in node.inputs.values() if topic.delivery is Delivery.LATCHED}
        runner.setup()
        if runner.devices:
            runner.node.teardown()
            raise UserError(f"'{node.name}' reads a real device, which cannot follow a virtual clock")
        return runner

    def _publish(self, is_pure: bool, packet: Packet) -> None:
        packet.arrays = [array.copy() for array in packet.arrays]  # the sender may reuse its buffers
        for array in packet.arrays:
            array.flags.writeable = False
        if is_pure:
            self._inner.append(packet)
        else:
            heapq.heappush(self._from_edges, (packet.header.stamp_ns, next(self._order), packet))

    def _runner_at(self, name: str, origin_ns: int) -> Runner:
        """A node as it was at a time, after the recorded changes until then."""
        self.busy, changes = name, self._changes[name]
        while changes and changes[0].last_ns < origin_ns:
            change, old = changes.popleft(), self.runners[name]
            if change.kind == "param" and not old.needs_new_setup(change.parameter):
                old.set_parameter(change.parameter, change.spec.params[change.parameter])
                continue
            old.node.teardown()
            new = self.runners[name] = self._set_up(GraphNode(name, change.spec))
            new.sent = old.sent
            new.start(change.first_ns, old.latched_outputs.values(), crashed=change.kind == "restart")
            self._down_until_ns[name] = change.first_ns if change.kind == "restart" else 0
            for packet in self._latched.values():
                new.deliver(packet)
        return self.runners[name]
