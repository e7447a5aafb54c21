"""Which bet a hand's height stands for."""

import math
from dataclasses import dataclass

from overhand_messages.table import Seat, Table
from overhand_nodes.gestures.headroom import headroom_mm
from overhand_nodes.gestures.limits import Limits

#: A hand can be held at about this many distinct heights.
MAX_STEPS = 10
#: The hand must be this far past the boundary, in steps, before the bet changes.
HYSTERESIS = 0.2
#: However little room there is, the bets span at least this much height.
LEAST_SPAN_MM = 90.0


def bets_between(min_bet: float, max_bet: float) -> tuple[float, ...]:
    """Both limits, and round amounts between them."""
    if max_bet <= min_bet:
        return (min_bet,)
    least = (max_bet - min_bet) / MAX_STEPS
    unit = 10 ** math.floor(math.log10(least))
    step = max(next(size * unit for size in (1, 2, 5, 10) if size * unit >= least), 1)
    inner = (float(count * step) for count in range(math.floor(min_bet / step) + 1, math.ceil(max_bet / step)))
    return (min_bet, *inner, max_bet)


@dataclass(frozen=True)
class Ladder:
    """Bets at evenly spaced heights of the palm."""

    bets: tuple[float, ...]
    lowest_mm: float = Limits.lowest_bet_mm
    highest_mm: float = Limits.highest_bet_mm

    def fitted(self, table: Table, seat: Seat) -> "Ladder":
        """The same bets, closer together if a low camera would lose sight of the highest."""
        top_mm = max(headroom_mm(table, seat, self.highest_mm), self.lowest_mm + LEAST_SPAN_MM)
        return Ladder(self.bets, self.lowest_mm, min(top_mm, self.highest_mm))

    def bet_at(self, height_mm: float, current: float | None = None) -> float:
        top = len(self.bets) - 1
        rung = min(max((height_mm - self.lowest_mm) / (self.highest_mm - self.lowest_mm), 0.0), 1.0) * top
        if current is not None and current in self.bets and abs(rung - self.bets.index(current)) < 0.5 + HYSTERESIS:
            return current
        return self.bets[round(rung)]

    def height_of(self, bet: float) -> float:
        """The height that stands for the nearest bet."""
        rung = min(range(len(self.bets)), key=lambda rung: abs(self.bets[rung] - bet))
        return self.lowest_mm + (self.highest_mm - self.lowest_mm) * rung / max(len(self.bets) - 1, 1)
