"""Draw the pictures in docs/gestures.md with the simulator's hands: `python scripts/draw_gestures.py`."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from overhand_nodes.simulator import poses, raster
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.rig import Rig

RIG = Rig(1500, resolution=(800, 640), field_of_view_deg=16, aim_mm=(0, 10))
SIZE = (200, 160)
FELT, SKIN, MARK = (24, 92, 60), (236, 190, 160), (255, 220, 90)


def hand(x_mm: float, y_mm: float, pose: poses.Pose, pitch_deg: float = 0, clearance_mm: float = 60) -> Arm:
    arm = Arm((x_mm, y_mm, 100), pose, pitch_deg=pitch_deg, shoulder_mm=(x_mm + 30, y_mm - 520, 300))
    return arm.with_clearance(clearance_mm)


def paint(picture: np.ndarray, arm: Arm, opacity: float = 1.0) -> None:
    """Shade an arm by the slope of its depth."""
    empty_mm = RIG.empty_depth_mm()
    depth_mm = empty_mm.copy()
    raster.draw(arm.shapes, RIG.camera_to_table, RIG.rays, raster.ray_bounds(RIG.rays), depth_mm, 0 * empty_mm)
    down, right = np.gradient(depth_mm, RIG.height_mm / RIG.camera.fx)
    light = np.clip((0.85 - 0.3 * right - 0.4 * down) / np.sqrt(1 + down**2 + right**2), 0, 1)
    cover = opacity * (depth_mm < empty_mm)[..., None]
    picture[:] = picture * (1 - cover) + cover * np.multiply.outer(0.45 + 0.55 * light, SKIN)


def pixel(*point_mm: float) -> list[int]:
    return [round(value) for value in RIG.pixel_of(point_mm)]


def arrow(picture: np.ndarray, start_mm: tuple[float, float], end_mm: tuple[float, float]) -> None:
    tip = 22 / float(np.hypot(*np.subtract(end_mm, start_mm)))
    cv2.arrowedLine(picture, pixel(*start_mm, 0), pixel(*end_mm, 0), MARK, 12, cv2.LINE_AA, tipLength=tip)


def bet(picture: np.ndarray) -> None:
    paint(picture, hand(-85, -10, poses.OPEN), 0.55)
    paint(picture, hand(130, -10, poses.FIST))
    arrow(picture, (0, -30), (65, -30))


def tap(picture: np.ndarray) -> None:
    arm = hand(10, -20, *poses.TAPS[0], clearance_mm=0)
    for radius in (40, 75, 110):
        cv2.circle(picture, pixel(*arm.tips_mm[1]), radius, MARK, 8, cv2.LINE_AA)
    paint(picture, arm)


def draw(picture: np.ndarray) -> None:
    paint(picture, hand(-20, 25, poses.FLAT), 0.4)
    paint(picture, hand(-20, -105, poses.FLAT))
    arrow(picture, (85, 110), (85, -30))


def sweep(picture: np.ndarray) -> None:
    paint(picture, hand(-80, -35, poses.OPEN), 0.4)
    paint(picture, hand(95, -35, poses.OPEN))
    arrow(picture, (-80, 135), (95, 135))


def point(picture: np.ndarray) -> None:
    paint(picture, hand(10, -10, poses.POINT))


def vee(picture: np.ndarray) -> None:
    paint(picture, hand(10, -10, poses.V))


if __name__ == "__main__":
    for gesture in (bet, tap, draw, sweep, point, vee):
        picture = np.full((*RIG.resolution[::-1], 3), FELT, np.uint8)
        gesture(picture)
        small = Image.fromarray(picture).resize(SIZE, Image.Resampling.LANCZOS)
        small.save(Path(__file__).parents[1] / "docs/media" / f"gesture-{gesture.__name__}.png", optimize=True)
