"""From joint angles to the tapered capsules of a hand.

The measures are those of an adult's right hand, 188 mm long and 84 mm broad, palm down, about the palm's centre:
x toward the little finger, y along the fingers, z out of the back of the hand.
"""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import kernel

KNUCKLES_MM = np.array([[-30.0, 35.0, 0.0], [-9.5, 38.0, 2.0], [10.5, 33.0, 0.5], [29.5, 24.0, -2.5]])
BONES_MM = np.array([[43.0, 25.0, 16.0], [47.0, 29.0, 17.0], [44.0, 27.0, 17.0], [35.0, 20.0, 15.0]])
RADII_MM = np.outer([1.0, 1.02, 0.96, 0.86], [11.0, 9.5, 8.4, 7.4])
CONVERGENCE_DEG = np.array([2.5, 0.5, -1.5, -4.0])
THUMB_BASE_MM = (-18.0, -36.0, -3.0)
THUMB_BONES_MM = np.array([45.0, 33.0, 21.0])
THUMB_RADII_MM = np.array([17.0, 12.5, 10.8, 9.0])

#: Rows of a hand's capsules: three for each digit, then the palm. The last crosses the wrist.
TIP_ROWS = (2, 5, 8, 11, 14)
WRIST_ROW = 25


@kernel
def _chain(rows: NDArray[np.float64], bone: int, length_mm: float, yaw_deg: float, drop_deg: float) -> None:
    """Point a bone, and start the next where it ends."""
    yaw, drop = math.radians(yaw_deg), math.radians(drop_deg)
    direction = math.sin(yaw) * math.cos(drop), math.cos(yaw) * math.cos(drop), -math.sin(drop)
    for axis in range(3):
        rows[bone, 4 + axis] = rows[bone + 1, axis] = rows[bone, axis] + length_mm * direction[axis]


@kernel
def _put(row: NDArray[np.float64], start: int, sphere: tuple[float, float, float, float]) -> None:
    for i in range(4):
        row[start + i] = sphere[i]


@kernel
def _along(row: NDArray[np.float64], share: float, radius_mm: float) -> tuple[float, float, float, float]:
    rest = 1 - share
    return rest * row[0] + share * row[4], rest * row[1] + share * row[5], rest * row[2] + share * row[6], radius_mm


@kernel
def _local_hand(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    rows = np.zeros((WRIST_ROW + 1, 9))
    spread, opposition, flexion = angles[12], angles[13], angles[14]
    _put(rows[0], 0, (*THUMB_BASE_MM, 0.0))
    for bone in range(3):
        _chain(rows, bone, THUMB_BONES_MM[bone], bone * flexion - spread, opposition * (1 - 0.25 * bone))
        rows[bone, 3], rows[bone, 7] = THUMB_RADII_MM[bone], THUMB_RADII_MM[bone + 1]
    for finger in range(4):
        first = 3 + 3 * finger
        x, y, z = KNUCKLES_MM[finger, 0], KNUCKLES_MM[finger, 1], KNUCKLES_MM[finger, 2]
        _put(rows[first], 0, (x, y, z, 0.0))
        for bone in range(3):
            drop = angles[finger] + angles[4 + finger] * (0.0, 1.0, 1.62)[bone]
            _chain(rows, first + bone, BONES_MM[finger, bone], angles[8 + finger] + CONVERGENCE_DEG[finger], drop)
            rows[first + bone, 3], rows[first + bone, 7] = RADII_MM[finger, bone], RADII_MM[finger, bone + 1]
    for finger in range(4):  # the palm's long bones
        _put(rows[15 + finger], 0, (0.5 * KNUCKLES_MM[finger, 0], -42.0, 0.0, 17.5))
        _put(rows[15 + finger], 4, _along(rows[3 + 3 * finger], 0.0, 12.5))
    for gap in range(3):  # the webs between the fingers
        _put(rows[19 + gap], 0, _along(rows[3 + 3 * gap], 0.24, 8.5))
        _put(rows[19 + gap], 4, _along(rows[6 + 3 * gap], 0.24, 8.5))
    _put(rows[22], 0, _along(rows[0], 0.9, 10.0))  # the thumb's web
    _put(rows[22], 4, (-27.0, 10.0, -1.0, 11.0))
    _put(rows[23], 0, (22.0, -30.0, -3.0, 16.0))  # the heel of the hand
    _put(rows[23], 4, (30.0, 8.0, -3.0, 13.0))
    _put(rows[24], 0, (0.0, -40.0, 1.0, 17.0))  # the back of the hand
    _put(rows[24], 4, (0.0, 26.0, 1.0, 12.5))
    _put(rows[WRIST_ROW], 0, (-11.0, -56.0, 0.0, 18.5))
    _put(rows[WRIST_ROW], 4, (11.0, -56.0, 0.0, 18.5))
    return rows


@kernel
def hand_shapes(
    angles: NDArray[np.float64], placing: NDArray[np.float64], size: float, girth: float, left: bool
) -> NDArray[np.float64]:
    """A hand's capsules in the rig's frame. `placing` is the palm's x, y, z, heading, pitch and roll."""
    rows = _local_hand(angles)
    heading, pitch, roll = math.radians(placing[3]), math.radians(placing[4]), math.radians(placing[5])
    breadth = 0.5 + 0.5 * girth
    for row in rows:
        for start in (0, 4):
            x, y, z = row[start] * size * breadth, row[start + 1] * size, row[start + 2] * size
            x, z = x * math.cos(roll) + z * math.sin(roll), z * math.cos(roll) - x * math.sin(roll)
            y, z = y * math.cos(pitch) - z * math.sin(pitch), z * math.cos(pitch) + y * math.sin(pitch)
            x = -x if left else x
            row[start] = placing[0] + y * math.cos(heading) + x * math.sin(heading)
            row[start + 1] = placing[1] + y * math.sin(heading) - x * math.cos(heading)
            row[start + 2] = placing[2] + z
            row[start + 3] *= size * girth
    return rows
