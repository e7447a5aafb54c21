"""Where in the scene a glove puts the hand."""

from typing import Literal, NamedTuple

from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.quaternions import X, Y, Z, about, product, rotate, to_angles
from overhand_nodes.physics.skeleton import PINCH_MM

Side = Literal["left", "right"]
Rotation = Literal["off", "roll", "all"]

#: At a gain of 1, the working volume maps onto this box, which holds the board and the piano's keys.
_CENTRE_MM, _REACH_MM = (0.0, 95.0, 150.0), (300.0, 325.0, 150.0)
#: The hand comes in from its own side, as an arm does. So it pinches along the board's diagonals, where there is room.
_AT_EASE = product(about(Z, 35), about(X, -5), about(Y, -10))


class Aim(NamedTuple):
    """Where the palm should be."""

    position_mm: Vec3
    orientation: Quaternion


def mirrored(vector: Vec3, side: Side) -> Vec3:
    return vector if side == "right" else (-vector[0], vector[1], vector[2])


def mirrored_turn(turn: Quaternion, side: Side) -> Quaternion:
    return turn if side == "right" else (turn[0], -turn[1], -turn[2], turn[3])


def scene_mm(cursor: Vec3, gain: float = 1.0, offset_mm: Vec3 = (0.0, 0.0, 0.0)) -> Vec3:
    """The place of the pinch, for a place in the working volume. The gain leaves the volume's floor on the table."""
    across, up, ahead = (max(-1.5, min(1.5, part)) for part in cursor)
    return (
        _CENTRE_MM[0] + gain * across * _REACH_MM[0] + offset_mm[0],
        _CENTRE_MM[1] + gain * ahead * _REACH_MM[1] + offset_mm[1],
        gain * (up + 1) * _REACH_MM[2] + offset_mm[2],
    )


def cursor_at(place_mm: Vec3) -> Vec3:
    """The inverse of `scene_mm`, with no gain or offset."""
    across, ahead, up = ((p - c) / r for p, c, r in zip(place_mm, _CENTRE_MM, _REACH_MM, strict=True))
    return across, up, ahead


def aim_palm(pinch_mm: Vec3, glove: Quaternion, rotation: Rotation, side: Side) -> Aim:
    at_ease = mirrored_turn(_AT_EASE, side)
    x, y, z = (a - b for a, b in zip(pinch_mm, rotate(at_ease, mirrored(PINCH_MM, side)), strict=True))
    match rotation:
        case "off":
            return Aim((x, y, z), at_ease)
        case "roll":
            return Aim((x, y, z), product(at_ease, about(Y, to_angles(glove)[2])))
        case "all":  # the two frames differ by a swap of y and z
            return Aim((x, y, z), product((-glove[0], -glove[2], -glove[1], glove[3]), at_ease))
