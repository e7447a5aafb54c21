"""The Kalman stage: position and orientation, through jumps and drop-outs."""

import math

from msgspec.structs import replace

from overhand_messages.glove import Glove
from overhand_messages.units import Quaternion
from overhand_nodes.glove.filters.tracker import Tracker
from overhand_nodes.glove.quaternions import IDENTITY, angle_between_deg, slerp

_WANDER_DEG = 25.0  # of a hand's orientation, in a second
_NOISE_DEG = 6.0
_GATE_DEG, _FASTEST_TURN_DEG_S = 20.0, 600.0


class OrientationKalman:
    """Corrects along the arc to each reading, and ignores one that no wrist could have reached."""

    def __init__(self) -> None:
        self.estimate = IDENTITY
        self._unseen_s = 1e6
        self._variance = 0.0

    def update(self, reading: Quaternion | None, elapsed_s: float) -> Quaternion:
        self._unseen_s += elapsed_s
        if reading is None:
            return self.estimate
        miss_deg = angle_between_deg(self.estimate, reading)
        if miss_deg <= _GATE_DEG + _FASTEST_TURN_DEG_S * self._unseen_s:
            # A large miss is more likely a turn than jitter.
            variance = self._variance + _WANDER_DEG**2 * self._unseen_s + (miss_deg / 4) ** 2
            gain = variance / (variance + _NOISE_DEG**2)
            self.estimate = slerp(self.estimate, reading, gain)
            self._variance, self._unseen_s = (1 - gain) * variance, 0.0
        return self.estimate


class Kalman:
    """Coasts for up to `coast_s` without a position. After that the glove is lost, and is found afresh."""

    def __init__(self, coast_s: float) -> None:
        self._coast_s = coast_s
        self._unseen_s = math.inf
        self._position_mm = (0.0, 0.0, 0.0)
        self._tracker = Tracker(self._position_mm)
        self._tracker.coast(0.0)  # compiles it
        self._orientation = OrientationKalman()

    def __call__(self, glove: Glove, elapsed_s: float) -> Glove:
        self._unseen_s += elapsed_s
        following = self._unseen_s <= self._coast_s
        if glove.tracked and following:
            self._position_mm = self._tracker.update(glove.position_mm, elapsed_s)
        elif glove.tracked:
            self._position_mm, self._tracker = glove.position_mm, Tracker(glove.position_mm)
        elif following:
            self._position_mm = self._tracker.coast(elapsed_s)
        if glove.tracked:
            self._unseen_s = 0.0
        is_fresh = glove.tracked and (glove.leds is None or glove.leds >= 3)
        orientation = self._orientation.update(glove.orientation if is_fresh else None, elapsed_s)
        return replace(
            glove, position_mm=self._position_mm, orientation=orientation, tracked=glove.tracked or following
        )
