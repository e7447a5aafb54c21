"""The nodes of a running graph: starting them, wiring them, and restarting those that fail."""

import asyncio
import dataclasses
import logging
from contextlib import suppress
from pathlib import Path

from overhand.changes import Change
from overhand.errors import Exit, Fatal, Finished, UserError
from overhand.graph.model import Graph, GraphNode
from overhand.live import wire
from overhand.live.hub import Hub, NoAnswer, Peer
from overhand.live.process import Reaper
from overhand.live.protocol import Handover, Progress, Settle, Start, Stop
from overhand.live.recorder import RECORDER, Recorder
from overhand.live.run import Clock, Run
from overhand.live.supervisor import Slot, Worker
from overhand.node import Role
from overhand.plan import Plan
from overhand.runner import NEVER

log = logging.getLogger(__name__)
EXIT_S = 2.0  # for a node to tear down
HEAR_S = 1.0


class Crew:
    def __init__(self, plan: Plan, run: Run, hub: Hub, recorder: Recorder, reaper: Reaper) -> None:
        self.plan, self.hub = plan, hub
        self.home = plan.prepare_home(Path(run.folder, "home"))
        self.slots: dict[str, Slot] = {}
        self.workers: dict[str, Worker] = {}  # by ticket; candidates and shadows too
        self.clock: Clock | None = None
        self.end_ns = NEVER
        #: In a replay off real time, how far the player has come.
        self.driven_ns: int | None = None
        self.is_stopping = False
        self._run, self._recorder, self._reaper = run, recorder, reaper

    @property
    def now_ns(self) -> int:
        return self.clock.now_ns() if self.clock and self.driven_ns is None else self.driven_ns or 0

    @property
    def peers(self) -> set[Peer]:
        return {worker.peer for worker in self.workers.values() if worker.joined.done()}

    def graph(self, *replacements: GraphNode) -> Graph:
        """The graph as it now stands, or as it would with some nodes replaced."""
        current = {node.name: node for node in (*(slot.node for slot in self.slots.values()), *replacements)}
        return dataclasses.replace(self.plan.graph, nodes=self.plan.graph.nodes | current)

    async def set_up(self, nodes: list[GraphNode]) -> None:
        """Start a process for each node, and wait for them all, or for the first to fail."""
        self.slots = {node.name: Slot(self.spawn(node)) for node in nodes}

        async def wait_for(worker: Worker) -> None:
            if not await worker.ready():
                raise _failure(worker, "")

        await asyncio.gather(*(wait_for(slot.worker) for slot in self.slots.values()))

    def spawn(self, node: GraphNode, scratch_home: Path | None = None) -> Worker:
        context = self.plan.context(node, scratch_home or self.home, realtime=True)
        context = dataclasses.replace(context, scratch=context.scratch or bool(scratch_home))
        worker = Worker(self._run, node, context, self._reaper)
        self.workers[worker.ticket] = worker
        # So that nobody waits for an answer from a process that has ended.
        worker.process.exited.add_done_callback(lambda _: self.hub.spawn(self._drop_soon(worker)))
        return worker

    async def _drop_soon(self, worker: Worker) -> None:
        await asyncio.sleep(0.1)  # its last answer may still be on its way
        if worker.joined.done():
            self.hub.drop(worker.peer)

    async def rewire(self) -> None:
        stalled = {slot.worker.peer for slot in self.slots.values() if slot.status().state == "stalled"}
        await self.hub.rewire(lambda peer: not peer.is_guest and peer not in stalled)

    async def begin(self, worker: Worker, at_ns: int, handover: Handover | None) -> None:
        assert self.clock
        is_driven = self.driven_ns is not None and worker.node.spec.role is Role.PURE
        await self.hub.tell(worker.peer, Start(self.clock, at_ns, self.end_ns, handover, is_driven))

    async def supervise(self, slot: Slot) -> None:
        while not self.is_stopping:
            worker = slot.worker
            await worker.watch()
            async with slot.lock:
                if slot.worker is worker and not self.is_stopping:
                    await self._restart(slot)

    async def _restart(self, slot: Slot) -> None:
        last_ns = slot.worker.stats.last_ns
        while True:
            failed = slot.worker
            self.forget(failed)
            fallback = slot.take_fallback()
            if (delay_s := 0 if fallback else None if failed.end else slot.back_off_s()) is None:
                raise _failure(failed, "" if failed.node.spec.restart == "never" else " again and again")
            slot.state, slot.restarts = "restarting", slot.restarts + 1
            cure = "going back to the node from before the swap" if fallback else "restarting it"
            log.warning("'%s' %s; %s", slot.node.name, failed.fate, cure)
            await asyncio.sleep(delay_s)
            if self.is_stopping:
                return
            slot.worker = self.spawn(fallback or slot.node)
            if await slot.worker.ready():
                break
        await self.rewire()
        handover, first_ns = self.last_known(slot.node.name), self.now_ns
        handover.crashed, handover.last_ns, handover.first_ns = True, max(handover.last_ns, last_ns), first_ns
        await self.begin(slot.worker, first_ns, handover)
        self.note(Change("restart", slot.node.name, slot.node.spec, handover.last_ns, first_ns))
        slot.state = "running"

    async def hear_out(self, worker: Worker) -> None:
        """Wait until a node has handled what it has received, and `last_known` has its results."""
        with suppress(NoAnswer):
            progress = await self.hub.ask(worker.peer, Settle([], wait_s=HEAR_S), Progress, 2 * HEAR_S)
            for peer in set(self.hub.peers.values()) - self.peers:
                if peer.name == RECORDER:
                    await self.hub.ask(peer, Settle(progress, wait_s=HEAR_S), Progress, 2 * HEAR_S)

    def last_known(self, name: str) -> Handover:
        """A node's state as far as the recorder heard it."""
        packets = [packet for (source, _), packet in list(self._recorder.last.items()) if source == name]
        return Handover(
            latched=[wire.to_bytes(packet) for packet in packets if packet.body],
            sent={packet.topic: packet.header.seq + 1 for packet in packets},
            last_ns=max((packet.header.origin_ns for packet in packets), default=-1),
        )

    def note(self, change: Change) -> None:
        self._recorder.changes.put((self.now_ns, change))

    def forget(self, worker: Worker) -> None:
        self.workers.pop(worker.ticket, None)
        if worker.joined.done():
            self.hub.drop(worker.peer)

    async def dismiss(self, worker: Worker) -> None:
        """See out a node that has been told to go."""
        await worker.finish(EXIT_S)
        self.forget(worker)
        await self.rewire()

    async def settle(self, progress: Progress, time_ns: int | None, wait_s: float) -> Progress:
        """Follow what has been sent through the graph, node by node. At the end of the run, stop each in its turn."""
        loop = asyncio.get_running_loop()
        deadline_s = loop.time() + wait_s
        for slot in self.slots.values():
            is_wanted = self.is_stopping or slot.node.spec.role is Role.PURE
            if is_wanted and slot.state == "running" and not slot.worker.process.exited.done():
                left_s = max(deadline_s - loop.time(), 0.05)
                with suppress(NoAnswer):
                    request = Settle(progress, time_ns, left_s, then_stop=self.is_stopping)
                    progress = progress + await self.hub.ask(slot.worker.peer, request, Progress, left_s + 0.05)
        return progress

    async def stop(self, grace_s: float) -> None:
        for peer in self.peers:
            await self.hub.tell(peer, Stop())
        await asyncio.gather(*(each.finish(grace_s * each.joined.done()) for each in list(self.workers.values())))
        for slot in self.slots.values():
            if slot.state == "running" and slot.worker.was_hung:
                log.warning("'%s' did not stop within %g s, and was killed", slot.node.name, grace_s)
            if drops := ", ".join(f"{count} of {what}" for what, count in slot.worker.stats.drops.items() if count):
                log.info("'%s' dropped %s", slot.node.name, drops)

    def failure_at_exit(self) -> Exit | None:
        """A node that failed while the run was ending, which no restart will hide."""
        failed = (slot.worker for slot in self.slots.values() if slot.state == "running" and slot.worker.has_failed)
        return next((_failure(worker, "") for worker in failed), None)


def _failure(worker: Worker, how_often: str) -> Exit:
    if worker.end:
        kind = {0: Finished, UserError.status: UserError}.get(worker.end.status, Fatal)
        return kind(worker.end.message and f"{worker.node.name}: {worker.end.message}")
    return Fatal(f"node '{worker.node.name}' failed{how_often}: it {worker.fate}")
