"""The table as its players meet it."""

import random
from collections import Counter
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overhand import UserError
from overhand_messages.gestures import Action, BetLimits
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.refusals import FORBIDDEN
from overhand_nodes.sound import library
from tests.nodes.blackjack.helpers import BRISK, basic, on_turn, reckless

RULES = st.fixed_dictionaries(
    {
        "blackjack_pays": st.sampled_from([1.5, 1.2, 1.37]),
        "dealer_blackjack_takes_all": st.booleans(),
        "double_after_hit": st.booleans(),
        "double_after_split": st.booleans(),
        "split_aces_get_one_card": st.booleans(),
        "blackjack_after_split": st.booleans(),
        "max_splits": st.integers(0, 3),
        "starting_bankroll": st.sampled_from([100, 1000]),
    }
)


@settings(max_examples=15)
@given(seed=st.integers(0, 2**32), rules=RULES)
def test_no_chip_is_made_or_lost_and_each_deck_deals_its_cards_once(table, tmp_path_factory, seed, rules):
    at = table(tmp_path_factory.mktemp("table"), present=(1, 2, 4), seed=seed, **BRISK, **rules)
    at.play_rounds(12, reckless(random.Random(seed)))
    balance, nets = {}, {(result.round, seat.player): seat for result in at.rounds for seat in result.seats}
    dealt = {}
    for game in at.sent("game"):
        dealt |= {card.id: (card.rank, card.suit) for hand in all_hands(game) for card in hand.cards}
        for seat in game.seats:
            if seat.player is None:
                continue
            start = balance.get((game.round, seat.player), rules["starting_bankroll"])
            on_felt = [stake.amount for hand in seat.hands if hand.stakes_at == "felt" for stake in hand.stakes]
            assert seat.bankroll >= 0
            assert money.plus(seat.bankroll, *on_felt) == money.plus(start, *(hand.net for hand in seat.hands))
            balance[game.round + 1, seat.player] = seat.bankroll
            if game.phase == "results" and seat.hands:
                result = nets[game.round, seat.player]
                assert result.bankroll == seat.bankroll == money.plus(start, result.net)
    cards = [dealt[card_id] for card_id in sorted(dealt)]
    assert len(cards) > 52
    assert all(len(set(cards[i : i + 52])) == len(cards[i : i + 52]) for i in range(0, len(cards), 52))


def all_hands(game):
    return [game.dealer, *(hand for seat in game.seats for hand in seat.hands)]


def test_a_round_is_shown_step_by_step_and_only_on_change(table):
    at = table(present=(1, 2, 3, 4))
    at.play_rounds(6)
    games = at.sent("game")
    assert all(before != after for before, after in pairwise(games))
    phases = [phase for phase, _ in groupby(game.phase for game in games if game.round == 1)]
    assert phases == ["betting", "dealing", "playing", "dealer", "settling", "results"]
    cards = [sum(len(hand.cards) for hand in all_hands(game)) for game in games]
    assert max(after - before for before, after in pairwise(cards)) == 1
    passes = [[name for name, _ in groupby(g.settlement_pass for g in same) if name] for _, same in by_round(games)]
    assert ["losses", "ties", "wins"] in passes
    assert all(seen == sorted(set(seen)) for seen in passes)
    assert at.now_ns < 6 * 15e9


def by_round(games):
    return groupby(games, lambda game: game.round)


def test_cards_follow_the_seed(table, tmp_path):
    tables = [table(tmp_path / str(index), seed=seed, **BRISK) for index, seed in enumerate([1, 1, 2])]
    for at in tables:
        at.play_rounds(2)
    assert tables[0].rounds == tables[1].rounds != tables[2].rounds


def test_betting_closes_when_all_present_have_bet(table):
    at = table(present=(1, 3))
    at.act(1, "bet", 25)
    assert (at.game.phase, at.game.seat(1).bankroll, at.game.seat(3).legal) == ("betting", 975, ["bet"])
    at.act(3, "bet", 10)
    assert at.game.phase == "dealing"
    assert at.act(2, "bet", 10) == "round_in_play"


def test_betting_closes_ten_seconds_after_the_first_bet(table):
    at = table()
    at.wait(15)
    assert at.game.countdown is None
    at.act(1, "bet", 10)
    at.wait(9.9)
    assert at.game.phase == "betting"
    at.wait(0.1)
    assert at.game.phase == "dealing"


@pytest.mark.parametrize(
    ("amount", "reason"),
    [
        (9.99, "below_minimum"),
        (-10, "below_minimum"),
        (float("nan"), "below_minimum"),
        (100.01, "above_maximum"),
        (float("inf"), "above_maximum"),
        (60, "not_enough_chips"),
    ],
)
def test_a_bad_bet_is_refused_for_a_while(table, amount, reason):
    at = table(starting_bankroll=50)
    assert at.act(1, "bet", amount) == reason
    assert (at.game.seat(1).player, at.game.seat(1).hands) == (None, [])
    at.wait(3)
    assert at.game.seat(1).notice is None


