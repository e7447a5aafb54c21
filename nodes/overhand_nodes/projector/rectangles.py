"""Turned rectangles on the table, and whether they touch."""

from math import cos, sin

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from overhand_messages.units import Vec2
from overhand_nodes.projector.sprites import Pose

Points = NDArray[np.float64]
HERE = np.zeros((1, 2))


class Rectangle(Struct, frozen=True):
    """Its size is multiplied by its pose's scale. Each test is made for many `shifts` of it at once."""

    pose: Pose
    size: Vec2

    @property
    def axes(self) -> Points:
        c, s = cos(self.pose.angle), sin(self.pose.angle)
        return np.array([[c, s], [-s, c]])

    @property
    def half_mm(self) -> Points:
        return np.array(self.size, np.float64) * (self.pose.scale / 2)

    @property
    def corners(self) -> Points:
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        return np.asarray(self.pose.point + (signs * self.half_mm) @ self.axes)

    def reach_mm(self, directions: Points) -> Points:
        """How far it extends from its middle along unit vectors."""
        return np.asarray(np.abs(directions @ self.axes.T) @ self.half_mm)

    def touches(self, other: "Rectangle", gap_mm: float = 0.0, shifts: Points = HERE) -> NDArray[np.bool_]:
        axes = np.concatenate([self.axes, other.axes])
        apart = np.abs(axes @ (shifts + np.subtract(self.pose.point, other.pose.point)).T)
        return np.asarray((apart < (self.reach_mm(axes) + other.reach_mm(axes) + gap_mm)[:, None]).all(axis=0))

    def distance_mm(self, point: Vec2, shifts: Points = HERE) -> Points:
        local = (np.subtract(point, self.pose.point) - shifts) @ self.axes.T
        return np.asarray(np.hypot(*np.maximum(np.abs(local) - self.half_mm, 0).T))

    def is_inside(self, sides: Points, shifts: Points = HERE) -> NDArray[np.bool_]:
        """Whether it lies within a convex polygon, given by its `polygons.sides`."""
        depth = (shifts + self.pose.point) @ sides[:, :2].T + sides[:, 2]
        return np.asarray((depth >= self.reach_mm(sides[:, :2])).all(axis=1))
