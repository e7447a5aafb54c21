import json

BLIND = """
from overhand import Node, Output
from overhand_messages import Depth, Hands

class Blind(Node):
    hands: Output[Hands]

    def on_depth(self, message: Depth) -> None:
        self.hands.send(Hands([]))
"""


def test_a_simulated_session_is_logged_and_scores_other_nodes(overhand, tmp_path):
    session = ["practice.prompts=[vee, sweep]", "practice.repeats=1", "practice.rest_s=1.5", "log.folder=logs"]
    options = [word for setting in session for word in ("--set", setting)]
    overhand("launch", "practice-demo", "--lockstep", "--seed", 1, "--record", "p.mcap", *options)
    [log] = (tmp_path / "logs").iterdir()
    assert [line.split(",")[4] for line in log.read_text(encoding="utf-8").splitlines()] == ["result", "right", "right"]

    hurried = overhand("score", "p.mcap", "--set", "gesture.stroke_s=0.05").stdout
    assert "sweep gave nothing" in hurried
    assert "2 trials: 50.0% recognised, 0 wrong actions (as recorded: 100.0% recognised" in hurried

    (tmp_path / "blind.py").write_text(BLIND)
    blind = json.loads(overhand("score", "p.mcap", "--use", "vision=blind.py:Blind", "--json").stdout)
    assert (blind["recognised"], blind["as_recorded"]["recognised"]) == (0, 1)
    assert list((tmp_path / "logs").iterdir()) == [log]


def test_a_recording_without_trials_is_refused(overhand):
    overhand("launch", "practice-demo", "--lockstep", "--duration", 0.2, "--record", "short.mcap")
    assert "no finished trial" in overhand("score", "short.mcap", status=2).stderr
