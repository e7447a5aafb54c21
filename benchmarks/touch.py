"""Simulated touches told from a 15 mm hover, and how well they are placed, beside a threshold on the tip's height."""

import argparse
import itertools
import math
from collections import defaultdict
from types import SimpleNamespace

import numpy as np

from overhand_nodes.simulator import poses, skeleton
from overhand_nodes.simulator.anatomy import Arm, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT
from overhand_nodes.vision.tracker import Tracker

HOVER_MM = 15.0
FRAMES = 5
THRESHOLD_MM = 23.0  # the baseline's: midway between an adult's fingertip on the table and one that hovers
#: By how steeply the fingertip comes down: a pose and its hand's pitch.
REACHES = {
    "30 degrees": (poses.POINT, -22.0),
    "40 degrees": (poses.POINT, -32.0),
    "50 degrees": (poses.POINT, -42.0),
    "70 degrees": (poses.TAP, -22.0),
}
RIGS = {"1.3 m": Rig(), "1.3 m, tilted": Rig(tilt_deg=15.0, tilt_toward_deg=45.0), "2 m": Rig(2000.0)}
#: Where the fingertips are, from the near edge to the far one.
ZONES = {"at the seats": (-260.0, -60.0), "far half": (0.0, 330.0)}


def pointing(reach: str, point_mm: tuple[float, float], gap_mm: float, rng: np.random.Generator) -> Arm:
    """An arm whose index finger is the lowest part of its hand."""
    pose, pitch_deg = REACHES[reach]
    while True:
        turns_deg = 90 + point_mm[0] / 40 + rng.uniform(-8, 8), pitch_deg + rng.uniform(-5, 5), rng.uniform(-8, 8)
        arm = Arm((0, 0, 100), pose.sloppy(rng, 0.4), *turns_deg, rng.random() < 0.5, Build.random(rng))
        arm, pitch_deg = arm.with_tip_at(point_mm, gap_mm), pitch_deg - 1
        if arm.tip_clearances_mm[1] < gap_mm + 0.1:
            return arm


def view_of_tips(perfect: Scene, arms: list[Arm]) -> list[str]:
    """How much of each index finger's last bone is seen: the pixels of a faultless frame that change without it."""
    stumps = [SimpleNamespace(shapes=np.delete(arm.shapes, skeleton.TIP_ROWS[1], axis=0)) for arm in arms]
    changed = np.argwhere(perfect.render(arms).image_mm != perfect.render(stumps).image_mm)[:, ::-1]
    tips = np.array([perfect.rig.pixel_of(arm.tips_mm[1]) for arm in arms])
    pixels = np.bincount(np.linalg.norm(changed[:, None] - tips, axis=-1).argmin(axis=1), minlength=len(arms))
    return [
        f"last bone in {'no pixel' if n == 0 else '1 to 3 pixels' if n < 4 else '4 pixels or more'}" for n in pixels
    ]


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=25, help="of four hands, for each camera, slope and zone")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    rng, results, clock = np.random.default_rng(options.seed), defaultdict(list), itertools.count(step=2)
    for camera, rig in RIGS.items():
        scene, perfect = Scene(rig, seed=options.seed), Scene(rig, PERFECT)
        table = scene.true_table()
        track = Tracker(table)
        for reach, zone, _ in itertools.product(REACHES, ZONES, range(options.turns)):
            points_mm = [(seat.position_mm[0], rng.uniform(*ZONES[zone])) for seat in table.seats]
            gaps_mm = rng.permutation([0.0, 0.0, HOVER_MM, HOVER_MM]).tolist()
            arms, start_s = [pointing(reach, *case, rng) for case in zip(points_mm, gaps_mm, strict=True)], next(clock)
            for frame in range(FRAMES):
                image_mm = scene.render(arms).image_mm
                touches = track(image_mm, start_s + frame / 30).touches
            heights_mm = track.detector.geometry.height_mm(image_mm)
            for arm, point_mm, gap_mm, view in zip(arms, points_mm, gaps_mm, view_of_tips(perfect, arms), strict=True):
                misses_mm = [math.dist(touch.position_mm, point_mm) for touch in touches if touch.phase != "up"]
                miss_mm = min([miss_mm for miss_mm in misses_mm if miss_mm < 150], default=math.nan)
                column, row = np.rint(rig.pixel_of(arm.tips_mm[1])).astype(int)  # the baseline is told where to look
                baseline = (heights_mm[row, column] < THRESHOLD_MM) == (gap_mm == 0)
                outcome = math.isnan(miss_mm) != (gap_mm == 0), baseline, math.nan if gap_mm else miss_mm
                for group in ("all", view, f"{camera}, {zone}", f"{camera}, {zone}, {reach}"):
                    results[group].append(outcome)
    names = "right", "threshold_right", "error_mm"
    return {
        group: dict(zip(names, np.nanmean(rows, axis=0).round(4).tolist(), strict=True), cases=len(rows))
        for group, rows in sorted(results.items())
    }
