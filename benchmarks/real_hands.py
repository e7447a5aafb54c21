"""Real hands, cut from depth recordings, laid over the simulator's table and read by its sensor."""

import math
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from overhand_calibration.geometry import TableGeometry
from overhand_messages import Depth
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Sensor
from overhand_nodes.simulator.things import SKIN

GRID_MM, NO_HAND = 2.0, -128
ARM_MM = 560.0
FLAT = -1  # a hand with its fingers together, which nobody counted


@dataclass(frozen=True)
class RealHand:
    heights_mm: np.ndarray  # about the palm, fingers up, with a forearm added; NaN where there is neither
    fingers: int  # or FLAT
    held_out: bool  # never looked at while the vision node was made


def load(folder: Path) -> list[RealHand]:
    with np.load(folder / "hands.npz") as data:
        return [
            RealHand(_with_forearm(relief), int(fingers), zlib.crc32(origin.encode()) % 3 == 0)
            for relief, fingers, origin in zip(data["relief"], data["fingers"], data["origin"], strict=True)
        ]


def _with_forearm(relief: np.ndarray) -> np.ndarray:
    """A round forearm carries on from the last full row of the wrist."""
    middle = len(relief) // 2
    heights = np.full((middle + round(ARM_MM / GRID_MM), relief.shape[1]), np.nan, np.float32)
    heights[: len(relief)] = np.where(relief == NO_HAND, np.nan, relief)
    wrist = np.flatnonzero((relief != NO_HAND).sum(axis=1) * GRID_MM > 35)[-1] - 2
    columns = np.flatnonzero(relief[wrist] != NO_HAND)
    back_mm = GRID_MM * np.arange(len(heights) - wrist)[:, None]
    aside_mm, radius_mm = GRID_MM * (np.arange(relief.shape[1]) - columns.mean()), np.minimum(27 + 0.07 * back_mm, 42)
    bulge = np.sqrt(np.where(abs(aside_mm) < radius_mm, radius_mm**2 - aside_mm**2, np.nan))
    heights[wrist:] = relief[wrist, columns].mean() + 0.6 * (bulge - 21) + 0.25 * back_mm
    return heights


class Stage:
    def __init__(self, scene: Scene, seed: int) -> None:
        self._rig, self._empty_mm = scene.rig, scene.rig.empty_depth_mm()
        self._sensor = Sensor(scene.rig, scene.faults, self._empty_mm, seed)
        self._directions = TableGeometry(scene.true_table()).directions

    def frames(self, placed: list[tuple[RealHand, tuple[float, float, float], float, bool]], count: int) -> list[Depth]:
        """Each hand comes with its palm's place, its heading in degrees from y toward x, and whether to mirror it."""
        depth_mm, camera_mm = self._empty_mm.copy(), self._rig.camera_to_table[:3, 3].astype(np.float32)
        for hand, (x, y, z), heading_deg, mirrored in placed:
            sin, cos = math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))
            level_mm = (z - camera_mm[2]) / self._directions[..., 2]
            east, north = (camera_mm[axis] + level_mm * self._directions[..., axis] for axis in (0, 1))
            right, ahead = (east - x) * cos - (north - y) * sin, (east - x) * sin + (north - y) * cos
            middle = hand.heights_mm.shape[1] / 2
            where = (np.float32(middle + mm / GRID_MM) for mm in (-right if mirrored else right, -ahead))
            heights_mm = cv2.remap(hand.heights_mm, *where, cv2.INTER_NEAREST, borderValue=math.nan)
            depth_mm = np.fmin(depth_mm, (np.maximum(z + heights_mm, 12) - camera_mm[2]) / self._directions[..., 2])
        depth_mm = depth_mm.astype(np.float32)
        reflectance = np.float32(SKIN) * (depth_mm < self._empty_mm)
        return [Depth(self._sensor.read(depth_mm, reflectance, 0.0), self._rig.camera) for _ in range(count)]
