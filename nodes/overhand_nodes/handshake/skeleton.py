"""A character's measurements at scale 1, in its own frame: x to its right, y ahead, z up.

With every angle at zero the arm hangs straight down, with its palm toward the thigh.
"""

import math
from typing import NamedTuple

import numpy as np

from overhand_messages.characters import Character
from overhand_messages.units import Vec3
from overhand_nodes.rendering3d import hand
from overhand_nodes.rendering3d.transforms import Array, translation, unit

WAIST_MM = 980.0  # the height of the chest's frame, about which it leans and twists
UPPER_ARM_MM, FOREARM_MM = 305.0, 262.0


class Joint(NamedTuple):
    """One Euler axis."""

    name: str
    offset_mm: Vec3  # from the one before
    axis: int
    sign: int
    limits_deg: tuple[float, float]
    rest_deg: float
    mobility: float  # its share of the work, where several joints could do it
    relaxation_hz: float  # how soon it drifts back to rest while the hand is busy


JOINTS = (
    Joint("clavicle_forward", (20, 0, 445), 2, 1, (-15, 25), 0, 0.06, 5),
    Joint("clavicle_up", (0, 0, 0), 1, -1, (-8, 25), 0, 0.03, 5),
    Joint("shoulder_flexion", (162, 0, -12), 0, 1, (-50, 160), -5, 1, 0),
    Joint("shoulder_abduction", (0, 0, 0), 1, -1, (-35, 85), 8, 0.25, 3),
    Joint("shoulder_twist", (0, 0, 0), 2, 1, (-60, 95), 10, 1, 0),
    Joint("elbow_flexion", (0, 0, -UPPER_ARM_MM), 0, 1, (4, 145), 22, 1, 0),
    Joint("elbow_pronation", (0, 0, -FOREARM_MM), 2, 1, (-85, 85), 12, 1, 0),
    Joint("wrist_flexion", (0, 0, 0), 1, 1, (-60, 65), 3, 1, 0),
    Joint("wrist_deviation", (0, 0, 0), 0, 1, (-45, 25), -4, 1, 0),
)
#: Places among the arm's frames: one after each joint, then the grip's. The joints from WRIST on turn only the hand.
SHOULDER, ELBOW, WRIST, HAND, GRIP = 4, 5, 6, 8, 9

LOWEST, HIGHEST = np.radians([joint.limits_deg for joint in JOINTS]).T.copy()
REST = np.radians([joint.rest_deg for joint in JOINTS])
SHOULDER_MM = np.add(JOINTS[0].offset_mm, JOINTS[2].offset_mm)

#: In the hand's frame: the two points that meet their twins, and the bone that the anchor lies over.
WEB_MM, LITTLE_FINGER_MM = np.array([-34.0, 16.0]), np.array([41.0, 41.0])
_PALM_DEPTH_MM = 15.0


def _grip_in_hand() -> Array:
    metacarpal_x = hand.KNUCKLES_MM[2, 0]
    down = unit(LITTLE_FINGER_MM - WEB_MM)
    frame = translation((*(WEB_MM + down * (metacarpal_x - WEB_MM[0]) / down[0]), -_PALM_DEPTH_MM))
    frame[:3, :3] = np.transpose([(0, 0, 1), (-down[1], down[0], 0), (-down[0], -down[1], 0)])
    return frame


#: The grip's frame has x out of the back of the hand, y ahead and z up the line between those points.
GRIP_IN_HAND = _grip_in_hand()
HAND_IN_WRIST = np.array([(0, 0, 1, 0), (-1, 0, 0, 0), (0, -1, 0, hand.WRIST_MM[1]), (0, 0, 0, 1)], float)
GRIP_IN_WRIST = HAND_IN_WRIST @ GRIP_IN_HAND
REACH_MM = UPPER_ARM_MM + FOREARM_MM - float(GRIP_IN_WRIST[2, 3])
#: From one grip's frame to that of the hand which it holds.
TWIN = np.diag([-1.0, -1.0, 1.0, 1.0])


def turn(axis: int, angle: float) -> Array:
    """A 4x4 rotation about x, y or z, in radians."""
    matrix, a, b = np.eye(4), (axis + 1) % 3, (axis + 2) % 3
    matrix[a, a] = matrix[b, b] = math.cos(angle)
    matrix[b, a], matrix[a, b] = math.sin(angle), -math.sin(angle)
    return matrix


class Place(NamedTuple):
    x_mm: float
    y_mm: float
    heading_deg: float
    scale: float

    @classmethod
    def of(cls, character: Character) -> "Place":
        return cls(*character.position_mm, character.heading_deg, character.scale)

    def frame(self) -> Array:
        """From the character's frame, at scale 1, to the world's."""
        matrix = turn(2, math.radians(self.heading_deg - 90))
        matrix[:3, :3] *= self.scale
        matrix[:2, 3] = self.x_mm, self.y_mm
        return matrix


class Posture(NamedTuple):
    lean_deg: float = 0.0
    twist_deg: float = 0.0
    crouch_mm: float = 0.0

    @classmethod
    def of(cls, character: Character) -> "Posture":
        return cls(character.lean_deg, character.twist_deg, character.crouch_mm)

    def chest(self) -> Array:
        """From the chest's frame to the character's. The hips go back as it bends, which keeps it over its feet."""
        matrix = turn(2, math.radians(self.twist_deg)) @ turn(0, -math.radians(self.lean_deg))
        matrix[1:3, 3] = -1.6 * self.lean_deg - 0.3 * self.crouch_mm, WAIST_MM - self.crouch_mm
        return matrix
