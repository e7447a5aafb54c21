"""`overhand rerun`, and the options that every kind of replay shares."""

from __future__ import annotations

import logging
import math
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from overhand import terminal
from overhand.cli import options as shared
from overhand.cli.compare import Tolerance, Within, report_differences
from overhand.errors import Exit, UserError
from overhand.node import Role

if TYPE_CHECKING:
    from overhand.live.player import Playback
    from overhand.plan import Options, Plan
    from overhand.recording.reader import Recording

log = logging.getLogger(__name__)


def rerun(
    file: shared.RecordingPath,
    graph: Annotated[str | None, Option(help="The graph to run. [default: the recorded one]")] = None,
    only: Annotated[str | None, Option(metavar="A,B", help="Run only these nodes.")] = None,
    use: shared.Use = None,
    set_: shared.Set = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Record what the nodes read and wrote.")] = None,
    diff: Annotated[bool, Option("--diff", help="Compare the results with the recorded ones.")] = False,
    tolerance: Tolerance = 0.0,
    within: Within = 0.0,
    json: shared.Json = False,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    seed: shared.Seed = None,
    allow: Annotated[list[str] | None, Option(help="Trust a node file or path that a recorded change names.")] = None,
    pdb: Annotated[bool, Option("--pdb", help="Open the debugger if a node crashes.")] = False,
    screenshot: shared.Screenshot = None,
    video: shared.Video = None,
    force: shared.Force = False,
) -> None:
    """Push a recording through a graph's pure nodes, as fast as they go and the same way every time."""
    from overhand.plan import Options, plan_rerun
    from overhand.recording.reader import Recording
    from overhand.recording.writer import check_target

    if json and not diff:
        raise UserError("--json is for the comparison; add --diff")
    terminal.log_labelled(quiet=diff, keep_stdout_clean=diff)
    with Recording(file) as recording, tempfile.TemporaryDirectory(prefix="overhand-") as scratch:
        window = choose_window(recording, start, end)
        options = Options(use or (), set_ or (), allow or (), seed, True, screenshot, video)
        plan_with = partial(plan_rerun, recording, graph, shared.comma_list(only), start_ns=window[0])
        plan = plan_with(options)
        check_captures(plan, force)
        if output:
            check_target(output, force, [file])
        if not diff:
            _run(plan, window, output, None, pdb)
            return
        unchanged = _plan_baseline(recording, plan, plan_with, window[0])
        before = Path(scratch, "before.mcap") if unchanged else file
        after = output or Path(scratch, "after.mcap")
        with redirect_stdout(sys.stderr if json else sys.stdout):
            if unchanged:
                _run(unchanged, window, before, _remade(plan), pdb)
            _run(plan, window, after, None if output else _remade(plan), pdb)
        if not _report(plan, before, after, tolerance, within, as_json=json):
            if not unchanged and (caveat := _why_unrepeatable(recording, window[0])):
                log.warning("%s", caveat)
            raise Exit


def _remade(plan: Plan) -> list[str]:
    return list(plan.graph.without(Role.WINDOW).published)


def _why_unrepeatable(recording: Recording, start_ns: int) -> str | None:
    if start_ns:
        return f"the nodes start afresh at {start_ns / 1e9:.1f} s, which alone can make them differ"
    if recording.manifest.is_live:
        return "this ran live, where nodes can skip frames, which alone can make a rerun differ"
    return None


def _plan_baseline(
    recording: Recording, plan: Plan, plan_with: Callable[[Options], Plan], start_ns: int
) -> Plan | None:
    """A rerun without the changes, where the recorded results cannot show what those do. None compares with them."""
    from overhand.plan import without_changes

    has_results = not recording.topics.keys().isdisjoint(_remade(plan))
    if has_results and not _why_unrepeatable(recording, start_ns):
        return None
    try:
        if options := without_changes(recording, plan.options, start_ns):
            return plan_with(options)
        reason = "add --use or --set, to compare runs with and without it"
    except UserError as error:
        reason = str(error)
    if not has_results:
        raise UserError(f"{recording.path} holds none of these nodes' results; {reason}")
    return None


def _report(plan: Plan, before: Path, after: Path, tolerance: float, within_s: float, *, as_json: bool) -> bool:
    """Returns whether the plan's nodes gave the same in both."""
    from overhand.recording.reader import Recording

    feed = plan.feed
    assert feed
    with Recording(before) as old, Recording(after) as new:
        return report_differences(
            old,
            new,
            _remade(plan),
            tolerance,
            within_s,
            as_json=as_json,
            # A live run's timers stop at its end, and a rerun's only with its last message.
            end_ns=feed.recording.last_origin_ns + 1,
            # A topic may also have publishers that are not rerun.
            is_compared=lambda message: not feed.is_absent(message.source),
        )


def _run(plan: Plan, window: tuple[int, int], target: Path | None, topics: list[str] | None, debug: bool) -> None:
    from overhand.offline import run_offline
    from overhand.recording.writer import new_recording

    assert plan.feed
    start_ns, end_ns = window
    with ExitStack() as stack:
        manifest = plan.manifest(start_ns, min(end_ns, plan.feed.recording.manifest.end_ns))
        writer = stack.enter_context(new_recording(target, manifest, plan.files)) if target else None
        total_ns = None if debug else min(plan.feed.recording.end_ns, end_ns) - start_ns
        show = stack.enter_context(shared.progress("rerunning", total_ns)) if total_ns else None

        def keep_going(now_ns: int) -> bool:
            if show:
                show(now_ns - start_ns)
            return True

        run_offline(
            plan, lambda: writer, topics=topics, start_ns=start_ns, end_ns=end_ns, keep_going=keep_going, debug=debug
        )


def choose_window(recording: Recording, start: float | None, end: float | None) -> tuple[int, int]:
    """The stretch of a recording between `--start` and `--end`."""
    from overhand.recording.format import MAX_TIME_NS

    start_ns = max(shared.to_ns(start or 0, "--start"), recording.manifest.start_ns)
    end_ns = MAX_TIME_NS if end is None else shared.to_ns(end, "--end")
    if (start and start_ns > recording.end_ns) or start_ns >= end_ns:
        first_s, last_s = recording.manifest.start_ns / 1e9, recording.end_ns / 1e9
        raise UserError(
            f"nothing lies between --start and --end: {recording.path} runs {first_s:.1f} to {last_s:.1f} s"
        )
    return start_ns, end_ns


def choose_playback(
    recording: Recording | None, rate: float, loop: bool, start: float | None, end: float | None, paused: bool
) -> Playback:
    from overhand.live.player import Playback

    if not recording:
        if rate != 1 or loop or paused or start is not None or end is not None:
            raise UserError("--rate, --loop, --start, --end and --paused control a replay; add --play FILE")
        return Playback()
    if math.isnan(rate) or rate <= 0:
        raise UserError("--rate must be above zero")
    return Playback(rate, loop, *choose_window(recording, start, end), paused)


def check_captures(plan: Plan, force: bool) -> None:
    from overhand.recording.writer import check_target

    windows = [node for node in plan.graph.nodes.values() if node.spec.role is Role.WINDOW]
    if plan.options.captures and not windows:
        raise UserError("this graph has no window, so there is no picture to save")
    for window in windows:
        context = plan.context(window, Path(), realtime=False)
        for path, endings in ((context.screenshot, (".png",)), (context.video, (".mp4", ".gif"))):
            if path:
                if path.suffix.lower() not in endings:
                    raise UserError(f"{path.name} must end in {' or '.join(endings)}")
                check_target(path, force)
