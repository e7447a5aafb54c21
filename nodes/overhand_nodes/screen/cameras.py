"""The physics scene's two cameras."""

import math

import numpy as np

from overhand_messages.controls import Mouse
from overhand_messages.physics import Poses
from overhand_messages.units import Vec2
from overhand_nodes.rendering3d.camera import Camera, Orbit

LAG_S = 0.4  # so that the glove's jitter does not shake the picture


class Cameras:
    def __init__(self) -> None:
        self._free = Orbit((0, 110, 30), 1250, azimuth_deg=35, elevation_deg=30)
        self._dragged_from: Vec2 | None = None
        self._followed = np.array([0.0, -100.0, 200.0, 0.0])  # the palm's position, and the fingers' bend

    def follow(self, poses: Poses, passed_s: float) -> None:
        self._followed += (np.r_[poses.hand[0, :3], poses.grip] - self._followed) * (1 - math.exp(-passed_s / LAG_S))

    def steer(self, mouse: Mouse) -> None:
        if mouse.kind == "move" and mouse.buttons and self._dragged_from:
            self._free.drag(*np.subtract(mouse.position, self._dragged_from))
        self._free.zoom(mouse.scroll)
        self._dragged_from = mouse.position

    def camera(self, name: str) -> Camera:
        """The following one is behind the hand, a little to the thumb's side, from where a pinch can be seen."""
        if name == "free":
            return self._free.camera()
        x, y, z, grip = self._followed.tolist()
        elevation_deg = float(np.interp(z, (40, 400), (25, 52)))
        return Orbit((0.8 * x - 20, 0.9 * y + 45, 0.5 * z), 830 - 360 * grip, -6, elevation_deg).camera()
