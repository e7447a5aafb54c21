"""Commands that act on a running graph."""

import json
import subprocess

import psutil
import pytest

from tests.conftest import COMMAND
from tests.running import Launched, fields, json_lines, wait_for

NAMED_AGAIN = ["--use", "scale=toys.py:Scale", "--use", "sum=toys.py:Sum"]


def test_swaps_and_parameter_changes_lose_nothing_and_a_rerun_repeats_them(overhand, tmp_path, transport):
    with Launched(tmp_path, "chain.yaml", "--set", "camera.hz=100", "--record", "run.mcap") as run:
        for words in (
            ["swap", "scale", "toys.py:Negate"],
            ["swap", "sum", "toys.py:Sum"],
            ["swap", "scale", "toys.py:Scale", "--set", "factor=10"],
            ["param", "set", "scale.factor", "-100"],
            ["param", "set", "sum", "step", "1000"],
        ):
            overhand(*words)
            run.wait_for_more("sum", "total")
        assert overhand("param", "get", "scale.factor").stdout == "-100.0\n"
        assert [node.restarts for node in run.nodes.values()] == [0, 0, 0]
    counts, scaled, totals = (fields(tmp_path / "run.mcap", topic) for topic in ("counts", "scaled", "total"))
    assert [each["number"] for each in scaled] == list(range(len(counts)))
    factors = [round(after["value"] / before["value"]) for before, after in zip(counts, scaled, strict=True)]
    assert list(dict.fromkeys(factors)) == [1, -1, 10, -100]
    assert len(totals) == len(counts)
    assert {b["total"] - a["total"] for a, b in zip(totals, totals[1:], strict=False)} == {1, 1000}  # noqa: RUF007

    refusal = overhand("rerun", "run.mcap", *NAMED_AGAIN, status=2).stderr
    allowed = refusal.split()[-2:]
    assert allowed == ["--allow", f"{tmp_path}/toys.py:Negate"]
    overhand("rerun", "run.mcap", *NAMED_AGAIN, *allowed, "-o", "again.mcap")
    overhand("diff", "run.mcap", "again.mcap", "--topics", "scaled,total")


