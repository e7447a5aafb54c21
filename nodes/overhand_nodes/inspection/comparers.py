"""Differences in the table's and the glove's own terms."""

import math
from collections.abc import Iterator
from typing import Any

from overhand.recording.compare import Comparer, Finding

SAME_HAND_MM = 100.0


def _where(hand: dict[str, Any]) -> str:
    return "no seat" if hand["seat"] is None else f"seat {hand['seat']}"


class Hands(Comparer):
    noun = "frames"

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        others = list(after["hands"])
        for old in before["hands"]:
            gaps_mm = [math.dist(old["position_mm"], other["position_mm"]) for other in others]
            if min(gaps_mm, default=math.inf) > SAME_HAND_MM:
                yield Finding("a hand is lost", "the hand is no longer seen", _where(old))
                continue
            new = others.pop(gaps_mm.index(min(gaps_mm)))
            if old["fingers"] != new["fingers"]:
                yield Finding("finger counts differ", f"{old['fingers']} fingers became {new['fingers']}", _where(old))
            if old["seat"] != new["seat"]:
                yield Finding("a hand's seat differs", f"the hand went to {_where(new)}", _where(old))
            if min(gaps_mm) > tolerance:
                yield Finding("palm positions differ", f"the palm moved {min(gaps_mm):.1f} mm", _where(old))
        for new in others:
            yield Finding("a hand is new", "a hand is seen that was not", _where(new))


class Actions(Comparer):
    noun = "actions"
    window_s = 1.0

    def subject(self, data: Any) -> str:
        return f"seat {data['seat']}"

    def name(self, data: Any) -> str:
        return f"bet {data['amount']:g}" if data["action"] == "bet" else str(data["action"])

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        if self.name(before) != self.name(after):
            summary = "the amount differs" if before["action"] == after["action"] else "the action differs"
            yield Finding(summary, f"{self.name(before)} became {self.name(after)}")


class Rounds(Comparer):
    noun = "rounds"
    window_s = 10.0

    def name(self, data: Any) -> str:
        return f"round {data['round']}"

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        nets = [{seat["seat"]: f"{seat['net']:+g}" for seat in side["seats"]} for side in (before, after)]
        for seat in sorted(nets[0] | nets[1]):
            old, new = (side.get(seat, "no bet") for side in nets)
            if old != new:
                yield Finding("the winnings differ", f"{self.name(before)}: {old} became {new}", f"seat {seat}")


class Frames(Comparer):
    noun = "frames"

    def name(self, data: Any) -> str:
        return "a frame"


class GloveReadings(Comparer):
    noun = "readings"

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        if (gap_mm := math.dist(before["position_mm"], after["position_mm"])) > tolerance:
            yield Finding("positions differ", f"the glove moved {gap_mm:.1f} mm")


class GloveGestures(Comparer):
    noun = "gestures"
    window_s = 0.5

    def subject(self, data: Any) -> str:
        return f"glove {data['glove']}"

    def name(self, data: Any) -> str:
        return str(data["name"])

    def findings(self, before: Any, after: Any, tolerance: float) -> Iterator[Finding]:
        yield Finding("the gesture differs", f"{before['name']} became {after['name']}")
