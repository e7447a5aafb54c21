"""Where the simulated camera hangs, and the table under it.

The rig's frame is a table's frame whose origin is the middle of the table's top.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_messages.depth import Camera
from overhand_messages.units import Pixel, Vec2

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rig:
    """A camera over a table. The defaults are a Kinect v2 looking straight down on a table for four."""

    height_mm: float = 1300.0
    tilt_deg: float = 0.0
    tilt_toward_deg: float = 90.0  # where a tilted camera looks: 0 is the players' right, 90 the dealer
    rotation_deg: float = 0.0  # about the optical axis; at 0 the players are at the image's bottom
    aim_mm: Vec2 = (0.0, 0.0)  # the point of the table on the optical axis
    resolution: tuple[int, int] = (512, 424)
    field_of_view_deg: float = 70.1  # across the image's width
    distortion: Vec2 = (0.0, 0.0)  # OpenCV's k1 and k2
    table_mm: Vec2 = (1500.0, 900.0)
    floor_mm: float = 740.0  # below the table's top

    @cached_property
    def camera(self) -> Camera:
        width, height = self.resolution
        focal = width / 2 / math.tan(math.radians(self.field_of_view_deg) / 2)
        return Camera(focal, focal, (width - 1) / 2, (height - 1) / 2, *self.distortion)

    @cached_property
    def camera_to_table(self) -> Floats:
        """4x4, from the camera's frame (x right, y down, z forward) to the rig's."""
        toward = math.radians(self.tilt_toward_deg)
        tilt = _rotation((math.sin(toward), -math.cos(toward), 0.0), self.tilt_deg)
        matrix = np.eye(4)
        matrix[:3, :3] = tilt @ _rotation((0.0, 0.0, 1.0), self.rotation_deg) @ np.diag([1.0, -1.0, -1.0])
        axis = matrix[:3, 2]
        matrix[:3, 3] = np.array([*self.aim_mm, 0.0]) + axis * self.height_mm / axis[2]
        return matrix

    @cached_property
    def table_to_camera(self) -> Floats:
        return np.asarray(np.linalg.inv(self.camera_to_table), float)

    @cached_property
    def rays(self) -> NDArray[np.float32]:
        """(2, rows, columns): each pixel's x / z and y / z in the camera's frame."""
        width, height = self.resolution
        return np.array(self._undistort(*np.meshgrid(np.arange(width), np.arange(height))), np.float32)

    def pixel_of(self, point_mm: ArrayLike) -> Pixel:
        """Where a point of the rig's frame is seen."""
        x, y, z = (np.asarray(point_mm) - self.camera_to_table[:3, 3]) @ self.camera_to_table[:3, :3]
        camera = self.camera
        scale = self._magnification((x * x + y * y) / (z * z)) / z
        return float(camera.cx + camera.fx * x * scale), float(camera.cy + camera.fy * y * scale)

    def point_at(self, pixel: Pixel) -> Vec2:
        """The point of the table's plane that a pixel sees."""
        return self.point_along(np.array([*self._undistort(np.array(pixel[0]), np.array(pixel[1])), 1.0]))

    def point_along(self, direction: ArrayLike) -> Vec2:
        """Where a direction of the camera's frame meets the table's plane."""
        origin, ray = self.camera_to_table[:3, 3], self.camera_to_table[:3, :3] @ np.asarray(direction, float)
        x, y, _ = origin - ray * origin[2] / ray[2]
        return float(x), float(y)

    def empty_depth_mm(self) -> NDArray[np.float32]:
        """The exact depth of the bare table and the floor round it."""
        rotation, origin = self.camera_to_table[:3, :3], self.camera_to_table[:3, 3]
        x, y, z = (row[0] * self.rays[0] + row[1] * self.rays[1] + row[2] for row in rotation)
        descent = np.maximum(-z, 1e-3)
        top = origin[2] / descent
        on_table = (abs(origin[0] + top * x) <= self.table_mm[0] / 2) & (
            abs(origin[1] + top * y) <= self.table_mm[1] / 2
        )
        return np.asarray(np.where(on_table, top, (origin[2] + self.floor_mm) / descent), np.float32)

    def _magnification(self, radius_squared: Floats) -> Floats:
        k1, k2 = self.distortion
        return 1 + radius_squared * (k1 + k2 * radius_squared)

    def _undistort(self, column: NDArray[np.generic], row: NDArray[np.generic]) -> tuple[Floats, Floats]:
        seen_x = (column.astype(float) - self.camera.cx) / self.camera.fx
        seen_y = (row.astype(float) - self.camera.cy) / self.camera.fy
        x, y = seen_x, seen_y
        for _ in range(12 if any(self.distortion) else 0):
            scale = self._magnification(x * x + y * y)
            x, y = seen_x / scale, seen_y / scale
        return x, y


def _rotation(axis: tuple[float, float, float], angle_deg: float) -> Floats:
    cross, angle = np.cross(np.eye(3), axis), math.radians(angle_deg)
    return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)
