"""The whole table, through the command line."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from overhand.recording.reader import Recording
from tests.running import Launched, fields, wait_for

ROOT = Path(__file__).parents[1]


def test_a_lockstep_demo_plays_rounds_and_its_rerun_reproduces_it(overhand, tmp_path):
    said = overhand("launch", "demo", "--lockstep", "--duration", 60, "--seed", 3, "--record", "a.mcap").stdout
    rounds = fields(tmp_path / "a.mcap", "rounds")
    assert rounds and all(len(each["seats"]) == 4 for each in rounds)
    assert "[game] seat 1" in said
    overhand("rerun", "a.mcap", "-o", "b.mcap")
    with Recording(tmp_path / "a.mcap") as first, Recording(tmp_path / "b.mcap") as second:
        topics = set(second.topics)
        assert topics >= {"depth", "table", "hands", "actions", "game", "rounds"}
        assert all(a == b for a, b in zip(first.messages(topics), second.messages(), strict=True))


def test_the_live_demo_plays_on_through_a_swap_and_a_kill(overhand, tmp_path):
    with Launched(
        tmp_path,
        "demo",
        "--seed",
        3,
        "--record",
        "a.mcap",
        "--set",
        "projector.width=640",
        "--set",
        "projector.height=360",
    ) as run:
        nodes = {node["name"]: node for node in json.loads(overhand("ps", "--json").stdout)}
        assert nodes.keys() >= {"depth", "scanner", "vision", "gesture", "game", "projector"}
        assert len({node["pid"] for node in nodes.values()}) == len(nodes)
        wait_for(lambda: " bets " in run.output)
        overhand("swap", "game", "blackjack")
        overhand("swap", "vision", "vision")
        psutil.Process(nodes["scanner"]["pid"]).kill()
        wait_for(lambda: run.nodes["game"].stats.sent.get("rounds") and run.is_healthy(), timeout_s=200)
    assert len(fields(tmp_path / "a.mcap", "table")) == 1
    overhand("rerun", "a.mcap", "--only", "game", "-o", "b.mcap")
    assert fields(tmp_path / "b.mcap", "rounds") == fields(tmp_path / "a.mcap", "rounds") != []


@pytest.mark.skipif(not shutil.which("uv"), reason="building the wheel needs uv")
def test_the_wheel_holds_every_file_and_finds_its_graphs(tmp_path):
    subprocess.run(["uv", "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    for package in ROOT.glob("*/overhand*/"):
        for path in package.rglob("*.*"):
            assert path.parent.name == "__pycache__" or (tmp_path / "site" / path.relative_to(package.parent)).exists()
    script = "from overhand.graph.launch_file import built_in_graphs; print(built_in_graphs()['demo'])"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "site", text=True)
    assert Path(found.strip()) == tmp_path / "site/overhand/graphs/demo.yaml"
