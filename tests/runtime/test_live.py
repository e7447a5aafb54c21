"""The bus and the launcher, with real processes."""

import json
import os
import resource
import shlex
import signal
import stat
import subprocess
import time

import psutil
import pytest
import zmq

from overhand.codec import decode_plain
from overhand.live.guest import describe_run
from overhand.live.run import find_run
from overhand.recording.reader import Recording
from tests.conftest import COMMAND
from tests.running import Launched, fields, is_gone, wait_for


def test_nothing_is_lost_at_the_start_or_the_end_and_order_holds_across_topics(overhand, graph, tmp_path, transport):
    file = graph("burst: {use: toys.py:Burst}", "merge: {use: toys.py:Merge}", include=None)
    overhand("launch", file, "--duration", 2, "--record", "run.mcap")
    assert [each["number"] for each in fields(tmp_path / "run.mcap", "merged")] == list(range(3000))


def test_a_slow_consumer_gets_the_newest_frame_intact_and_its_drops_are_counted(overhand, graph, tmp_path):
    file = graph("camera: {params: {hz: 100, rows: 424}}", "watch: {use: toys.py:Watch, params: {delay_s: 1}}")
    done = overhand("launch", file, "--duration", 4, "--record", "run.mcap")
    assert "[watch] setting is 7" in done.stdout
    assert "'watch' dropped" in done.stdout
    with Recording(tmp_path / "run.mcap") as recording:
        frames, seen = (list(recording.messages({topic})) for topic in ("frames", "seen"))
    assert [frame.seq for frame in frames] == list(range(len(frames)))  # the recorder keeps them all
    assert all(each["value"] == each["number"] for each in fields(tmp_path / "run.mcap", "seen"))
    # The frame taken up after a result is from when that result was sent, not from the head of a queue.
    assert max(seen[n].stamp_ns - seen[n + 1].origin_ns for n in (0, 1)) < 0.5e9


def test_each_node_has_a_process_and_runs_do_not_hear_each_other(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml", "--record", "a.mcap", name="a"), Launched(tmp_path, "chain.yaml", name="b"):
        assert "pick one with --name: a, b" in overhand("ps", status=2).stderr
        assert "already running" in overhand("launch", "chain.yaml", "--name", "a", status=2).stderr
        nodes = json.loads(overhand("ps", "--json", "--name", "a").stdout)
        assert [(n["name"], n["state"], n["restarts"]) for n in nodes] == [
            (name, "running", 0) for name in ("camera", "scale", "sum")
        ]
        assert len({node["pid"] for node in nodes}) == 3
        assert stat.S_IMODE(os.stat(find_run("a").folder).st_mode) == 0o700  # noqa: PTH116
    numbers = [each["number"] for each in fields(tmp_path / "a.mcap", "scaled")]
    assert numbers == list(range(len(numbers)))
    assert "no graph is running" in overhand("ps", status=2).stderr


def test_over_tcp_a_client_without_the_runs_key_hears_nothing(tmp_path):
    with Launched(tmp_path, "chain.yaml", env={"OVERHAND_TRANSPORT": "tcp"}), zmq.Context() as context:
        public, secret = (key.encode() for key in find_run("test").keys)
        address = next(each.address for each in describe_run("test").outlets if each.source == "scale")
        assert address.startswith("tcp://127.0.0.1:")
        for keys, is_admitted in ((None, False), (zmq.curve_keypair(), False), ((public, secret), True)):
            with context.socket(zmq.SUB) as socket:
                socket.linger = 0
                if keys:
                    (socket.curve_publickey, socket.curve_secretkey), socket.curve_serverkey = keys, public
                socket.subscribe(b"")
                socket.connect(address)
                assert bool(socket.poll(20_000 if is_admitted else 500)) == is_admitted


@pytest.mark.parametrize(
    "signals",
    [[signal.SIGINT], [signal.SIGINT] * 5, [signal.SIGTERM], [signal.SIGKILL]],
    ids=["1", "5", "term", "kill"],
)
def test_nothing_outlives_the_launcher_and_the_recording_opens(graph, tmp_path, transport, signals):
    file = graph("sum: null", "scale: {use: toys.py:Faulty, params: {fault: stubborn}}")
    with Launched(tmp_path, file, "--record", "run.mcap") as run:
        run.wait_for_more("camera", "counts", 45)
        processes, folder, now_ns = run.descendants(), find_run("test").folder, describe_run("test").now_ns
        assert len(processes) == 4  # two nodes, a node's own child, and the reaper
        for number in signals:
            run.process.send_signal(number)
            time.sleep(0.05)
        wait_for(lambda: all(map(is_gone, processes)), timeout_s=20)
        assert run.process.wait(20) == (-9 if signals == [signal.SIGKILL] else 0)
    assert "Traceback" not in run.output
    assert ("'scale' did not stop within 2 s" in run.output) == (signals != [signal.SIGKILL])
    assert not os.path.exists(folder)  # noqa: PTH110
    with Recording(tmp_path / "run.mcap") as recording:
        assert max(each.stamp_ns for each in recording.messages()) > now_ns - 1e9


@pytest.mark.parametrize("words", [["launch", "chain.yaml", "--lockstep", "--record"], ["rerun", "run.mcap", "-o"]])
def test_sigterm_ends_a_stuck_run_in_one_process_and_leaves_no_draft(recorded, tmp_path, words):
    stuck = ["--use", "scale=toys.py:Faulty", "--set", "scale.fault=hang", "--use", "sum=toys.py:Sum"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, *words, "out.mcap", *stuck], cwd=tmp_path, **pipes) as process:
        assert "hanging" in process.stdout.readline()
        process.terminate()
        assert "in 'scale'" in process.communicate(timeout=30)[0]
    assert not list(tmp_path.glob(".*mcap"))
    assert words[0] == "rerun" or fields(tmp_path / "out.mcap", "setting") == [{"total": 7}]


