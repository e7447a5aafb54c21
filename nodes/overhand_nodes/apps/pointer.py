"""The hand as the applications see it, whether a glove, the keys or the mouse moves it."""

import math
from dataclasses import dataclass

from overhand_messages.glove import Bends, GloveState, Posture
from overhand_messages.units import Vec3

#: How far the glove must move, in the cursor's units, to take the cursor back from the keys or the mouse.
RECLAIM = 0.25
BENDS: dict[Posture, Bends] = {
    "flat": (0.0, 0.0, 0.0, 0.0, 0.0),
    "other": (0.2, 0.12, 0.22, 0.28, 0.32),
    "point": (0.75, 0.03, 0.9, 0.95, 0.95),
    "two": (0.75, 0.03, 0.03, 0.95, 0.95),
    "fist": (0.8, 0.95, 0.95, 0.95, 0.95),
}


@dataclass
class Pointer:
    cursor: Vec3 = (0.0, 0.0, 0.0)  # from -1 to 1: right, up, and toward the tower
    is_close: bool = False  # whether it is in the close zone
    posture: Posture = "other"
    turned_deg: float = 0.0
    dragged_mm: float = 0.0
    is_lost: bool = False  # whether there is a glove that the tower cannot see
    _glove_cursor: Vec3 = (0.0, 0.0, 0.0)
    _is_borrowed: bool = False

    def follow(self, state: GloveState) -> None:
        self.posture, self.turned_deg, self.dragged_mm = state.posture, state.turned_deg, state.dragged_mm
        self.is_lost = not state.tracked
        if not self._is_borrowed or math.dist(state.cursor, self._glove_cursor) > RECLAIM:
            self._is_borrowed = False
            self.cursor = self._glove_cursor = state.cursor
            self.is_close = state.zones[2] == 1

    def put(self, x: float | None = None, y: float | None = None, z: float | None = None) -> None:
        """For the keys and the mouse."""
        wanted = (old if new is None else new for old, new in zip(self.cursor, (x, y, z), strict=True))
        right, up, forward = (min(max(value, -1.0), 1.0) for value in wanted)
        self.cursor, self.is_close, self._is_borrowed = (right, up, forward), forward > 0.9, True

    def nudge(self, action: str, step: float) -> None:
        """Answers the actions `cursor_left`, `cursor_right`, `cursor_up` and `cursor_down`."""
        across = {"cursor_left": -step, "cursor_right": step}.get(action, 0)
        up = {"cursor_down": -step, "cursor_up": step}.get(action, 0)
        if across or up:
            self.put(self.cursor[0] + across, self.cursor[1] + up)
