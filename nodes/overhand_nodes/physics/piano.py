"""The piano: a case, and keys on sprung hinges."""

import math

import numpy as np

from overhand_messages.physics_layout import KEY_TRAVEL_DEG, KEYS, PIANO_CASE, Box, PianoKey
from overhand_nodes.physics.bullet import Bullet, metres

#: A key sounds at this share of its travel, and can again once it has risen past the other.
_SOUNDS_AT, _REARMS_AT = 0.7, 0.25
_KEY_KG = 0.004
_SPRING_NM = 0.008  # light enough for a chess piece's weight


def _stop(key: PianoKey) -> Box:
    """Hidden in a key, where its near end comes to rest. The hinge alone lets a hand through to its neighbours."""
    (x, y, z), size_mm = key.box
    return Box((x, y, z - size_mm[1] * math.sin(math.radians(KEY_TRAVEL_DEG))), size_mm)


class Piano:
    def __init__(self, bullet: Bullet) -> None:
        self._bullet = bullet
        case = [bullet.add_fixed_box(box, friction=0.5) for box in PIANO_CASE]
        case += [bullet.add_fixed_box(_stop(key), friction=0.5) for key in KEYS if key.black]
        links = []
        for key in KEYS:
            middle = metres(np.subtract(key.box.centre_mm, key.hinge_mm))
            half = metres(size / 2 for size in key.box.size_mm)
            shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half, collisionFramePosition=middle)
            links.append(
                {
                    "Masses": _KEY_KG,
                    "CollisionShapeIndices": shape,
                    "Positions": metres(key.hinge_mm),
                    "InertialFramePositions": middle,
                    "ParentIndices": 0,
                    "JointAxis": (1, 0, 0),
                }
            )
        self._body = bullet.add_jointed(0, -1, (0, 0, 0), links)
        self._keys = range(len(KEYS))
        for link in self._keys:
            travel = math.radians(KEY_TRAVEL_DEG)
            bullet.changeDynamics(self._body, link, jointLowerLimit=0, jointUpperLimit=travel, lateralFriction=0.5)
            bullet.setJointMotorControl2(self._body, link, bullet.POSITION_CONTROL, 0, force=_SPRING_NM)
            for part in case:
                bullet.setCollisionFilterPair(self._body, part, link, -1, False)
        self.angles_deg = [0.0] * len(KEYS)
        self._down: set[int] = set()

    def listen(self) -> list[int]:
        """The notes struck since the last call."""
        self.angles_deg = [math.degrees(state[0]) for state in self._bullet.getJointStates(self._body, self._keys)]
        notes = []
        for key, angle_deg in enumerate(self.angles_deg):
            if angle_deg > _SOUNDS_AT * KEY_TRAVEL_DEG and key not in self._down:
                self._down.add(key)
                notes.append(KEYS[key].note)
            elif angle_deg < _REARMS_AT * KEY_TRAVEL_DEG:
                self._down.discard(key)
        return notes
