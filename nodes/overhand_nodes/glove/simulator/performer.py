"""Plays a script's steps."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from overhand_messages.glove import Bends
from overhand_messages.units import Vec3
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.glove.script import MIDDLE, RELAXED, Step


class Performer:
    """A hand that glides from step to step with the least jerk, as people do."""

    def __init__(self) -> None:
        self.buttons = ""
        self._now = self._start = np.array([*MIDDLE, *RELAXED, 0.0])
        self._steps: deque[Step] = deque()
        self._spent_s = 0.0

    @property
    def cursor(self) -> Vec3:
        x, y, z = self._now[:3].tolist()
        return x, y, z

    @property
    def bends(self) -> Bends:
        thumb, index, middle, ring, little = self._now[3:8].tolist()
        return thumb, index, middle, ring, little

    @property
    def roll_deg(self) -> float:
        return float(self._now[8])

    @property
    def is_done(self) -> bool:
        return not self._steps

    def perform(self, steps: Iterable[Step]) -> None:
        """Drop what is left, and start on these from where the hand is."""
        self._steps, self._start, self._spent_s = deque(steps), self._now, 0.0

    def advance(self, elapsed_s: float) -> None:
        self._spent_s += elapsed_s
        while self._steps and self._spent_s >= self._steps[0].seconds:
            step = self._steps.popleft()
            self._spent_s -= step.seconds
            self._now = self._start = self._end_of(step)
        self.buttons = self._steps[0].buttons if self._steps else ""
        if self._steps:
            share = minimum_jerk(self._spent_s / self._steps[0].seconds)
            self._now = self._start + (self._end_of(self._steps[0]) - self._start) * share

    def _end_of(self, step: Step) -> NDArray[np.float64]:
        end = self._start.copy()
        for part, value in ((slice(3), step.cursor), (slice(3, 8), step.bends), (slice(8, 9), step.roll_deg)):
            if value is not None:
                end[part] = value
        end[:3] += step.shift
        return end
