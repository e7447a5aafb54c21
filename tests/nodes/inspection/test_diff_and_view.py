import subprocess
import sys

import pytest

from overhand.codec import encode
from overhand.message import Header
from overhand.recording.format import Manifest, Stored
from overhand.recording.writer import new_recording
from overhand.schema import describe
from overhand_messages import Action, Hand, Hands


def record(path, fingers, actions):
    hands = [("hands", n / 30, Hands([Hand(1, 2, (0, 0), (0, 0, 50), count, [])])) for n, count in enumerate(fingers)]
    events = [("actions", time_s, Action(seat, action)) for time_s, seat, action in actions]
    with new_recording(path, Manifest(), {}) as writer:
        for topic, time_s, message in sorted(hands + events, key=lambda item: item[1]):
            writer.declare(describe(topic, type(message)))
            writer.write(Stored.of(encode(topic, Header("test", 0, int(time_s * 1e9), int(time_s * 1e9)), message)))


def test_differences_are_told_in_the_tables_terms(overhand, tmp_path):
    record(tmp_path / "a.mcap", [5] * 900, [(3, 1, "hit"), (12.4, 2, "hit"), (12.5, 3, "stand"), (20, 4, "split")])
    record(tmp_path / "b.mcap", [5] * 863 + [4] * 37, [(3.1, 1, "hit"), (12.5, 3, "stand"), (12.6, 2, "stand")])
    said = overhand("diff", "a.mcap", "b.mcap", status=1).stdout
    assert "finger counts differ in 37 of 900 frames" in said
    assert "12.4 s, seat 2: hit became stand" in said
    assert "20.0 s, seat 4: split is gone" in said
    assert "3.0 s, seat 1: hit came 100 ms later" in said
    assert "seat 3" not in said
    assert "seat 1" not in overhand("diff", "a.mcap", "b.mcap", "--within", 0.2, status=1).stdout
    assert "no differences" in overhand("diff", "a.mcap", "a.mcap").stdout


def test_view_saves_what_rerun_reads(overhand, tmp_path):
    pytest.importorskip("rerun")
    overhand("launch", "demo", "--lockstep", "--duration", 4, "--record", "demo.mcap")
    assert "no display" in overhand("view", "demo.mcap", status=2).stderr
    overhand("view", "demo.mcap", "--start", 3, "--save", "demo.rrd")
    command = [sys.executable, "-m", "rerun", "rrd", "print", tmp_path / "demo.rrd"]
    listing = subprocess.run(command, env={"CI": "1"}, capture_output=True, text=True, check=True).stdout
    for entity in ("/images/depth/depth", "/world/depth", "/world/hands", "/world/table/seats", "/latency_ms/hands"):
        assert entity in listing
