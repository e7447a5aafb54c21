"""The vision node's time for a frame with four hands, beside MediaPipe Hands' for one hand."""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import median_s, peer_python
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Body
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT
from overhand_nodes.vision.defects import DefectFinder
from overhand_nodes.vision.tracker import Tracker

#: With one hand allowed and in view, MediaPipe only tracks, which is its fastest case.
PEER = """
import json, statistics, sys, time
import mediapipe, numpy
picture, medians = numpy.load(sys.argv[1]), {}
for name, complexity in (("lite", 0), ("full", 1)):
    with mediapipe.solutions.hands.Hands(max_num_hands=1, model_complexity=complexity) as hands:
        times = []
        for _ in range(120):
            began = time.perf_counter()
            found = hands.process(picture).multi_hand_landmarks
            times.append(time.perf_counter() - began)
    if not found:
        sys.exit("MediaPipe found no hand in the picture")
    medians[name] = statistics.median(times[20:])
print(json.dumps(medians))
"""


def photograph() -> np.ndarray:
    """A shaded, skin-coloured open hand on green, the size of a depth frame. MediaPipe does not read depth."""
    depth_mm = Scene(Rig(600.0), PERFECT).render([Arm((0, -20, 100))]).image_mm.astype(float)
    shade = 0.45 + 0.55 / np.sqrt(1 + sum(np.square(np.gradient(depth_mm))) / 2)
    return np.where((depth_mm < 580)[..., None], shade[..., None] * (228, 176, 148), (30, 90, 50)).astype(np.uint8)


def run(arguments: list[str]) -> dict:
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    scene = Scene()
    table, result = scene.true_table(), {}
    signs = zip(table.seats, (poses.OPEN, poses.V, poses.POINT, poses.OPEN), strict=True)
    arms = [Arm((*seat.position_mm, 110), pose, 90 + seat.position_mm[0] / 25) for seat, pose in signs]
    bodies = [Body((1.3 * seat.position_mm[0], -720, 300)) for seat in table.seats]
    for name, find, things in (
        ("vision_ms", Tracker(table), arms),
        ("vision_with_bodies_ms", Tracker(table), [*arms, *bodies]),
        ("convexity_ms", DefectFinder(table, itertools.count(), 7.0), arms),
    ):
        frames = enumerate(itertools.cycle([scene.render(things).image_mm for _ in range(30)]))

        def step(find=find, frames=frames) -> int:
            number, image_mm = next(frames)
            return len(find(image_mm, number / 30).hands)

        if name.startswith("vision") and step() != len(arms):
            raise SystemExit("vision did not find the four hands")
        result[name] = round(1000 * median_s(step), 3)

    with tempfile.TemporaryDirectory() as folder:
        np.save(picture := Path(folder) / "hand.npy", photograph())
        command = [peer_python("mediapipe", "mediapipe==0.10.21"), "-I", "-c", PEER, picture]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MPLCONFIGDIR": folder})
    if done.returncode:
        raise SystemExit(done.stderr)
    peer_ms = {f"mediapipe_{model}_ms": round(1000 * seconds, 3) for model, seconds in json.loads(done.stdout).items()}
    return result | peer_ms | {"share_of_mediapipe": round(result["vision_ms"] / min(peer_ms.values()), 3)}
