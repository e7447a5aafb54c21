"""Between the depth image and the table's frame: x to the players' right, y toward the dealer, z up."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overhand_calibration import lens, polygons
from overhand_calibration.lens import Floats
from overhand_messages.depth import Camera
from overhand_messages.table import Table

_DEEPEST_DIP_MM = 150.0  # what is deeper within the outline is floor


class CameraPose:
    """A camera over the table's plane. Pixels are [column, row]; every method takes one point or an array."""

    def __init__(self, camera: Camera, camera_to_table: ArrayLike) -> None:
        self.camera = camera
        self.camera_to_table = np.asarray(camera_to_table, dtype=np.float64)
        self.rotation = self.camera_to_table[:3, :3]
        #: Where the camera hangs, in the table's frame.
        self.position_mm = self.camera_to_table[:3, 3]

    def to_table(self, pixels: ArrayLike, depth_mm: ArrayLike) -> Floats:
        """The points (..., 3) seen at pixels (..., 2) with these depths."""
        return np.asarray(self._directions(pixels) * np.asarray(depth_mm)[..., None] + self.position_mm)

    def on_plane(self, pixels: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The (x, y) at which the pixels' rays are `height_mm` over the table's plane."""
        directions = self._directions(pixels)
        depth_mm = (np.asarray(height_mm) - self.position_mm[2]) / directions[..., 2]
        return np.asarray(directions[..., :2] * depth_mm[..., None] + self.position_mm[:2])

    def to_camera(self, points_mm: ArrayLike) -> Floats:
        """Points (x, y, z), or (x, y) on the table's plane, in the camera's frame."""
        points = np.asarray(points_mm, dtype=np.float64)
        if points.shape[-1] == 2:
            points = np.concatenate([points, np.zeros_like(points[..., :1])], axis=-1)
        return np.asarray((points - self.position_mm) @ self.rotation)

    def from_camera(self, points_mm: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points_mm) @ self.rotation.T + self.position_mm)

    def to_pixel(self, points_mm: ArrayLike) -> Floats:
        """The pixels at which points (x, y, z), or (x, y) on the table's plane, appear."""
        return lens.project(self.camera, self.to_camera(points_mm))

    def view_mm(self, shape: tuple[int, ...], height_mm: float = 0.0) -> Floats:
        """The quadrilateral within which a point at this height appears in an image of this shape."""
        rays = lens.ray_table(self.camera, shape)
        left, right = rays[:, 0, 0].max(), rays[:, -1, 0].min()
        top, bottom = rays[0, :, 1].max(), rays[-1, :, 1].min()
        corners = np.array([(left, bottom, 1), (right, bottom, 1), (right, top, 1), (left, top, 1)]) @ self.rotation.T
        depth_mm = (self.position_mm[2] - height_mm) / np.maximum(-corners[:, 2:], 0.05)
        return np.asarray(corners[:, :2] * depth_mm + self.position_mm[:2])

    def moved(self, turn_deg: float, origin_mm: ArrayLike) -> "CameraPose":
        """The same camera, in a frame with its origin at a point of this one and its axes turned anticlockwise."""
        cos, sin = np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))
        change = np.eye(4)
        change[:2, :2] = (cos, sin), (-sin, cos)
        change[:2, 3] = -change[:2, :2] @ np.asarray(origin_mm)
        return CameraPose(self.camera, change @ self.camera_to_table)

    def _directions(self, pixels: ArrayLike) -> Floats:
        return lens.rays(self.camera, pixels) @ self.rotation.T


class TableGeometry(CameraPose):
    """What follows from a `Table` for every pixel. Make one per message: its arrays are computed once."""

    def __init__(self, table: Table) -> None:
        super().__init__(table.camera, table.camera_to_table)
        self.table = table
        self.shape = table.surface_mm.shape

    @cached_property
    def directions(self) -> NDArray[np.float32]:
        """(rows, columns, 3): the point seen at a pixel is `position_mm + depth_mm * directions[row, column]`."""
        return lens.ray_table(self.camera, self.shape) @ self.rotation.T.astype(np.float32)

    @cached_property
    def height_per_depth(self) -> NDArray[np.float32]:
        """The height gained at each pixel for a millimetre less depth."""
        return np.maximum(-self.directions[..., 2], np.float32(1e-3))

    @cached_property
    def plane_mm(self) -> NDArray[np.float32]:
        """The depth of the table's plane at each pixel, also beyond the table's edge."""
        return np.float32(self.position_mm[2]) / self.height_per_depth

    @cached_property
    def background_mm(self) -> NDArray[np.float32]:
        """The depth of what a hand is measured against: the surface on the table, and its plane elsewhere."""
        surface_mm = self.table.surface_mm
        known = self.on_table & (surface_mm > 0) & (surface_mm < self.plane_mm + _DEEPEST_DIP_MM)
        return np.where(known, surface_mm, self.plane_mm)

    @cached_property
    def on_table(self) -> NDArray[np.bool_]:
        """The pixels within the table's outline."""
        points_mm = self.directions[..., :2] * self.plane_mm[..., None] + self.position_mm[:2].astype(np.float32)
        return polygons.margin_mm(self.table.outline_mm, points_mm) >= 0

    def height_mm(self, image_mm: NDArray[np.uint16]) -> NDArray[np.float32]:
        """Each pixel's height over `background_mm`; 0 where there is no reading, and negative on the floor."""
        return np.asarray((self.background_mm - image_mm) * self.height_per_depth * (image_mm > 0), dtype=np.float32)

    def pixel_width_mm(self, depth_mm: float) -> float:
        return depth_mm / self.camera.fx
