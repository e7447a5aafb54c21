"""`overhand table`, and the game in a process of its own."""

import csv
import os
import random
from itertools import islice
from pathlib import Path

from benchmarks import kills
from overhand.live.guest import listen
from overhand_messages.game import RoundResult
from tests.nodes.blackjack.helpers import BRISK


def test_history_keeps_names_as_text_and_amounts_as_numbers(table, overhand, tmp_path):
    assert "no ledger" in overhand("table", "history", status=2).stderr
    at = table(Path(os.environ["OVERHAND_HOME"]), **BRISK)
    at.play_rounds(1)
    at.command("name", seat=1, name='=1+1,"Zoë"')
    at.play_rounds(5)
    overhand("table", "history", "-o", "rounds.csv")
    with (tmp_path / "rounds.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    played = [(result.round, seat.seat, seat.net, seat.bankroll) for result in at.rounds for seat in result.seats]
    assert [(int(r["round"]), int(r["seat"]), float(r["net"]), float(r["bankroll"])) for r in rows] == played
    assert {row["name"] for row in rows} == {"Player 1", "Player 2", '\'=1+1,"Zoë"'}
    assert "--force" in overhand("table", "history", "-o", "rounds.csv", status=2).stderr
    assert "Zoë" in overhand("table", "players").stdout


def test_a_live_table_obeys_its_operator(overhand, tmp_path):
    with kills.live_table(tmp_path, tmp_path / "live.mcap") as name:
        assert next(listen(name, ["rounds"], 60))
        assert "is now North Star" in overhand("table", "name", 1, "North", "Star").stdout
        assert "no seat 7" in overhand("table", "reset", 7, status=2).stderr
        overhand("table", "pause")
        status = overhand("table", "status").stdout
    assert "paused" in status
    assert "North Star" in status


def test_rerunning_the_game_alone_reproduces_a_live_run_with_a_swap(overhand, tmp_path):
    recording = tmp_path / "live.mcap"
    with kills.live_table(tmp_path, recording) as name:
        overhand("swap", "game", "blackjack")
        assert len(list(islice(listen(name, ["rounds"], 60), 3))) == 3
    overhand("rerun", recording, "--only", "game", "-o", "again.mcap")
    live, again = (kills.recorded(path, "rounds", RoundResult) for path in (recording, tmp_path / "again.mcap"))
    assert again == live
    assert "stakes go back" not in (tmp_path / "log.txt").read_text()
    assert overhand("table", "history", recording).stdout.count("\n") == 1 + sum(len(result.seats) for result in live)


def test_real_kills_lose_no_chip(tmp_path):
    found = kills.kill_repeatedly(tmp_path, 3, random.Random(0))
    assert found["rounds_settled"] > 0
    assert (found["wrong_bankrolls"], found["rounds_not_announced_exactly_once"]) == (0, 0)
