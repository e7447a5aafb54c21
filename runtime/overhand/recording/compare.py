"""Comparing two streams of messages, matched by origin: two recordings, or a live node and its shadow."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from overhand import plugins
from overhand.codec import decode_plain
from overhand.message import Topic
from overhand.plain import to_json
from overhand.recording.format import Stored

#: How far a message may trail the stream before its twin is given up for lost.
PATIENCE_NS = 5 * 10**9


class Finding(NamedTuple):
    summary: str  # completes "... in 37 of 900 frames"
    text: str
    subject: str = ""  # such as "seat 2"


class Comparer:
    """Tells differences in a message type's own terms. Register a subclass under `overhand.comparers`, by type name.

    It is given plain dictionaries. Whatever it passes over is still found, and told by its field's name.
    """

    noun = "messages"
    #: For events: two with the same subject this close in time are one event, told differently.
    window_s = 0.0

    def subject(self, data: Any) -> str:
        return ""

    def name(self, data: Any) -> str:
        """A message that only one side has."""
        return "a message"

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        yield from ()


def field_differences(before: Any, after: Any, tolerance: float, path: str = "") -> Iterator[tuple[str, str]]:
    """Each field that differs, and how. A field that one side lacks is taken to be newer than the other side."""
    if isinstance(before, dict) and isinstance(after, dict):
        is_struct = before.keys() <= after.keys() or after.keys() <= before.keys()
        for key in before | after:
            if (key in before and key in after) or path or not is_struct:
                yield from field_differences(before.get(key), after.get(key), tolerance, f"{path}.{key}".lstrip("."))
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield path, f"{path} had a length of {len(before)}, now {len(after)}"
            return
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from field_differences(*pair, tolerance, f"{path}[{index}]")
    elif isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        if before.shape != after.shape:
            yield path, f"{path} had shape {before.shape}, now {after.shape}"
        elif count := np.count_nonzero(~np.isclose(before, after, rtol=0, atol=tolerance, equal_nan=True)):
            yield path, f"{path} differs in {count} of {before.size} values"
    elif not _is_same(before, after, tolerance):
        yield path, f"{path}: {to_json(before).decode()[:60]} became {to_json(after).decode()[:60]}"


def _is_same(before: Any, after: Any, tolerance: float) -> bool:
    """The tolerance is for measurements; counts must match."""
    if {type(before), type(after)} in ({float}, {float, int}):
        return before == after or abs(before - after) <= tolerance or (math.isnan(before) and math.isnan(after))
    return type(before) is type(after) and bool(before == after)


@dataclass(frozen=True)
class Difference:
    topic: str
    time_s: float
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.time_s:.1f} s{f', {self.subject}' if self.subject else ''}: {self.text}"


@dataclass
class TopicReport:
    noun: str
    compared: int = 0
    different: int = 0
    summaries: Counter[str] = field(default_factory=Counter)
    examples: list[Difference] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [f"{text} in {count} of {self.compared} {self.noun}" for text, count in self.summaries.most_common()]


class Comparison:
    """Feed it both sides roughly in time order. It holds only the last few seconds."""

    def __init__(
        self, topics: Mapping[str, Topic], tolerance: float = 0, within_s: float = 0, examples: int = 10
    ) -> None:
        known = plugins.registered("comparers")
        self._comparers: dict[str, Comparer] = {
            name: known[topic.type].load()() if topic.type in known else Comparer() for name, topic in topics.items()
        }
        self.reports = {name: TopicReport(comparer.noun) for name, comparer in self._comparers.items()}
        self._tolerance, self._within_ns, self._examples = tolerance, round(within_s * 1e9), examples
        self._waiting: dict[tuple[str, Hashable], tuple[deque[Stored], deque[Stored]]] = defaultdict(
            lambda: (deque(), deque())
        )
        self._swept_ns = 0

    @property
    def is_same(self) -> bool:
        return not any(report.different for report in self.reports.values())

    def add(self, side: int, message: Stored) -> None:
        """Side 0 is before, and side 1 after."""
        comparer = self._comparers[message.topic]
        subject = comparer.subject(decode_plain(message.packet())) if comparer.window_s else ""
        self._waiting[message.topic, subject][side].append(message)
        if message.stamp_ns > self._swept_ns + 10**9:
            self._swept_ns = message.stamp_ns
            self.settle(message.stamp_ns - PATIENCE_NS)

    def settle(self, before_ns: float = math.inf) -> None:
        """Judge every message whose origin is before a time."""
        for (topic, subject), (old, new) in self._waiting.items():
            reach_ns = max(self._within_ns, round(self._comparers[topic].window_s * 1e9))
            while old or new:
                old_ns, new_ns = (side[0].origin_ns if side else math.inf for side in (old, new))
                if min(old_ns, new_ns) + reach_ns >= before_ns:
                    break
                early, late_ns = (old, new_ns) if old_ns <= new_ns else (new, old_ns)
                gap_ns = abs(new_ns - old_ns)
                next_is_nearer = len(early) > 1 and abs(early[1].origin_ns - late_ns) < gap_ns
                if gap_ns <= reach_ns and not next_is_nearer:
                    self._judge(topic, str(subject), old.popleft(), new.popleft())
                else:
                    self._lone(topic, str(subject), early.popleft(), is_new=early is new)

    def _judge(self, topic: str, subject: str, old: Stored, new: Stored) -> None:
        comparer, findings = self._comparers[topic], []
        if old.data != new.data:
            before, after = decode_plain(old.packet()), decode_plain(new.packet())
            if first := next(field_differences(before, after, self._tolerance), None):
                findings = list(comparer.findings(before, after, self._tolerance))
                findings = findings or [Finding(f"'{first[0].partition('.')[0].partition('[')[0]}' differs", first[1])]
        if not findings and abs(shift_ns := new.origin_ns - old.origin_ns) > self._within_ns:
            when = f"{abs(shift_ns) / 1e6:.0f} ms {'later' if shift_ns > 0 else 'earlier'}"
            findings = [Finding("only the timing differs", f"{comparer.name(decode_plain(new.packet()))} came {when}")]
        self._note(topic, old.origin_ns, subject, findings)

    def _lone(self, topic: str, subject: str, message: Stored, *, is_new: bool) -> None:
        what = self._comparers[topic].name(decode_plain(message.packet()))
        finding = Finding("one is new", f"{what} is new") if is_new else Finding("one is gone", f"{what} is gone")
        self._note(topic, message.origin_ns, subject, [finding])

    def _note(self, topic: str, origin_ns: int, subject: str, findings: list[Finding]) -> None:
        report = self.reports[topic]
        report.compared += 1
        report.different += bool(findings)
        for summary, finding in {finding.summary: finding for finding in reversed(findings)}.items():
            report.summaries[summary] += 1
            if report.summaries[summary] <= self._examples:
                report.examples.append(Difference(topic, origin_ns / 1e9, finding.subject or subject, finding.text))
