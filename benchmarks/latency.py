"""The live demo: from a frame's capture to each stage and to the picture, with start-up, drops, CPU and memory."""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import overhand
from benchmarks.running import Running
from overhand.codec import decode_plain
from overhand.recording.reader import Recording

STAGES = {"depth": "simulator", "hands": "vision", "seats": "gesture", "frames": "picture"}


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--size", default="1280x720", help="of the picture")
    options = parser.parse_args(arguments)
    width, height = options.size.split("x")
    launch = [
        "demo",
        "--headless",
        "--seed",
        1,
        "--set",
        f"projector.width={width}",
        "--set",
        f"projector.height={height}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        overhand("launch", *launch, "--duration", 1)  # warms the caches
        with Running(folder, *launch, "--record", "run.mcap") as running:
            processes = running.processes()
            cpu_before_s = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
            time.sleep(options.seconds)
            cpu_s = {name: sum(process.cpu_times()[:2]) - cpu_before_s[name] for name, process in processes.items()}
            memory = {name: process.memory_full_info() for name, process in processes.items()}
            drops = {name: sum(node.stats.drops.values()) for name, node in running.nodes.items()}
        delays_ms, pictures_ns = defaultdict(list), []
        with Recording(Path(folder, "run.mcap")) as recording:
            for message in recording.messages(STAGES):
                if message.topic == "frames":
                    pictures_ns.append(message.stamp_ns)
                if message.topic != "frames" or decode_plain(message.packet())["answers_input"]:
                    delays_ms[STAGES[message.topic]].append((message.stamp_ns - message.origin_ns) / 1e6)
    nodes = [each for name, each in memory.items() if name != "launcher"]
    return {
        "first_picture_s": round(running.start_s + pictures_ns[0] / 1e9, 2),
        "ms_50_95_99": {
            stage: np.percentile(each, [50, 95, 99]).round(1).tolist() for stage, each in delays_ms.items()
        },
        "pictures_a_second": round(len(pictures_ns) * 1e9 / (pictures_ns[-1] - pictures_ns[0]), 1),
        "frames": len(delays_ms["simulator"]),
        "drops": {name: count for name, count in drops.items() if count},
        "cpu_percent": {name: round(100 * spent_s / options.seconds) for name, spent_s in cpu_s.items()},
        "resident_mb": {name: round(each.rss / 1e6) for name, each in memory.items()},
        "nodes_resident_mb": round(sum(each.rss for each in nodes) / 1e6),
        "nodes_proportional_mb": round(sum(getattr(each, "pss", each.rss) for each in nodes) / 1e6),
    }
