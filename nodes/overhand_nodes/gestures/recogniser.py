"""Gestures at every seat of a table."""

import math
from typing import NamedTuple

from overhand_messages.gestures import ACTION_OF, Action, Attempt, Seats
from overhand_messages.hands import Hand, Hands
from overhand_messages.table import Table
from overhand_nodes.gestures.clock import WatchClock
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.sample import SeatFrame
from overhand_nodes.gestures.seat import SeatReader
from overhand_nodes.gestures.stakes import Ladder, bets_between


class Reading(NamedTuple):
    """What one frame came to."""

    actions: list[Action]
    attempts: list[Attempt]
    seats: Seats


class Recogniser:
    """Give it the table, then each frame's hands."""

    def __init__(self, limits: Limits | None = None, *, mid_game: bool = False) -> None:
        """`mid_game` says that the hands in the first frames may be part of the way through a gesture."""
        self._limits = limits or Limits()
        self._seats: dict[int, SeatReader] = {}
        self._clock = WatchClock()
        if mid_game:
            self._clock.note_break()
        self._table: Table | None = None
        self.set_bet_limits(10.0, 100.0)

    def set_bet_limits(self, min_bet: float, max_bet: float) -> None:
        self._ladder = Ladder(bets_between(min_bet, max_bet), self._limits.lowest_bet_mm, self._limits.highest_bet_mm)
        self._fit_ladders()

    def set_table(self, table: Table) -> None:
        self._table = table
        frames = {seat.number: SeatFrame.facing(seat.position_mm, table.dealer_mm) for seat in table.seats}
        if frames != {number: seat.frame for number, seat in self._seats.items()}:
            if self._seats:
                self._clock.note_break()
            self._seats = {
                number: SeatReader(number, frame, self._limits, self._ladder) for number, frame in frames.items()
            }
        self._fit_ladders()

    def _fit_ladders(self) -> None:
        if table := self._table:
            for seat in table.seats:
                self._seats[seat.number].set_ladder(self._ladder.fitted(table, seat))

    def read(self, hands: Hands, time_s: float) -> Reading:
        reading = Reading([], [], Seats([]))
        if not self._table:
            return reading
        time_s = self._clock.tick(time_s)
        if self._table.in_setup:  # the hands over the table are then touching calibration targets
            hands = Hands([], bodies=hands.bodies)
            self._clock.note_break()
        for number, seat in self._seats.items():
            own = [hand for hand in hands.hands if hand.seat == number and _is_finite(hand)]
            for verdict in seat.step(own, time_s, after_break=self._clock.has_just_resumed):
                if verdict.fault:
                    reading.attempts.append(Attempt(number, verdict.gesture, verdict.fault))
                else:
                    reading.actions.append(Action(number, ACTION_OF[verdict.gesture], verdict.amount, verdict.gesture))
            reading.seats.seats.append(seat.state(time_s, body_seen=number in hands.bodies))
        return reading


def _is_finite(hand: Hand) -> bool:
    return math.isfinite(sum(hand.position_mm) + sum(sum(tip.position_mm) for tip in hand.tips))
