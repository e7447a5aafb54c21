"""Where a picture is taken from."""

import math
from dataclasses import dataclass

import numpy as np

from overhand_messages.units import Vec3
from overhand_nodes.rendering3d.transforms import Array, Z, cross, unit


@dataclass(frozen=True)
class Camera:
    eye_mm: Vec3
    target_mm: Vec3
    fov_deg: float = 35.0  # from the bottom of the picture to its top
    height_mm: float | None = None  # given the height of what it sees, the camera is orthographic
    up: Vec3 = Z

    def view(self) -> Array:
        back = unit(np.subtract(self.eye_mm, self.target_mm))
        right = unit(cross(np.array(self.up), back))
        matrix = np.eye(4)
        matrix[:3, :3] = right, cross(back, right), back
        matrix[:3, 3] = -matrix[:3, :3] @ self.eye_mm
        return matrix

    def projection(self, aspect: float) -> Array:
        """The depth range follows the distance to the target, so it suits a chess piece as well as a room."""
        distance = math.dist(self.eye_mm, self.target_mm)
        if self.height_mm is not None:
            matrix = np.diag([2 / (self.height_mm * aspect), 2 / self.height_mm, -1 / distance, 1])
            matrix[2, 3] = -1
            return matrix
        near, far = distance / 20, distance * 40
        focal = 1 / math.tan(math.radians(self.fov_deg) / 2)
        matrix = np.diag([focal / aspect, focal, (near + far) / (near - far), 0])
        matrix[2, 3], matrix[3, 2] = 2 * near * far / (near - far), -1
        return matrix


@dataclass
class Orbit:
    """A camera that circles a point, for the mouse to drag and zoom."""

    target_mm: Vec3
    distance_mm: float
    azimuth_deg: float = 0.0  # 0 looks along +y
    elevation_deg: float = 30.0

    def drag(self, right: float, down: float) -> None:
        """By fractions of the picture's width and height."""
        self.azimuth_deg -= 240 * right
        self.elevation_deg = min(max(self.elevation_deg + 140 * down, 3.0), 88.0)

    def zoom(self, clicks: float) -> None:
        self.distance_mm = min(max(self.distance_mm * 0.9**clicks, 150.0), 15_000.0)

    def camera(self) -> Camera:
        azimuth, elevation = math.radians(self.azimuth_deg), math.radians(self.elevation_deg)
        level, (x, y, z) = self.distance_mm * math.cos(elevation), self.target_mm
        eye = x + level * math.sin(azimuth), y - level * math.cos(azimuth), z + self.distance_mm * math.sin(elevation)
        return Camera(eye, self.target_mm)
