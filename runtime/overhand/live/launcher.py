"""The launcher: it starts a graph's nodes, wires them, keeps them running, changes them on request, and stops them."""

import asyncio
import dataclasses
import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from overhand import home, names
from overhand.changes import CHANGES, Change
from overhand.errors import Exit, Fatal, Finished, UserError
from overhand.graph.launch_file import Drafts
from overhand.graph.model import Graph, GraphNode
from overhand.graph.resolve import apply_options, draft_of, literal, option_value, read_parameter, resolve_node
from overhand.graph.wiring import check_wiring
from overhand.live import protocol, wire
from overhand.live.hub import Hub, NoAnswer, Peer
from overhand.live.member import Member
from overhand.live.player import Playback, Player
from overhand.live.process import Reaper
from overhand.live.protocol import SHADOW, Handover, Progress, Request, Session, Settle, Start, Stop
from overhand.live.recorder import Memory, Recorder, Tape
from overhand.live.run import Clock, Run
from overhand.live.supervisor import Slot, Worker
from overhand.message import Topic
from overhand.node import Role
from overhand.plan import Plan
from overhand.recording.format import Manifest
from overhand.runner import NEVER

log = logging.getLogger(__name__)
SETTLE_S = 1.0  # at the end, for the last messages to pass through
EXIT_S = 2.0  # and then for the nodes to tear down
CAPTURE_EXIT_S = 60.0  # a video takes time to finish


