"""Fingers counted on real and on simulated hands, beside the convexity baseline."""

import argparse
import itertools
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import real_hands
from overhand_messages import Depth, Table
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Body, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.vision.defects import DefectFinder
from overhand_nodes.vision.tracker import Tracker

FRAMES = 5  # for which each hand is held
NOT_FOUND = 6
RIGS = [
    Rig(height_mm, tilt_deg, 90 * turn, table_mm=(1500, 900) if height_mm > 1000 else (800, 640))
    for turn, (height_mm, tilt_deg) in enumerate(itertools.product((800, 1300, 2000), (0, 15)))
]

#: Frames, and for each hand in them its palm's pixel, its count and the groups that it is tallied in.
Showing = tuple[list[Depth], list[tuple[tuple[float, float], int, list[str]]]]


def simulated(scene: Scene, table: Table, hands: int, rng: np.random.Generator) -> Iterator[Showing]:
    for _ in range(hands // len(table.seats)):
        arms, truths = [], []
        for seat in table.seats:
            ways, (x, y) = poses.COUNTS[rng.integers(6)], seat.position_mm
            palm_mm = x + rng.uniform(-20, 20), y + rng.uniform(0, 80), rng.uniform(40, 0.15 * scene.rig.height_mm)
            turns_deg = 90 + x / 25 + rng.uniform(-12, 12), *rng.uniform(-15, 15, 2)
            arm = Arm(
                palm_mm, ways[rng.integers(len(ways))].sloppy(rng), *turns_deg, rng.random() < 0.5, Build.random(rng)
            )
            groups = [
                "simulated",
                f"camera at {scene.rig.height_mm} mm",
                f"tilt of {scene.rig.tilt_deg} degrees",
                f"seat {seat.number}",
                "left hand" if arm.left else "right hand",
                "child" if arm.build.size < 0.85 else "adult",
                f"sleeve: {arm.build.sleeve}",
            ]
            arms.append(arm)
            truths.append((scene.rig.pixel_of(arm.back_mm), arm.fingers, groups))
        yield [scene.render(arms) for _ in range(FRAMES)], truths


def crossed(scene: Scene, pairs: int, rng: np.random.Generator) -> Iterator[Showing]:
    """Two neighbours, heads and all, who each reach over to the other's seat."""
    for _ in range(pairs):
        arms, bodies, lower_mm = [], [], rng.uniform(45, 80)
        for side, height_mm in ((1, lower_mm), (-1, lower_mm + rng.uniform(60, 130))):
            build, pose = Build.random(rng), poses.COUNTS[rng.integers(6)][0].sloppy(rng)
            x, y = -side * rng.uniform(80, 170), rng.uniform(-130, 0) - 200 * (1 - build.size)
            heading_deg = math.degrees(math.atan2(y + 600, x - 200 * side))
            shoulder_mm = 200 * side, -600, 265 - 65 * side
            arms.append(Arm((x, y, height_mm), pose, heading_deg, left=side > 0, build=build, shoulder_mm=shoulder_mm))
            x, y, z = arms[-1].joints_mm[2]
            bodies.append(Body((x + 150 * side * build.size, y - 30, z), build=build))
        truths = [(scene.rig.pixel_of(arm.back_mm), arm.fingers, ["crossed arms"]) for arm in arms]
        yield [scene.render([*arms, *bodies]) for _ in range(FRAMES)], truths


def real(scene: Scene, table: Table, folder: Path, rng: np.random.Generator) -> Iterator[Showing]:
    hands, stage = real_hands.load(folder), real_hands.Stage(scene, int(rng.integers(2**31)))
    order = rng.permutation(len(hands))
    for first in range(0, len(hands), len(table.seats)):
        placed, truths = [], []
        for number, seat in zip(order[first:], table.seats, strict=False):
            hand, (x, y) = hands[number], seat.position_mm
            palm_mm = x + rng.uniform(-20, 20), y + rng.uniform(0, 80), rng.uniform(60, 200)
            placed.append((hand, palm_mm, -x / 25 + rng.uniform(-12, 12), rng.random() < 0.5))
            kind = "real flat" if hand.fingers == real_hands.FLAT else "real"
            groups = [kind, f"{kind}, {'held out' if hand.held_out else 'looked at'}"]
            truths.append((scene.rig.pixel_of(palm_mm), hand.fingers, groups))
        yield stage.frames(placed, FRAMES), truths


def tally(table: Table, showings: Iterator[Showing], tables: dict, extras: dict) -> None:
    finders = {"vision": Tracker(table), "convexity": DefectFinder(table, itertools.count(), 7.0)}
    for turn, (frames, truths) in enumerate(showings):
        for name, find in finders.items():
            hands = [find(frame.image_mm, 2 * turn + at / 30).hands for at, frame in enumerate(frames)][-1]
            extras[name][truths[0][2][0]] += max(len(hands) - len(truths), 0)
            for pixel, fingers, groups in truths:
                near = [
                    hand for hand in hands if math.dist(hand.pixel, pixel) * table.distance_mm < 130 * table.camera.fx
                ]
                counted = near[0].fingers if near else NOT_FOUND
                shown = (5 if counted == 5 else 4) if fingers == real_hands.FLAT else fingers  # either is right
                for group in groups:
                    tables[name][group][shown, counted] += 1


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=160, help="simulated, for each of six cameras")
    parser.add_argument("--showings", type=int, default=3, help="of each real hand")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    rng, tables = np.random.default_rng(options.seed), defaultdict(lambda: defaultdict(lambda: np.zeros((6, 7), int)))
    extras = defaultdict(Counter)
    for rig in RIGS:
        scene = Scene(rig, seed=options.seed)
        table = scene.true_table(4 if rig.height_mm > 1000 else 2)
        tally(table, simulated(scene, table, options.hands, rng), tables, extras)
    scene = Scene(seed=options.seed)
    tally(scene.true_table(), crossed(scene, options.hands, rng), tables, extras)
    if folder := os.environ.get("OVERHAND_REFERENCE_DATA"):
        for _ in range(options.showings):
            tally(scene.true_table(), real(scene, scene.true_table(), Path(folder), rng), tables, extras)
    return {
        name: {
            "extra_hands": extras[name],
            "right": {group: round(np.trace(counts) / counts.sum(), 4) for group, counts in sorted(groups.items())},
            "confusion": {group: groups[group].tolist() for group in ("real", "simulated") if group in groups},
        }
        for name, groups in tables.items()
    }
