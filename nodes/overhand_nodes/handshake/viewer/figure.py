"""A character's message, as things to draw."""

import math

import numpy as np

from overhand_messages.characters import Character
from overhand_nodes.handshake import fingers, skeleton
from overhand_nodes.handshake.skeleton import ELBOW, HAND, HAND_IN_WRIST, JOINTS, REST, SHOULDER, WAIST_MM, turn
from overhand_nodes.handshake.viewer import wardrobe
from overhand_nodes.handshake.viewer.wardrobe import ANKLE_MM, HIP_MM, KNEE_MM, NECK_MM, SIDES, Look
from overhand_nodes.rendering3d import hand, head
from overhand_nodes.rendering3d.transforms import Array, apply, scaling, swing, translation, unit
from overhand_nodes.rendering3d.world import Material, Thing

_CLOTH = Material()
_MIRROR = scaling((-1, 1, 1))
_FROM_MODEL = np.linalg.inv([wardrobe.UPPER_ARM_AT, wardrobe.FOREARM_AT])
_FROM_WAIST = translation((0, 0, -WAIST_MM))
_OFFSETS = translation([joint.offset_mm for joint in JOINTS])
_LOOSE_HAND = hand.bones(hand.frames(fingers.LOOSE, fingers.SPREAD))
_HEAD_ON_NECK = turn(2, math.pi) @ translation(np.negative(head.NECK_MM))
_STEPS_HZ = 1.6


class Figure:
    """One frame's pose. `things` gives it in as much detail as a view needs."""

    def __init__(self, character: Character, look: Look, gaze_mm: Array, time_s: float) -> None:
        self._look = look
        self._frame = skeleton.Place.of(character).frame()
        posture = skeleton.Posture.of(character)
        chest = posture.chest()
        pelvis = skeleton.Posture(0.45 * posture.lean_deg, 0.3 * posture.twist_deg).chest()
        pelvis[:3, 3] = chest[:3, 3]
        hanging = REST + np.radians([0, 0, 0.75 * posture.lean_deg, 0, 0, 0.08 * posture.crouch_mm, 0, 0, 0])
        right, left = _arm(np.radians(list(character.angles_deg.values()))), _MIRROR @ _arm(hanging)
        self._bones = np.empty((wardrobe.BONE_COUNT, 4, 4))
        self._bones[:2] = pelvis @ _FROM_WAIST, chest @ _FROM_WAIST
        self._bones[wardrobe.UPPER_ARM : wardrobe.THIGH : 2] = chest @ right[[SHOULDER, ELBOW]] @ _FROM_MODEL
        self._bones[wardrobe.UPPER_ARM + 1 : wardrobe.THIGH : 2] = (
            chest @ left[[SHOULDER, ELBOW]] @ _FROM_MODEL @ _MIRROR
        )
        velocity = np.linalg.solve(self._frame[:3, :3], [*character.velocity_mm_s, 0])
        for index, side in enumerate(SIDES):
            self._bones[wardrobe.THIGH + index :: 2] = _leg(self._bones[wardrobe.PELVIS], side, velocity, time_s)
        self._hands = [self._frame @ chest @ arm[HAND] @ HAND_IN_WRIST for arm in (right, left)]
        digits = hand.frames(character.finger_bends, fingers.SPREAD)
        self._fingers = [hand.bones(digits, hand.forearm_toward(character.elbow_mm, self._hands[0])), _LOOSE_HAND]
        self._head = self._turn_head(apply(np.linalg.inv(self._frame), gaze_mm), posture, character.scale)

    def things(self, detail: wardrobe.Detail) -> list[Thing]:
        look, parts = self._look, wardrobe.parts(self._look, detail)
        things = [
            Thing(parts.body, _CLOTH, self._frame, self._bones),
            Thing(parts.face, Material(shadowed=False), self._head),
            Thing(parts.hand, _CLOTH, self._hands[0], self._fingers[0]),
            Thing(parts.hand, _CLOTH, self._hands[1], self._fingers[1]),
        ]
        eyes = Thing(head.eyeball(look.eyes), head.EYE, self._head @ translation(head.EYES_MM), casts_shadow=False)
        return things if detail == "coarse" else [*things, eyes]

    def _turn_head(self, gaze_mm: Array, posture: skeleton.Posture, scale: float) -> Array:
        neck = apply(self._bones[wardrobe.CHEST], NECK_MM)
        x, y, z = gaze_mm - neck - (0, 0, 90)
        aside = math.atan2(-x, y)
        interest = min(max(3 - 1.3 * abs(aside), 0), 1)  # it does not look behind itself
        yaw = interest * math.tanh(aside) * 0.9
        pitch = interest * 0.65 * math.atan2(z, math.hypot(x, y)) - math.radians(0.15 * posture.lean_deg)
        size = scaling(0.97 * scale**-0.45)  # a child's head is large for its body
        return np.asarray(self._frame @ translation(neck) @ turn(2, yaw) @ turn(0, pitch) @ size @ _HEAD_ON_NECK)


def eyes_mm(character: Character) -> Array:
    chest = skeleton.Posture.of(character).chest()
    frame = skeleton.Place.of(character).frame()
    return apply(frame @ chest @ _FROM_WAIST, NECK_MM + np.array([0, 60, 90]))


def _arm(angles: Array) -> Array:
    """The frame after each joint, as `kinematics.frames_of` gives them, without loading the compiler."""
    frames = [np.eye(4)]
    for joint, offset, angle in zip(JOINTS, _OFFSETS, angles.tolist(), strict=True):
        frames.append(frames[-1] @ offset @ turn(joint.axis, joint.sign * angle))
    return np.array(frames[1:])


def _leg(pelvis: Array, side: int, velocity: Array, time_s: float) -> list[Array]:
    """The thigh, shin and foot. The foot stays under the character, and steps when that is moved."""
    hip, knee, ankle = (point * (side, 1, 1) for point in (HIP_MM, KNEE_MM, ANKLE_MM))
    stride = 2 * math.pi * _STEPS_HZ * time_s + (side < 0) * math.pi
    lift_mm = min(0.12 * math.hypot(*velocity), 45) * max(math.cos(stride), 0)
    step = velocity * math.sin(stride) / (2 * math.pi * _STEPS_HZ) + (0, 0, lift_mm)
    top, bottom = apply(pelvis, hip), ankle + step
    half_mm = math.dist(top, bottom) / 2
    forward = unit(np.cross(top - bottom, (1, -0.18 * side, 0)))
    bent = (top + bottom) / 2 + forward * math.sqrt(max(math.dist(hip, knee) ** 2 - half_mm**2, 0))
    return [
        translation(top) @ swing(knee - hip, bent - top) @ translation(-hip),
        translation(bent) @ swing(ankle - knee, bottom - bent) @ translation(-knee),
        translation(step),
    ]
