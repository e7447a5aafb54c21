"""Where and how two hands meet, after a study of filmed handshakes."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.handshake import kinematics
from overhand_nodes.handshake.paths import Target
from overhand_nodes.handshake.skeleton import ELBOW, REACH_MM, REST, SHOULDER_MM, TWIN, Place, Posture, turn
from overhand_nodes.rendering3d.transforms import Array, Z, apply, unit

#: The shake's height, as a share of the distance between the elbows when it starts.
SHAKE_HEIGHT = math.sqrt(2) / 4
#: Each swing's share of that height, and its duration.
SWINGS = ((1.0, 0.8), (0.42, 0.52), (0.15, 0.36))
SHAKE_S = sum(seconds for _, seconds in SWINGS)
_STANDING_MM = 415.0
_HEIGHT_MM = 1005.0  # at which a character of scale 1 likes to shake hands
_AHEAD_MM = (330.0, 620.0)  # between which it can, from where it stands
_TILT_DEG, _ROLL_DEG, _PULL = 13.3, 28.0, 0.07  # for the greatest difference in dominance
_MAX_LEAN_DEG, _MAX_CROUCH_MM, _MAX_TWIST_DEG = 48.0, 380.0, 40.0
_FACING_DEG = 60.0  # the furthest to one side that it shakes hands
_COMFORT = 0.89  # of its reach, beyond which a character leans in
_EASY_ELBOW = np.radians([28, 136])  # an arm that is straighter or more folded has no play left
_READY = REST + np.radians([0, 0, 25, 0, 15, 35, -10, 0, 0])


class Party(NamedTuple):
    """What a character shows of itself."""

    place: Place
    dominance: float
    shyness: float

    @property
    def assertion(self) -> float:
        return self.dominance - self.shyness


@dataclass(frozen=True, eq=False)
class Meeting:
    grips: tuple[Array, Array]  # each party's, in the world
    postures: tuple[Posture, Posture]
    is_in_reach: bool  # of both, up to the top of the shake


def standing_mm(scale: float, other_scale: float) -> float:
    """How far from the middle a character stands for a comfortable handshake. The smaller leaves room to stoop."""
    return _STANDING_MM * (scale + max(scale, other_scale)) / 2


@lru_cache(maxsize=8)
def plan(first: Party, second: Party) -> Meeting:
    """It changes smoothly with both parties, so it can be planned again at every frame."""
    point = meeting_point(first, second)
    postures = posture_for(first.place, point), posture_for(second.place, point)
    chests = [party.place.frame() @ posture.chest() for party, posture in zip((first, second), postures, strict=True)]
    roll_deg = _ROLL_DEG * _clipped(first.assertion - second.assertion, 1)
    elbows = [apply(chest, SHOULDER_MM - (0, 0, 300)) for chest in chests]
    arms = [_READY.copy(), _READY.copy()]

    def miss_mm(grips: tuple[Array, Array], offset_mm: Array) -> float:
        goals = [Target(grip, offset_mm).seen_from(chest) for grip, chest in zip(grips, chests, strict=True)]
        misses = [kinematics.damped_least_squares(a, goal, 1.0, 40, 0.02) for a, goal in zip(arms, goals, strict=True)]
        return max(misses) if all(_EASY_ELBOW[0] < arm[ELBOW] < _EASY_ELBOW[1] for arm in arms) else math.inf

    for _ in range(2):  # the grip lies along the elbows, and they depend on the grip
        grip = _grip(point, elbows[1] - elbows[0], roll_deg)
        grips = grip, grip @ TWIN
        miss_at_start = miss_mm(grips, np.zeros(3))
        elbows = [chest[:3] @ kinematics.frames_of(arm)[ELBOW, :, 3] for chest, arm in zip(chests, arms, strict=True)]
    miss_at_top = miss_mm(grips, shake_mm(elbows[0], elbows[1], first.dominance - second.dominance))
    is_facing = all(abs(_bearing_deg(party.place, point)) < _FACING_DEG for party in (first, second))
    has_room = math.dist(first.place[:2], second.place[:2]) > 220 * (first.place.scale + second.place.scale)
    return Meeting(grips, postures, is_facing and has_room and max(miss_at_start, miss_at_top) < 3)


def meeting_point(first: Party, second: Party) -> Array:
    """A weighted mean of where each would put it: at its own height, and a little to its own side of the fair place.

    The fair place is nearer the shorter arm, and the mean is moved if that leaves one cramped or stretched.
    The taller gives way in height, since it alone can stoop.
    """
    a, b = np.array(first.place[:2]), np.array(second.place[:2])
    scales = np.array([first.place.scale, second.place.scale])
    fair = math.sqrt(scales[0]) / np.sqrt(scales).sum()
    weight = 0.5 + (first.dominance - second.dominance) / 2
    pull = _PULL * 2 * min(fair, 1 - fair)
    share = weight * (fair - pull) + (1 - weight) * (fair + pull)
    distance_mm, by_length = max(math.dist(a, b), 1), scales[0] / scales.sum()
    nearest, furthest = (limit_mm * scales / distance_mm for limit_mm in _AHEAD_MM)
    least, most = max(nearest[0], 1 - furthest[1]), min(furthest[0], 1 - nearest[1])
    share = min(max(share, min(least, by_length)), max(most, by_length))
    says = np.array([1 + weight, 2 - weight]) / scales**3
    return np.array([*(a + share * (b - a)), _HEIGHT_MM * says @ scales / says.sum()])


def expectation(asker: Party, partner: Party) -> tuple[Array, Posture]:
    """Where the asker holds out its hand: short of the meeting point, or just ahead if that is out of reach."""
    meeting = plan(asker, partner)
    if meeting.is_in_reach:
        grip, posture = meeting.grips[0].copy(), meeting.postures[0]
        grip[:3, 3] += asker.place.scale * grip[:3, :3] @ (15, -45, 0)
        return grip, posture
    body = asker.place.frame()
    return _grip(apply(body, (90, 380, _HEIGHT_MM + 40)), body[:3, 1], 0), Posture(3, 6)


def posture_for(place: Place, point_mm: Array) -> Posture:
    """Turn toward a point, stoop if it is low, and lean in if it is far."""
    bearing_deg = _bearing_deg(place, point_mm)
    twist_deg = 8 + _clipped(0.6 * bearing_deg, _MAX_TWIST_DEG)
    local = apply(np.linalg.inv(place.frame()), point_mm)
    too_low_mm = max(_HEIGHT_MM - 20 - local[2], 0)
    crouch_mm = min(0.75 * too_low_mm, _MAX_CROUCH_MM)
    low, high = 2 + 0.055 * too_low_mm, _MAX_LEAN_DEG
    for _ in range(12):
        shoulder = apply(Posture((low + high) / 2, twist_deg, crouch_mm).chest(), SHOULDER_MM)
        is_too_far = math.dist(shoulder, local) > _COMFORT * REACH_MM
        low, high = ((low + high) / 2, high) if is_too_far else (low, (low + high) / 2)
    return Posture(float(low), twist_deg, float(crouch_mm))


def shake_mm(first_elbow_mm: Array, second_elbow_mm: Array, first_lead: float) -> Array:
    """From the meeting point to the shake's peak: square to the elbows' line, but tilted toward the dominant one."""
    line = second_elbow_mm - first_elbow_mm
    along, tilt = unit(line), math.radians(_TILT_DEG * first_lead)
    up = unit(Z - along * along[2])
    return np.asarray(SHAKE_HEIGHT * np.linalg.norm(line) * (math.cos(tilt) * up - math.sin(tilt) * along))


def swing(elapsed_s: float) -> float:
    """How far up the shake is, as a share of its height."""
    for height, seconds in SWINGS:
        if elapsed_s < seconds:
            rising = 1 - abs(2 * elapsed_s / seconds - 1)
            return height * (rising * rising * (3 - 2 * rising) + minimum_jerk(rising)) / 2
        elapsed_s -= seconds
    return 0.0


def _grip(point_mm: Array, ahead: Array, roll_deg: float) -> Array:
    x, y, z = ahead.tolist()
    frame = turn(2, math.atan2(-x, y)) @ turn(0, math.atan2(z, math.hypot(x, y))) @ turn(1, -math.radians(roll_deg))
    frame[:3, 3] = point_mm
    return np.asarray(frame)


def _bearing_deg(place: Place, point_mm: Array) -> float:
    """To its left."""
    direction_deg = math.degrees(math.atan2(point_mm[1] - place.y_mm, point_mm[0] - place.x_mm))
    return math.remainder(direction_deg - place.heading_deg, 360)


def _clipped(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
