"""The thresholds that a table's owner may want to change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The `gesture` node's parameters, which are described there."""

    reach_mm: float = 200.0
    stroke_mm: float = 90.0
    stroke_s: float = 1.5
    cone_deg: float = 30.0
    point_hold_s: float = 0.7
    bet_hold_s: float = 0.5
    lowest_bet_mm: float = 80.0
    highest_bet_mm: float = 300.0

    @property
    def away_mm(self) -> float:
        """A hand this far from the seat has left it, and is not even making an attempt."""
        return 1.3 * self.reach_mm
