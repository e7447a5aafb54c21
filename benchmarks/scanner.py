"""The scanner's outline and its cost, beside a flood fill from the image's centre with a bounding rectangle."""

import argparse
import itertools
from typing import Any

import cv2
import numpy as np

from benchmarks.common import median_s
from overhand_calibration.surface import measure_surface
from overhand_calibration.tabletop import find_tabletop
from overhand_nodes.scanner.exposure import FRAMES, is_blank
from overhand_nodes.scanner.watch import Watch
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.things import slab

FLOOD_TOLERANCE_MM = 8.0


def flood_fill(depth_mm: np.ndarray) -> np.ndarray:
    """The rectangle's corners, as pixels."""
    rows, columns = depth_mm.shape
    tolerance = (FLOOD_TOLERANCE_MM,)
    *_, (x, y, width, height) = cv2.floodFill(depth_mm.copy(), None, (columns // 2, rows // 2), 0, tolerance, tolerance)
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def overlap(rig: Rig, pixels: np.ndarray) -> float:
    """Intersection over union of an outline and the true table."""
    found = cv2.convexHull(np.array([rig.point_at(pixel) for pixel in pixels], np.float32))
    true = (np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * rig.table_mm / 2).astype(np.float32)
    common = cv2.intersectConvexConvex(found, true)[0]
    return float(common / (cv2.contourArea(found) + cv2.contourArea(true) - common))


def run(arguments: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigs", type=int, default=30)
    rng, ours, theirs = np.random.default_rng(0), [], []
    for _ in range(parser.parse_args(arguments).rigs):
        rig = Rig(*rng.uniform((1500, 0, 0, -20), (2000, 15, 360, 20)))
        scene, books = (
            Scene(rig),
            [slab(tuple(rng.uniform(-0.3, 0.3, 2) * rig.table_mm), (220, 150, 30)) for _ in range(3)],
        )
        frames = [scene.render(books) for _ in range(FRAMES)]
        images = [frame.image_mm for frame in frames]
        surface = measure_surface(rig.camera, images)
        top = find_tabletop(surface)
        ours.append(overlap(rig, top.pose.to_pixel(top.outline_mm)))
        theirs.append(overlap(rig, flood_fill(surface.depth_mm)))
    watch, clock = Watch(surface, top), itertools.count()

    def watch_for_a_second() -> None:
        for frame in itertools.islice(itertools.cycle(frames), 30):
            is_blank(frame.image_mm)
            watch.suspects(frame, next(clock) / 30)

    return {
        "overlap": {"mean": round(float(np.mean(ours)), 3), "worst": round(min(ours), 3)},
        "flood_fill_overlap": {"mean": round(float(np.mean(theirs)), 3), "worst": round(min(theirs), 3)},
        "scan_ms": round(1e3 * median_s(lambda: find_tabletop(measure_surface(rig.camera, images))), 1),
        "later_frame_ms": round(1e3 * median_s(watch_for_a_second) / 30, 3),
    }
