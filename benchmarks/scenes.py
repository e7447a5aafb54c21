"""The glove's scenes at 720p: the time to draw each beside the 33 ms that 30 frames a second allow, and live rates."""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import overhand
from overhand import Context
from overhand.codec import Decoder
from overhand.recording.reader import Recording
from overhand.testing import Bench
from overhand_messages.scene import Scene
from overhand_nodes.apps.tour import tour

TOUR_S = sum(step.seconds for step in tour())


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="scenes")
    parser.add_argument("--tour", action="store_true", help="run the whole tour live, not only 12 s of physics")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as name:
        return {"allowed_ms": 33.3, "drawing": drawing(Path(name)), "live": live(Path(name), options.tour)}


def drawing(folder):
    """Four frames from each second of the tour, with their transitions, shadows and reflections."""
    times = defaultdict(list)
    context = Context(1, folder, screenshot=folder / "last.png")
    with Bench.of_graph("glove-demo", context, set=["screen.smooth_edges=false"]) as bench:
        screen = bench.node("screen")
        for _ in range(int(4 * TOUR_S)):
            bench.advance(0.25)
            for _ in range(2):  # the first loads the pictures, which a live run does in the background
                began = time.perf_counter(), time.process_time()
                screen.surface.bind()
                screen.draw()
                screen.surface.present()
            name = bench.node("apps").scene.latest.name
            times[name].append(1e3 * np.subtract((time.perf_counter(), time.process_time()), began))
    return {
        name: {
            "median_ms": round(np.median(np.array(pairs)[:, 0]), 1),
            "p95_ms": round(np.percentile(np.array(pairs)[:, 0], 95), 1),
            "cpu_ms": round(np.median(np.array(pairs)[:, 1]), 1),
        }
        for name, pairs in times.items()
    }


def live(folder, whole_tour):
    """A still scene draws nothing, so rates are taken over the half seconds in which it never stopped changing."""
    physics = ("--duration", 12, "--set", "apps.start=physics", "--set", "p5.script=physics")
    overhand(
        *("launch", "glove-demo", "--headless", "--seed", 1, *(("--duration", TOUR_S) if whole_tour else physics)),
        *("--record", folder / "live.mcap", "--topics", "scene,poses,frames"),
    )
    changes, frames, names, delays_ms, name = Counter(), Counter(), {}, [], ""
    with Recording(folder / "live.mcap") as recording:
        for stored in recording.messages():
            half_second = stored.origin_ns // 500_000_000
            (frames if stored.topic == "frames" else changes)[half_second] += 1
            name = names[half_second] = Decoder(Scene)(stored.packet()).name if stored.topic == "scene" else name
            if stored.topic == "poses":
                delays_ms.append((stored.stamp_ns - stored.origin_ns) / 1e6)
    rates = defaultdict(list)
    for half_second, count in changes.items():
        if count >= 15 and half_second < max(changes):
            rates[names[half_second]].append(2 * frames[half_second])
    return {
        "fps": {name: round(np.mean(values), 1) for name, values in rates.items()},
        "physics_behind_p99_ms": round(np.percentile(delays_ms, 99), 1),
    }