class Launcher:
    def __init__(self, plan: Plan, run: Run, playback: Playback, duration_ns: int | None) -> None:
        self._plan, self._run, self._playback = plan, run, playback
        self._end_ns = NEVER if duration_ns is None else playback.start_ns + duration_ns
        self._slots: dict[str, Slot] = {}
        self._workers: dict[str, Worker] = {}  # by ticket; candidates and shadows too
        self._threads: dict[str, threading.Thread] = {}
        self._clock: Clock | None = None
        self._driven_ns = playback.start_ns
        self._player: Player | None = None
        self._loop = asyncio.get_running_loop()
        self._outcome: asyncio.Future[Exit] = self._loop.create_future()

    def end(self, outcome: Exit) -> None:
        """End the run; the first reason given stands. Safe to call from any thread or a signal handler."""

        def decide() -> None:
            if not self._outcome.done():
                self._outcome.set_result(outcome)

        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(decide)

    async def run(self, open_tape: Callable[[], Tape | None]) -> Exit:
        self._reaper = Reaper(self._run.folder)
        self._hub = Hub(self._run, self._serve)
        try:
            self._home = self._plan.prepare_home(Path(self._run.folder, "home"))
            self._slots = {node.name: Slot(node, self._spawn) for node in self._plan.graph.in_flow_order()}
            self._recorder = Recorder(None, Memory(self._plan.manifest(self._playback.start_ns), self._plan.files))
            self._run.announce()
            self._hub.spawn(self._guarded(self._start(open_tape)))
            return await self._outcome
        finally:
            await self._shut_down()

    # Starting

    async def _start(self, open_tape: Callable[[], Tape | None]) -> None:
        await asyncio.gather(*(self._guarded(self._await_setup(slot)) for slot in self._slots.values()))
        if self._outcome.done():
            return
        self._recorder.tape = open_tape()
        await self._add_thread("recorder", self._recorder.run, [CHANGES], None)
        primers = None
        if recording := self._plan.recording:
            played = self._plan.played
            if self._playback.start_ns:
                primers = [wire.to_bytes(each.packet()) for each in recording.latched_before(self._playback.start_ns)]
            player = self._player = Player(recording, played, self._playback)
            done = Finished("")
            await self._add_thread("player", lambda member: player.run(member, lambda: self.end(done)), played.values())
        await self._rewire()
        self._clock = clock = Clock.starting_at(self._playback.start_ns)
        for slot in reversed(self._slots.values()):
            await self._begin(slot.worker, self._playback.start_ns, Handover(primers) if primers is not None else None)
            slot.state = "running"
            self._hub.spawn(self._guarded(self._supervise(slot)))
        for peer in self._guests("player"):
            await self._hub.tell(peer, Start(clock, self._playback.start_ns, self._end_ns))
        log.info("'%s' is running: %s", self._run.name, ", ".join(self._slots))
        if self._end_ns < NEVER and not self._playback.is_driven:
            await asyncio.sleep((self._end_ns - clock.now_ns()) / 1e9)
            self.end(Finished(""))

    async def _await_setup(self, slot: Slot) -> None:
        if not await slot.worker.ready():
            raise self._failure(slot.worker, "")

    def _spawn(self, node: GraphNode, folder: Path | None = None) -> Worker:
        context = self._plan.context(node, folder or self._home, realtime=True)
        if folder:
            context = dataclasses.replace(context, scratch=True)
        worker = Worker(self._run, node, context, self._reaper)
        self._workers[worker.ticket] = worker
        return worker

    async def _add_thread(
        self, name: str, work: Callable[[Member], None], publishes: Iterable[Topic], reads: Collection[str] | None = ()
    ) -> None:
        def run() -> None:
            try:
                with Member(self._run, name, publishes, reads, deep=True) as member:
                    work(member)
            except Exit as error:
                self.end(error)
            except BaseException:
                self.end(Fatal(f"the {name} crashed"))
                raise

        self._threads[name] = threading.Thread(target=run, name=name, daemon=True)
        self._threads[name].start()
        while not self._guests(name):
            await asyncio.sleep(0.002)

    async def _begin(self, worker: Worker, at_ns: int, handover: Handover | None) -> None:
        assert self._clock
        is_driven = self._playback.is_driven and worker.node.spec.role is Role.PURE
        end_ns = NEVER if self._playback.is_driven else self._end_ns
        await self._hub.tell(worker.peer, Start(self._clock, at_ns, end_ns, handover, is_driven))

    async def _rewire(self) -> None:
        stalled = {slot.worker.peer for slot in self._slots.values() if slot.status().state == "stalled"}
        patient = {worker.peer for worker in self._workers.values() if worker.joined.done()} - stalled
        await self._hub.rewire(lambda peer: peer in patient or peer.name in self._threads)

    def _guests(self, name: str | None = None) -> list[Peer]:
        """The members that are not nodes."""
        nodes = {worker.peer for worker in self._workers.values() if worker.joined.done()}
        return [peer for peer in self._hub.peers.values() if peer not in nodes and name in (None, peer.name)]

    def _now_ns(self) -> int:
        return self._driven_ns if self._playback.is_driven or not self._clock else self._clock.now_ns()

    async def _guarded(self, work: Any) -> None:
        try:
            await work
        except Exit as error:
            self.end(error)
            await self._outcome
        except Exception:
            log.exception("the launcher has a fault")
            self.end(Fatal("the launcher crashed"))

    # Keeping the nodes running

    async def _supervise(self, slot: Slot) -> None:
        while True:
            worker = slot.worker
            await worker.watch()
            async with slot.lock:
                if self._outcome.done():
                    return
                if slot.worker is worker:
                    await self._restart(slot)

    async def _restart(self, slot: Slot) -> None:
        last_ns = slot.worker.stats.last_ns
        while True:
            failed = slot.worker
            self._forget(failed)
            if failed.end or (delay_s := slot.back_off_s()) is None:
                raise self._failure(failed, "" if failed.node.spec.restart == "never" else " again and again")
            slot.state, slot.restarts = "restarting", slot.restarts + 1
            log.warning("'%s' %s; restarting it", slot.node.name, failed.fate)
            await asyncio.sleep(delay_s)
            if self._outcome.done():
                return
            slot.worker = self._spawn(slot.node)
            if await slot.worker.ready():
                break
        await self._rewire()
        handover = self._last_known(slot.node.name)
        handover.crashed, handover.last_ns, first_ns = True, max(handover.last_ns, last_ns), self._now_ns()
        await self._begin(slot.worker, first_ns, handover)
        self._note(Change("restart", slot.node.name, slot.node.spec, handover.last_ns, first_ns))
        slot.state = "running"

    def _last_known(self, name: str) -> Handover:
        """A node's state as far as the recorder heard it."""
        packets = [packet for (source, _), packet in list(self._recorder.last.items()) if source == name]
        return Handover(
            latched=[wire.to_bytes(packet) for packet in packets if packet.body],
            sent={packet.topic: packet.header.seq + 1 for packet in packets},
            last_ns=max((packet.header.origin_ns for packet in packets), default=-1),
        )

    def _failure(self, worker: Worker, how_often: str) -> Exit:
        if worker.end:
            kind = {0: Finished, UserError.status: UserError}.get(worker.end.status, Fatal)
            return kind(worker.end.message and f"{worker.node.name}: {worker.end.message}")
        return Fatal(f"node '{worker.node.name}' failed{how_often}: it {worker.fate}")

    def _forget(self, worker: Worker) -> None:
        self._workers.pop(worker.ticket, None)
        if worker.joined.done():
            self._hub.drop(worker.peer)

    def _note(self, change: Change) -> None:
        self._recorder.changes.put((self._now_ns(), change))

    # Requests

    async def _serve(self, peer: Peer, request: Request) -> Any:
        worker = next((w for w in self._workers.values() if w.joined.done() and w.peer is peer), None)
        match request:
            case protocol.Pulse() if worker:
                worker.stats, worker.pulse_s = request.stats, time.monotonic()
            case protocol.End() if request.ticket in self._workers:
                self._workers[request.ticket].end = request
            case protocol.Join():
                return await self._admit(peer, request)
            case protocol.Describe():
                return self._session()
            case Settle():
                self._driven_ns = max(self._driven_ns, request.time_ns or 0)
                await self._settle(request.progress, request.time_ns, wait_s=30)
            case protocol.Swap():
                return await (self._shadow(peer, request) if request.shadow else self._swap(request))
            case protocol.Tune():
                return await self._tune(request)
        return None

    async def _admit(self, peer: Peer, join: protocol.Join) -> Session:
        peer.name, peer.outlets = join.name, join.outlets
        if join.ticket in self._workers:
            self._hub.peers[peer.identity] = peer
            self._workers[join.ticket].joined.set_result(peer)
        elif join.name in self._threads:
            self._hub.peers[peer.identity] = peer
        else:
            while not self._clock:
                await asyncio.sleep(0.05)
            self._hub.peers[peer.identity] = peer
            await self._rewire()
        return self._session()

    def _graph(self, *replacements: GraphNode) -> Graph:
        nodes = {name: self._slots[name].node for name in self._plan.graph.nodes}
        return dataclasses.replace(self._plan.graph, nodes=nodes | {node.name: node for node in replacements})

    def _session(self) -> Session:
        tape, nodes = self._recorder.tape, [slot.status() for slot in self._slots.values()]
        manifest = Manifest.of(self._graph(), self._plan.seed)
        now_ns, recording = self._now_ns(), tape.status if tape else ""
        return Session(
            manifest, str(self._home), self._clock, nodes, self._hub.outlets, now_ns, self._plan.scratch, recording
        )

    def _slot(self, name: str) -> Slot:
        if not self._clock:
            raise Fatal("the graph is still starting; try again in a moment")
        return self._slots[names.choose(name, self._slots, "node")]

    def _candidate(self, slot: Slot, swap: protocol.Swap) -> GraphNode:
        """The node that a swap asks for, checked against the rest of the graph."""
        name, folder = slot.node.name, Path(swap.folder)
        draft = draft_of(slot.node.spec, f"'{name}'")
        draft.change_type(literal(swap.use, f"swap {name} {swap.use}", folder))
        apply_options(Drafts("", {name: draft}), (), [f"{name}.{option}" for option in swap.params], folder)
        node = resolve_node(name, draft)
        if node.spec.role is Role.SIMULATOR and not self._plan.scratch:
            raise UserError("a simulator cannot be swapped in here: its players would play for the real bankrolls")
        check_wiring(self._graph(node), self._plan.played.values())
        return node

    async def _try_out(self, node: GraphNode, folder: Path | None = None) -> Worker:
        worker = self._spawn(node, folder)
        if not await worker.ready():
            self._forget(worker)
            raise Fatal(f"the new node {worker.fate}. The old one is still running.")
        await self._rewire()
        return worker

    async def _swap(self, swap: protocol.Swap) -> int:
        """The new node is wired and queueing its inputs before the old one stops, and skips what that one handled."""
        slot = self._slot(swap.node)
        async with slot.lock:
            node = self._candidate(slot, swap)
            new, old = await self._try_out(node), slot.worker
            try:
                handover = await self._hub.ask(old.peer, protocol.Retire(), Handover, old.node.spec.timeout_s)
            except NoAnswer:
                old.process.kill()
                handover = self._last_known(node.name)
            slot.worker = new
            await self._begin(new, handover.last_ns + 1 if node.spec.role is Role.PURE else self._now_ns(), handover)
            self._note(Change("swap", node.name, node.spec, handover.last_ns, handover.last_ns + 1))
            log.info("'%s' is now %s", node.name, node.spec.use)
            self._hub.spawn(self._dismiss(old))
            return handover.last_ns + 1

    async def _dismiss(self, worker: Worker) -> None:
        await worker.finish(EXIT_S)
        self._forget(worker)
        await self._rewire()

    async def _shadow(self, asker: Peer, swap: protocol.Swap) -> int:
        """Run a candidate beside the live node, on topics of its own, for as long as the asker stays."""
        slot = self._slot(swap.node)
        node = self._candidate(slot, swap)
        if node.spec.role is not Role.PURE:
            raise UserError("only a pure node can run as a shadow: an edge node would act on the world")
        renamed = {port: SHADOW + node.topic(port) for port in node.outputs}
        spec = msgspec.structs.replace(node.spec, remap=node.spec.remap | renamed)
        folder = Path(self._run.folder, f"shadow-{asker.identity.hex()}")
        home.restore(home.snapshot(self._home), folder)
        worker = await self._try_out(GraphNode(node.name, spec), folder)
        inherited = [[SHADOW.encode() + topic, *rest] for topic, *rest in self._last_known(node.name).latched]
        start_ns = self._now_ns()
        await self._begin(worker, start_ns, Handover(inherited))

        async def accompany() -> None:
            while await self._hub.tell(asker, protocol.Describe()) and not worker.process.exited.done():
                await asyncio.sleep(0.3)
            await self._hub.tell(asker, protocol.End(f"the shadow {worker.fate}", Fatal.status))
            await self._hub.tell(worker.peer, Stop())
            await self._dismiss(worker)

        self._hub.spawn(accompany())
        return start_ns

    async def _tune(self, tune: protocol.Tune) -> Any:
        slot = self._slot(tune.node)
        async with slot.lock:
            node = slot.node
            typed = option_value(tune.value, f"{node.name}.{tune.parameter}={tune.value}", Path(tune.folder))
            name, value = read_parameter(node.name, node.interface, tune.parameter, typed)
            spec = msgspec.structs.replace(node.spec, params=node.spec.params | {name: value})
            request = protocol.SetParameter(name, value)
            last_ns = await self._hub.ask(slot.worker.peer, request, int | str, node.spec.timeout_s)  # type: ignore[arg-type]
            if isinstance(last_ns, str):
                raise UserError(f"'{node.name}' refused the value and keeps the old one: {last_ns}")
            slot.worker.node = dataclasses.replace(node, spec=spec)
            self._note(Change("param", node.name, spec, last_ns, last_ns + 1, name))
            log.info("%s.%s is now %s", node.name, name, value)
            return value

    async def _settle(self, progress: Progress, time_ns: int | None, wait_s: float) -> Progress:
        """Follow what has been sent through the graph, node by node."""
        deadline_s = self._loop.time() + wait_s
        for slot in self._slots.values():
            is_wanted = self._outcome.done() or slot.node.spec.role is Role.PURE
            if slot.state == "running" and is_wanted and not slot.worker.process.exited.done():
                left_s = max(deadline_s - self._loop.time(), 0.05)
                with suppress(NoAnswer):
                    request = Settle(progress, time_ns, left_s)
                    progress = progress + await self._hub.ask(slot.worker.peer, request, Progress, left_s + 0.05)
                if self._outcome.done():
                    await self._hub.tell(slot.worker.peer, Stop())
        return progress

    # Stopping

    async def _shut_down(self) -> None:
        """Sources stop first and the recorder last, so that what was captured is also handled and recorded."""
        self.end(Finished(""))
        await self._outcome
        progress = await self._settle(self._player.progress if self._player else [], None, SETTLE_S)
        for peer in self._guests():
            if peer.name == "recorder" or peer.name.startswith("record-"):
                with suppress(NoAnswer):
                    await self._hub.ask(peer, Settle(progress, wait_s=SETTLE_S), Progress, SETTLE_S + 0.2)
        for peer in list(self._hub.peers.values()):
            await self._hub.tell(peer, Stop())
        grace_s = CAPTURE_EXIT_S if self._plan.options.captures else EXIT_S
        await asyncio.gather(*(each.finish(grace_s * each.joined.done()) for each in list(self._workers.values())))
        for thread in self._threads.values():
            await asyncio.to_thread(thread.join, 30)
        for slot in self._slots.values():
            if drops := ", ".join(f"{count} of {what}" for what, count in slot.worker.stats.drops.items() if count):
                log.info("'%s' dropped %s", slot.node.name, drops)
        await self._hub.close()
        self._reaper.close()
