"""One character in motion."""

import math

import numpy as np

from overhand_messages.characters import Character
from overhand_messages.units import Vec3
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.handshake import fingers, kinematics
from overhand_nodes.handshake.controllers import ArmController
from overhand_nodes.handshake.meeting import Party
from overhand_nodes.handshake.paths import Glide, Stroke, Target, coordinates
from overhand_nodes.handshake.skeleton import (
    ELBOW,
    GRIP,
    HIGHEST,
    JOINTS,
    LOWEST,
    REST,
    SHOULDER,
    WRIST,
    Place,
    Posture,
)
from overhand_nodes.rendering3d.transforms import Array

_RESTING_GRIP = kinematics.frames_of(REST)[GRIP]
_RELAXATION_HZ = np.array([joint.relaxation_hz for joint in JOINTS])
_FREE_ELBOW_DEG = (24.0, 142.0)
_SETTLING_HZ, _BREATHS_HZ = 6.0, 0.24
#: When it is moved or changed, each second: x, y, heading, scale and the traits.
_TOP_SPEEDS = (600, 600, 100, 0.3, 1.2, 1.2)


class Actor:
    """Set what it should be, and it gets there smoothly."""

    def __init__(self, party: Party, controller: ArmController) -> None:
        self.party = self.wanted = party
        self.controller = self.next_controller = controller  # they change over at rest
        self.wanted_posture = self.posture = Posture()
        self.wanted_fingers = fingers.LOOSE
        self.angles = REST.copy()
        self._party = Glide([*party.place, *party[1:]], 9.0)
        self._posture, self._fingers = Glide(self.posture, 8.5), Glide(fingers.LOOSE.ravel(), 30.0)
        self._coming_posture = Glide(self.posture, 22.0)
        self._time_s = party.place.x_mm / 300  # so that no two breathe in step
        self._frames = kinematics.frames_of(self.angles)
        self._hand = self._hand_before = coordinates(self._frames[GRIP])
        self._elapsed_s = 1.0
        self.stroke = Stroke(self._hand, np.zeros(6), 1.0, elapsed_s=math.inf)
        self._stand()

    def restore(self, character: Character) -> None:
        """Take over the pose in which a predecessor left this character."""
        place = Place.of(character)
        self.party = self.party._replace(place=place)
        self._party.jump_to([*place, *self.party[1:]])
        self._posture.jump_to(np.subtract(Posture.of(character), self._sway()))
        self._fingers.jump_to(np.ravel(character.finger_bends))
        self.angles = np.radians(list(character.angles_deg.values())).clip(LOWEST, HIGHEST)
        self._note_pose()
        self._hand_before = self._hand

    def move_body(self, elapsed_s: float) -> None:
        """Call it once a frame, before the arm is moved."""
        self._elapsed_s = elapsed_s
        self._time_s += elapsed_s
        x, y, heading_deg, scale = self.wanted.place
        heading_deg -= 360 * round((heading_deg - self.party.place.heading_deg) / 360)
        self._party.step([x, y, heading_deg, scale, *self.wanted[1:]], elapsed_s, _TOP_SPEEDS)
        *place, dominance, shyness = self._party.values.tolist()
        self.party = Party(Place(*place), dominance, shyness)
        self._posture.step(self.wanted_posture, elapsed_s)
        self._coming_posture.step(self.wanted_posture, elapsed_s)
        self._fingers.step(self.wanted_fingers.ravel(), elapsed_s)
        self._stand()

    def begin_stroke(self, target: Target | None) -> None:
        """Toward a target, or toward rest. Longer ways and larger people take longer."""
        end = _RESTING_GRIP if target is None else target.seen_from(self.chest)
        way_mm = min(math.dist(end[:3, 3], self._hand[:3]), 600)
        duration_s = (0.55 + way_mm / 800) * self.party.place.scale**0.25 * (1 + 0.25 * self.party.shyness)
        self.stroke = Stroke(
            self._hand, (self._hand - self._hand_before) / self._elapsed_s, duration_s, 4 if target else 8
        )

    def travel(self, target: Target) -> None:
        self.stroke.elapsed_s += self._elapsed_s
        self._slacken(_RELAXATION_HZ * (1 - minimum_jerk(self.stroke.progress - 0.7)))  # or a fuzzy hand stops short
        self.controller.travel(self.angles, self._foresee(target), target.is_oriented, self.stroke, self._elapsed_s)
        self._note_pose()

    def track(self, target: Target, *, is_held: bool) -> None:
        self._slacken(_RELAXATION_HZ)
        goal = target.seen_from(self.chest)
        self.controller.track(self.angles, goal, target.is_oriented, self._elapsed_s, is_held=is_held)
        self._note_pose()

    def relax(self) -> None:
        """Finish the stroke toward rest, blending into the idle pose."""
        self.stroke.elapsed_s += self._elapsed_s
        self.wanted_posture = Posture()
        self.wanted_fingers = fingers.LOOSE if self.stroke.progress > 0.2 else self.wanted_fingers
        self._slacken(_RELAXATION_HZ + _SETTLING_HZ * minimum_jerk(2 * self.stroke.progress - 1))
        if self.stroke.progress < 1.5:
            self.controller.travel(self.angles, _RESTING_GRIP, True, self.stroke, self._elapsed_s)
        else:
            self.controller = self.next_controller
        self._note_pose()

    @property
    def is_at_rest(self) -> bool:
        return self.stroke.progress > 1.1

    @property
    def is_strained(self) -> bool:
        """Whether the arm is all but straight, or folded."""
        return not _FREE_ELBOW_DEG[0] < math.degrees(self.angles[ELBOW]) < _FREE_ELBOW_DEG[1]

    @property
    def grip(self) -> Array:
        """In the world, without the scale."""
        frame: Array = self.chest @ self._frames[GRIP]
        frame[:3, :3] /= self.party.place.scale
        return frame

    def joint_mm(self, joint: int) -> Array:
        return np.asarray(self.chest[:3] @ self._frames[joint, :, 3])

    def describe(self) -> Character:
        (x, y, heading_deg, scale), grip = self.party.place, self.grip
        right, ahead, up, position = map(_vector, grip[:3].T)
        velocity_x, velocity_y = self._party.velocity[:2].tolist()
        return Character(
            position,
            _vector(self.joint_mm(ELBOW)),
            _vector(self.joint_mm(SHOULDER)),
            _vector(self.joint_mm(WRIST)),
            (right, ahead, up),
            (x, y),
            heading_deg,
            scale,
            {"dominance": self.party.dominance, "shyness": self.party.shyness},
            self.controller.name,
            dict(zip((joint.name for joint in JOINTS), np.degrees(self.angles).round(4).tolist(), strict=True)),
            *self.posture,
            finger_bends=list(map(_vector, self._fingers.values.reshape(5, 3))),
            velocity_mm_s=(velocity_x, velocity_y),
        )

    def _foresee(self, target: Target) -> Array:
        """Early in a stroke, the arm aims from where the chest is going to be."""
        ahead = 1 - minimum_jerk(self.stroke.progress)
        posture = Posture(
            *(now + ahead * (then - now) for now, then in zip(self.posture, self._coming_posture.values, strict=True))
        )
        return target.seen_from(self.party.place.frame() @ posture.chest())

    def _sway(self) -> Posture:
        breath = 2 * math.pi * _BREATHS_HZ * self._time_s
        return Posture(0.4 * math.sin(breath), 0.8 * math.sin(breath / 2.7))

    def _stand(self) -> None:
        self.posture = Posture(*(self._posture.values + self._sway()).tolist())
        self.chest = self.party.place.frame() @ self.posture.chest()

    def _slacken(self, rates_hz: Array) -> None:
        """The controller then undoes whatever of this moved the hand, which leaves the easiest pose that serves."""
        self.angles += (REST - self.angles) * -np.expm1(-rates_hz * self._elapsed_s)

    def _note_pose(self) -> None:
        kinematics.place_joints(self.angles, self._frames)
        self._hand_before, self._hand = self._hand, coordinates(self._frames[GRIP])


def _vector(values: Array) -> Vec3:
    x, y, z = values.tolist()
    return x, y, z
