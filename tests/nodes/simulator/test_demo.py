"""The demo as a user runs it."""

from benchmarks import demo_play
from overhand_messages.game import RoundResult, SeatResult
from overhand_messages.gestures import Action
from overhand_messages.simulation import TrueAction

SECOND_NS = 10**9


def test_the_table_does_what_its_players_mean_and_the_chips_add_up():
    """Any change to a node deals other cards and gestures, so this asks only what holds for every seed."""
    result = demo_play.run(["--seconds", "60", "--vision", "vision"])["vision"]
    assert result["rounds"][0] >= 1
    assert result["actions"]["bet"] >= 4
    assert result["recognised_share"] > 0.8
    assert (result["unmeant"], result["ledger_faults"]) == (0, 0)


def test_the_judge_notices_wrong_repeated_and_missed_actions_and_a_lost_chip():
    meant = [TrueAction(1, "hit", "tap", at * SECOND_NS, (at + 1) * SECOND_NS) for at in (1, 5)]
    seen = [(1.2, Action(1, "hit")), (1.6, Action(1, "hit")), (5.2, Action(1, "double")), (5.3, Action(2, "hit"))]
    run = {
        "true_actions": [(action.start_ns, action) for action in meant],
        "actions": [(round(at * SECOND_NS), action) for at, action in seen],
        "rounds": [(n, RoundResult(n, [SeatResult(1, 1, 10, chips)])) for n, chips in enumerate((1010, 1019))],
        "attempts": [],
        "game": [],
    }
    counts, _ = demo_play.judge_actions(run, 9 * SECOND_NS)
    assert (counts["made", "tap"], counts["recognised", "tap"], counts["unmeant"]) == (2, 1, 3)
    assert len(demo_play.judge_ledger(run)) == 1
