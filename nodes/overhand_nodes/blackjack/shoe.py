"""The shoe. Its order follows from the seed and the shuffle's number, so only its public state needs keeping."""

import hashlib
from functools import lru_cache

from overhand_messages.game import Card, Rank, ShoeState, Suit
from overhand_nodes.blackjack.cards import RANKS, SUITS

DECK = [(rank, suit) for suit in SUITS for rank in RANKS]


def fresh(decks: int, shuffle: int) -> ShoeState:
    return ShoeState(size=decks * len(DECK), left=decks * len(DECK), shuffle=shuffle)


def draw(shoe: ShoeState, seed: int, card_id: int, next_decks: int) -> tuple[Card, ShoeState]:
    """The next card, and the shoe after it. The moment it runs out, `next_decks` fresh decks take its place."""
    card = Card(card_id, *_order(seed, shoe.shuffle, shoe.size)[shoe.left - 1])
    if shoe.left == 1:
        return card, fresh(next_decks, shoe.shuffle + 1)
    return card, ShoeState(shoe.size, shoe.left - 1, shoe.discarded, shoe.shuffle)


def cleared(shoe: ShoeState) -> ShoeState:
    """The shoe once the cards on the felt are in the tray."""
    return ShoeState(shoe.size, shoe.left, shoe.size - shoe.left, shoe.shuffle)


@lru_cache(maxsize=4)
def _order(seed: int, shuffle: int, size: int) -> list[tuple[Rank, Suit]]:
    """Sorted by a cryptographic hash: unlike an ordinary generator's output, the cards seen give nothing away."""
    places = sorted(range(size), key=lambda place: hashlib.blake2b(f"{seed}/{shuffle}/{place}".encode()).digest())
    return [DECK[place % len(DECK)] for place in places]
