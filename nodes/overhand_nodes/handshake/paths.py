"""Where a hand is to go, and the Bézier curves that take it there."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from overhand_nodes.handshake.kinematics import rotation_between
from overhand_nodes.rendering3d.transforms import Array

_LEVEL = np.eye(4)


@dataclass(frozen=True, eq=False)
class Target:
    frame: Array  # the grip's position and orientation, in the world
    offset_mm: ArrayLike = (0.0, 0.0, 0.0)  # added to the position
    is_oriented: bool = True  # otherwise the wrist relaxes

    def seen_from(self, chest: Array) -> Array:
        """In a chest's frame, at scale 1."""
        scale = math.hypot(*chest[:3, 0].tolist())
        goal, axes = np.eye(4), chest[:3, :3].T / scale
        goal[:3, :3] = axes @ self.frame[:3, :3]
        goal[:3, 3] = axes @ (self.frame[:3, 3] + self.offset_mm - chest[:3, 3]) / scale
        return goal


def bezier(points: ArrayLike, fraction: float) -> Array:
    controls, t = np.asarray(points, float), min(max(fraction, 0.0), 1.0)
    n = len(controls) - 1
    return np.asarray(np.dot([math.comb(n, k) * t**k * (1 - t) ** (n - k) for k in range(n + 1)], controls))


def coordinates(frame: Array) -> Array:
    """Its position, and its rotation vector."""
    return np.array([*frame[:3, 3].tolist(), *rotation_between(_LEVEL, frame)])


def frame_at(place: Array) -> Array:
    """The inverse of `coordinates`."""
    x, y, z = place[3:].tolist()
    angle, cross = max(math.hypot(x, y, z), 1e-6), np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    frame = np.eye(4)
    frame[:3, :3] += math.sin(angle) / angle * cross + (1 - math.cos(angle)) / angle**2 * cross @ cross
    frame[:3, 3] = place[:3]
    return frame


@dataclass
class Stroke:
    """One movement of the hand, in the chest's frame. It starts at the hand's speed, and its end may move."""

    start: Array  # coordinates
    velocity: Array
    duration_s: float
    braking: int = 4  # how soon it loses the speed that it starts with
    elapsed_s: float = 0.0

    @property
    def progress(self) -> float:
        return self.elapsed_s / self.duration_s

    def goal(self, end: Array) -> Array:
        if self.progress >= 1:
            return end
        last = coordinates(end)
        # A hand swings about its elbow, so its path bows ahead of the straight line, and away from the other's.
        rise_mm = last[2] - self.start[2]
        bow = (self.start + last) / 2 + np.array([0.25, 0.3, -0.2, 0, 0, 0]) * abs(rise_mm)
        coasting = self.velocity * self.elapsed_s * (1 - self.progress) ** self.braking
        return frame_at(bezier([*[self.start] * 3, bow, *[last] * 3], self.progress) + coasting)


class Glide:
    """Numbers that ease toward their goals, so that nothing a user changes makes a jump: three lags in a row."""

    def __init__(self, values: ArrayLike, rate_hz: float) -> None:
        self._stages, self._rate_hz = np.array([values] * 3, float), rate_hz

    @property
    def values(self) -> Array:
        return np.asarray(self._stages[2])

    @property
    def velocity(self) -> Array:
        return np.asarray((self._stages[1] - self._stages[2]) * self._rate_hz)

    def jump_to(self, values: ArrayLike) -> None:
        self._stages[:] = values

    def step(self, goal: ArrayLike, elapsed_s: float, top_speed: ArrayLike = math.inf) -> None:
        share, furthest = -math.expm1(-self._rate_hz * elapsed_s), np.multiply(top_speed, elapsed_s)
        self._stages[0] += np.minimum(np.maximum(share * (goal - self._stages[0]), -furthest), furthest)
        for stage in (1, 2):
            self._stages[stage] += share * (self._stages[stage - 1] - self._stages[stage])
        if np.abs(self._stages - goal).max() < 1e-5:
            self.jump_to(goal)
