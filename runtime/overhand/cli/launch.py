"""`overhand launch`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from overhand import names, system
from overhand.cli import options as shared
from overhand.cli import signals
from overhand.errors import Fatal, Finished, UserError

if TYPE_CHECKING:
    from overhand.live.player import Playback
    from overhand.plan import Plan
    from overhand.recording.writer import Writer
    from overhand.remote.link import Link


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
    from overhand.recording.writer import Writer, check_target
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
            inputs = [find_graph(graph, Path()), *filter(None, [play])]
            check_target(record, force, inputs, also_written=[screenshot, video])
        if host and (play or lockstep or record or duration is not None):
            raise UserError("a host follows the main machine; give --play, --lockstep, --record and --duration there")

        def open_writer() -> Writer | None:
            if not record:
                return None
            return Writer(record, plan.manifest(playback.start_ns, is_live=not lockstep), plan.files, force=force)

        if lockstep:
            _run_lockstep(plan, playback, duration_ns, open_writer, kept)
            return
        host = host and names.choose(host, plan.graph.hosts, "host")
        while True:
            with suppress(MainEnded):
                links = [] if play else links_of(plan.graph, find_graph(graph, Path()), host)
                _run_live(plan, name, playback, duration_ns, open_writer, kept, links, host)


def _run_lockstep(
    plan: Plan,
    playback: Playback,
    duration_ns: int | None,
    open_writer: Callable[[], Writer | None],
    topics: list[str] | None,
) -> None:
    from overhand.offline import run_offline

    def open_until_the_end() -> Writer | None:
        if writer := open_writer():
            stack.callback(writer.close)
        return writer

    start_ns = playback.start_ns
    end_ns = playback.end_ns if duration_ns is None else min(playback.end_ns, start_ns + duration_ns)
    try:
        with signals.patience() as go_on, ExitStack() as stack:
            run_offline(
                plan, open_until_the_end, topics=topics, start_ns=start_ns, end_ns=end_ns, keep_going=lambda _: go_on()
            )
    except OSError as error:
        raise Fatal(f"cannot write the recording: {error.strerror}. What was written still opens.") from None


def _run_live(
    plan: Plan,
    name: str | None,
    playback: Playback,
    duration_ns: int | None,
    open_writer: Callable[[], Writer | None],
    topics: list[str] | None,
    links: list[Link],
    host: str | None,
) -> None:
    import asyncio

    from overhand.live.launcher import Launcher
    from overhand.live.recorder import Tape
    from overhand.live.run import Run, running

    taken = {run.name for run in running()}
    if name in taken:
        raise UserError(f"a graph named '{name}' is already running; choose another --name")
    numbered = (plan.graph.name, *(f"{plan.graph.name}-{number}" for number in range(2, len(taken) + 3)))
    run = Run.create(name or next(each for each in numbered if each not in taken))

    def open_tape() -> Tape | None:
        return Tape(writer, topics) if (writer := open_writer()) else None

    async def run_graph() -> None:
        launcher = Launcher(plan, run, playback, duration_ns, links, host)
        with signals.on_interrupt(lambda: launcher.end(Finished(""))):
            raise await launcher.run(open_tape)

    try:
        # ZeroMQ needs a selector loop, which is not the default on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(run_graph())
    finally:
        run.remove()
