"""What cards are worth."""

from collections.abc import Iterable
from typing import get_args

from overhand_messages.game import Card, Rank, Suit

RANKS: tuple[Rank, ...] = get_args(Rank)
SUITS: tuple[Suit, ...] = get_args(Suit)
ACE = 1
BEST_TOTAL = 21
_VALUES = {rank: min(index + 1, 10) for index, rank in enumerate(RANKS)}


def value(card: Card) -> int:
    """From 1 for an ace to 10."""
    return _VALUES[card.rank]


def count(cards: Iterable[Card]) -> tuple[int, bool]:
    """The best total, and whether it is soft: an ace is counting 11."""
    values = [value(card) for card in cards]
    total = sum(values)
    soft = ACE in values and total + 10 <= BEST_TOTAL
    return total + 10 * soft, soft


def short_name(card: Card) -> str:
    """Such as `10H` or `AS`."""
    return card.rank + card.suit[0].upper()
