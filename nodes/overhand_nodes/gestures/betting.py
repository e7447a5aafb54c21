"""Choosing a bet with an open hand's height, and placing it by closing the hand."""

import math
import statistics
from collections import deque

import numpy as np

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Counter, Hold, Machine, Verdict
from overhand_nodes.gestures.sample import SURE, Point, Sample
from overhand_nodes.gestures.stakes import Ladder

#: A palm lower than this lies on the table, and chooses nothing.
RAISED_MM = 50.0
#: An open hand that moves faster than this is on its way somewhere.
HOVER_MM_S = 200.0
SEEN_OPEN_S = 0.15
#: The hand must close within this time and distance of where it was open.
CLOSING_S = 0.8
CLOSING_MM = 70.0
#: Tips that reach less than this share of the open hand's, this soon after a fist was seen, are its knuckles.
KNUCKLES, KNUCKLES_S = 0.65, 0.25
#: So are any that reach less than this share, though that is weak evidence of a fist.
PLAIN_KNUCKLES, SURE_OF_KNUCKLES = 0.55, 0.6
#: Closing moves the palm, so the bet is the one shown this long before.
LOOK_BACK_S = 0.12
#: Slack fingers look open at one moment and like a fist at the next. So the more the open hand drooped, between
#: these slopes, the surer vision must be of the fist for most of its hold.
DROOPS, SURE_OF_FIST = (0.35, 0.48), (0.58, 0.99)
#: Fingers that droop less than this are held out, though vision may be unsure how many they are.
LEVEL = 0.45
#: A hand that relaxes this soon after another gesture is not betting.
RELAX_S = 1.0


class Betting(Machine):
    gesture = "bet"

    def __init__(self, limits: Limits, ladder: Ladder) -> None:
        super().__init__(limits)
        self.ladder = ladder
        self._open, self._hold, self._unopened = Counter(SEEN_OPEN_S), Hold(), Hold()
        self._shown: deque[tuple[float, float]] = deque()  # recent times and bets
        self._open_at: Point | None = None
        self._may_complain = True
        self._idle_until_s = self._fist_s = -math.inf
        self._open_reach_mm = 0.0
        self._confidences: list[float] = []  # in the fist that is being held
        self._droops: deque[float] = deque(maxlen=15)  # of the open hand, lately
        self.choosing: float | None = None

    def step(self, sample: Sample) -> Verdict | None:
        if sample.time_s < self._idle_until_s:
            return None
        at_seat = sample.from_seat_mm <= self.limits.reach_mm
        if sample.pose == "closed":
            self._fist_s = sample.time_s
        # A loose fist's knuckles may be counted as fingers, but they reach nothing like as far.
        share = KNUCKLES if sample.time_s - self._fist_s < KNUCKLES_S else PLAIN_KNUCKLES
        knuckles = bool(sample.fingers) and sample.finger_reach_mm < share * self._open_reach_mm
        hovering = (
            (sample.pose == "open" or sample.is_flat)
            and not knuckles
            and at_seat
            and sample.palm.z >= RAISED_MM
            and not any(finger.touching for finger in sample.fingers)
            and sample.speed_mm_s < HOVER_MM_S
        )
        is_plain = sample.confidence >= SURE or sample.is_flat or sample.droop < LEVEL
        self._open.count(hovering and is_plain, sample.elapsed_s)
        if hovering and (self._open.is_full or self._open_at):
            self._choose(sample)
        closed = (sample.pose == "closed" or knuckles) and at_seat
        if self._open_at:
            return self._place(sample, self._open_at, closed)
        raised = closed and sample.palm.z >= self.limits.lowest_bet_mm
        if self._unopened.step(raised, sample) >= 2 * self.limits.bet_hold_s and self._may_complain:
            self._may_complain = False
            return Verdict("bet", "the hand was not open first")
        return None

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        self._forget()
        if done:
            self._may_complain = False
            self._idle_until_s = sample.time_s + (0 if done == "bet" else RELAX_S)

    def _choose(self, sample: Sample) -> None:
        self._open_at, self._open_reach_mm = sample.palm, max(self._open_reach_mm, sample.finger_reach_mm)
        self.choosing = self.ladder.bet_at(sample.palm.z, self.choosing)
        self._droops.append(sample.droop)
        self._shown.append((sample.time_s, self.choosing))
        while self._shown[0][0] < sample.time_s - LOOK_BACK_S:
            self._shown.popleft()

    def _place(self, sample: Sample, open_at: Point, closed: bool) -> Verdict | None:
        held_s = self._hold.step(closed, sample)
        self.progress = min(held_s / self.limits.bet_hold_s, 1.0)
        if held_s:
            self.choosing = self._shown[0][1]
            self._confidences += [sample.confidence] * (sample.pose == "closed")
        else:
            self._confidences = []
        moved = open_at.across_to(sample.palm) > CLOSING_MM or abs(open_at.z - sample.palm.z) > CLOSING_MM
        if moved or sample.time_s - held_s > self._shown[-1][0] + CLOSING_S:
            self._forget()
            return Verdict("bet", "the closed hand was not held still") if closed else None
        if self.progress < 1:
            return None
        if statistics.median(self._confidences or [SURE_OF_KNUCKLES]) < np.interp(
            statistics.median(self._droops), DROOPS, SURE_OF_FIST
        ):
            self._forget()
            return Verdict("bet", "the fist was not seen clearly")
        return Verdict("bet", amount=self._shown[0][1])

    def _forget(self) -> None:
        self._hold.reset()
        self._shown.clear()
        self._droops.clear()
        self._open_reach_mm, self._confidences = 0.0, []
        self._open.level_s, self._open_at, self.choosing, self.progress = 0.0, None, None, 0.0
