"""What the gestures' state machines have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.sample import Point, Sample

#: A held hand may wander this far over the table, and this far up or down.
STILL_MM, LEVEL_MM = 30.0, 16.0


@dataclass(frozen=True)
class Verdict:
    """The end of a performance: a success, unless there is a fault."""

    gesture: GestureName
    fault: str | None = None
    amount: float = 0.0


class Machine(ABC):
    """Watches one hand for one gesture."""

    gesture: GestureName

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.progress = 0.0

    @abstractmethod
    def step(self, sample: Sample) -> Verdict | None:
        """Take the next frame."""

    @abstractmethod
    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        """Drop whatever was under way, because the hand was lost or its player has just `done` a gesture."""

    def doubt(self, sample: Sample, *, is_new: bool) -> None:
        """The hand has been at the seat unseen, so what it does next may be only the end of some gesture.

        Nothing is known of a hand that `is_new`, not even whether it has just had an action.
        """
        self.interrupt(sample, "tap")


class Counter:
    """A capped count of the seconds for which a condition was met, less those for which it was not.

    It falls twice as fast as it rises, so that a condition which flickers never builds up.
    """

    def __init__(self, cap_s: float) -> None:
        self._cap_s = cap_s
        self.level_s = 0.0

    def count(self, met: bool, elapsed_s: float) -> bool:
        """Whether the counter is above zero after this frame."""
        self.level_s = min(self.level_s + elapsed_s, self._cap_s) if met else max(self.level_s - 2 * elapsed_s, 0.0)
        return self.level_s > 1e-6

    @property
    def is_full(self) -> bool:
        return self.level_s >= self._cap_s


class Hold:
    """Times a condition that is met by a hand which stays where it is."""

    def __init__(self) -> None:
        self._counter = Counter(0.3)
        self._start: Point | None = None
        self.held_s = 0.0

    def step(self, met: bool, sample: Sample) -> float:
        running = self._counter.count(met, sample.elapsed_s)
        if not running or self._start is None or self._has_moved(self._start, sample.palm):
            self._start, self.held_s = sample.palm, 0.0
        elif met:
            self.held_s += sample.elapsed_s
        else:
            self.held_s = max(self.held_s - sample.elapsed_s, 0.0)
        return self.held_s

    def reset(self) -> None:
        self._counter.level_s, self.held_s = 0.0, 0.0

    @staticmethod
    def _has_moved(start: Point, palm: Point) -> bool:
        return start.across_to(palm) > STILL_MM or abs(palm.z - start.z) > LEVEL_MM
