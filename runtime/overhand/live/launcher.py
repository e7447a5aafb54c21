"""The launcher: it brings a run up, answers requests while it lasts, and takes it down."""

import asyncio
import dataclasses
import logging
import secrets
import threading
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from overhand import system
from overhand.changes import CHANGES
from overhand.errors import Exit, Fatal, Finished
from overhand.live import alterations, protocol, wire
from overhand.live.crew import EXIT_S, Crew
from overhand.live.hub import Hub, NoAnswer, Peer
from overhand.live.member import Member
from overhand.live.player import Playback, Player
from overhand.live.process import Reaper
from overhand.live.protocol import Handover, Progress, Request, Session, Settle, Start, Stop
from overhand.live.recorder import RECORDER, Memory, Recorder, Tape
from overhand.live.run import Clock, Run
from overhand.message import Topic
from overhand.plan import Plan
from overhand.recording.format import Manifest
from overhand.remote.link import Link
from overhand.runner import NEVER

log = logging.getLogger(__name__)
SETTLE_S = 1.0  # at the end, for the last messages to pass through
CAPTURE_EXIT_S = 60.0  # a video takes time to finish


class Launcher:
    def __init__(
        self,
        plan: Plan,
        run: Run,
        playback: Playback,
        duration_ns: int | None,
        links: Sequence[Link] = (),
        host: str | None = None,
    ) -> None:
        """With `links`, this launcher runs only the nodes of one machine: `host`, or else the main one."""
        self._run, self._playback, self._links, self._host = run, playback, links, host
        self._end_ns = NEVER if duration_ns is None else playback.start_ns + duration_ns
        self._threads: dict[str, threading.Thread] = {}
        self._player: Player | None = None
        self._loop = asyncio.get_running_loop()
        self._outcome: asyncio.Future[Exit] = self._loop.create_future()
        self._reaper, self._hub = Reaper(run.folder), Hub(run, self._serve)
        self._recorder = Recorder(Memory(plan.manifest(playback.start_ns, is_live=True), plan.files))
        self._crew = Crew(plan, run, self._hub, self._recorder, self._reaper)

    def end(self, outcome: Exit) -> None:
        """End the run; the first reason given stands. Safe to call from any thread or a signal handler."""

        def decide() -> None:
            if not self._outcome.done():
                self._crew.is_stopping = True
                self._outcome.set_result(outcome)

        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(decide)

    async def run(self, open_tape: Callable[[], Tape | None]) -> Exit:
        self._run.announce()
        starting = asyncio.ensure_future(self._guarded(self._start(open_tape)))
        outcome = await self._outcome
        starting.cancel()
        await self._shut_down(outcome)
        return outcome if outcome.status else self._crew.failure_at_exit() or outcome

    async def _guarded(self, work: Awaitable[None]) -> None:
        try:
            await work
        except Exit as error:
            self.end(error)
        except Exception:
            log.exception("the launcher has a fault")
            self.end(Fatal("the launcher crashed"))

    async def _start(self, open_tape: Callable[[], Tape | None]) -> None:
        crew, playback = self._crew, self._playback
        for link in self._links:
            link.ours.seed = crew.plan.seed
            work = partial(link.run, on_clock=lambda clock: self._loop.call_soon_threadsafe(self._adjust, clock))
            await self._add_thread(f"link-{link.peer}", work, link.publishes.values(), link.reads)
        if self._host:
            await _until(lambda: self._links[0].is_known)
            crew.plan = dataclasses.replace(crew.plan, seed=self._links[0].theirs.seed)
        await crew.set_up((crew.plan.graph.on_host(self._host) if self._links else crew.plan.graph).in_flow_order())
        await self._add_thread(RECORDER, self._recorder.run, [CHANGES], None)
        inherited = await self._add_player()
        await crew.rewire()
        for link in self._links:
            link.ours.is_ready = True
        await _until(lambda: all(link.theirs.clock if self._host else link.theirs.is_ready for link in self._links))

        self._recorder.tape = open_tape()  # only now, so that a run that fails to start replaces no file
        crew.clock = clock = (self._host and self._links[0].theirs.clock) or Clock.starting_at(playback.start_ns)
        crew.driven_ns, crew.end_ns = (playback.start_ns, NEVER) if playback.is_driven else (None, self._end_ns)
        for link in self._links:
            link.ours.clock = clock
        for slot in reversed(crew.slots.values()):
            await crew.begin(slot.worker, clock.now_ns() if self._host else playback.start_ns, inherited)
            slot.state = "running"
            self._hub.spawn(self._guarded(crew.supervise(slot)))
        for peer in self._named("player"):
            await self._hub.tell(peer, Start(clock, playback.start_ns, self._end_ns))
        log.info("'%s' is running: %s", self._run.name, ", ".join(crew.slots))
        if crew.end_ns < NEVER:
            await asyncio.sleep((crew.end_ns - clock.now_ns()) / 1e9)
            self.end(Finished())

    async def _add_player(self) -> Handover | None:
        """Returns what the nodes inherit, if the replay begins in the middle of a run."""
        plan, start_ns = self._crew.plan, self._playback.start_ns
        if not plan.feed:
            return None
        latched = [wire.to_bytes(each.packet()) for each in plan.feed.recording.latched_before(start_ns)]
        self._player = Player(plan.feed, self._playback)
        work = partial(self._player.run, on_done=lambda: self.end(Finished()))
        await self._add_thread("player", work, plan.feed.topics.values())
        return Handover(latched) if start_ns else None

    async def _add_thread(
        self, name: str, work: Callable[[Member], None], publishes: Iterable[Topic], reads: Collection[str] | None = ()
    ) -> None:
        def run() -> None:
            if name == RECORDER:
                system.give_way()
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
        await _until(lambda: bool(self._named(name)))

    def _named(self, prefix: str) -> list[Peer]:
        """The members, other than nodes, whose names begin so."""
        return [peer for peer in set(self._hub.peers.values()) - self._crew.peers if peer.name.startswith(prefix)]

    def _adjust(self, clock: Clock) -> None:
        if self._crew.clock:
            self._crew.clock = clock
            for peer in self._crew.peers:
                self._hub.spawn(self._hub.tell(peer, protocol.Adjust(clock)))

    async def _serve(self, peer: Peer, request: Request) -> Any:
        crew = self._crew
        if isinstance(request, protocol.Swap | protocol.Tune) or request == protocol.Describe(started=True):
            await _until(lambda: crew.clock is not None and all(s.state != "starting" for s in crew.slots.values()))
        match request:
            case protocol.Pulse() if worker := crew.workers.get(request.ticket):
                worker.stats, worker.pulse_s = request.stats, time.monotonic()
            case protocol.End() if worker := crew.workers.get(request.ticket):
                worker.end = request
            case protocol.Join():
                await self._admit(peer, request)
                return None if request.ticket else self._session()
            case protocol.Describe():
                return self._session()
            case Settle() if not crew.is_stopping:
                if crew.driven_ns is not None:
                    crew.driven_ns = max(crew.driven_ns, request.time_ns or 0)
                await crew.settle(request.progress, request.time_ns, wait_s=30)
            case protocol.Swap() if request.shadow:
                return await alterations.shadow(crew, request, peer, Path(self._run.folder, secrets.token_hex(4)))
            case protocol.Swap():
                return await alterations.swap(crew, request)
            case protocol.Tune():
                return await alterations.tune(crew, request)
        return None

    async def _admit(self, peer: Peer, join: protocol.Join) -> None:
        peer.name, peer.outlets = join.name, join.outlets
        peer.is_guest = not join.ticket and join.name not in self._threads
        if peer.is_guest:
            await _until(lambda: bool(self._crew.clock))
        self._hub.peers[peer.identity] = peer
        if worker := self._crew.workers.get(join.ticket):
            worker.joined.set_result(peer)
        elif peer.is_guest:
            await self._crew.rewire()

    def _session(self) -> Session:
        crew, tape = self._crew, self._recorder.tape
        return Session(
            manifest=Manifest.of(crew.graph(), crew.plan.seed, is_live=True),
            home=str(crew.home),
            clock=crew.clock,
            nodes=[slot.status() for slot in crew.slots.values()],
            outlets=self._hub.outlets,
            now_ns=crew.now_ns,
            is_scratch=crew.plan.scratch,
            recording=tape.status if tape else "",
            recording_path=str(tape.path.absolute()) if tape else "",
            last_mark=self._recorder.last_mark,
            sources={name: node.source for name, node in crew.graph().nodes.items() if node.source},
        )

    async def _shut_down(self, outcome: Exit) -> None:
        """Sources stop first and recorders last, so that what was captured is also handled and recorded."""
        for link in self._links:
            link.ours.outcome = outcome
        if self._player:
            self._player.is_wanted = False
        progress = await self._crew.settle(self._player.progress if self._player else [], None, SETTLE_S)
        for peer in self._named("record"):
            with suppress(NoAnswer):
                await self._hub.ask(peer, Settle(progress, wait_s=SETTLE_S), Progress, SETTLE_S + 0.2)
        stopping = self._crew.stop(CAPTURE_EXIT_S if self._crew.plan.options.captures else EXIT_S)
        await asyncio.gather(stopping, self._stop_guests())
        await self._hub.close()
        self._reaper.close()

    async def _stop_guests(self) -> None:
        for _ in range(3000):
            for peer in self._named(""):
                await self._hub.tell(peer, Stop())
                self._hub.drop(peer)
            if not any(thread.is_alive() for thread in self._threads.values()):
                return
            await asyncio.sleep(0.01)


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(0.005)
