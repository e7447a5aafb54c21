"""Each rule and switch, on stacked cards: two for each player in turn about, then the dealer's, then the rest."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_messages.game import Turn
from overhand_nodes.blackjack import shoe
from tests.nodes.blackjack.helpers import play, stacked


def results(game):
    """Hand by hand, in the order played."""
    verdicts = {id(verdict.hand): (verdict.outcome, verdict.net) for verdict in game.verdicts()}
    return [verdicts[id(hand)] for hands in game.hands.values() for hand in hands]


@pytest.mark.parametrize(
    ("cards", "actions", "rules", "expected"),
    [
        ("K Q 9 10", "stand", {}, [("win", 10)]),
        ("K Q 9 10", "stand", {"win_pays": 0.95}, [("win", 9.5)]),
        ("K 9 9 10", "stand", {}, [("push", 0)]),
        ("K 8 9 10", "stand", {}, [("lose", -10)]),
        ("K 2 6 10 10", "stand", {}, [("win", 10)]),
        ("K 6 6 K 10 10", "hit", {}, [("bust", -10)]),
        ("A K 5 6 10", "", {}, [("blackjack", 15)]),
        ("A K 5 6 10", "", {"blackjack_pays": 1.2}, [("blackjack", 12)]),
        ("A K A Q", "", {}, [("push", 0)]),
        ("5 6 A K Q", "hit", {}, [("lose", -10)]),
        ("K 8 6 A 4", "stand", {}, [("win", 10)]),
        ("K 8 6 A 4", "stand", {"dealer_hits_soft": True}, [("lose", -10)]),
        ("K 7 6 K 4", "stand", {"dealer_stands_on": 16}, [("win", 10)]),
        ("5 6 9 9 10", "double", {}, [("win", 20)]),
        ("5 6 A 9 10", "double", {}, [("lose", -20)]),
        ("5 6 A 9 10", "double", {"dealer_blackjack_takes_all": False}, [("lose", -10)]),
        ("2 3 9 6 9 10", "hit double", {"double_after_hit": True}, [("win", 20)]),
        ("K 10 9 9 8 10", "split stand stand", {}, [("push", 0), ("lose", -10)]),
        ("8 8 A K K K", "split stand stand", {}, [("lose", -10), ("lose", -10)]),
        ("8 8 A K K K", "split stand stand", {"dealer_blackjack_takes_all": False}, [("lose", -10), ("push", 0)]),
        ("8 8 7 3 K 9 K", "split double stand", {"double_after_split": True}, [("win", 20), ("win", 10)]),
        ("8 8 7 8 K K K K", "split split stand stand stand", {"max_splits": 2}, [("win", 10)] * 3),
        ("A A 9 K 2 10", "split", {}, [("win", 10), ("lose", -10)]),
        ("A A 9 K 2 10", "split", {"blackjack_after_split": True}, [("blackjack", 15), ("lose", -10)]),
        ("A A 9 K 2 7 10", "split hit stand", {"split_aces_get_one_card": False}, [("win", 10), ("win", 10)]),
    ],
)
def test_outcomes(cards, actions, rules, expected):
    game = play(stacked(cards, **rules), *actions.split())
    assert game.is_over
    assert results(game) == expected


@pytest.mark.parametrize(
    ("cards", "before", "action", "rules", "reason"),
    [
        ("2 3 9 4", "hit", "double", {}, "double_after_hit"),
        ("2 2 9 2", "hit", "split", {}, "split_after_hit"),
        ("9 10 9", "", "split", {}, "not_a_pair"),
        ("K 10 9", "", "split", {"split_by_value": False}, "not_a_pair"),
        ("8 8 9", "", "split", {"max_splits": 0}, "no_splits"),
        ("8 8 9 8 3", "split", "split", {}, "no_more_splits"),
        ("8 8 9 3 3", "split", "double", {}, "double_after_split"),
    ],
)
def test_what_is_forbidden(cards, before, action, rules, reason):
    game = play(stacked(cards, **rules), *before.split())
    assert game.objection(action) == reason
    assert action not in game.legal()
    with pytest.raises(ValueError, match=reason):
        game.act(action)


def test_an_extra_stake_must_be_affordable():
    game = stacked("8 8 9")
    assert game.legal(chips=10) == ["hit", "stand", "double", "split"]
    assert game.legal(chips=9.5) == ["hit", "stand"]


@pytest.mark.parametrize(("bet", "pays"), [(5, 7.5), (0.01, 0.015), (10.07, 15.105)])
def test_money_is_never_rounded(bet, pays):
    assert results(stacked("A K 9 9", bets=[bet])) == [("blackjack", pays)]


def test_seats_play_clockwise_and_settle_anticlockwise_in_three_passes():
    game = stacked("K K K K K K  K 8 9 K 7 9  9 K", bets=[10] * 6)
    assert len(game.dealer.cards) == 1
    for seat in range(1, 7):
        assert game.turn == Turn(seat)
        play(game, "stand")
    order = [(verdict.outcome, verdict.seat) for verdict in game.verdicts()]
    assert order == [("lose", 5), ("lose", 2), ("push", 6), ("push", 3), ("win", 4), ("win", 1)]


def test_cards_lie_as_in_a_casino_and_keep_their_ids_through_a_split():
    assert [card.angle_deg for card in play(stacked("5 6 9 9 10"), "double").hands[1][0].cards] == [0, 0, 90]
    game = stacked("A A 9 K 2 10")
    ids = [card.id for card in game.hands[1][0].cards]
    hands = play(game, "split").hands[1]
    assert [hand.cards[0].id for hand in hands] == ids
    assert [hand.cards[1].angle_deg for hand in hands] == [45, 45]


@given(seed=st.integers(0, 2**64 - 1), decks=st.integers(1, 2))
def test_each_shoe_deals_every_card_once_and_is_replaced_at_once(seed, decks):
    state, orders = shoe.fresh(decks, 0), []
    for _ in range(2):
        orders.append([])
        for _ in range(52 * decks):
            card, state = shoe.draw(state, seed, 0, decks)
            orders[-1].append((card.rank, card.suit))
        assert len(set(orders[-1])) == 52
        assert sorted(orders[-1]) == sorted(shoe.DECK * decks)
        assert state.left == 52 * decks
    assert orders[0] != orders[1]


def test_any_card_is_as_likely_to_come_first():
    firsts = [shoe.draw(shoe.fresh(1, shuffle), 7, 0, 1)[0] for shuffle in range(52 * 40)]
    counts = [firsts.count(card) for card in set(firsts)]
    assert len(counts) == 52
    assert sum((count - 40) ** 2 / 40 for count in counts) < 88  # chi-squared, 51 degrees of freedom, p = 0.001
