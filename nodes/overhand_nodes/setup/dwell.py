"""Telling a fingertip that is held on a spot from everything else that touches the table."""

import math
import statistics
from dataclasses import dataclass

from overhand_messages import Hands
from overhand_messages.units import Vec2

HOLD_S = 0.6
_SETTLING_S = 0.2  # a finger flattens as it lands
_STILL_MM = 8.0
_FLICKER_S = 0.2
_SAME_SPOT_MM = 25.0
_LIFTED_S = 0.4  # after this long without a finger, a spot may be touched again
_GIVING_UP_S = 1.0  # for a finger to leave a spot where it could not be made out


@dataclass
class _Press:
    began_s: float
    last_s: float
    points_mm: list[Vec2]


class Dwell:
    """Finds each new spot on which one finger of a hand stays. A hand that leans on the table does not count."""

    def __init__(self) -> None:
        self._presses: list[_Press] = []
        self._taken: dict[Vec2, float] | None = None  # spots that do not count, and when each last had a finger
        self._latest: list[Vec2] = []  # where fingers were last down

    @property
    def progress(self) -> float:
        return max((min((press.last_s - press.began_s) / HOLD_S, 1.0) for press in self._presses), default=0.0)

    def abandon(self, time_s: float) -> None:
        """Let the spot last tried not count for the next one, though its finger may yet be found there."""
        self._presses = []
        if self._taken is not None:
            self._taken |= dict.fromkeys(self._latest, time_s + _GIVING_UP_S)

    def update(self, hands: Hands, time_s: float) -> Vec2 | None:
        """The spot, once a finger has stayed on it."""
        down = [touch for touch in hands.touches if touch.phase != "up"]
        fingers = {touch.position_mm: time_s for touch in down}
        self._latest = list(fingers) or self._latest
        self._taken = fingers if self._taken is None else self._taken
        for spot, last_s in list(self._taken.items()):
            if any(math.dist(spot, finger) < _SAME_SPOT_MM for finger in fingers):
                self._taken[spot] = max(time_s, last_s)
            elif time_s - last_s > _LIFTED_S:
                del self._taken[spot]
        self._presses = [press for press in self._presses if time_s - press.last_s <= _FLICKER_S]
        for touch in down:
            alone = sum(other.hand == touch.hand for other in down) == 1
            if not alone or any(math.dist(touch.position_mm, spot) < _SAME_SPOT_MM for spot in self._taken):
                continue
            press = self._press_at(touch.position_mm, time_s)
            if time_s - press.began_s < _SETTLING_S:
                press.points_mm.clear()
            press.last_s = time_s
            press.points_mm.append(touch.position_mm)
            if time_s - press.began_s >= HOLD_S:
                self._presses, self._taken = [], fingers
                xs, ys = zip(*press.points_mm, strict=True)
                return statistics.fmean(xs), statistics.fmean(ys)
        return None

    def _press_at(self, point_mm: Vec2, time_s: float) -> _Press:
        for press in self._presses:
            if math.dist(press.points_mm[0], point_mm) <= _STILL_MM:
                return press
        self._presses.append(_Press(time_s, time_s, []))
        return self._presses[-1]
