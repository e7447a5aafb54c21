"""The node that lets a glove play a blackjack seat."""

from typing import Annotated

from msgspec import Meta

from overhand import Node, Output, optional
from overhand_messages.gestures import Action, ActionName, BetLimits, Seats, SeatState
from overhand_messages.glove import GestureName, GloveGesture, GloveState
from overhand_nodes.gestures.stakes import Ladder, bets_between

_ACTIONS: dict[GestureName, ActionName] = {
    "point": "hit",
    "left": "stand",
    "right": "stand",
    "push": "double",
    "rotate": "split",
}
_BETTING_HEIGHTS = (-0.7, 0.7)  # in the working volume
_CLOSING_S = 1.0  # from a flat hand to a fist, for a bet
_GONE_S = 1.0


class GloveSeat(Node):
    """Play a seat by glove, while the camera watches the others.

    A flat hand's height chooses a bet, and a fist places it. Point hits, left or right stands, push doubles and
    rotate splits.
    """

    seat: Annotated[int, Meta(ge=1)] = 4  # the seat that it plays

    actions: Output[Action]
    seats: Output[Seats]

    def setup(self) -> None:
        self._ladder = Ladder((10.0,), *_BETTING_HEIGHTS)
        self._choosing: float | None = None
        self._flat_ns = 0
        self._tracked_ns: int | None = None
        self._waiting: list[Action] = []

    @optional
    def on_bet_limits(self, limits: BetLimits) -> None:
        self._ladder = Ladder(bets_between(limits.min_bet, limits.max_bet), *_BETTING_HEIGHTS)

    def on_glove_gestures(self, gesture: GloveGesture) -> None:
        if gesture.name in _ACTIONS:
            self._act(Action(self.seat, _ACTIONS[gesture.name]))

    def on_glove_state(self, state: GloveState) -> None:
        if state.tracked:
            self._tracked_ns = self.origin_ns
        if state.tracked and state.posture == "flat":
            self._choosing, self._flat_ns = self._ladder.bet_at(state.cursor[1], self._choosing), self.origin_ns
        elif self.origin_ns - self._flat_ns > _CLOSING_S * 1e9:
            self._choosing = None
        elif self._choosing is not None and state.posture == "fist":
            self._act(Action(self.seat, "bet", self._choosing))
            self._choosing = None

    def on_camera_seats(self, message: Seats) -> None:
        """The game keeps the camera's time, so the glove's actions go out with its next frame."""
        for action in self._waiting:
            self.actions.send(action)
        self._waiting = []
        present = self._tracked_ns is not None and self.origin_ns - self._tracked_ns < _GONE_S * 1e9
        ours = SeatState(self.seat, present=True, choosing=self._choosing)
        self.seats.send(Seats([ours if present and seat.number == self.seat else seat for seat in message.seats]))

    def _act(self, action: Action) -> None:
        self._waiting = [action]  # only the latest, should the camera be away
