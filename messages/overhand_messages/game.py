"""The blackjack game: all that is needed to draw it and to play it. Amounts are in chips; times on the run's clock."""

from typing import Literal

from msgspec import Struct, field

from overhand import Delivery, Message
from overhand_messages.gestures import ActionName

Rank = Literal["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
Suit = Literal["clubs", "diamonds", "hearts", "spades"]
#: In the order of a round. `dealer` is the dealer's own draw, and in `results` every stake has been dealt with.
Phase = Literal["betting", "dealing", "playing", "dealer", "settling", "results"]
SettlementPass = Literal["losses", "ties", "wins"]
Outcome = Literal["bust", "lose", "push", "win", "blackjack"]


class Card(Struct, frozen=True):
    """A card, face up. It keeps its id from the shoe to the discard tray, also when a split moves it."""

    id: int
    rank: Rank
    suit: Suit
    angle_deg: float = 0.0  # 90 for a doubled hand's last card, 45 for the card on a split ace


class Stake(Struct, frozen=True):
    """A stack of chips on the felt. A `payout` comes from the dealer, and the other kinds from the player."""

    id: int
    kind: Literal["bet", "double", "split", "payout"]
    amount: float


class CardHand(Struct):
    """A player's hand or the dealer's."""

    cards: list[Card] = []
    total: int = 0
    soft: bool = False  # an ace is counting 11
    blackjack: bool = False
    stakes: list[Stake] = []
    finished: bool = False  # it takes no more cards
    #: A bust shows at once, and any other outcome when its pass of the settlement reaches the hand.
    outcome: Outcome | None = None
    #: Where the stakes have gone. They stay listed until the round ends. A winner's lie beside their payout
    #: until the phase is `results`.
    stakes_at: Literal["felt", "dealer", "player"] = "felt"
    net: float = 0.0  # won or lost, once its pass has reached the hand


class Notice(Struct, frozen=True):
    """Something to tell a seat for a few seconds. The game takes it away again."""

    reason: str  # a short key, such as `not_a_pair`
    text: str
    at_ns: int
    action: ActionName | None = None  # the action refused, if this is a refusal


class GameSeat(Struct):
    """A seat, taken or not. Its first bet makes a newcomer a player."""

    number: int
    player: int | None = None
    name: str = ""
    bankroll: float = 0.0  # the chips in front of the player: stakes on the felt are not among them
    hands: list[CardHand] = []  # one from the bet onward, and two after a split
    legal: list[ActionName] = []  # what this seat may do now
    advice: ActionName | None = None  # basic strategy's choice, if the coach is on and it is this seat's turn
    notice: Notice | None = None  # a refusal and its reason, or news such as `out_of_chips`
    seen: bool = False  # somebody has been here during this round
    absent_rounds: int = 0


class Turn(Struct, frozen=True):
    seat: int
    hand: int = 0  # index into the seat's hands


class Countdown(Struct, frozen=True):
    """Read it with `Game.left_s`. It is put off after a pause, or a gap in the camera's stream."""

    total_s: float
    ends_ns: int


class Rules(Struct, frozen=True):
    """The rules of the round in progress."""

    min_bet: float = 10.0
    max_bet: float = 100.0
    decks: int = 1
    blackjack_pays: float = 1.5
    win_pays: float = 1.0
    dealer_stands_on: int = 17
    dealer_hits_soft: bool = False  # at exactly `dealer_stands_on`
    dealer_blackjack_takes_all: bool = True  # doubled and split stakes as well as the bet
    double_after_hit: bool = False
    double_after_split: bool = False
    split_by_value: bool = True  # rather than by rank
    max_splits: int = 1
    split_aces_get_one_card: bool = True
    blackjack_after_split: bool = False


class ShoeState(Struct, frozen=True):
    """How far the dealing has got. Without the run's seed, it says nothing of the cards to come."""

    size: int = 52
    left: int = 52
    discarded: int = 0  # in the tray, which is emptied when a fresh deck comes
    shuffle: int = 0  # changes with each fresh deck


class TableCommand(Message):
    """The topic `table_commands`, from whoever runs the table."""

    always_optional = True
    command: Literal["pause", "resume", "name", "move", "reset", "leave", "seat"]
    seat: int = 0
    name: str = ""  # for `name`
    to_seat: int = 0  # for `move`
    amount: float | None = None  # for `reset`; by default, a new player's bankroll
    player: int = 0  # for `seat`, which brings back a player who has left
    id: int = 0  # repeated in the reply


class Game(Message):
    """The whole table, sent whenever something on it changes."""

    delivery = Delivery.LATCHED
    round: int = 1
    phase: Phase = "betting"
    seats: list[GameSeat] = field(default_factory=list)
    dealer: CardHand = field(default_factory=CardHand)
    turn: Turn | None = None  # the hand being played; its seat's `legal` is empty while a card is on its way
    countdown: Countdown | None = None  # of the turn, or of betting once somebody has bet
    settlement_pass: SettlementPass | None = None
    paused_ns: int | None = None  # since when the operator has paused the table
    rules: Rules = Rules()
    shoe: ShoeState = ShoeState()
    waiting: list[TableCommand] = field(default_factory=list)  # to be carried out when the round ends
    #: For a successor to carry on from: when the dealer moves next, and the next unused ids.
    due_ns: int = 0
    next_id: int = 1
    next_player: int = 1

    @property
    def paused(self) -> bool:
        return self.paused_ns is not None

    def seat(self, number: int) -> GameSeat | None:
        return next((seat for seat in self.seats if seat.number == number), None)

    def left_s(self, now_ns: int) -> float | None:
        """The countdown's time left. Pass the origin of the latest `seats`, so that it stops with the camera."""
        if self.countdown is None:
            return None
        left_ns = self.countdown.ends_ns - (now_ns if self.paused_ns is None else self.paused_ns)
        return min(max(left_ns / 1e9, 0.0), self.countdown.total_s)


class SeatResult(Struct):
    seat: int
    player: int
    net: float
    bankroll: float  # after `net`
    name: str = ""
    staked: float = 0.0
    cards: list[list[str]] = []  # of each hand, such as `10H` and `AS`
    outcomes: list[Outcome] = []


class RoundResult(Message):
    """The topic `rounds`: a round, as it is committed to the ledger. `seats` lists those who played."""

    #: Latched so that a restarted game can tell whether its last round was announced.
    delivery = Delivery.LATCHED
    round: int
    seats: list[SeatResult]
    dealer_cards: list[str] = field(default_factory=list)


class TableReply(Message):
    """The topic `table_replies`: what became of a command."""

    id: int
    done: bool
    text: str
