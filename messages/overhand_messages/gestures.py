"""What the players do. The game takes its seats and its time from these messages alone."""

from typing import Literal

from msgspec import Struct

from overhand import Delivery, Message
from overhand_messages.units import Vec2

ActionName = Literal["bet", "hit", "stand", "double", "split"]
#: The ways of asking for them. A `tap` and a `draw` both hit.
GestureName = Literal["bet", "tap", "draw", "sweep", "point", "vee"]
#: What a practice session can ask for.
PromptName = Literal["bet", "tap", "draw", "sweep", "point", "vee", "nothing"]
ACTION_OF: dict[GestureName, ActionName] = {
    "bet": "bet",
    "tap": "hit",
    "draw": "hit",
    "sweep": "stand",
    "point": "double",
    "vee": "split",
}


class Action(Message):
    """A recognised gesture, at any seat. The game decides whether it counts."""

    seat: int
    action: ActionName
    amount: float = 0.0  # of a bet
    gesture: GestureName | None = None


class Attempt(Message):
    """Something that looked like a gesture and did nothing."""

    seat: int
    gesture: GestureName
    reason: str  # such as "31° off the axis"


class SeatState(Struct):
    number: int
    present: bool  # a hand or a body is seen there
    hands_mm: list[Vec2] = []  # palms, for labels to keep clear of
    choosing: float | None = None  # the bet that an open hand's height now stands for
    gesture: ActionName | None = None  # what is being recognised
    progress: float = 0.0  # toward it, from 0 to 1
    in_reach: bool = False  # a palm is near enough to the seat's centre to gesture


class Seats(Message):
    """One message for each frame. Any action of that frame is sent before it."""

    seats: list[SeatState]


class BetLimits(Message):
    """From the game, so that a hand's heights span the bets that it allows."""

    delivery = Delivery.LATCHED
    min_bet: float
    max_bet: float


class Prompt(Message):
    """What the participant of a practice session is asked to do."""

    delivery = Delivery.LATCHED
    seat: int | None  # None while the session waits for somebody to take a seat
    action: ActionName | None  # None when no gesture is wanted
    text: str
    result: str = ""  # how it went, once that is known
    gesture: GestureName | None = None
    trial: int = 0  # counts from 1; 0 before and after the session


class Trial(Message):
    """A finished prompt. These label a practice session's recording."""

    number: int
    participant: str
    seat: int
    prompt: PromptName
    start_ns: int
    end_ns: int
    actions: list[ActionName]  # recognised between those times
    time_s: float | None  # from the prompt to the first of them
    reasons: list[str]  # why attempts failed