def test_a_bad_swap_or_value_leaves_the_old_node_running(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml") as run:
        pids = [node.pid for node in run.nodes.values()]
        assert "nobody publishes 'scaled'" in overhand("swap", "scale", "toys.py:Watch", status=2).stderr
        assert "did you mean 'scale'" in overhand("swap", "scal", "toys.py:Negate", status=2).stderr
        failed = overhand("swap", "scale", "toys.py:Faulty", "--set", "fault=setup", status=1)
        assert "broken from the start" in failed.stderr
        assert "Expected `float`" in overhand("param", "set", "scale.factor=big", status=2).stderr
        assert "cannot be negative" in overhand("param", "set", "sum.step=-1", status=2).stderr
        assert json.loads(overhand("param", "get", "sum").stdout) == {"step": 1}
        run.wait_for_more("sum", "total")
        assert [node.pid for node in run.nodes.values()] == pids


def test_a_running_node_may_name_a_node_that_is_left_out_or_none(overhand, graph, tmp_path):
    with Launched(tmp_path, graph("scale: {use: toys.py:Keyed, params: {window: sum}}", "sum: null")):
        overhand("swap", "scale", "toys.py:Keyed")
        assert "did you mean 'sum'" in overhand("param", "set", "scale.window", "summ", status=2).stderr
        assert overhand("param", "set", "scale.window", "").stdout == 'scale.window is now ""\n'


def test_a_swap_picks_up_an_edited_file(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml"):
        source = tmp_path / "toys.py"
        source.write_text(source.read_text().replace("message.value * self.factor", "42.0"))
        overhand("swap", "scale", "toys.py:Scale")
        assert json_lines(overhand("topic", "echo", "scaled", "-n", 1))[0]["data"]["value"] == 42


def test_a_broken_edit_disturbs_nothing_and_swapping_it_in_is_undone(overhand, tmp_path):
    source = tmp_path / "toys.py"
    with Launched(tmp_path, "chain.yaml") as run:
        overhand("param", "set", "scale.factor=2")
        text = source.read_text()
        source.write_text(text + "def oops(")
        psutil.Process(run.nodes["scale"].pid).kill()
        wait_for(lambda: run.nodes["scale"].restarts and run.is_healthy())
        assert "cannot be imported" in overhand("swap", "scale", "toys.py:Scale", status=2).stderr
        overhand("topic", "pub", "counts", "{number: 1}")
        source.write_text(text.replace("self.factor", "self.facter"))
        overhand("swap", "scale", "toys.py:Scale", status=None)
        wait_for(lambda: "going back" in run.output and run.is_healthy())
        run.wait_for_more("sum", "total")
        assert overhand("param", "get", "scale.factor").stdout == "2.0\n"
        assert "OverflowError" in overhand("param", "set", "sum.step=1e99", status=2).stderr
        run.wait_for_more("sum", "total")


def test_a_swap_to_a_node_that_hangs_is_undone(overhand, graph, tmp_path):
    with Launched(tmp_path, graph("scale: {timeout_s: 3}")) as run:
        assert "Going back" in overhand("swap", "scale", "toys.py:Faulty", "--set", "fault=hang", status=1).stderr
        wait_for(lambda: run.nodes["scale"].use.endswith(":Scale") and run.is_healthy())
        run.wait_for_more("sum", "total")


def test_a_node_that_sends_the_wrong_type_is_named_and_stops_nobody(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml") as run:
        source = tmp_path / "toys.py"
        source.write_text(source.read_text().replace("-message.value", "'text'"))
        overhand("swap", "scale", "toys.py:Negate")
        wait_for(lambda: run.nodes["sum"].stats.drops.get("scaled", 0) > 3)
    assert run.output.count("a message from 'scale' on 'scaled' is not a valid Count") == 1


@pytest.mark.parametrize("use", ["toys.py:Glance", "toys.py:EdgeGlance"])
def test_frames_that_a_node_does_not_want_are_neither_received_nor_dropped(overhand, graph, tmp_path, use):
    def stats_after_a_while():
        before = run.nodes["glance"].stats.received.get("counts", 0)
        wait_for(lambda: run.nodes["glance"].stats.received.get("counts", 0) > before + 35)
        return run.nodes["glance"].stats

    with Launched(tmp_path, graph(f"glance: {{use: {use}}}", "scale: null", "sum: null")) as run:
        stats = stats_after_a_while()
        assert not stats.drops and "frames" not in stats.received
        overhand("param", "set", "glance.looking", "true")
        run.wait_for_more("glance", "seen")
        overhand("param", "set", "glance.looking", "false")
        first, second = stats_after_a_while(), stats_after_a_while()
        assert (first.received["frames"], first.drops) == (second.received["frames"], second.drops)
        overhand("param", "set", "glance.looking", "true")
        run.wait_for_more("glance", "seen")
        assert run.nodes["glance"].stats.drops.get("frames", 0) < first.drops.get("frames", 0) + 70


def test_a_shadow_reports_disagreements_and_changes_nothing(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml", "--record", "run.mcap") as run:
        processes = len(run.descendants())
        same = overhand("swap", "sum", "toys.py:Sum", "--shadow", "--duration", 2, "--json", status=None)
        assert json.loads(same.stdout)["topics"]["total"]["different"] == 0
        done = overhand("swap", "scale", "toys.py:Negate", "--shadow", "--duration", 2, "--json", status=1)
        report = json.loads(done.stdout)["topics"]["scaled"]
        assert report["different"] == report["compared"] > 0
        assert "ZeroDivisionError" in overhand("swap", "scale", "toys.py:Faulty", "--shadow", status=1).stderr
        wait_for(lambda: len(run.descendants()) == processes)
    assert "fell behind" not in run.output
    assert all(each["value"] >= 0 for each in fields(tmp_path / "run.mcap", "scaled"))


def test_a_shadow_is_not_blamed_for_the_frames_that_it_skips_as_it_starts(overhand, graph, tmp_path):
    with Launched(tmp_path, graph("watch: {use: toys.py:Watch}", "scale: null", "sum: null")):
        done = overhand("swap", "watch", "toys.py:SlowStarter", "--shadow", "--duration", 3, "--json", status=None)
    report, busy_until_s = json.loads(done.stdout), float((tmp_path / "first_frame_s").read_text()) + 1
    assert report["topics"]["seen"]["compared"] > 0
    assert [each for each in report["differences"] if each["time_s"] < busy_until_s] == []


def test_looking_inside(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml", "--record", "run.mcap") as run:
        run.wait_for_more("sum", "total", 30)
        assert "written twice" in overhand("record", "run.mcap", "--force", status=2).stderr
        assert "LATENCY" in (table := overhand("ps").stdout) and "Recording run.mcap" in table
        scale = json.loads(overhand("ps", "--json").stdout)[1]
        assert scale["in_hz"]["counts"] > 0 and scale["latency_ms"] > 0 and scale["memory_mb"] > 10
        topics = {row["topic"]: row for row in json.loads(overhand("topic", "list", "--json").stdout)}
        assert (topics["scaled"]["from"], topics["scaled"]["to"]) == (["scale"], ["sum"])
        assert json_lines(overhand("topic", "echo", "setting", "-n", 1))[0]["data"] == {"total": 7}  # latched
        assert "Hz, gaps" in overhand("topic", "hz", "counts", "--duration", 1).stdout
        assert "did you mean 'counts'" in overhand("topic", "echo", "cuonts", status=2).stderr
        assert "did you mean 'number'" in overhand("topic", "pub", "counts", "{nmber: 1}", status=2).stderr
        assert "missing required field" in overhand("topic", "pub", "counts", "{value: 1}", status=2).stderr
        overhand("topic", "pub", "counts", "{number: -5, value: 2.5}", "-n", 2)
        overhand("topic", "pub", "scaled", "{number: -6}")
    overhand("rerun", "run.mcap", *NAMED_AGAIN, "-o", "again.mcap")  # what was published by hand is fed in too
    assert fields(tmp_path / "again.mcap", "total") == fields(tmp_path / "run.mcap", "total")
    assert fields(tmp_path / "run.mcap", "scaled").count({"number": -5, "value": 2.5}) == 2
    assert len(fields(tmp_path / "run.mcap", "setting")) == 1  # although it was sent again for the echo


def test_a_recording_begun_late_and_a_mark_both_rerun_by_themselves(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml") as run:
        run.wait_for_more("sum", "total")
        overhand("record", "late.mcap", "--duration", 1)
        overhand("record", "one.mcap", "--duration", 0.5, "--topics", "scaled")
        said = overhand("mark", "that was wrong").stdout
        (marked,) = tmp_path.glob("mark-*.mcap")
        assert str(marked) in said
    assert not fields(tmp_path / "one.mcap", "counts") and fields(tmp_path / "one.mcap", "scaled")
    assert fields(tmp_path / "late.mcap", "setting") == [{"total": 7}]
    overhand("rerun", "late.mcap", *NAMED_AGAIN, "-o", "again.mcap")
    assert fields(tmp_path / "again.mcap", "total")[-1]["total"] > 30  # it went on from the latched total
    assert "'that was wrong'" in overhand("info", marked).stdout
    overhand("cut", marked, "--mark", 1, "--before", 1, "-o", "cut.mcap")
    assert 0 < len(fields(tmp_path / "cut.mcap", "counts")) < 35


@pytest.mark.parametrize("rate", [0.5, 1000])
def test_results_do_not_depend_on_the_rate(overhand, graph, recorded, tmp_path, rate):
    file = graph("watch: {use: toys.py:Watch, params: {delay_s: 0.02}}")
    window = ["--end", 1.1]
    overhand("launch", file, "--play", recorded, "--rate", rate, *window, "--record", "played.mcap")
    overhand("rerun", recorded, "--graph", file, *window, "-o", "rerun.mcap")
    assert "seen (33)" in overhand("diff", "played.mcap", "rerun.mcap").stdout


def test_a_switched_input_gets_the_same_frames_in_a_replay_as_in_a_rerun(overhand, graph, recorded, tmp_path):
    file = graph("blink: {use: toys.py:Blink}")
    overhand("launch", file, "--play", recorded, "--rate", 0.5, "--end", 0.6, "--record", "played.mcap")
    overhand("rerun", recorded, "--graph", file, "--end", 0.6, "-o", "rerun.mcap")
    for name in ("played.mcap", "rerun.mcap"):
        assert [each["number"] for each in fields(tmp_path / name, "seen")] == [1, 2, 3, 4, 5, 11, 12, 13, 14, 15]


def test_a_replay_from_the_middle_gets_the_latched_messages_first(overhand, graph, recorded, tmp_path):
    done = overhand(
        "launch", graph("watch: {use: toys.py:Watch}"), "--play", recorded, "--start", 3, "--record", "b.mcap"
    )
    assert "[watch] setting is 7" in done.stdout
    assert [each["total"] for each in fields(tmp_path / "b.mcap", "total")] == list(range(90, 121))


def test_a_loop_goes_on_in_time(overhand, recorded):
    overhand("launch", "chain.yaml", "--play", recorded, "--loop", "--rate", 50, "--duration", 10, "--record", "b.mcap")
    lines = json_lines(overhand("dump", "b.mcap", "--topic", "scaled"))
    assert [line["data"]["number"] for line in lines][:250] == [number % 120 for number in range(250)]
    assert [line["origin_ns"] for line in lines] == sorted({line["origin_ns"] for line in lines})


def test_pause_and_single_step(recorded, tmp_path):
    with Launched(tmp_path, "chain.yaml", "--play", recorded, "--paused", stdin=subprocess.PIPE) as run:
        run.process.stdin.write(b"\n\n\n")
        run.process.stdin.flush()
        wait_for(lambda: "0.067 s" in run.output and run.nodes["sum"].stats.sent.get("total") == 3)
        assert "0.100 s" not in run.output
        run.process.communicate(b"p\n", timeout=60)
        assert run.process.returncode == 0


def test_play_feeds_a_running_graph(overhand, graph, recorded, tmp_path):
    with Launched(tmp_path, graph("camera: {params: {hz: 0.001}}"), "--record", "b.mcap"):
        assert "already has a publisher" in overhand("play", recorded, status=2).stderr
        subprocess.run([*COMMAND, "play", recorded, "--topics", "counts", "--rate", "20"], check=True, input=b"")
    assert fields(tmp_path / "b.mcap", "scaled")[1:] == fields(recorded, "scaled")
