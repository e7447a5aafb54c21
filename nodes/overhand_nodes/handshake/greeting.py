"""The phases of a handshake between two actors, as the arbiter allows them."""

import math

import numpy as np

from overhand_messages.characters import Characters, InteractionKind, InteractionState, Phase
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.handshake import fingers
from overhand_nodes.handshake.actor import Actor
from overhand_nodes.handshake.arbiter import Arbiter, Engagement
from overhand_nodes.handshake.meeting import SHAKE_S, Meeting, expectation, plan, shake_mm, swing
from overhand_nodes.handshake.paths import Target
from overhand_nodes.handshake.skeleton import ELBOW

_TOUCHING_MM, _SLIPPING_MM, _CLOSING_MM = 1.5, 4.0, 35.0
_GIVING_UP_S = 4.0  # of an approach
_SQUEEZE_S, _RELEASE_S = 0.12, 0.2  # before and after the swings


class Greeting:
    """Call `step` once a frame."""

    def __init__(self, first: Actor, second: Actor) -> None:
        self.actors = first, second
        self.arbiter = Arbiter(self.actors)
        self.phase: Phase = "idle"
        self.phase_s = self.time_s = 0.0
        self.engagement: Engagement | None = None  # the latest handshake
        self._offer, self._peak_mm, self._slack_mm = np.eye(4), np.zeros(3), np.zeros(3)

    def ask(self, who: int, kind: InteractionKind = "handshake") -> None:
        engagement = self.arbiter.ask(kind, who, 1 - who, self.time_s)
        if kind == "handshake" and engagement.state == "requested":
            self.engagement = engagement
            self._begin_offer(engagement.asker)

    def step(self, elapsed_s: float) -> None:
        self.time_s += elapsed_s
        self.phase_s += elapsed_s
        self.arbiter.expire(self.time_s)
        if (other := self.arbiter.engagement_of(0)) and other.kind != "handshake" and other.state == "begun":
            self.arbiter.end(other)  # only handshakes are animated
        for actor in self.actors:
            actor.move_body(elapsed_s)
        if self.engagement and self.is_engaged:
            self._decide(self.engagement)
        if self.phase == "offer" and self.engagement:
            self._hold_out(self.engagement.asker)
        elif self.phase == "approach":
            self._approach()
        elif self.phase == "shake":
            self._shake()
            if self.gap_mm > _SLIPPING_MM:
                self.retreat("out_of_reach")
        else:
            self._rest()

    def retreat(self, state: InteractionState = "done") -> None:
        if self.engagement:
            self.arbiter.end(self.engagement, state)
        for who, actor in enumerate(self.actors):
            if self.phase != "offer" or (self.engagement and who == self.engagement.asker):
                actor.begin_stroke(None)
                actor.wanted_fingers = fingers.OPEN
        self._enter("retreat")

    def describe(self) -> Characters:
        state = self.engagement.state if self.engagement else None
        return Characters(self.phase, [actor.describe() for actor in self.actors], state=state)

    @property
    def is_engaged(self) -> bool:
        return self.phase in ("offer", "approach", "shake")

    @property
    def meeting(self) -> Meeting:
        return plan(self.actors[0].party, self.actors[1].party)

    @property
    def _coming_meeting(self) -> Meeting:
        """Once both have got to where they are going. They lean for that one, and let go early if there is none."""
        return plan(self.actors[0].wanted, self.actors[1].wanted)

    @property
    def gap_mm(self) -> float:
        return math.dist(self.actors[0].grip[:3, 3], self.actors[1].grip[:3, 3])

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_s = phase, 0.0

    def _decide(self, engagement: Engagement) -> None:
        if engagement.state == "requested":
            return
        if engagement.state != "begun":
            self.retreat()
        elif (self.phase == "approach" and self.phase_s > _GIVING_UP_S) or not self._can_go_on():
            self.retreat("out_of_reach")
        elif self.phase == "offer":
            self._begin_approach()
            self._enter("approach")
        elif self.phase == "shake" and self._is_over():
            self.retreat()

    def _can_go_on(self) -> bool:
        if self.phase == "shake" and any(actor.is_strained for actor in self.actors):
            return False
        return self.meeting.is_in_reach and self._coming_meeting.is_in_reach

    def _is_over(self) -> bool:
        return self.phase_s > _SQUEEZE_S + SHAKE_S + _RELEASE_S

    def _begin_offer(self, who: int) -> None:
        asker, partner = self.actors[who], self.arbiter.partner_of(who)
        assert partner is not None
        grip, asker.wanted_posture = expectation(asker.party, partner.party)
        self._offer = Target(grip).seen_from(asker.party.place.frame())
        asker.wanted_fingers = fingers.OPEN
        asker.begin_stroke(Target(grip))
        self._enter("offer")

    def _hold_out(self, who: int) -> None:
        place = self.actors[who].party.place
        grip = place.frame() @ self._offer
        grip[:3, :3] /= place.scale
        self.actors[who].travel(Target(grip))
        self.actors[1 - who].relax()

    def _begin_approach(self) -> None:
        self._take_hold(is_clasped=False)
        for actor, grip in zip(self.actors, self.meeting.grips, strict=True):
            actor.begin_stroke(Target(grip))

    def _approach(self) -> None:
        for actor, grip in zip(self.actors, self.meeting.grips, strict=True):
            actor.travel(Target(grip))
        self._close_in()

    def _close_in(self) -> None:
        gap_mm = self.gap_mm
        self._take_hold(gap_mm < _CLOSING_MM)
        if gap_mm < _TOUCHING_MM and all(actor.stroke.progress >= 1 for actor in self.actors):
            first, second = self.actors
            peak_mm = shake_mm(
                first.joint_mm(ELBOW), second.joint_mm(ELBOW), first.party.dominance - second.party.dominance
            )
            self._peak_mm = self.meeting.grips[0][:3, :3].T @ peak_mm  # in the grip's frame, to go where they go
            self._slack_mm = second.grip[:3, 3] - first.grip[:3, 3]
            self._enter("shake")

    def _shake(self) -> None:
        """A fuzzy hand lags behind the path, so it leads, and the other goes where it is."""
        grips = self.meeting.grips
        self._take_hold(self.phase_s < _SQUEEZE_S + SHAKE_S)
        leader = int(self.actors[1].controller.name == "fuzzy")
        offset_mm = grips[0][:3, :3] @ self._peak_mm * swing(max(self.phase_s - _SQUEEZE_S, 0))
        self.actors[leader].track(Target(grips[leader], offset_mm), is_held=False)
        self._follow(1 - leader)

    def _follow(self, who: int) -> None:
        grip = self.meeting.grips[who]
        slack_mm = self._slack_mm * (2 * who - 1) * (1 - minimum_jerk(self.phase_s / 0.3))  # what the approach left
        offset_mm = self.actors[1 - who].grip[:3, 3] - grip[:3, 3] + slack_mm
        self.actors[who].track(Target(grip, offset_mm), is_held=True)

    def _take_hold(self, is_clasped: bool) -> None:
        for actor, other, posture in zip(self.actors, self.actors[::-1], self._coming_meeting.postures, strict=True):
            scales = actor.party.place.scale, other.party.place.scale
            actor.wanted_posture, actor.wanted_fingers = posture, fingers.clasp(*scales) if is_clasped else fingers.OPEN

    def _rest(self) -> None:
        for actor in self.actors:
            actor.relax()
        if self.phase == "retreat" and all(actor.is_at_rest for actor in self.actors):
            self._enter("idle")
