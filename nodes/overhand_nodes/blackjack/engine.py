"""The rules of one round, from the bets to the outcomes. It knows nothing of time, players or storage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count as numbers
from math import inf
from typing import Literal

from msgspec.structs import replace

from overhand_messages.game import Card, CardHand, Outcome, Rules, SettlementPass, Stake, Turn
from overhand_messages.gestures import ActionName
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.cards import ACE, BEST_TOTAL, count, value
from overhand_nodes.blackjack.refusals import Reason

MOVES: tuple[ActionName, ...] = ("hit", "stand", "double", "split")
PASSES: dict[Outcome, SettlementPass] = {
    "bust": "losses",
    "lose": "losses",
    "push": "ties",
    "win": "wins",
    "blackjack": "wins",
}


@dataclass(frozen=True)
class Verdict:
    """What becomes of one hand."""

    seat: int
    hand: CardHand
    outcome: Outcome
    net: float


def staked(hand: CardHand) -> float:
    """What the player has put on a hand."""
    return money.total(stake.amount for stake in hand.stakes if stake.kind != "payout")


@dataclass
class Round:
    """Take bets; then `deal` whenever it is nobody's `turn` and `act` otherwise, until it `is_over`.

    The hands are its whole state, so a round can be taken up from any `game` message.
    """

    rules: Rules
    draw: Callable[[], Card]
    hands: dict[int, list[CardHand]] = field(default_factory=dict)  # by seat
    dealer: CardHand = field(default_factory=CardHand)
    new_id: Callable[[], int] = field(default_factory=lambda: numbers(1).__next__)

    def bet(self, seat: int, amount: float) -> None:
        self.hands.setdefault(seat, []).append(CardHand(stakes=[Stake(self.new_id(), "bet", amount)]))

    @property
    def owed(self) -> Turn | None:
        """The player's hand that gets the next card unasked, in the opening deal or after a split."""
        short = [turn for turn, hand in self._clockwise() if len(hand.cards) < 2]
        return min(short, key=lambda turn: len(self.hand(turn).cards), default=None)

    @property
    def turn(self) -> Turn | None:
        """The hand that the table is waiting for."""
        if self.owed or not self.dealer.cards:
            return None
        return next((turn for turn, hand in self._clockwise() if not hand.finished), None)

    @property
    def is_over(self) -> bool:
        return self.dealer.finished

    def hand(self, turn: Turn) -> CardHand:
        return self.hands[turn.seat][turn.hand]

    def deal(self) -> None:
        """Give one card to the hand that is owed one, or else to the dealer."""
        if self.turn or self.is_over:
            raise ValueError("no card is due")
        if owed := self.owed:
            is_split = len(self.hands[owed.seat]) > 1
            is_last = is_split and self.rules.split_aces_get_one_card and value(self.hand(owed).cards[0]) == ACE
            self._give(owed, angle_deg=45.0 * is_last, is_last=is_last)
            return
        dealer, rules = self.dealer, self.rules
        _add_up(dealer, [*dealer.cards, self.draw()], can_be_blackjack=True)
        dealer.finished = dealer.total >= rules.dealer_stands_on + (dealer.soft and rules.dealer_hits_soft)
        dealer.outcome = "bust" if dealer.total > BEST_TOTAL else None

    def objection(self, action: ActionName, chips: float = inf) -> Reason | None:
        """Why the hand on turn may not do this, with `chips` left in front of its player."""
        turn, rules = self.turn, self.rules
        if turn is None or action == "bet":
            return "round_in_play"
        hand, splits = self.hand(turn), len(self.hands[turn.seat]) - 1
        if action == "double":
            if splits and not rules.double_after_split:
                return "double_after_split"
            if len(hand.cards) > 2 and not rules.double_after_hit:
                return "double_after_hit"
        elif action == "split":
            if splits >= rules.max_splits:
                return "no_more_splits" if splits else "no_splits"
            if len(hand.cards) > 2:
                return "split_after_hit"
            if len({value(card) if rules.split_by_value else card.rank for card in hand.cards}) > 1:
                return "not_a_pair"
        return "not_enough_chips" if chips < self.cost(action) else None

    def legal(self, chips: float = inf) -> list[ActionName]:
        return [action for action in MOVES if self.objection(action, chips) is None]

    def cost(self, action: ActionName) -> float:
        """The extra stake that an action places."""
        return staked(self.hand(turn)) if action in ("double", "split") and (turn := self.turn) else 0.0

    def act(self, action: ActionName) -> None:
        """Play the hand on turn."""
        turn = self.turn
        if (reason := self.objection(action)) or turn is None:
            raise ValueError(f"cannot {action}: {reason}")
        hand = self.hand(turn)
        if action == "stand":
            hand.finished = True
        elif action == "hit":
            self._give(turn)
        elif action == "double":
            hand.stakes.append(self._matching_stake(hand, "double"))
            self._give(turn, angle_deg=90.0, is_last=True)
        else:
            other = CardHand(stakes=[self._matching_stake(hand, "split")])
            self.hands[turn.seat].insert(turn.hand + 1, other)
            _add_up(other, hand.cards[1:])
            _add_up(hand, hand.cards[:1])

    def verdicts(self) -> list[Verdict]:
        """Once the round is over, in the order of settlement: losses, ties, then wins, each anticlockwise."""
        verdicts = [Verdict(turn.seat, hand, *self._judge(hand)) for turn, hand in self._clockwise()]
        verdicts.reverse()
        order = list(PASSES.values())
        return sorted(verdicts, key=lambda verdict: order.index(PASSES[verdict.outcome]))

    def _clockwise(self) -> Iterator[tuple[Turn, CardHand]]:
        for seat in sorted(self.hands):
            for index, hand in enumerate(self.hands[seat]):
                yield Turn(seat, index), hand

    def _matching_stake(self, hand: CardHand, kind: Literal["double", "split"]) -> Stake:
        return Stake(self.new_id(), kind, staked(hand))

    def _give(self, turn: Turn, *, angle_deg: float = 0.0, is_last: bool = False) -> None:
        hand = self.hand(turn)
        can_be_blackjack = len(self.hands[turn.seat]) == 1 or self.rules.blackjack_after_split
        _add_up(hand, [*hand.cards, replace(self.draw(), angle_deg=angle_deg)], can_be_blackjack=can_be_blackjack)
        hand.finished = is_last or hand.total >= BEST_TOTAL
        hand.outcome = "bust" if hand.total > BEST_TOTAL else None

    def _judge(self, hand: CardHand) -> tuple[Outcome, float]:
        dealer, rules, stake = self.dealer, self.rules, staked(hand)
        if hand.total > BEST_TOTAL:
            return "bust", -stake
        if hand.blackjack and not dealer.blackjack:
            return "blackjack", money.times(stake, rules.blackjack_pays)
        if dealer.blackjack and not hand.blackjack:
            if not rules.dealer_blackjack_takes_all:
                stake = money.total(part.amount for part in hand.stakes if part.kind == "bet")
            return ("lose", -stake) if stake else ("push", 0.0)
        if dealer.total > BEST_TOTAL or hand.total > dealer.total:
            return "win", money.times(stake, rules.win_pays)
        return ("push", 0.0) if hand.total == dealer.total else ("lose", -stake)


def _add_up(hand: CardHand, cards: list[Card], *, can_be_blackjack: bool = False) -> None:
    hand.cards = cards
    hand.total, hand.soft = count(cards)
    hand.blackjack = can_be_blackjack and len(cards) == 2 and hand.total == BEST_TOTAL
