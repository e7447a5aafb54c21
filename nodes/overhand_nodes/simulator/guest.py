"""A real person's mouse and keyboard, as the movements of a simulated hand."""

import math
from dataclasses import replace

from overhand_messages.controls import Mouse
from overhand_messages.gestures import ActionName
from overhand_messages.units import Vec2
from overhand_nodes.simulator import performances, poses
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.performer import Performer

GESTURE_KEYS: dict[str, ActionName] = {"b": "bet", "h": "hit", "s": "stand", "d": "double", "p": "split"}
HEIGHT_KEYS = {"up": 1, "down": -1}
HEIGHTS_MM, HEIGHT_STEP_MM = (45.0, 315.0), 15.0
REACH_MM = 280.0  # from the seat: with the pointer any farther, the hand goes back to the lap
NUDGE_MM, DWELL_S = 20.0, 0.25  # the hand comes out to a pointer that has stayed this near one place for this long
FOLLOW_S = 0.2


class Guest:
    """The hand follows the pointer near the seat, until a key has it make a whole gesture."""

    def __init__(self, seat: int, person: Performer) -> None:
        self.seat, self.person = seat, person
        person.careful = True
        self._height_mm = 150.0
        self._closed = False
        self._asked: ActionName | None = None
        self._target_mm: Vec2 | None = None  # where the hand is wanted
        self._anchor_mm, self._anchored_s = (math.inf, math.inf), 0.0  # the pointer's last real movement
        self._shown: tuple[Vec2, float, bool] | None = None  # what the hand is doing, if it is following
        self._busy_until_s = 0.0

    def press(self, key: str) -> None:
        if key in GESTURE_KEYS:
            self._asked = GESTURE_KEYS[key]
        elif key in HEIGHT_KEYS:
            self._raise(HEIGHT_KEYS[key])

    def steer(self, mouse: Mouse, pointer_mm: Vec2 | None, time_s: float) -> None:
        """Take a mouse event, whose pointer is over this point of the rig's table."""
        if pointer_mm is not None:
            moved = math.dist(pointer_mm, self._anchor_mm) > NUDGE_MM
            if moved:
                self._anchor_mm, self._anchored_s = pointer_mm, time_s
            if moved or (self._shown and mouse.kind == "move"):
                self._target_mm = pointer_mm if math.dist(pointer_mm, self.person.seat_mm) < REACH_MM else None
        if mouse.kind == "scroll":
            self._raise(mouse.scroll)
        elif mouse.kind != "move" and "left" in mouse.buttons:
            self._closed = mouse.kind == "press"
            self._target_mm = self._target_mm or self.person.seat_mm
        elif mouse.kind == "press" and "right" in mouse.buttons:
            self._asked = "hit"

    def move(self, time_s: float) -> None:
        person = self.person
        if time_s < self._busy_until_s:
            return
        wanted = (self._target_mm, self._height_mm, self._closed) if self._target_mm else None
        if self._asked:
            person.begin(time_s)
            self._perform(self._asked)
            self._asked = self._target_mm = self._shown = None
        elif wanted and self._shown:
            if wanted != self._shown:
                person.begin(time_s)
                person.move(self._posture(*wanted), FOLLOW_S, overlap=1.0)
                self._shown = wanted
        elif wanted and time_s - self._anchored_s >= DWELL_S:
            person.begin(time_s)
            self._shown = (wanted[0], wanted[1], False)
            performances.approach(person, self._posture(*self._shown))
            person.wait(0.3)
        elif not wanted and not person.away and (self._shown or time_s > person.end_s + 1.5):
            person.begin(time_s)
            performances.withdraw(person)
            self._shown = None
        self._busy_until_s = person.end_s

    def _raise(self, steps: float) -> None:
        self._height_mm = min(max(self._height_mm + steps * HEIGHT_STEP_MM, HEIGHTS_MM[0]), HEIGHTS_MM[1])
        self._target_mm = self._target_mm or self.person.seat_mm

    def _posture(self, at_mm: Vec2, height_mm: float, closed: bool) -> Arm:
        arm = self.person.posed(at_mm, poses.FIST if closed else poses.OPEN, 0)
        return replace(arm, palm_mm=(*at_mm, height_mm))

    def _perform(self, action: ActionName) -> None:
        if action == "bet":
            performances.bet(self.person, self._height_mm)
        elif action == "hit":
            performances.tap(self.person, times=1)
        elif action == "stand":  # always the same way, since a sweep back can be the return from the last one
            performances.sweep(self.person, to_right=True)
        else:
            performances.perform(self.person, action)
