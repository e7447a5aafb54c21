"""A node's process: its loop, its devices' threads and its pulse."""

import dataclasses
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from overhand import system, terminal
from overhand.codec import BadMessage
from overhand.errors import Exit
from overhand.graph.model import GraphNode
from overhand.live import wire
from overhand.live.devices import Devices
from overhand.live.member import Member
from overhand.live.meter import Meter
from overhand.live.protocol import (
    Adjust,
    Assignment,
    CatchUp,
    End,
    Handover,
    Pulse,
    Request,
    Retire,
    SetParameter,
    Settle,
    Start,
)
from overhand.live.run import Clock
from overhand.message import Delivery, Packet
from overhand.node import Context, Role
from overhand.runner import NEVER, Runner, loading_for_good

PULSE_S = 0.25
#: A pure node's timer makes up for missed ticks, unless it is this far behind.
MAX_TIMER_LAG_NS = 1_000_000_000
MAX_WAIT_FOR_TICKS_NS = 20_000_000


class Host:
    def __init__(self, assignment: Assignment) -> None:
        self._placed = placed = GraphNode(assignment.name, assignment.spec, source=assignment.source)
        self._ticket = assignment.ticket
        self._context = msgspec.convert(assignment.context, Context, dec_hook=lambda _, text: Path(text))
        reads = {topic.name: topic for topic in placed.inputs.values()}
        self._latched_inputs = {name for name, topic in reads.items() if topic.delivery is Delivery.LATCHED}
        self._newest_inputs = {name for name, topic in reads.items() if topic.delivery is Delivery.NEWEST}
        self.member = Member(assignment.run, placed.name, placed.outputs.values(), reads)
        self.member.on_request = lambda request, answer: self._requests.append((request, answer))
        self._requests: deque[tuple[Request, Callable[[Any], None]]] = deque()
        self._start: Start | None = None
        self._clock = Clock(0)
        self._driven_ns = self._spare_ns = 0
        self._waiting: deque[Packet] = deque()
        self._done_by_predecessor: dict[tuple[str, str], int] = {}
        self._lost_before_ns = 0
        self._complained_of: set[tuple[str, str]] = set()
        self._meter = Meter()
        self._devices = Devices(self.member, self._now_ns)

    def run(self) -> None:
        with loading_for_good():
            self._runner = self._set_up()
        try:
            self.member.join_as_node(self._ticket)
            next_pulse_s = next_tidy_s = 0.0
            while not self.member.is_stopped:
                if (now_s := time.monotonic()) >= next_pulse_s:
                    next_pulse_s = now_s + PULSE_S
                    self.member.tell(Pulse(self._meter.stats(self.member, self._runner.last_origin_ns), self._ticket))
                if now_s >= next_tidy_s:
                    next_tidy_s = now_s + system.TIDY_S
                    system.give_back_memory()
                self.member.tally.unwanted = unwanted = self._runner.unwanted_topics
                # Rejoining repeats the last frame and may miss the next, which a rerun would not do.
                if self._placed.spec.role is not Role.PURE:
                    self.member.ignore(unwanted)
                self._step(next_pulse_s - now_s)
        finally:
            self._tear_down()

    def _set_up(self) -> Runner:
        runner = Runner(self._placed, self._context, self.member.publish, self._now_ns)
        runner.setup()
        return runner

    def _tear_down(self) -> None:
        self._devices.close()
        self._runner.node.teardown()

    def _now_ns(self) -> int:
        return self._driven_ns if self._start and self._start.is_driven else max(self._clock.now_ns(), 0)

    def _step(self, patience_s: float) -> None:
        runner, start = self._runner, self._start
        due_ns = runner.next_tick_ns if start and runner.timers and not start.is_driven else NEVER
        if start and due_ns < start.end_ns:
            patience_s = min(patience_s, (due_ns - self._now_ns()) / 1e9)
        self._waiting += self.member.poll(0 if self._requests or (start and self._waiting) else patience_s)
        if start and not self.member.is_stopped:
            # A slow handler with a long queue must still send its pulse.
            deadline_s, self._spare_ns = time.monotonic() + PULSE_S, MAX_WAIT_FOR_TICKS_NS
            while self._waiting and time.monotonic() < deadline_s:
                self._handle(self._waiting.popleft())
            for handler, reading, origin_ns in self._devices.readings():
                runner.call(origin_ns, handler, reading)
            if due_ns < start.end_ns and runner.next_tick_ns <= self._now_ns():
                self._tick(start.end_ns)
        while self._requests and not (start and self._waiting and isinstance(self._requests[0][0], Retire)):
            self._obey(*self._requests.popleft())

    def _handle(self, packet: Packet) -> None:
        header = packet.header
        if packet.topic not in self._latched_inputs:
            is_done = header.seq < self._done_by_predecessor.get((header.source, packet.topic), 0)
            if is_done or header.origin_ns < self._lost_before_ns:
                return
        if self._start and self._start.is_driven:
            self._drive_to(header.stamp_ns)
        elif self._start and self._runner.timers and self._placed.spec.role is Role.PURE:
            self._tick_before(header.stamp_ns, self._start.end_ns)
        began_ns = self._now_ns()
        try:
            self._runner.deliver(packet)
        except BadMessage as error:  # the sender's fault, which should not stop this node
            self.member.tally.drops[packet.topic] += 1
            if (header.source, packet.topic) not in self._complained_of:
                self._complained_of.add((header.source, packet.topic))
                self._runner.node.log.warning("%s. Dropping all like it.", error)
        if packet.topic not in self.member.tally.unwanted:
            self._meter.note(packet.topic, header.origin_ns, began_ns, self._now_ns())

    def _tick_before(self, time_ns: int, end_ns: int) -> None:
        """Keep a late node's ticks and messages in a rerun's order, unless its timers are too slow to catch up."""
        while self._spare_ns > 0 and self._runner.next_tick_ns < min(time_ns, end_ns, began_ns := self._now_ns()):
            self._tick(end_ns)
            self._spare_ns -= self._now_ns() - began_ns

    def _tick(self, end_ns: int) -> None:
        now_ns = min(self._now_ns(), end_ns)
        for timer in self._runner.timers:
            lag_ns = MAX_TIMER_LAG_NS if self._placed.spec.role is Role.PURE else max(round(1e9 / timer.hz), 50_000_000)
            # A window that pumps its events late has lost nothing.
            if (skipped := timer.skip_to(now_ns - lag_ns)) and self._placed.spec.role not in (Role.WINDOW, Role.OUTPUT):
                self.member.tally.drops[f"{timer.call.__name__}()"] += skipped
        if self._runner.next_tick_ns < end_ns:
            self._runner.tick()

    def _drive_to(self, time_ns: int) -> None:
        while (due_ns := self._runner.next_tick_ns) < time_ns:
            self._driven_ns = max(self._driven_ns, due_ns)
            self._runner.tick()
        self._driven_ns = max(self._driven_ns, time_ns)

    def _obey(self, request: Request, answer: Callable[[Any], None]) -> None:
        member, runner = self.member, self._runner
        match request:
            case Start():
                self._begin(request)
                answer(None)
            case Settle():

                def settled() -> None:
                    if request.time_ns is not None and self._start and self._start.is_driven:
                        self._drive_to(request.time_ns)
                    answer(member.progress)
                    member.is_stopped |= request.then_stop

                member.when(
                    lambda: not self._waiting and member.has_received(request.progress), request.wait_s, settled
                )
            case CatchUp():
                member.when(self._has_caught_up, request.wait_s, lambda: answer(self._now_ns()))
            case Adjust():
                self._clock = request.clock
            case SetParameter():
                answer(self._set_parameter(request.name, request.value))
            case Retire():
                handled = [(source, topic, seq + 1) for (source, topic), (seq, _) in member.tally.seen.items()]
                latched = [wire.to_bytes(packet) for packet in runner.latched_outputs.values()]
                answer(Handover(latched, runner.sent, handled, runner.last_origin_ns))
                member.is_stopped = True

    def _has_caught_up(self) -> bool:
        assert self._start
        seen = self.member.tally.seen.items()
        stamps_ns = [stamp_ns for (_, topic), (_, stamp_ns) in seen if topic in self._newest_inputs]
        return not self._waiting and all(stamp_ns >= self._start.at_ns for stamp_ns in stamps_ns)

    def _begin(self, start: Start) -> None:
        self._start, self._clock, self._driven_ns = start, start.clock, start.at_ns
        handover, inherited = start.handover, None
        if handover:
            inherited = [wire.from_frames(frames) for frames in handover.latched]
            self._runner.sent = handover.sent
            self._runner.last_origin_ns = handover.last_ns
            self._done_by_predecessor = {(source, topic): count for source, topic, count in handover.handled}
            self._lost_before_ns = handover.first_ns
            for packet in inherited:
                if packet.topic in {topic.name for topic in self._placed.outputs.values()}:
                    packet.header.source = self._placed.name
                    self.member.publish(packet)
        self._runner.start(start.at_ns, inherited, crashed=bool(handover and handover.crashed))
        self._devices.open(self._runner.devices)

    def _set_parameter(self, name: str, value: Any) -> int | str:
        old, last_ns, before, refusal = self._runner, self._runner.last_origin_ns, self._placed, None
        spec = msgspec.structs.replace(before.spec, params=before.spec.params | {name: value})
        self._placed = dataclasses.replace(before, spec=spec)
        try:
            if not old.needs_new_setup(name):
                old.set_parameter(name, value)
                return last_ns
            self._tear_down()
            new = self._set_up()
        except Exception as error:
            self._placed, refusal = before, str(error) if isinstance(error, Exit) else repr(error)
            if not old.needs_new_setup(name):
                return refusal
            new = self._set_up()
        self._runner = new
        new.sent, new.last_origin_ns = old.sent, last_ns
        new.start(last_ns + 1, old.latched_outputs.values())
        for packet in old.latched_inputs.values():
            new.deliver(packet)
        self._devices.open(new.devices)
        return refusal or last_ns


def main() -> None:
    assignment = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Assignment)
    terminal.log_plainly()
    host = Host(assignment)
    signal.signal(signal.SIGTERM, lambda *_: host.member.stop())
    with host.member:
        try:
            host.run()
        except Exit as end:
            if not host.member.is_stopped or end.status:
                host.member.tell(End(str(end), end.status, assignment.ticket))


if __name__ == "__main__":
    main()
