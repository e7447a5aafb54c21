import csv
from contextlib import suppress

import pytest

from overhand.errors import Finished, UserError
from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.gestures import Action, Attempt, Prompt, Seats, SeatState, Trial
from overhand_nodes.practice.outcome import result_of


def seats(hand_at=None):
    return Seats([SeatState(n, True, [(0, 0)], in_reach=n == hand_at) for n in (1, 2, 3)])


def sit_through(node, answer, seat=2):
    """Run a session to its end. `answer` gives the messages that come a second after each prompt."""
    asked = {}
    with suppress(Finished):
        for tick in range(10_000):
            if node.packets["prompt"] and (prompt := node.node().prompt.latest).trial:
                asked.setdefault(prompt.trial, tick - 1)
                for message in answer(prompt) if tick == asked[prompt.trial] + 10 else ():
                    node.send("actions" if isinstance(message, Action) else "attempts", message, tick / 10)
            node.send("seats", seats(seat), tick / 10)
        pytest.fail("the session never ended")
    return node.sent("trials")


def obey(prompt):
    return [Action(prompt.seat, prompt.action)] if prompt.action else []


def test_the_order_follows_the_seed_and_each_block_holds_every_prompt(bench):
    first, again, other = (
        [t.prompt for t in sit_through(bench("practice", seed=s, repeats=2), obey)] for s in (1, 1, 2)
    )
    assert first == again != other
    assert sorted(first[:7]) == sorted(first[7:]) == ["bet", "draw", "nothing", "point", "sweep", "tap", "vee"]


def test_trials_follow_one_another_without_a_gap_and_are_timed(bench):
    node = bench("practice", participant="P7", prompts=["tap", "vee"], repeats=2)
    trials = sit_through(node, obey)
    assert [(t.number, t.participant, t.seat, t.time_s) for t in trials] == [(n, "P7", 2, 1.0) for n in (1, 2, 3, 4)]
    assert [t.end_ns for t in trials[:-1]] == [t.start_ns for t in trials[1:]]
    assert node.sent("prompt")[-1].text == "Finished: 4 of 4 right"


@pytest.mark.parametrize(
    ("answers", "result", "shown"),
    [
        ([Action(2, "double")], "right", "Right"),
        ([Action(2, "hit")], "wrong", "Seen as hit"),
        ([Action(2, "double"), Action(2, "double")], "wrong", "Seen as double, double"),
        ([Action(1, "double")], "missed", "Not seen"),
        ([Attempt(2, "point", "40° off the axis")], "missed", "Not seen: 40° off the axis"),
    ],
)
def test_the_result_is_logged_and_shown(bench, answers, result, shown):
    node = bench("practice", prompts=["point"], repeats=1)
    [trial] = sit_through(node, lambda prompt: answers)
    assert result_of(trial.prompt, trial.actions) == result
    assert node.sent("prompt")[-2].result == shown


def test_it_waits_for_a_hand_at_the_chosen_seat(bench):
    node = bench("practice", seat=3)
    for second in range(30):
        node.send("seats", seats(hand_at=1), second)
    assert [prompt.trial for prompt in node.sent("prompt")] == [0]


def test_the_time_to_answer_stands_still_while_the_camera_is_away(bench):
    node = bench("practice", prompts=["point"], repeats=1)
    for tick in (*range(40), *range(600, 650)):
        node.send("seats", seats(2), tick / 10)
        if tick == 610:
            node.send("actions", Action(2, "double"))
    assert [trial.actions for trial in node.sent("trials")] == [["double"]]


def test_a_restart_after_the_last_trial_does_not_begin_again(bench):
    node = bench("practice")
    node.node().prompt.latest = Prompt(2, None, "Finished: 4 of 4 right")
    node.node().resume(crashed=True)
    with pytest.raises(Finished, match="4 of 4"):
        node.send("seats", seats(2))


def test_a_seat_that_the_table_lacks_is_refused(bench):
    with pytest.raises(UserError, match="no seat 4"):
        bench("practice", seat=4).send("seats", seats())


def write_log(home, participant, **params):
    with Bench.of_node("trial_log", Context(0, home), **params) as log:
        log.send("trials", Trial(1, participant, 2, "tap", 10**9, 5 * 10**9, ["hit"], 1.25, ["tap: 40° off"]))


def test_logs_never_replace_one_another_and_text_stays_text(tmp_path):
    for name in ("=1+1", 'Žofie, "Z"\nNová'):
        write_log(tmp_path, name)
    rows = []
    for path in (tmp_path / "practice").iterdir():
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows += csv.DictReader(file)
    assert sorted(row["participant"] for row in rows) == ["'=1+1", 'Žofie, "Z"\nNová']
    assert [rows[0][key] for key in ("seat", "prompt", "result", "time_s")] == ["2", "tap", "right", "1.25"]


@pytest.mark.parametrize(
    ("code", "cell"),
    [
        *((code, f"'{code}") for code in ("007", "1.10", "1e5", "1-2", "3/4", "Mar1", "9 am", "5%", "true", "1" * 16)),
        *((code, code) for code in ("P07", "12", "E5", "May", "Mark 2", "10H")),
    ],
)
def test_a_code_is_marked_as_text_if_a_spreadsheet_would_change_it(tmp_path, code, cell):
    write_log(tmp_path, code)
    (path,) = (tmp_path / "practice").iterdir()
    assert [row["participant"] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())] == [cell]


def test_a_folder_that_cannot_be_written_is_refused_before_the_session(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(UserError, match="cannot write a log"):
        write_log(tmp_path, "P1", folder=tmp_path / "taken")
    assert (tmp_path / "taken").read_text() == "mine"
