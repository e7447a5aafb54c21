"""What the table says."""

import numpy as np
import pytest

from overhand_messages.game import Game, GameSeat
from overhand_messages.gestures import Seats, SeatState
from overhand_nodes.projector.art import signs
from overhand_nodes.projector.art.canvas import render
from overhand_nodes.projector.layout import lay_out
from overhand_nodes.projector.scene import Scene
from tests.nodes.projector.helpers import crowded_game, hand, make_table


def words(game, *seats):
    scene = Scene(lay_out(make_table()))
    scene.see_game(game, 0)
    scene.see_seats(Seats(list(seats)), 0, 0)
    return " ".join(str(part) for thing in scene.things.values() for part in thing.art[1:])


def test_a_paused_table_calls_nobody_to_act_and_turns_nobody_away():
    playing = crowded_game()
    assert "Your turn · 15 s" in words(playing)
    playing.paused_ns = 0
    assert "paused" in words(playing)
    assert "Your turn" not in words(playing)
    assert "next round" not in words(Game(seats=[GameSeat(1, 1, "", 1000)], paused_ns=0))


@pytest.mark.parametrize(("choosing", "advice"), [(15, "Close your hand"), (20, "You have 15: lower your hand")])
def test_a_bet_beyond_the_bankroll_is_warned_of_before_it_is_placed(choosing, advice):
    game = Game(seats=[GameSeat(1, 1, "", 15, legal=["bet"])])
    assert advice in words(game, SeatState(1, True, [], choosing))


def test_the_dealers_bust_stays_up_while_wins_are_paid():
    assert "Bust · Paying wins" in words(Game(phase="settling", dealer=hand("K 6 9", 25), settlement_pass="wins"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Žofie", "Žofie"), ("Nguyễn", "Nguyễn"), ("Δήμητρα Ю", "Δήμητρα Ю"), ("山田", "Seat 2"), ("Player 7", "Seat 2")],
)
def test_a_plate_shows_a_name_that_the_font_has_or_else_the_seat(name, shown):
    assert f"{shown} 1,000" in words(Game(seats=[GameSeat(2, 7, name, 1000)]))


@pytest.mark.parametrize(("width_mm", "shown"), [(200, "Win +200"), (80, "+200"), (50, "+")])
def test_a_narrow_score_uses_fewer_words_rather_than_smaller_ones(width_mm, shown):
    chosen, expected = (
        render((signs.score, 21, captions, "good", width_mm), 2) for captions in (("Win +200", "+200", "+"), (shown,))
    )
    assert np.array_equal(chosen, expected)
