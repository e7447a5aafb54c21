"""The 1€ filter (Casiez, Roussel and Vogel, CHI 2012): steady at rest, with little lag in motion."""

import math
from typing import Any, TypeVar

from numpy.typing import NDArray

Signal = TypeVar("Signal", float, NDArray[Any])


class OneEuro:
    """A low-pass filter whose cutoff rises with speed, by `beta` hertz for each unit a second.

    It takes numbers, or arrays whose elements are filtered independently.
    """

    def __init__(self, min_cutoff_hz: float = 1.0, beta: float = 0.0, derivative_cutoff_hz: float = 1.0) -> None:
        if not (min_cutoff_hz > 0 and derivative_cutoff_hz > 0 and beta >= 0):
            raise ValueError("cutoffs must be above zero, and beta must not be negative")
        self.min_cutoff_hz = min_cutoff_hz
        self.beta = beta
        self.derivative_cutoff_hz = derivative_cutoff_hz
        self._value: Any = None
        self._rate: Any = 0.0
        self._time_s = 0.0

    def __call__(self, value: Signal, time_s: float) -> Signal:
        """The filtered value. A sample that is no later than the last one changes nothing."""
        if self._value is None:
            self._value, self._time_s = value * 1.0, time_s
        elif time_s > self._time_s:
            step_s, change = time_s - self._time_s, value - self._value
            self._rate = self._rate + _weight(self.derivative_cutoff_hz, step_s) * (change / step_s - self._rate)
            self._value = self._value + _weight(self.min_cutoff_hz + self.beta * abs(self._rate), step_s) * change
            self._time_s = time_s
        filtered: Signal = self._value * 1.0  # a copy, so that the caller cannot alter the filter's state
        return filtered


def _weight(cutoff_hz: Any, step_s: float) -> Any:
    turn = math.tau * cutoff_hz * step_s
    return turn / (turn + 1)
