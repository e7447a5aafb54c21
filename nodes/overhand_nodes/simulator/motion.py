"""Human movement, as a sum of overlapping minimum-jerk strokes (Flash and Hogan, 1985)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.simulator.rig import Floats

Easing = Callable[[float], float]


def striking(share: float) -> float:
    """A stroke that the table stops at full speed."""
    return 2 * minimum_jerk(share / 2)


@dataclass(frozen=True)
class _Stroke:
    start_s: float
    seconds: float
    change: Floats
    easing: Easing


class Motion:
    """A vector that follows planned strokes. Read it at times that never go back."""

    def __init__(self, start: Floats) -> None:
        self._settled = start
        self._strokes: list[_Stroke] = []
        #: Where the planned strokes end.
        self.goal = start

    def plan(self, goal: Floats, start_s: float, seconds: float, easing: Easing = minimum_jerk) -> None:
        self._strokes.append(_Stroke(start_s, seconds, goal - self.goal, easing))
        self.goal = goal

    def cancel_from(self, time_s: float) -> None:
        """Forget the strokes that have not begun. Those under way run out, as they do in a real arm."""
        self._strokes = [stroke for stroke in self._strokes if stroke.start_s < time_s]
        self.goal = sum((stroke.change for stroke in self._strokes), self._settled)

    def at(self, time_s: float) -> Floats:
        state, unfinished = self._settled, []
        for stroke in self._strokes:
            share = (time_s - stroke.start_s) / stroke.seconds
            if share >= 1:
                self._settled = self._settled + stroke.change
            else:
                unfinished.append(stroke)
            if share > 0:
                state = state + stroke.change * stroke.easing(min(share, 1.0))
        self._strokes = unfinished
        return state


class Tremor:
    """The unsteadiness of a hand held in the air: a slow sway, and a fine shake at 8 to 12 Hz."""

    def __init__(self, rng: np.random.Generator, sway_mm: float) -> None:
        self._rates = 2 * np.pi * rng.uniform([0.1, 0.4, 1.0, 8.0], [0.4, 1.0, 2.0, 12.0], (3, 4))
        self._phases = rng.uniform(0, 2 * np.pi, (3, 4))
        self._sizes_mm = sway_mm * np.array([1.2, 0.6, 0.3, 0.15])

    def at(self, time_s: float) -> Floats:
        return np.asarray(np.sin(self._rates * time_s + self._phases) @ self._sizes_mm)
