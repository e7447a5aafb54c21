"""`overhand score`."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from overhand import terminal
from overhand.cli import options as shared
from overhand.errors import UserError

if TYPE_CHECKING:
    from overhand.plan import Plan
    from overhand_messages.gestures import Action
    from overhand_nodes.practice.scoring import Score


def score(
    file: shared.RecordingPath,
    use: shared.Use = None,
    set_: shared.Set = None,
    graph: Annotated[str | None, Option(help="The graph to take the nodes from. [default: the recorded one]")] = None,
    only: Annotated[
        str | None, Option(metavar="A,B", help="The nodes to run. [default: vision, gesture and any that you change]")
    ] = None,
    json: shared.Json = False,
) -> None:
    """Score a vision or gesture node against the prompts in a recording of the practice graph."""
    import msgspec

    from overhand.graph.overrides import read_overrides
    from overhand.plan import Options, plan_rerun
    from overhand.recording.reader import Recording
    from overhand_messages.gestures import Trial
    from overhand_nodes.practice import scoring

    terminal.log_labelled(quiet=True, keep_stdout_clean=True)
    with Recording(file) as recording:
        trials = [trial for _, trial in scoring.read_topic(recording, "trials", Trial)]
        if not trials:
            raise UserError(f"{file} holds no finished trial; record some with: overhand launch practice --record FILE")
        changed = [override.node for override in read_overrides(use or (), set_ or ())]
        usual = ["vision", "gesture"] if "depth" in recording.topics else ["gesture"]
        nodes = shared.comma_list(only) or list(dict.fromkeys(usual + changed))
        plan = plan_rerun(recording, graph, nodes, Options(use or (), set_ or ()))
        if "actions" not in plan.graph.published or "trials" in plan.graph.published:
            raise UserError("the nodes to score must include one that publishes 'actions', and not the practice node")
        ours = scoring.score(scoring.relabel(trials, _rerun(plan, recording.end_ns)))
    recorded = scoring.score(trials)
    if json:
        print(msgspec.json.encode(msgspec.to_builtins(ours) | {"as_recorded": recorded}).decode())
    else:
        _report(ours, recorded)


def _rerun(plan: Plan, length_ns: int) -> list[tuple[int, Action]]:
    from overhand.offline import run_offline
    from overhand.recording.reader import Recording
    from overhand.recording.writer import new_recording
    from overhand_messages.gestures import Action
    from overhand_nodes.practice.scoring import read_topic

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "actions.mcap")
        with new_recording(path, plan.manifest(), {}) as writer, shared.progress("scoring", length_ns) as show:

            def keep_going(now_ns: int) -> bool:
                show(now_ns)
                return True

            run_offline(plan, lambda: writer, topics={"actions"}, keep_going=keep_going)
        with Recording(path) as result:
            return read_topic(result, "actions", Action)


def _report(ours: Score, recorded: Score) -> None:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {actions}" for actions, count in counts.items())

    def summary(each: Score) -> str:
        share = "no gesture asked for" if each.recognised is None else f"{each.recognised:.1%} recognised"
        return f"{share}, {each.wrong_actions} wrong action{'s' * (each.wrong_actions != 1)}"

    rows: list[list[object]] = [
        [prompt, listed(counts), listed(recorded.outcomes[prompt])] for prompt, counts in ours.outcomes.items()
    ]
    shared.print_table(["prompt", "these nodes", "as recorded"], rows)
    for trial in ours.failed:
        span = f"{trial.start_ns / 1e9:.1f} to {trial.end_ns / 1e9:.1f} s"
        print(f"trial {trial.number} ({span}): {trial.prompt} gave {' '.join(trial.actions) or 'nothing'}")
    print(f"{ours.trials} trials: {summary(ours)} (as recorded: {summary(recorded)})")
