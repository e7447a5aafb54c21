"""Zones, postures and gestures from filtered readings. The thumb is ignored throughout."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

from overhand_messages.glove import GestureName, Glove, GloveState, GloveVolume, Posture, Zone
from overhand_nodes.glove.quaternions import to_angles

T = TypeVar("T")

#: Which of index, middle, ring and little finger are bent.
_POSTURES: dict[Posture, tuple[bool, ...]] = {
    "flat": (False, False, False, False),
    "point": (False, True, True, True),
    "two": (False, False, True, True),
    "fist": (True, True, True, True),
}
_ON_POSTURE: dict[Posture, GestureName] = {"point": "point", "flat": "release"}
_ON_ZONE: dict[tuple[int, Zone], GestureName] = {(0, -1): "left", (0, 1): "right", (2, 1): "push", (2, -1): "pull"}
_SLACK = 7.0  # a posture lasts until a finger is this far past its threshold


@dataclass(frozen=True)
class Thresholds:
    border: float  # between the middle zone and a side one, as a share of the reach
    gap_mm: float  # between a border's two planes
    straight: float
    bent: float
    palm_up_deg: float
    turn_deg: float
    drag_mm: float
    hold_s: float


class _Steady(Generic[T]):
    """A value that changes only once the new one has lasted. The first is taken at once, and is no change."""

    def __init__(self, hold_s: float) -> None:
        self.value: T | None = None
        self._hold_s = hold_s
        self._next: T | None = None
        self._since_s = 0.0

    def changes_to(self, value: T, now_s: float) -> bool:
        if self.value is None:
            self.value = value
        if value != self._next:
            self._next, self._since_s = value, now_s
        if value == self.value or now_s - self._since_s < self._hold_s:
            return False
        self.value = value
        return True


def _wrapped(angle_deg: float) -> float:
    return math.remainder(angle_deg, 360)


class Recogniser:
    def __init__(self, thresholds: Thresholds) -> None:
        self.volume = GloveVolume()
        self._limits = thresholds
        self._zones = [_Steady[Zone](thresholds.hold_s) for _ in range(3)]
        self._posture = _Steady[Posture](thresholds.hold_s)
        self._moved = _Steady[bool](thresholds.hold_s)
        self._last: Glove | None = None
        self._turned_deg = self._dragged_mm = 0.0  # since the posture began

    def update(self, glove: Glove, now_s: float) -> tuple[list[GestureName], GloveState]:
        """The gestures that a reading completes, and the state after it."""
        roll_deg, cursor = to_angles(glove.orientation)[2], self.volume.cursor(glove.position_mm)
        gestures = self._follow_zones(cursor, roll_deg, now_s) if glove.tracked else []
        gestures += self._follow_posture(glove, roll_deg, now_s)
        if not glove.tracked:  # where the hand turns up again is no crossing
            self._zones = [_Steady[Zone](self._limits.hold_s) for _ in range(3)]
        self._last = glove
        posture = self._posture.value or "other"
        x, y, z = (max(-1.0, min(1.0, u)) for u in cursor)
        return gestures, GloveState(
            position_mm=glove.position_mm,
            cursor=(x, y, z) if any(glove.position_mm) else (0.0, 0.0, 0.0),
            zones=(self._zones[0].value or 0, self._zones[1].value or 0, self._zones[2].value or 0),
            posture=posture,
            roll_deg=roll_deg,
            turned_deg=self._turned_deg if self._moved.value and posture == "two" else 0.0,
            dragged_mm=self._dragged_mm if self._moved.value and posture == "fist" else 0.0,
            pressed=glove.pressed,
            tracked=glove.tracked,
            glove=glove.id,
        )

    def _follow_zones(self, cursor: tuple[float, ...], roll_deg: float, now_s: float) -> list[GestureName]:
        gestures: list[GestureName] = []
        for axis, zone in enumerate(self._zones):
            side: Zone = 1 if cursor[axis] > 0 else -1
            half_gap = min(self._limits.gap_mm / 2 / self.volume.reach_mm[axis], 0.75 * self._limits.border)
            # A hand first seen between the planes counts as inside, so that jitter cannot make it enter.
            plane = self._limits.border + (-half_gap if zone.value in (side, None) else half_gap)
            seen: Zone = side if abs(cursor[axis]) > plane else 0
            gesture = _ON_ZONE.get((axis, seen)) if zone.changes_to(seen, now_s) else None
            if gesture and (gesture != "pull" or abs(_wrapped(roll_deg - 180)) <= self._limits.palm_up_deg):
                gestures.append(gesture)
        return gestures

    def _follow_posture(self, glove: Glove, roll_deg: float, now_s: float) -> list[GestureName]:
        seen: Posture = next((posture for posture in _POSTURES if self._shows(glove, posture)), "other")
        if self._posture.changes_to(seen, now_s):
            self._turned_deg = self._dragged_mm = 0.0
            self._moved.value = False
            return [_ON_POSTURE[seen]] if seen in _ON_POSTURE else []
        if self._last and self._last.tracked and glove.tracked:
            self._turned_deg += _wrapped(roll_deg - to_angles(self._last.orientation)[2])
            self._dragged_mm += glove.position_mm[1] - self._last.position_mm[1]
        turning = self._posture.value == "two" and abs(self._turned_deg) >= self._limits.turn_deg
        dragging = self._posture.value == "fist" and abs(self._dragged_mm) >= self._limits.drag_mm
        if not self._moved.value and self._moved.changes_to(turning or dragging, now_s):
            return ["rotate" if turning else "grab"]
        return []

    def _shows(self, glove: Glove, posture: Posture) -> bool:
        slack = _SLACK if posture == self._posture.value else 0.0
        return all(
            bend >= self._limits.bent - slack if is_bent else bend <= self._limits.straight + slack
            for bend, is_bent in zip(glove.bends[1:], _POSTURES[posture], strict=True)
        )
