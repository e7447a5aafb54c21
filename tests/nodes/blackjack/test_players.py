"""The operator's commands."""

import pytest

from tests.nodes.blackjack.helpers import BRISK, on_turn


def seating(game):
    return [(seat.player, seat.name, seat.bankroll) for seat in game.seats]


@pytest.fixture
def at(table):
    at = table(**BRISK)
    at.play_rounds(2)
    return at


def test_changes_take_effect_at_once_between_rounds_and_outlast_the_run(at, table):
    first, second, nobody, _ = seating(at.game)
    assert at.command("name", seat=1, name="  Zoë \t O'Neil; -- ").done
    assert at.command("reset", seat=1, amount=12.5).done
    assert at.command("move", seat=1, to_seat=4).done
    assert at.command("move", seat=4, to_seat=2).done
    expected = [nobody, (first[0], "Zoë O'Neil; --", 12.5), nobody, second]
    assert seating(at.game) == expected
    at.close()
    assert seating(table().game) == expected


def test_a_player_who_left_can_be_brought_back(at):
    first = seating(at.game)[0]
    at.command("leave", seat=1)
    assert at.game.seat(1).player is None
    at.command("seat", seat=3, player=first[0])
    assert seating(at.game)[2] == first


def test_a_player_who_ran_out_comes_back_with_fresh_chips(at):
    at.command("reset", seat=1, amount=0)
    at.frame()
    at.command("seat", seat=1, player=1)
    at.frame()
    assert seating(at.game)[0] == (1, "Player 1", 1000)


@pytest.mark.parametrize("crashed", [False, True])
def test_money_is_not_moved_while_it_is_at_stake(at, crashed):
    before = at.play_until(on_turn(1))
    assert "when this round ends" in at.command("reset", seat=1, amount=500).text
    assert at.command("name", seat=1, name="North").done
    assert (at.game.seat(1).name, at.game.seat(1).bankroll) == ("North", before.seat(1).bankroll)
    at.replace_node(crashed=crashed)
    assert seating(at.play_until(lambda game: game.phase == "betting"))[0] == (1, "North", 500)


@pytest.mark.parametrize(
    ("command", "fields", "complaint"),
    [
        ("reset", {"seat": 9}, "no seat 9"),
        ("reset", {"seat": 3}, "nobody plays at seat 3"),
        ("reset", {"seat": 1, "amount": -1}, "from 0 to"),
        ("reset", {"seat": 1, "amount": float("nan")}, "from 0 to"),
        ("reset", {"seat": 1, "amount": 1.005}, "two decimals"),
        ("name", {"seat": 1, "name": " "}, "1 to 20"),
        ("name", {"seat": 1, "name": "x" * 21}, "1 to 20"),
        ("name", {"seat": 1, "name": "\x1b[2J"}, "printable"),
        ("move", {"seat": 1, "to_seat": 1}, "already"),
        ("move", {"seat": 1, "to_seat": 5}, "no seat 5"),
        ("seat", {"seat": 3, "player": 2**63}, "no player"),
        ("seat", {"seat": 3, "player": 1}, "is at seat 1"),
    ],
)
def test_a_bad_command_changes_nothing(at, command, fields, complaint):
    before = at.game
    reply = at.command(command, id=5, **fields)
    assert (reply.id, reply.done) == (5, False)
    assert complaint in reply.text
    assert at.game == before


def test_a_name_is_the_same_however_its_accents_were_typed(table):
    at = table()
    at.act(1, "bet", 10)
    assert at.command("name", seat=1, name="E\u0301" * 20).done
    assert at.game.seat(1).name == "É" * 20


def test_a_pointless_move_is_refused_at_once_even_with_stakes_down(table):
    at = table()
    at.act(1, "bet", 10)
    assert not at.command("move", seat=1, to_seat=1).done
    assert not at.game.waiting
