"""A handshake whose first party is the user's own hand."""

import numpy as np

from overhand_messages.characters import Characters, InteractionState
from overhand_messages.units import Vec3
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.handshake import fingers
from overhand_nodes.handshake.actor import Actor
from overhand_nodes.handshake.greeting import Greeting
from overhand_nodes.handshake.paths import Glide, Target

#: Toward the dealer, in the working volume's units: past the first, the hand is offered; behind the second, it is not.
OFFERED, WITHDRAWN = 0.3, 0.1
_MEETING = np.array([0.0, 0.0, 0.5])
#: What the volume's right, up and ahead stand for, and how far from the meeting point both arms can go in each.
_SIZE_MM, _LOW_MM, _HIGH_MM = (150, 170, 170), (-110, -70, -200), (110, 230, 70)
_LOST_S, _HOLD_S = 0.6, 4.0


class Welcome(Greeting):
    """The first actor's hand goes where the user's is. When it is held out, the second takes it and follows it."""

    def __init__(self, user: Actor, dealer: Actor) -> None:
        super().__init__(user, dealer)
        self._cursor: Vec3 = (0.0, 0.0, -1.0)
        self._seen_s = -np.inf
        self._offset_mm = Glide(np.zeros(3), 36.0)
        self._is_shown = self._has_asked = False

    def see(self, cursor: Vec3) -> None:
        """The user's hand, from -1 to 1 in its working volume: to the right, up, and toward the dealer."""
        self._cursor, self._seen_s = cursor, self.time_s

    def step(self, elapsed_s: float) -> None:
        is_seen = self.time_s - self._seen_s < _LOST_S
        wanted_mm = (self._cursor - _MEETING) * _SIZE_MM
        bound_mm = np.where(wanted_mm < 0, _LOW_MM, _HIGH_MM)
        self._offset_mm.step(bound_mm * np.tanh(wanted_mm / bound_mm), elapsed_s)
        user = self.actors[0]
        if is_seen != self._is_shown:
            self._is_shown = is_seen
            user.begin_stroke(self._users_target() if is_seen else None)
        if not is_seen or self._cursor[2] < WITHDRAWN:
            self._has_asked = False
            if self.is_engaged:
                self.retreat("done" if self.phase == "shake" else "withdrawn")
        elif self._cursor[2] > OFFERED and not self._has_asked and self.phase == "idle":
            self._has_asked = True
            self.ask(0)
        super().step(elapsed_s)

    def retreat(self, state: InteractionState = "done") -> None:
        stroke = self.actors[0].stroke  # the user's hand stays the user's
        super().retreat(state)
        self.actors[0].stroke = stroke

    def describe(self) -> Characters:
        message = super().describe()
        message.characters[0].is_user = True
        return message

    def _users_target(self, who: int = 0) -> Target:
        right, up, ahead = self._offset_mm.values
        axes = self.actors[0].party.place.frame()[:3, :3]
        smaller = min(1.0, self.actors[1].party.place.scale / self.actors[0].party.place.scale)
        return Target(self.meeting.grips[who], smaller * axes @ (right, ahead, up))

    def _move_user(self) -> None:
        user = self.actors[0]
        if self._is_shown:
            user.wanted_posture = self.meeting.postures[0]
            user.travel(self._users_target())
        else:
            user.relax()

    def _begin_offer(self, who: int) -> None:
        self._enter("offer")
        self.actors[0].wanted_fingers = fingers.OPEN
        if who == 1:  # the user answers with a hand, so the dealer only ever waits for one
            self.retreat("withdrawn")

    def _hold_out(self, who: int) -> None:
        self._move_user()
        self.actors[1].relax()

    def _begin_approach(self) -> None:
        self.actors[1].begin_stroke(self._users_target(1))

    def _approach(self) -> None:
        """The hand may be moving, and a fuzzy arm would never quite catch it, so near the end it is drawn in."""
        self._move_user()
        dealer, grip = self.actors[1], self.meeting.grips[1]
        target = Target(grip, self.actors[0].grip[:3, 3] - grip[:3, 3])
        dealer.travel(target)
        if pull := minimum_jerk(2 * dealer.stroke.progress - 2.2):
            lag_mm = dealer.grip[:3, 3] - self.actors[0].grip[:3, 3]
            dealer.track(Target(grip, target.offset_mm + lag_mm * (1 - pull)), is_held=True)
        self._close_in()

    def _shake(self) -> None:
        self._take_hold(self.phase_s < _HOLD_S - 0.2)
        self._move_user()
        self._follow(1)

    def _can_go_on(self) -> bool:
        """The user's arm is only a picture, and may stretch as it likes."""
        return self.meeting.is_in_reach

    def _is_over(self) -> bool:
        return self.phase_s > _HOLD_S or self.actors[1].is_strained

    def _rest(self) -> None:
        self._move_user()
        self.actors[1].relax()
        if self.phase == "retreat" and self.actors[1].is_at_rest:
            self._enter("idle")
