"""Scoring actions against a recording's trials."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct, structs

from overhand import Message
from overhand.codec import Decoder
from overhand.recording.reader import Recording
from overhand_messages.gestures import Action, Trial
from overhand_nodes.practice.outcome import count_wrong, result_of

M = TypeVar("M", bound=Message)


class Score(Struct):
    trials: int
    recognised: float | None  # the share of prompted gestures that gave their action and no other
    wrong_actions: int
    outcomes: dict[str, dict[str, int]]  # for each prompt, how often each series of actions came
    failed: list[Trial]


def read_topic(recording: Recording, topic: str, kind: type[M]) -> list[tuple[int, M]]:
    """Each message with its origin."""
    decode = Decoder(kind)
    packets = (message.packet() for message in recording.messages({topic}))
    return [(packet.header.origin_ns, decode(packet)) for packet in packets]


def relabel(trials: Iterable[Trial], actions: Sequence[tuple[int, Action]]) -> list[Trial]:
    """The trials as they would have gone with these actions."""
    result = []
    for trial in trials:
        own = [(ns, each) for ns, each in actions if each.seat == trial.seat and trial.start_ns < ns <= trial.end_ns]
        time_s = round((own[0][0] - trial.start_ns) / 1e9, 3) if own else None
        result.append(structs.replace(trial, actions=[each.action for _, each in own], time_s=time_s, reasons=[]))
    return result


def score(trials: Sequence[Trial]) -> Score:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for trial in sorted(trials, key=lambda trial: trial.prompt):
        outcomes[trial.prompt][" ".join(trial.actions) or "nothing"] += 1
    failed = [trial for trial in trials if result_of(trial.prompt, trial.actions) != "right"]
    asked, lost = (sum(trial.prompt != "nothing" for trial in group) for group in (trials, failed))
    return Score(
        len(trials),
        round(1 - lost / asked, 4) if asked else None,
        sum(count_wrong(trial.prompt, trial.actions) for trial in trials),
        {prompt: dict(counts.most_common()) for prompt, counts in outcomes.items()},
        failed,
    )
