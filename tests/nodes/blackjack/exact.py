"""Exact expectations for one player and one fresh deck, found by playing every line of play through the engine."""

from collections import Counter
from functools import cache

import numpy as np

from overhand_messages.game import Card, Rules
from overhand_nodes.blackjack.engine import Round
from overhand_nodes.blackjack.strategy import basic_strategy

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10"]
DECK = np.array([4] * 9 + [16])
CARDS = {rank: Card(0, rank, "clubs") for rank in RANKS}
RULES = Rules()
#: FALLING[n, k] is the number of ways to draw k of n cards in order.
FALLING = np.array([[np.prod(np.arange(n, n - k, -1), dtype=float) for k in range(14)] for n in range(53)])


def replay(steps):
    """A round with a bet of 1, after some steps: ranks that are dealt, and pairs of an action and its card."""
    coming = []
    game = Round(RULES, coming.pop)
    game.bet(1, 1)
    for step in steps:
        action, rank = (None, step) if isinstance(step, str) else step
        coming[:] = [CARDS.get(rank)]
        game.act(action) if action else game.deal()
    return game


def left_without(ranks):
    return DECK - [ranks.count(rank) for rank in RANKS]


@cache
def dealer_endings(up):
    """For each set of cards that ends the dealer's hand: its ranks' counts, its orders, and its result."""
    opening = ("10", "10", up, ("stand", None))
    unfinished, endings, examples = {(): [(), 1]}, Counter(), {}
    while unfinished:
        longer = {}
        for drawn, orders in unfinished.values():
            for rank in RANKS:
                dealer, cards = replay((*opening, *drawn, rank)).dealer, tuple(sorted((*drawn, rank)))
                if dealer.finished:
                    result = "blackjack" if dealer.blackjack else dealer.outcome or str(dealer.total)
                    endings[cards, result] += orders
                    examples.setdefault(result, (*drawn, rank))
                else:
                    longer.setdefault(cards, [(*drawn, rank), 0])[1] += orders
        unfinished = longer
    counts = np.array([DECK - left_without(cards) for cards, _ in endings])
    orders = np.array([[n * (result == each) for each in examples] for (_, result), n in endings.items()], float)
    return counts, orders, examples


def dealer_chances(up, left):
    counts, orders, examples = dealer_endings(up)
    each = FALLING[left, counts].prod(axis=1) / FALLING[left.sum(), counts.sum(axis=1)]
    return dict(zip(examples, each @ orders, strict=True))


class Enumeration:
    """The expected net of the first hand, with later decisions by basic strategy."""

    def __init__(self, up):
        self.up, self._values, self._nets = up, {}, {}

    def of_action(self, steps, seen, action):
        if action == "stand":
            return self.value((*steps, ("stand", None)), seen)
        left = left_without(seen)
        chances = [(rank, count / left.sum()) for rank, count in zip(RANKS, left, strict=True) if count]
        if action == "split":
            # Cards that nobody has looked at are as good as undrawn, so both hands are worth the same. The second
            # gets a card from outside the deck.
            return 2 * sum(p * self.value((*steps, ("split", None), rank, "9"), (*seen, rank)) for rank, p in chances)
        return sum(p * self.value((*steps, (action, rank)), (*seen, rank)) for rank, p in chances)

    def value(self, steps, seen):
        game = replay(steps)
        hands = game.hands[1]
        hand = hands[0]
        key = (tuple(sorted(seen)), len(hands) > 1 and hand.cards[0].rank, len(hand.stakes), hand.finished)
        if key not in self._values:
            if hand.finished:
                chances = dealer_chances(self.up, left_without(seen))
                value = sum(p * self._net(steps, game, result) for result, p in chances.items())
            else:
                value = self.of_action(steps, seen, basic_strategy(hand.cards, game.dealer.cards[0], game.legal()))
            self._values[key] = value
        return self._values[key]

    def _net(self, steps, game, dealer_result):
        hand = game.hands[1][0]
        key = (hand.total, hand.blackjack, len(hand.stakes), len(game.hands[1]), dealer_result)
        if key not in self._nets:
            second_hand = [("stand", None)] if game.turn else []
            over = replay((*steps, *second_hand, *dealer_endings(self.up)[2][dealer_result]))
            self._nets[key] = next(verdict.net for verdict in over.verdicts() if verdict.hand is over.hands[1][0])
        return self._nets[key]
