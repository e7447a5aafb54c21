"""How quickly commands answer, on a short and a long recording and on few and many nodes, beside Python's start-up."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import COMMAND, median_s, overhand
from benchmarks.running import Running
from overhand.recording.format import Stored
from overhand.recording.reader import Recording
from overhand.recording.writer import new_recording

RELAY = """
from overhand import Message, Node, Output, Role, every

class Tick(Message):
    pass

class Source(Node):
    role = Role.SIMULATOR
    out: Output[Tick]

    @every(hz=30)
    def tick(self) -> None:
        self.out.send(Tick())

class Relay(Node):
    out: Output[Tick]

    def on_ticks(self, message: Tick) -> None:
        self.out.send(message)
"""


def cost(*command: object, repeats: int = 5) -> dict:
    """The median time, and the peak memory, of a command."""
    times, peak_kb = [], 0
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        times.append(time.perf_counter() - began)
        peak_kb = max(peak_kb, usage.ru_maxrss)
    return {"s": round(statistics.median(times), 3), "mb": round(peak_kb / 1000)}


def lengthen(short: Path, long: Path, seconds: int) -> None:
    """A long recording, made by repeating a short one."""
    with Recording(short) as recording, new_recording(long, recording.manifest, {}) as writer:
        for topic in recording.topics.values():
            writer.declare(topic)
        for shift_ns in range(0, seconds * 10**9, 10 * 10**9):
            for each in recording.messages():
                if not shift_ns or each.topic != "table":
                    writer.write(
                        Stored(each.topic, each.seq, each.stamp_ns + shift_ns, each.origin_ns + shift_ns, each.data)
                    )


def on_recording(path: Path, seconds: int) -> dict:
    def seek() -> None:
        with Recording(path) as recording:
            time_ns = (seconds - 5) * 10**9
            for message in [*recording.latched_before(time_ns), next(recording.messages({"depth"}, time_ns))]:
                message.packet()

    window = ["--start", seconds - 8, "--end", seconds - 3]
    return {
        "gb": round(path.stat().st_size / 1e9, 2),
        "seek_s": round(median_s(seek), 3),
        "info": cost(*COMMAND, "info", path),
        "cut_5_s": cost(*COMMAND, "cut", path, *window, "-o", path.with_name("cut.mcap"), "--force"),
        "dump_hands": cost(*COMMAND, "dump", path, "--topic", "hands", repeats=1),
    }


def on_graph(folder: Path, count: int) -> dict:
    (folder / "relay.py").write_text(RELAY)
    nodes = {"n0": {"use": "relay.py:Source", "remap": {"out": "t0"}}}
    for before, number in itertools.pairwise(range(count)):
        nodes[f"n{number}"] = {"use": "relay.py:Relay", "remap": {"ticks": f"t{before}", "out": f"t{number}"}}
    (graph := folder / "chain.yaml").write_text(json.dumps({"nodes": nodes}))
    with Running(folder, graph) as running:
        time.sleep(3)
        figures = {
            "start_s": round(running.start_s, 2),
            "end_to_end_ms": running.nodes[f"n{count - 1}"].stats.latency_ms,
            "ps_s": cost(*COMMAND, "ps", "--name", running.name)["s"],
        }
    return figures | {"stop_s": round(running.stop_s, 2), "check_s": cost(*COMMAND, "check", graph)["s"]}


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=2, help="of the long recording; 60 needs 12 GB of disk")
    seconds = parser.parse_args(arguments).minutes * 60
    figures = {"python_s": cost(sys.executable, "-c", "pass")["s"], "help_s": cost(*COMMAND, "--help")["s"]}
    figures |= {f"check_{graph}_s": cost(*COMMAND, "check", graph)["s"] for graph in ("demo", "full")}
    with tempfile.TemporaryDirectory() as name:
        short, long = Path(name, "short.mcap"), Path(name, "long.mcap")
        overhand("launch", "demo", "--lockstep", "--duration", 10, "--seed", 1, "--record", short)
        figures |= {f"{count}_nodes": on_graph(Path(name), count) for count in (3, 40)}
        lengthen(short, long, seconds)
        return figures | {"10_s": on_recording(short, 10), f"{seconds}_s": on_recording(long, seconds)}
