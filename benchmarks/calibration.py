"""A simulated user calibrates random rigs by touch, beside a plain least-squares fit of the same touches."""

import argparse
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from overhand.node import Context
from overhand.testing import Bench
from overhand_calibration import homography, polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.projector_fit import Survey

GIVE_UP_S = 90.0


def random_rig(seed: int) -> dict[str, Any]:
    """Parameters of the `simulated_user` node."""
    rng = np.random.default_rng(seed)
    return {
        "height_mm": rng.uniform(1000, 1800),
        "tilt_deg": rng.uniform(0, 15),
        "tilt_toward_deg": rng.uniform(0, 360),
        "rotation_deg": rng.uniform(0, 360),
        "distortion": rng.uniform(0, 0.09),
        "picture_width_mm": rng.uniform(1100, 1800),
        "picture_aim_mm": rng.uniform(-80, 80, 2).tolist(),
        "picture_rotation_deg": rng.uniform(0, 360),
        "keystone_deg": rng.uniform(0, 20),
        "keystone_toward_deg": rng.uniform(0, 360),
        "mirrored": "true" if rng.random() < 0.5 else "false",
        "bad_touch": int(rng.integers(1, 18)),
        "bad_touch_mm": rng.uniform(20, 100),
    }


def calibrate(seed: int, params: dict[str, Any]) -> dict[str, Any]:
    """Run the `calibrate-demo` graph, and measure where its picture lands, all over the play area."""
    settings = [f"depth.{name}={value}" for name, value in params.items()]
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.object(Survey, "touch", autospec=True, side_effect=_noting(pairs := [])),
        Bench.of_graph("calibrate-demo", Context(seed, Path(home)), set=settings) as bench,
    ):
        seconds, table = 0.0, None
        while seconds < GIVE_UP_S and not (table and table.projection):
            bench.advance(0.5)
            bench.packets["depth"].clear()
            seconds, table = seconds + 0.5, bench.node("scanner").table.latest
        user = bench.node("depth")
    if not (table and table.projection):
        return {"seed": seed, "seconds": seconds, "saved": False}
    geometry = TableGeometry(table)
    points_mm = _spread_over(table.play_area_mm)
    true_mm = np.array([user.scene.rig.point_along(ray) for ray in geometry.to_camera(points_mm)])

    def misses_mm(projection: Any) -> np.ndarray:
        landed_mm = homography.apply(user.projector.picture_to_table, homography.apply(projection, points_mm))
        return np.linalg.norm(landed_mm - true_mm, axis=1)

    ours, plain = misses_mm(table.projection), misses_mm(homography.invert(homography.fit(*zip(*pairs, strict=True))))
    return {
        "seed": seed,
        "seconds": seconds,
        "saved": True,
        "mean_mm": round(float(ours.mean()), 2),
        "worst_mm": round(float(ours.max()), 2),
        "reported_mm": round(table.projection_error_mm, 2),
        "least_squares_mean_mm": round(float(plain.mean()), 2),
        "least_squares_worst_mm": round(float(plain.max()), 2),
    }


def _noting(pairs: list[Any]) -> Any:
    touch = Survey.touch

    def note(survey: Survey, point_mm: Any) -> None:
        pairs.append((survey.target, point_mm))
        touch(survey, point_mm)

    return note


def _spread_over(corners_mm: Any) -> np.ndarray:
    """The corners, and an even grid between them."""
    axes = np.linspace(np.min(corners_mm, axis=0), np.max(corners_mm, axis=0), 20).T
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    return np.vstack([corners_mm, grid[polygons.margin_mm(corners_mm, grid) >= 0]])


def run(arguments: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigs", type=int, default=5)
    parser.add_argument("--first", type=int, default=0, help="the first rig's seed")
    options = parser.parse_args(arguments)
    rigs = []
    for seed in range(options.first, options.first + options.rigs):
        rigs.append(calibrate(seed, random_rig(seed)))
        print(rigs[-1], flush=True)
    saved = [rig for rig in rigs if rig["saved"]]
    summary: dict[str, Any] = {"rigs": len(rigs), "saved": len(saved), "longest_s": max(rig["seconds"] for rig in rigs)}
    for method in ("", "least_squares_") if saved else ():
        summary[f"{method}mean_mm"] = round(float(np.mean([rig[f"{method}mean_mm"] for rig in saved])), 2)
        summary[f"{method}worst_mm"] = max(rig[f"{method}worst_mm"] for rig in saved)
    return summary