def test_only_the_seat_on_turn_is_obeyed_and_only_within_the_rules(table):
    at = table()
    assert at.act(1, "hit") == "bet_first"
    before = at.play_until(on_turn(1))
    assert at.act(2, "hit") == "not_your_turn"
    assert at.act(1, "split") == "not_a_pair"
    assert at.sent("sound")[-1].speech == ["overhand_nodes.blackjack:not_a_pair"]
    at.frame(Action(77, "hit"))
    assert [seat.hands for seat in at.game.seats] == [seat.hands for seat in before.seats]
    assert at.act(1, "hit") is None
    assert len(at.game.seat(1).hands[0].cards) == 3


def test_the_hand_stands_when_its_countdown_ends(table):
    at = table()
    at.play_until(on_turn(1))
    sent = len(at.packets["game"])
    at.wait(19.9)
    assert len(at.packets["game"]) == sent
    assert at.game.left_s(at.now_ns) == pytest.approx(0.1)
    at.wait(0.1)
    assert at.game.seat(1).hands[0].finished


@pytest.mark.parametrize("away", ["camera", "camera during a swap", "table", "paused", "paused during a swap"])
def test_countdowns_stop_while_nobody_could_play(table, away):
    at = table()
    at.play_until(on_turn(1))
    at.wait(5)
    if away.startswith("paused"):
        at.command("pause")
        assert at.act(1, "hit") == "paused"
        at.wait(30)
        assert (at.game.left_s(at.now_ns), at.game.seat(1).legal) == (15, [])
    if away.endswith("swap"):
        at.replace_node()
    if away == "table":
        at.seats = 0
        at.wait(30)
        at.seats = 4
    at.frame(after_s=100)
    at.command("resume")
    assert on_turn(1)(at.game)
    assert 14.49 < at.game.left_s(at.now_ns) <= 15


def test_a_seat_is_vacated_after_three_rounds_unseen(table):
    at = table(**BRISK)
    at.play_rounds(1)
    at.present = {1}
    at.play_rounds(2)
    assert at.game.seat(2).player == 2
    at.play_rounds(1)
    assert at.game.seat(2).player is None
    at.act(2, "bet", 10)
    assert (at.game.seat(2).player, at.game.seat(2).bankroll) == (3, 990)


def test_somebody_who_only_watches_keeps_their_seat_but_an_idle_table_empties(table):
    at = table(idle_round_s=2, **BRISK)
    at.play_rounds(1)
    at.present = {1}
    at.wait(7)
    assert [seat.player for seat in at.game.seats] == [1, None, None, None]


def test_a_player_who_runs_out_of_chips_makes_way(table):
    at = table(present=[1], starting_bankroll=10, **BRISK)
    game = at.play_until(lambda game: game.seat(1).notice)
    assert (game.seat(1).notice.reason, game.seat(1).player) == ("out_of_chips", None)
    assert at.rounds[-1].seats[0].bankroll < 10
    at.play_rounds(1)
    assert at.rounds[-1].seats[0].player == 2


def test_a_seat_that_disappears_finishes_its_round_and_keeps_its_player(table):
    at = table(present=(1, 4), turn_s=1, **BRISK)
    at.play_until(lambda game: game.phase == "dealing")
    at.seats, at.present = 2, {1}
    at.play_rounds(2)
    assert [[seat.seat for seat in result.seats] for result in at.rounds] == [[1, 4], [1]]
    assert len(at.game.seats) == 2
    at.seats = 4
    at.frame()
    assert at.game.seat(4).bankroll == at.rounds[0].seats[1].bankroll


def test_the_coach_advises_the_seat_on_turn(table):
    at = table()
    assert at.play_until(on_turn(1)).seat(1).advice is None
    at.runner.set_parameter("coach", True)
    at.frame()
    assert [seat.advice for seat in at.game.seats] == [basic(at.game, at.game.seat(1)).action, None, None, None]


def test_a_changed_rule_waits_for_the_next_round(table):
    at = table(**BRISK)
    at.play_until(on_turn(1))
    at.runner.set_parameter("min_bet", 25)
    assert at.play_until(lambda game: game.phase == "results").rules.min_bet == 10
    assert at.play_rounds(1).rules.min_bet == 25
    assert at.sent("bet_limits") == [BetLimits(10, 100), BetLimits(25, 100)]


@pytest.mark.parametrize("params", [{"min_bet": 200}, {"starting_bankroll": 5}, {"blackjack_pays": 1.333}])
def test_impossible_parameters_are_refused_by_name(table, params):
    [(name, value)] = params.items()
    with pytest.raises(UserError, match=name):
        table(**params)
    with pytest.raises(UserError, match=name):
        table().runner.set_parameter(name, value)


def test_every_sound_is_bundled(table):
    at = table(present=range(1, 9), seats=8, starting_bankroll=100, **BRISK)
    at.play_rounds(20, reckless(random.Random(0)))
    names = Counter(name for sound in at.sent("sound") for name in [sound.effect, *sound.speech] if name)
    assert len(names) > 25
    rare = [*FORBIDDEN, "paused", "resumed", "stakes_returned", "time_is_up", "dealer_blackjack", "next_hand"]
    assert [name for name in [*names, *(f"overhand_nodes.blackjack:{r}" for r in rare)] if not library.find(name)] == []
