"""The hand: a palm on a force-limited tether, and fingers on torque-limited motors."""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_messages.glove import Bends
from overhand_messages.physics_layout import BONES, PALM
from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.filters.stages import toward
from overhand_nodes.glove.quaternions import X, about, angle_between_deg, slerp
from overhand_nodes.physics.bullet import Bullet, metres
from overhand_nodes.physics.reach import Aim, Side, mirrored, mirrored_turn
from overhand_nodes.physics.skeleton import JOINTS, joint_angles_deg

_PALM_KG, _BONE_KG = 0.25, 0.025
_FORCE_N = 15.0
_TORQUES_NM = (0.2, 0.15, 0.06, *(0.2, 0.12, 0.06) * 4)
_FINGER_RAD_S = 5.0
_FOLLOW_S = 0.025  # smooths the steps between readings
_FASTEST_MM_S, _FASTEST_DEG_S = 2000.0, 720.0
# Contacts are found only after a step, so a hand that can reach the table comes down gently.
_SPAN_MM, _LANDING_MM_S, _BRAKING_HZ = 150.0, 300.0, 12.0
_LEASH_MM = 30.0  # the tether's end stays this near, so a hand that comes free does not shoot off


def _links(prefix: str) -> set[int]:
    return {n for n, joint in enumerate(JOINTS) if joint.bone is not None and BONES[joint.bone].name.startswith(prefix)}


THUMB_LINKS = _links("thumb")
FINGER_LINKS = _links("") - THUMB_LINKS


class Hand:
    def __init__(self, bullet: Bullet, side: Side, start: Aim, bends: Bends) -> None:
        self._bullet, self.side, self._lead = bullet, side, start
        self.body = bullet.add_jointed(
            _PALM_KG, bullet.box_shape(PALM), start.position_mm, [self._link(n) for n in range(len(JOINTS))]
        )
        bullet.resetBasePositionAndOrientation(self.body, metres(start.position_mm), start.orientation)
        bullet.changeDynamics(self.body, -1, lateralFriction=0.8)
        for link, angle_deg in enumerate(joint_angles_deg(bends)):
            bullet.changeDynamics(
                self.body,
                link,
                lateralFriction=1.0,
                frictionAnchor=1,
                jointLowerLimit=math.radians(-5),
                jointUpperLimit=math.radians(92),
            )
            bullet.resetJointState(self.body, link, math.radians(angle_deg))
        self._tether = bullet.createConstraint(
            self.body, -1, -1, -1, bullet.JOINT_FIXED, (0, 0, 0), (0, 0, 0), metres(start.position_mm)
        )
        self._shape: tuple[Bends, float] | None = None
        self.bend(bends)

    def remove(self) -> None:
        self._bullet.removeConstraint(self._tether)
        self._bullet.removeBody(self.body)

    def palm(self) -> tuple[Vec3, Quaternion]:
        (x, y, z), turn = self._bullet.getBasePositionAndOrientation(self.body)
        return (1000 * x, 1000 * y, 1000 * z), turn

    def bend(self, bends: Bends, opposition: float = 1.0) -> None:
        if (bends, opposition) == self._shape:
            return
        self._shape = bends, opposition
        for link, angle_deg in enumerate(joint_angles_deg(bends, opposition)):
            self._bullet.setJointMotorControl2(
                self.body,
                link,
                self._bullet.POSITION_CONTROL,
                math.radians(angle_deg),
                force=_TORQUES_NM[link],
                positionGain=0.2,
                maxVelocity=_FINGER_RAD_S,
            )

    def follow(self, aim: Aim, elapsed_s: float) -> None:
        share = elapsed_s / (elapsed_s + _FOLLOW_S)
        position_mm, turn = self._lead
        step_mm = min(share * math.dist(position_mm, aim.position_mm), _FASTEST_MM_S * elapsed_s)
        lowest_mm = position_mm[2] - (_LANDING_MM_S + _BRAKING_HZ * max(0.0, position_mm[2] - _SPAN_MM)) * elapsed_s
        x, y, z = toward(position_mm, aim.position_mm, step_mm)
        position_mm = toward(self.palm()[0], (x, y, max(z, lowest_mm)), _LEASH_MM)
        if (angle_deg := angle_between_deg(turn, aim.orientation)) > 0.01:
            turn = slerp(turn, aim.orientation, min(share, _FASTEST_DEG_S * elapsed_s / angle_deg))
        self._lead = Aim(position_mm, turn)
        self._bullet.changeConstraint(self._tether, metres(position_mm), turn, maxForce=_FORCE_N)

    def poses(self) -> NDArray[np.float32]:
        position, turn = self._bullet.getBasePositionAndOrientation(self.body)
        bones = sorted(THUMB_LINKS | FINGER_LINKS)
        states = self._bullet.getLinkStates(self.body, bones, computeForwardKinematics=True)
        rows = np.array([(*position, *turn), *((*state[4], *state[5]) for state in states)], np.float32)
        rows[:, :3] *= 1000
        return rows

    def _link(self, number: int) -> dict[str, object]:
        joint, shape, middle = JOINTS[number], -1, [0.0, 0.0, 0.0]
        if joint.bone is not None:
            bone = BONES[joint.bone]
            middle = metres((0, bone.length_mm / 2, 0))
            shape = self._bullet.createCollisionShape(
                self._bullet.GEOM_CAPSULE,
                radius=bone.radius_mm / 1000,
                height=bone.length_mm / 1000,
                collisionFramePosition=middle,
                collisionFrameOrientation=about(X, 90),
            )
        return {
            "Masses": _BONE_KG,
            "CollisionShapeIndices": shape,
            "Positions": metres(mirrored(joint.place_mm, self.side)),
            "Orientations": mirrored_turn(joint.rest, self.side),
            "InertialFramePositions": middle,
            "ParentIndices": joint.parent + 1,
            "JointAxis": mirrored_turn((*joint.axis, 0.0), self.side)[:3],
        }
