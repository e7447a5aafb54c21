"""The `gesture` node."""

import math
from dataclasses import fields

from overhand import Node, Output, optional
from overhand.errors import UserError
from overhand_messages.gestures import Action, Attempt, BetLimits, Seats
from overhand_messages.hands import Hands
from overhand_messages.table import Table
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.recogniser import Recogniser


class Gesture(Node):
    """Recognise bets, hits, stands, doubles and splits at every seat."""

    reach_mm: float = Limits.reach_mm  # how far from the seat's centre a palm may gesture
    stroke_mm: float = Limits.stroke_mm  # the shortest draw or sweep
    stroke_s: float = Limits.stroke_s  # the slowest draw or sweep
    cone_deg: float = Limits.cone_deg  # how far to either side of its ideal direction a gesture may go
    point_hold_s: float = Limits.point_hold_s  # how long a finger or a V is held
    bet_hold_s: float = Limits.bet_hold_s  # how long a closed hand is held
    lowest_bet_mm: float = Limits.lowest_bet_mm  # the palm's height for the smallest bet
    highest_bet_mm: float = Limits.highest_bet_mm  # the palm's height for the largest bet

    actions: Output[Action]
    attempts: Output[Attempt]
    seats: Output[Seats]

    def check_parameters(self) -> None:
        for name in (field.name for field in fields(Limits)):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise UserError(f"{name} must be above zero, not {value:g}")
        if self.cone_deg > 45:
            raise UserError("cone_deg may be at most 45, or one movement would be both a draw and a sweep")
        if self.highest_bet_mm <= self.lowest_bet_mm:
            raise UserError("highest_bet_mm must be above lowest_bet_mm")

    def setup(self) -> None:
        self._limits = Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})
        self._recogniser = Recogniser(self._limits)

    def resume(self, *, crashed: bool) -> None:
        self._recogniser = Recogniser(self._limits, mid_game=True)

    def on_table(self, message: Table) -> None:
        self._recogniser.set_table(message)

    @optional
    def on_bet_limits(self, message: BetLimits) -> None:
        self._recogniser.set_bet_limits(message.min_bet, message.max_bet)

    def on_hands(self, message: Hands) -> None:
        reading = self._recogniser.read(message, self.origin_ns / 1e9)
        for attempt in reading.attempts:
            self.attempts.send(attempt)
        for action in reading.actions:
            self.actions.send(action)
        self.seats.send(reading.seats)
