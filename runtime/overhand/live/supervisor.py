"""Keeping one node running: its process, its restarts, and its replacement."""

import asyncio
import logging
import secrets
import signal
import time
from contextlib import suppress
from typing import Any

import msgspec

from overhand.graph.model import GraphNode
from overhand.live.hub import Peer
from overhand.live.process import Process, Reaper
from overhand.live.protocol import Assignment, End, NodeStatus, Stats
from overhand.live.run import Run
from overhand.node import Context

log = logging.getLogger(__name__)
SETUP_S = 180.0  # a first run may compile
MAX_QUICK_FAILURES = 5
#: A node that ran this long starts its count of failures again. One killed from outside was not at fault.
FORGIVE_S = 30.0
FORGIVE_KILLED_S = 0.2


class Worker:
    """One process that runs a node."""

    def __init__(self, run: Run, node: GraphNode, context: Context, reaper: Reaper) -> None:
        self.node, self.ticket = node, secrets.token_hex(8)
        plain_context = msgspec.to_builtins(context, enc_hook=str)
        self.process = Process(
            Assignment(run, self.ticket, node.name, node.spec, node.source, plain_context), node.name, reaper
        )
        self.joined: asyncio.Future[Peer] = asyncio.get_running_loop().create_future()
        self.end: End | None = None
        self.stats = Stats()
        self.pulse_s = self.started_s = time.monotonic()
        self.was_hung = False

    @property
    def peer(self) -> Peer:
        return self.joined.result()

    async def ready(self) -> bool:
        """Wait until the node is set up. False if it ends or never gets there."""
        either: list[asyncio.Future[Any]] = [self.joined, self.process.exited]
        await asyncio.wait(either, timeout=SETUP_S, return_when=asyncio.FIRST_COMPLETED)
        if self.joined.done() and not self.process.exited.done():
            self.pulse_s = self.started_s = time.monotonic()
            return True
        await self.finish(0)
        return False

    async def watch(self) -> None:
        """Return when the process has ended, ending it if it hangs."""
        silent_s = 0.0
        while not self.process.exited.done():
            last_pulse_s = self.pulse_s
            await asyncio.wait([self.process.exited], timeout=0.5)
            # Counted in our own turns, so that a suspended laptop does not look like a hung node.
            silent_s = silent_s + 0.5 if self.pulse_s == last_pulse_s else 0
            if silent_s >= self.node.spec.timeout_s:
                self.was_hung = True
                self.process.kill()
        await asyncio.sleep(0.05)  # its last words may still be on their way

    async def finish(self, grace_s: float) -> None:
        await asyncio.wait([self.process.exited], timeout=grace_s)
        self.was_hung |= not self.process.exited.done()
        self.process.kill()
        await asyncio.wait([self.process.exited], timeout=1)
        await asyncio.sleep(0.05 if not self.joined.done() else 0)

    @property
    def has_failed(self) -> bool:
        """Whether it ended itself with an error."""
        return bool(self.end.status) if self.end else self.process.exited.done() and self.process.exited.result() == 1

    @property
    def was_killed(self) -> bool:
        return not self.was_hung and self.process.exited.done() and self.process.exited.result() in (-9, -15)

    @property
    def fate(self) -> str:
        """How the process ended, to follow the node's name."""
        if self.end:
            return f"stopped: {self.end.message}"
        if self.was_hung or not self.process.exited.done():
            return "stopped answering"
        status = self.process.exited.result()
        with suppress(ValueError):
            return f"was ended by {signal.Signals(-status).name}"
        return f"crashed: {self.process.last_errors[-1]}" if status and self.process.last_errors else "exited"


class Slot:
    """A node's place in the graph, which outlasts its processes."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.state = "starting"
        self.restarts = 0
        self.lock = asyncio.Lock()  # held while the node is being swapped, tuned or restarted
        #: What to go back to if a node that has just been swapped in fails.
        self.fallback: GraphNode | None = None
        self._quick_failures = 0

    @property
    def node(self) -> GraphNode:
        return self.worker.node

    def take_fallback(self) -> GraphNode | None:
        fallback, self.fallback, worker = self.fallback, None, self.worker
        is_at_fault = not worker.was_killed and not (worker.end and worker.end.status == 0)
        return fallback if is_at_fault and time.monotonic() - worker.started_s < FORGIVE_S else None

    def back_off_s(self) -> float | None:
        """After a failure: how long to wait before a restart, or None to give up."""
        lived_s = time.monotonic() - self.worker.started_s if self.worker.joined.done() else 0
        if lived_s > (FORGIVE_KILLED_S if self.worker.was_killed else FORGIVE_S):
            self._quick_failures = 0
        self._quick_failures += 1
        if self.node.spec.restart == "never" or self._quick_failures >= MAX_QUICK_FAILURES:
            return None
        return 0.1 * 2.0 ** (self._quick_failures - 1)

    def status(self) -> NodeStatus:
        worker, state = self.worker, self.state
        if state == "running" and worker.process.exited.done():
            state = "restarting"
        elif state == "running" and time.monotonic() - worker.pulse_s > 3:
            state = "stalled"
        inputs = [topic.name for topic in self.node.inputs.values()]
        return NodeStatus(
            self.node.name, self.node.spec.use, worker.process.pid, state, self.restarts, inputs, worker.stats
        )
