"""Basic strategy for the default rules: one deck, no hole card, a dealer who stands on soft 17."""

from collections.abc import Collection, Container, Sequence

from overhand_messages.game import Card
from overhand_messages.gestures import ActionName
from overhand_nodes.blackjack.cards import ACE, count, value


def _ups(lowest: int, highest: int) -> range:
    return range(lowest, highest + 1)


# Each maps a hand to the dealer's cards against which the move is right.
_SPLIT_PAIRS: dict[int, Container[int]] = {
    ACE: _ups(2, 10),
    2: _ups(3, 7),
    3: _ups(4, 7),
    6: _ups(2, 6),
    7: _ups(2, 7),
    8: _ups(2, 9),
    9: {2, 3, 4, 5, 6, 8, 9},
}
_DOUBLE_HARD = {8: _ups(5, 6), 9: _ups(2, 6), 10: _ups(2, 9), 11: _ups(2, 9)}
_DOUBLE_SOFT = {13: _ups(4, 6), 14: _ups(4, 6), 15: _ups(4, 6), 16: _ups(4, 6), 17: _ups(2, 6), 18: _ups(3, 6), 19: [6]}


def basic_strategy(cards: Sequence[Card], dealer_card: Card, legal: Collection[ActionName]) -> ActionName:
    """The best of the legal actions, going by the hand's total and the dealer's card."""
    total, soft = count(cards)
    up = value(dealer_card)
    if "split" in legal:
        pair = value(cards[0])
        if up in _SPLIT_PAIRS.get(pair, ()):
            return "split"
        if (pair, up) == (7, 10):  # two of the four cards that would make 21 are gone
            return "stand"
    if "double" in legal and up in (_DOUBLE_SOFT if soft else _DOUBLE_HARD).get(total, ()):
        return "double"
    return "hit" if "hit" in legal and total < _stands_from(soft, up) else "stand"


def _stands_from(soft: bool, up: int) -> int:
    if soft:
        return 19 if up in (9, 10) else 18
    if up in (4, 5, 6):
        return 12
    return 13 if up in (2, 3) else 17
