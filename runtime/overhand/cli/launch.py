"""`overhand launch`."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from overhand import names, system
from overhand.cli import options as shared
from overhand.errors import Fatal, Finished, UserError

if TYPE_CHECKING:
    from overhand.live.player import Playback
    from overhand.plan import Plan
    from overhand.remote.link import Link

STUCK_S = 2.0


def launch(
    graph: shared.GraphName,
    use: shared.Use = None,
    set_: shared.Set = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Record every message.")] = None,
    topics: shared.Topics = None,
    play: Annotated[Path | None, Option(metavar="FILE", help="Replace the devices by this recording.")] = None,
    rate: shared.Rate = 1.0,
    loop: shared.Loop = False,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    paused: shared.Paused = False,
    duration: shared.Duration = None,
    seed: shared.Seed = None,
    headless: Annotated[bool, Option("--headless", help="Draw windows off screen.")] = False,
    name: Annotated[str | None, Option(help="Name this run, for commands that act on it.")] = None,
    host: Annotated[str | None, Option(help="Run this host's nodes, for the main machine's launch.")] = None,
    lockstep: Annotated[bool, Option("--lockstep", help="Run in one process on a virtual clock.")] = False,
    screenshot: shared.Screenshot = None,
    video: shared.Video = None,
    force: shared.Force = False,
) -> None:
    """Run a graph, a process per node."""
    from overhand.cli.replay import check_captures, choose_playback
    from overhand.graph.launch_file import find_graph
    from overhand.plan import Options, plan_launch
    from overhand.recording.reader import Recording
    from overhand.recording.writer import check_target
    from overhand.remote.link import MainEnded, links_of

    duration_ns = None if duration is None else shared.to_ns(duration, "--duration")
    if topics and not record:
        raise UserError("--topics chooses what is recorded; add --record FILE")
    if lockstep and (rate != 1 or loop or paused):
        raise UserError("--lockstep runs once through, as fast as it can; leave out --rate, --loop and --paused")
    with ExitStack() as stack:
        recording = stack.enter_context(Recording(play)) if play else None
        playback = choose_playback(recording, rate, loop, start, end, paused)
        is_headless = headless or lockstep or not system.has_display()
        plan = plan_launch(graph, Options(use or (), set_ or (), (), seed, is_headless, screenshot, video), recording)
        check_captures(plan, force)
        known = [*plan.graph.published, *plan.played]
        kept = [names.choose(topic, known, "topic for --topics:") for topic in shared.comma_list(topics)] or None
        if record:
            check_target(record, force, [play] if play else [])
        if host and (play or lockstep or record or duration is not None):
            raise UserError("a host follows the main machine; give --play, --lockstep, --record and --duration there")
        if lockstep:
            _run_lockstep(plan, playback, duration_ns, record, kept)
            return
        host = host and names.choose(host, plan.graph.hosts, "host")
        while True:
            with suppress(MainEnded):
                links = [] if play else links_of(plan.graph, find_graph(graph, Path()), host)
                _run_live(plan, name, playback, duration_ns, record, kept, links, host)


def _run_lockstep(
    plan: Plan, playback: Playback, duration_ns: int | None, record: Path | None, topics: list[str] | None
) -> None:
    from overhand.offline import run_offline
    from overhand.recording.writer import Writer

    start_ns = playback.start_ns
    end_ns = playback.end_ns if duration_ns is None else min(playback.end_ns, start_ns + duration_ns)
    try:
        with shared.patience(STUCK_S) as keep_going, ExitStack() as stack:
            writer = Writer(record, plan.manifest(start_ns), plan.files, force=True) if record else None
            if writer:
                stack.callback(writer.close)
            run_offline(
                plan, writer, topics=topics, start_ns=start_ns, end_ns=end_ns, keep_going=lambda _: keep_going()
            )
    except OSError as error:
        raise Fatal(f"cannot write {record}: {error.strerror}. What was written still opens.") from None


def _run_live(
    plan: Plan,
    name: str | None,
    playback: Playback,
    duration_ns: int | None,
    record: Path | None,
    topics: list[str] | None,
    links: list[Link],
    host: str | None,
) -> None:
    import asyncio

    from overhand.live.launcher import Launcher
    from overhand.live.recorder import Tape
    from overhand.live.run import Run, running
    from overhand.recording.writer import Writer

    taken = {run.name for run in running()}
    if name in taken:
        raise UserError(f"a graph named '{name}' is already running; choose another --name")
    numbered = (plan.graph.name, *(f"{plan.graph.name}-{number}" for number in range(2, len(taken) + 3)))
    run = Run.create(name or next(each for each in numbered if each not in taken))

    def open_tape() -> Tape | None:
        if record:
            return Tape(Writer(record, plan.manifest(playback.start_ns), plan.files, force=True), record, topics)
        return None

    async def run_graph() -> None:
        launcher = Launcher(plan, run, playback, duration_ns, links, host)
        with shared.on_interrupt(lambda: launcher.end(Finished(""))):
            raise await launcher.run(open_tape)

    try:
        # ZeroMQ needs a selector loop, which is not the default on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(run_graph())
    finally:
        run.remove()
