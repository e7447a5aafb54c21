"""A simulated projector, and an eye that looks for a target in its picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from overhand_calibration import homography
from overhand_calibration.lens import Floats
from overhand_messages.sketch import Sketch
from overhand_nodes.setup.painting import paint

RESOLUTION = (1280, 720)
_THROW_RATIO = 1.0  # its distance over its picture's width


@dataclass(frozen=True)
class SimulatedProjector:
    """Places are in the simulated rig's frame."""

    width_mm: float = 1500.0  # of the picture, through its middle
    aim_mm: tuple[float, float] = (0.0, 0.0)
    rotation_deg: float = 0.0
    keystone_deg: float = 0.0  # its tilt
    keystone_toward_deg: float = 90.0
    mirrored: bool = False

    @property
    def picture_to_table(self) -> Floats:
        """The homography from its picture, whose top left is (0, 0) and bottom right (1, 1)."""
        toward, distance_mm = math.radians(self.keystone_toward_deg), _THROW_RATIO * self.width_mm
        tilt = cv2.Rodrigues(np.array([math.sin(toward), -math.cos(toward), 0]) * math.radians(self.keystone_deg))[0]
        turn = cv2.Rodrigues(np.array([0, 0, math.radians(self.rotation_deg)]))[0]
        size_mm = np.array([-1 if self.mirrored else 1, -RESOLUTION[1] / RESOLUTION[0]]) * self.width_mm
        rays = (
            np.column_stack([(homography.PICTURE_CORNERS - 0.5) * size_mm, np.full(4, -distance_mm)]) @ (tilt @ turn).T
        )
        lens_mm = np.array([*self.aim_mm, 0.0]) + tilt[:, 2] * distance_mm
        return homography.fit(homography.PICTURE_CORNERS, lens_mm[:2] - rays[:, :2] * lens_mm[2] / rays[:, 2:])

    def target_mm(self, sketch: Sketch) -> Floats | None:
        """Where the middle of the picture's amber light falls, judged from its pixels alone."""
        amber = cv2.inRange(paint(sketch, RESOLUTION), np.array((200, 130, 0)), np.array((255, 200, 60)))
        light = cv2.moments(amber, binaryImage=True)
        if light["m00"] < 100:
            return None
        middle = (np.array([light["m10"], light["m01"]]) / light["m00"] + 0.5) / RESOLUTION
        return homography.apply(self.picture_to_table, middle)
