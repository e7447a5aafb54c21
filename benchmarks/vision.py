"""The vision node's time for a frame with four hands or more, beside MediaPipe Hands' for one hand; and its start."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import peer_python
from overhand_messages import Table
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Body
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT
from overhand_nodes.vision.base import Finder
from overhand_nodes.vision.defects import DefectFinder
from overhand_nodes.vision.tracker import Tracker

#: Other programs do not lengthen a thread's own time, but Windows counts that too coarsely.
CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
#: With one hand allowed and in view, MediaPipe only tracks, which is its fastest case. It gets the shorter of its
#: time by the clock and its processor time, so that neither a busy machine nor its threads count against it.
PEER = """
import json, statistics, sys, time
import mediapipe, numpy
picture, medians = numpy.load(sys.argv[1]), {}
for name, complexity in (("lite", 0), ("full", 1)):
    with mediapipe.solutions.hands.Hands(max_num_hands=1, model_complexity=complexity) as hands:
        times = []
        for number in range(220):
            if number == 20:
                cpu = time.process_time()
            began = time.perf_counter()
            found = hands.process(picture).multi_hand_landmarks
            times.append(time.perf_counter() - began)
        cpu = time.process_time() - cpu
    if not found:
        sys.exit("MediaPipe found no hand in the picture")
    medians[name] = min(statistics.median(times[20:]), cpu / 200)
print(json.dumps(medians))
"""
START = """
import json, logging, time, psutil
from overhand_nodes.vision.warm_up import warm_up
warm_up(logging.getLogger())
print(json.dumps({"cpu_s": round(time.process_time(), 2), "memory_mb": psutil.Process().memory_info().rss >> 20}))
"""


def photograph() -> np.ndarray:
    """A shaded, skin-coloured open hand on green, the size of a depth frame. MediaPipe does not read depth."""
    depth_mm = Scene(Rig(600.0), PERFECT).render([Arm((0, -20, 100))]).image_mm.astype(float)
    shade = 0.45 + 0.55 / np.sqrt(1 + sum(np.square(np.gradient(depth_mm))) / 2)
    return np.where((depth_mm < 580)[..., None], shade[..., None] * (228, 176, 148), (30, 90, 50)).astype(np.uint8)


def people(table: Table, hands_each: int) -> list[Arm]:
    signs = zip(table.seats, (poses.OPEN, poses.V, poses.POINT, poses.OPEN), strict=True)
    return [
        Arm((x + 85 * side, y + 25 * side, 110), pose if side <= 0 else poses.POINT, 90 + x / 25, left=side < 0)
        for (x, y), pose in ((seat.position_mm, pose) for seat, pose in signs)
        for side in ((0,) if hands_each == 1 else (-1, 1))
    ]


def frame_times_ms(find: Finder, scene: Scene, things: list, frames: int) -> tuple[np.ndarray, int]:
    """The processor's time for each frame after the first, and the hands in the last."""
    images, times_ms = [scene.render(things).image_mm for _ in range(30)], []
    for number in range(frames + 1):
        began = CLOCK()
        hands = find(images[number % len(images)], number / 30).hands
        times_ms.append(1000 * (CLOCK() - began))
    return np.array(times_ms[1:]), len(hands)


def start_up(cold: bool) -> dict:
    """Of a new process, with or without the compiled kernels of an earlier one."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"NUMBA_CACHE_DIR": folder} if cold else {})
        return json.loads(subprocess.check_output([sys.executable, "-c", START], env=environment))


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=900, help="for each case")
    parser.add_argument("--cold", action="store_true", help="also time a first start, which compiles")
    options = parser.parse_args(arguments)
    usual, large, result = Scene(), Scene(Rig(resolution=(1280, 720))), {}
    table = usual.true_table()
    bodies = [Body((1.3 * seat.position_mm[0], -720, 300)) for seat in table.seats]
    for name, scene, arms, others in (
        ("vision_with_bodies", usual, people(table, 1), bodies),
        ("vision_eight_hands", usual, people(table, 2), []),
        ("vision_1280x720", large, people(table, 1), []),
        ("vision", usual, people(table, 1), []),
    ):
        times_ms, found = frame_times_ms(Tracker(scene.true_table()), scene, [*arms, *others], options.frames)
        if found != len(arms):
            raise SystemExit(f"{name}: found {found} hands of {len(arms)}")
        figures = zip(("ms", "p99_ms", "worst_ms"), np.percentile(times_ms, (50, 99, 100)), strict=True)
        result |= {f"{name}_{figure}": round(ms, 3) for figure, ms in figures}
    times_ms, _ = frame_times_ms(DefectFinder(table, itertools.count(), 7.0), usual, people(table, 1), options.frames)
    result["convexity_ms"] = round(np.median(times_ms), 3)

    with tempfile.TemporaryDirectory() as folder:
        np.save(picture := Path(folder) / "hand.npy", photograph())
        command = [peer_python("mediapipe", "mediapipe==0.10.21"), "-I", "-c", PEER, picture]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MPLCONFIGDIR": folder})
    if done.returncode:
        raise SystemExit(done.stderr)
    peer_ms = {f"mediapipe_{model}_ms": round(1000 * seconds, 3) for model, seconds in json.loads(done.stdout).items()}
    result["start"] = start_up(cold=False)
    if options.cold:
        result["first_start"] = start_up(cold=True)
    return result | peer_ms | {"share_of_mediapipe": round(result["vision_ms"] / min(peer_ms.values()), 3)}
