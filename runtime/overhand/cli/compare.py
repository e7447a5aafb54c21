"""`overhand diff`, and the reports of `rerun --diff` and `swap --shadow`."""

from __future__ import annotations

import heapq
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from overhand import names
from overhand.cli import options as shared
from overhand.cli import signals
from overhand.cli.recordings import print_json
from overhand.errors import Exit, Fatal, UserError

if TYPE_CHECKING:
    from overhand.live.protocol import Request, Swap
    from overhand.recording.compare import Comparison
    from overhand.recording.format import Stored
    from overhand.recording.reader import Recording

Tolerance = Annotated[float, Option(min=0, help="Measurements that differ by no more than this are the same.")]
Within = Annotated[float, Option(min=0, max=60, metavar="S", help="Messages this near in time are simultaneous.")]
SHOWN, SHOWN_EVENTS, KEPT = 3, 30, 1000


def diff(
    before: Annotated[Path, Argument(metavar="A")],
    after: Annotated[Path, Argument(metavar="B")],
    topics: shared.Topics = None,
    tolerance: Tolerance = 0.0,
    within: Within = 0.0,
    json: shared.Json = False,
) -> None:
    """Compare the topics that two recordings share. The exit status is 1 if they differ."""
    from overhand.recording.reader import Recording

    with Recording(before) as old, Recording(after) as new:
        both = [name for name in old.topics if name in new.topics]
        chosen = [names.choose(name, both, "shared topic") for name in shared.comma_list(topics)]
        if not report_differences(old, new, chosen or list(old.topics | new.topics), tolerance, within, as_json=json):
            raise Exit


def report_differences(
    old: Recording,
    new: Recording,
    topics: Sequence[str],
    tolerance: float,
    within_s: float,
    *,
    as_json: bool,
    end_ns: int = 2**62,
    is_compared: Callable[[Stored], bool] | None = None,
) -> bool:
    """Returns whether the two are the same."""
    from overhand.changes import CHANGES
    from overhand.recording.compare import Comparison

    topics = [name for name in topics if name != CHANGES.name]
    common = {name: new.topics[name] for name in topics if name in old.topics and name in new.topics}
    if not common:
        raise Fatal(f"{old.path} and {new.path} have no topic in common")
    comparison = Comparison(common, tolerance, within_s, KEPT)
    spans = {(each.manifest.start_ns, each.manifest.end_ns) for each in (old, new)}
    start_ns, end_ns = max(first for first, _ in spans), min(end_ns, *(last for _, last in spans))
    if start_ns >= end_ns:
        raise UserError(f"{old.path} and {new.path} cover different times")
    if len(spans) > 1:
        last_ns = min(end_ns, max(old.end_ns, new.end_ns))
        print(f"comparing {start_ns / 1e9:.1f} to {last_ns / 1e9:.1f} s, which both cover", file=sys.stderr)

    def side(number: int, recording: Recording) -> Iterator[tuple[int, Stored]]:
        messages = filter(is_compared, recording.messages(common, start_ns))
        return ((number, message) for message in messages if start_ns <= message.origin_ns < end_ns)

    with shared.progress("comparing", min(old.end_ns, end_ns)) as show:
        for number, message in heapq.merge(side(0, old), side(1, new), key=lambda item: item[1].origin_ns):
            comparison.add(number, message)
            show(message.origin_ns)
    comparison.settle()
    _conclude(comparison, [name for name in topics if name not in common], as_json)
    return comparison.is_same


def _conclude(comparison: Comparison, left_out: list[str], as_json: bool) -> None:
    reports = comparison.reports
    if as_json:
        topics = {
            name: {"compared": report.compared, "different": report.different, "summary": report.lines()}
            for name, report in reports.items()
        }
        examples = sorted((each for report in reports.values() for each in report.examples), key=lambda d: d.time_s)
        facts = {"same": comparison.is_same, "topics": topics, "not_compared": left_out}
        print_json(facts | {"differences": [asdict(each) for each in examples]})
    else:
        for name, report in reports.items():
            if report.different:
                print(f"{name}: " + f"\n{' ' * len(name)}  ".join(report.lines()))
                examples = sorted(report.examples, key=lambda each: ("came" in each.text, each.time_s))
                shown = sorted(
                    examples[: SHOWN if report.noun in ("frames", "messages") else SHOWN_EVENTS],
                    key=lambda each: each.time_s,
                )
                print("".join(f"  {each}\n" for each in shown), end="")
                if report.different > len(shown):
                    print("  ...")
        if same := [f"{name} ({report.compared})" for name, report in reports.items() if not report.different]:
            print(f"{'no differences' if comparison.is_same else 'the same'}: {', '.join(same)}")
        if left_out:
            print(f"not compared, as only one side has them: {', '.join(left_out)}")


def follow_shadow(name: str | None, swap: Swap, duration_s: float | None, *, as_json: bool) -> None:
    """Report a shadow's disagreements with the live node as they come, and sum them up at the end."""
    from overhand.live.guest import describe_run, guest
    from overhand.live.protocol import SHADOW, End
    from overhand.live.supervisor import SETUP_S
    from overhand.recording.compare import Comparison
    from overhand.recording.format import Stored

    nodes = describe_run(name).graph.nodes
    node = names.choose(swap.node, nodes, "node")
    outputs = {topic.name: topic for topic in nodes[node].outputs.values()}
    if not outputs:
        raise UserError(f"'{node}' publishes nothing, so there is nothing to compare")
    comparison, told = Comparison(outputs, examples=KEPT), dict.fromkeys(outputs, 0)

    def on_request(request: Request, answer: Any) -> None:
        if isinstance(request, End):
            raise Fatal(request.message)

    heard = [*outputs, *(SHADOW + topic for topic in outputs)]
    with guest(name, "shadow", subscribes=heard) as member, signals.until_interrupted():
        member.on_request = on_request
        member.join()
        start_ns = reached_ns = member.ask(swap, int, SETUP_S + 30)
        deadline_s = time.monotonic() + (float("inf") if duration_s is None else duration_s)
        while member.is_running and time.monotonic() < deadline_s:
            for packet in member.poll(0.2):
                is_shadow, packet.topic = packet.topic.startswith(SHADOW), packet.topic.removeprefix(SHADOW)
                if packet.header.origin_ns >= start_ns and packet.header.source == node:
                    comparison.add(is_shadow, Stored.of(packet))
                    reached_ns = max(reached_ns, packet.header.origin_ns)
            comparison.settle(reached_ns - 10**9)  # what is more recent may still be on its way
            for topic, report in comparison.reports.items():
                if len(report.examples) > told[topic] and not as_json:
                    print(f"{topic}: {report.examples[-1]}", flush=True)
                told[topic] = len(report.examples)
    _conclude(comparison, [], as_json)
    if not comparison.is_same:
        raise Exit
