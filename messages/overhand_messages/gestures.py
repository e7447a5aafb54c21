"""What the players do. The game takes its seats and its time from these messages alone."""

from typing import Literal

from msgspec import Struct

from overhand import Delivery, Message
from overhand_messages.units import Vec2

ActionName = Literal["bet", "hit", "stand", "double", "split"]


class Action(Message):
    """A recognised gesture, at any seat. The game decides whether it counts."""

    seat: int
    action: ActionName
    amount: float = 0.0  # of a bet


class SeatState(Struct):
    number: int
    present: bool  # a hand or a body is seen there
    hands_mm: list[Vec2] = []  # palms, for labels to keep clear of
    choosing: float | None = None  # the bet that an open hand's height now stands for
    gesture: ActionName | None = None  # what is being recognised
    progress: float = 0.0  # toward it, from 0 to 1


class Seats(Message):
    """One message for each frame. Any action of that frame is sent before it."""

    seats: list[SeatState]


class BetLimits(Message):
    """From the game, so that a hand's heights span the bets that it allows."""

    delivery = Delivery.LATCHED
    min_bet: float
    max_bet: float
