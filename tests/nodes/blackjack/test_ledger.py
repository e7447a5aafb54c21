"""The ledger, and what it lets the game survive: swaps, replays from the middle, crashes and a second table."""

import random
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

from overhand import Fatal
from overhand_nodes.blackjack import ledger, money
from overhand_nodes.blackjack.ledger import Ledger
from tests.nodes.blackjack.helpers import BRISK, basic, on_turn, reckless


def booked(home):
    with closing(Ledger(home / "ledger.sqlite")) as book:
        return [result for _, result in book.rounds()], {player.id: player.bankroll for player in book.players()}


def test_the_ledger_holds_every_round_in_whole_numbers_and_the_books_balance(table, tmp_path):
    at = table(**BRISK)
    at.play_rounds(3, reckless(random.Random(1)))
    at.command("reset", seat=2, amount=77.77)
    at.play_rounds(3, reckless(random.Random(2)))
    assert booked(tmp_path)[0] == at.rounds
    query = """SELECT typeof(bankroll), bankroll - (SELECT sum(amount) FROM grants WHERE player = id)
                                                 - (SELECT sum(net) FROM results WHERE player = id) FROM players"""
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db:
        assert set(db.execute(query)) == {("integer", 0)}


def test_a_result_is_in_the_ledger_before_anybody_can_know_it(table, tmp_path):
    at, known = table(**BRISK), []

    def check(packet):
        game = at.game
        if packet.topic == "rounds" or (packet.topic == "game" and game.dealer.finished):
            known.append(len(booked(tmp_path)[0]) == game.round)

    at.on_sent = check
    at.play_rounds(2)
    assert known == [True] * len(known) != []


def test_a_new_launch_finds_the_players_as_they_were_before_the_unfinished_round(table):
    first = table(scratch=False, **BRISK)
    before = first.play_rounds(3)
    first.play_until(on_turn(2))
    first.close()
    after = table(scratch=False).game
    assert (after.round, after.next_player) == (4, 3)
    assert [(s.player, s.bankroll) for s in after.seats] == [(s.player, s.bankroll) for s in before.seats]


@pytest.mark.parametrize("replayed", [False, True])
def test_a_successor_carries_on_undisturbed_from_any_moment(table, tmp_path, replayed):
    """A replay from the middle has the ledger of the recording's start: here, an empty one."""
    options = {"present": (1, 2, 3), "scratch": replayed, "starting_bankroll": 100, "card_s": 0.15, "results_s": 0.2}
    steady, disturbed = table(tmp_path / "a", settle_s=0.15, **options), table(tmp_path / "b", settle_s=0.15, **options)
    steady.play_rounds(5, reckless(random.Random(3)))
    choose = reckless(random.Random(3))
    while disturbed.game.round <= 5:
        disturbed.step(choose)
        disturbed.replace_node(home=tmp_path / str(disturbed.now_ns) if replayed else None)
    assert steady.game.next_player > 4  # somebody has run out of chips
    for topic in ("game", "rounds", "sound", "bet_limits"):
        assert disturbed.sent(topic) == steady.sent(topic)


def test_a_replay_may_start_from_a_ledger_that_is_ahead_of_it(table):
    at = table(**BRISK)
    at.play_until(on_turn(1))
    early = {topic: list(packets) for topic, packets in at.packets.items()}
    at.play_rounds(2)
    first_time, at.packets = at.rounds, defaultdict(list, early)
    at.replace_node()
    at.play_rounds(2)
    assert at.rounds == first_time


def test_the_real_ledger_outranks_a_predecessor_that_did_not_keep_it(table, tmp_path):
    at = table(tmp_path / "elsewhere", scratch=False, **BRISK)
    at.play_rounds(2)
    at.replace_node(home=tmp_path)
    assert booked(tmp_path) == ([], {})
    assert at.game.seat(1).player is None


def test_after_a_crash_stakes_go_back_and_seen_cards_do_not_come_again(table):
    at, openings = table(**BRISK), set()
    for _ in range(3):
        game = at.play_until(lambda game: game.dealer.cards)
        openings.add(tuple((card.rank, card.suit) for seat in game.seats[:2] for card in seat.hands[0].cards))
        at.replace_node(crashed=True)
        seat = at.game.seat(1)
        assert (at.game.phase, seat.hands, seat.bankroll) == ("betting", [], 1000)
        assert seat.notice.reason == "stakes_returned"
        assert at.game.next_id > game.next_id
    assert len(openings) == 3


class Killed(BaseException):
    pass


def test_a_crash_at_any_message_loses_no_chip_and_announces_each_round_once(table, tmp_path):
    at, rng, crashes = table(**BRISK), random.Random(0), 0

    def maybe_die(packet):
        if rng.random() < (0.5 if packet.topic == "rounds" else 0.02):
            if rng.random() < 0.5:
                at.packets[packet.topic].pop()  # it never left the process
            raise Killed

    at.play_rounds(1)
    while crashes < 100:
        at.on_sent = maybe_die
        try:
            at.step(basic)
        except Killed:
            at.on_sent, crashes = None, crashes + 1
            at.replace_node(crashed=True)
    rounds, bankrolls = booked(tmp_path)
    assert at.rounds == rounds
    assert [result.round for result in rounds] == list(range(1, len(rounds) + 1))
    assert len(rounds) > 30
    for player, bankroll in bankrolls.items():
        assert bankroll == money.plus(1000, *(s.net for result in rounds for s in result.seats if s.player == player))


def test_a_second_table_needs_a_ledger_of_its_own(table, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "HANDOVER_S", 0.05)
    first = table(**BRISK)
    with pytest.raises(Fatal, match=r"another table is using .* game\.ledger=NAME"):
        table()
    table(ledger="upstairs", **BRISK).play_rounds(2)
    first.play_rounds(1)
    assert booked(tmp_path)[0] == first.rounds


@pytest.mark.parametrize("damage", ["text", "cut", "zeroed", "newer", "foreign"])
def test_an_unreadable_ledger_is_reported_and_left_alone(table, tmp_path, damage):
    at, path = table(**BRISK), tmp_path / "ledger.sqlite"
    at.play_rounds(1)
    at.close()
    whole = path.read_bytes()
    if damage in ("newer", "foreign"):
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA user_version = {2 * (damage == 'newer')}")
    else:
        path.write_bytes(
            {"text": b"seat,chips\n" * 99, "cut": whole[:6000], "zeroed": whole[:4096].ljust(len(whole), b"\0")}[damage]
        )
    before = path.read_bytes()
    with pytest.raises(Fatal, match=r"ledger\.sqlite (has format version|cannot be used)"):
        table()
    assert path.read_bytes() == before