def test_a_replay_goes_on_as_a_background_job_of_a_terminal(recorded, tmp_path):
    job = shlex.join([*COMMAND, "launch", "chain.yaml", "--play", "run.mcap", "--end", "1"])
    keyboard, terminal = os.openpty()
    script = f"exec <{os.ttyname(terminal)} 2>{os.ttyname(terminal)}; set -m; {job} & wait $!; echo status $?"
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, start_new_session=True)
    os.close(keyboard), os.close(terminal)
    assert "Enter steps" in done.stdout and "status 0" in done.stdout


def test_a_node_that_falls_behind_meets_its_ticks_and_messages_in_order(overhand, tmp_path):
    with Launched(tmp_path, "chain.yaml", "--record", "run.mcap") as run:
        victim = psutil.Process(run.nodes["sum"].pid)
        victim.suspend()
        time.sleep(0.8)
        victim.resume()
        run.wait_for_more("sum", "ticks", 2)
    with Recording(tmp_path / "run.mcap") as recording:
        heard = [each.stamp_ns for each in recording.messages({"scaled"})]
        ticks = [(each.origin_ns, decode_plain(each.packet())["number"]) for each in recording.messages({"ticks"})]
    assert all(count <= sum(stamp_ns <= tick_ns for stamp_ns in heard) for tick_ns, count in ticks)


def test_a_killed_or_hung_node_is_restarted_with_its_state_and_the_others_carry_on(graph, tmp_path):
    with Launched(tmp_path, graph("sum: {timeout_s: 2}"), "--record", "run.mcap") as run:
        camera = run.nodes["camera"].pid
        for restarts, blow in enumerate((signal.SIGKILL, signal.SIGSTOP), 1):
            run.wait_for_more("sum", "total")
            victim = psutil.Process(run.nodes["sum"].pid)
            victim.send_signal(blow)
            wait_for(lambda: run.nodes["sum"].restarts == restarts and run.is_healthy())  # noqa: B023
            assert is_gone(victim)
        run.wait_for_more("sum", "total", 40)
        assert run.nodes["camera"].pid == camera
    assert "'sum' was ended by SIGKILL; restarting it" in run.output
    assert "'sum' stopped answering; restarting it" in run.output
    totals = [each["total"] for each in fields(tmp_path / "run.mcap", "total")]
    assert totals == list(range(1, len(totals) + 1))


@pytest.mark.parametrize(
    ("settings", "said", "traceback"),
    [
        ("restart: never", "node 'scale' failed: it crashed: ZeroDivisionError", True),
        ("restart: on-failure", "node 'scale' failed again and again", True),
        ("params: {fault: setup}", "broken from the start", True),
        ("params: {fault: fatal}", "error: scale: no camera found", False),
        ("params: {fault: hang}, restart: never, timeout_s: 1", "it stopped answering", False),
    ],
)
def test_a_failing_node_ends_the_run_with_status_1(overhand, graph, settings, said, traceback):
    done = overhand("launch", graph("sum: null", f"scale: {{use: toys.py:Faulty, {settings}}}"), status=1)
    assert said in done.stderr
    assert ("[scale] Traceback" in done.stderr) == traceback
    assert ("restarting it" in done.stderr) == ("again" in said)


def test_a_blocking_device_is_read_and_closed(overhand, graph, tmp_path):
    file = graph("camera: {use: toys.py:Device}", "sum: null")
    assert "[camera] device closed" in overhand("launch", file, "--duration", 1, "--record", "run.mcap").stdout
    assert [each["number"] for each in fields(tmp_path / "run.mcap", "scaled")][:5] == [0, 1, 2, 3, 4]
    assert "real device" in overhand("launch", file, "--lockstep", status=2).stderr


def test_a_full_disk_stops_the_recording_but_not_the_run(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    with Launched(tmp_path, "chain.yaml", "--record", "run.mcap", preexec_fn=limit_file_size) as run:
        wait_for(lambda: "recording to run.mcap has stopped" in run.output)
        run.wait_for_more("sum", "total")
    assert len(fields(tmp_path / "run.mcap", "counts")) > 10


def test_only_a_run_on_real_devices_touches_the_users_files_and_its_replay_starts_from_them(overhand, graph, tmp_path):
    diary = tmp_path / "home/diary.json"
    diary.parent.mkdir()
    diary.write_text("41")
    env = {"OVERHAND_HOME": str(diary.parent)}
    file = graph("sum: null", "scale: null", "diary: {use: toys.py:Diary}")
    overhand("launch", file, "--duration", 0.1, "--record", "demo.mcap", env=env)
    assert (diary.read_text(), fields(tmp_path / "demo.mcap", "launches")) == ("41", [{"total": 0}])
    real = [file, "--use", "camera=toys.py:Device"]
    overhand("launch", *real, "--duration", 0.1, "--record", "real.mcap", env=env)
    overhand("launch", *real, "--play", "real.mcap", "--record", "played.mcap", env=env)
    overhand("rerun", "real.mcap", "--use", "diary=toys.py:Diary", "-o", "rerun.mcap", env=env)
    assert diary.read_text() == "42"
    for name in ("real", "played", "rerun"):
        assert fields(tmp_path / f"{name}.mcap", "launches") == [{"total": 41}]
