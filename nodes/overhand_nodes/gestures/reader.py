"""All the state machines of one hand."""

import math

from overhand_messages.gestures import GestureName
from overhand_messages.hands import Hand
from overhand_nodes.gestures.betting import Betting
from overhand_nodes.gestures.clock import GAP_S
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Machine, Verdict
from overhand_nodes.gestures.pointing import Pointing
from overhand_nodes.gestures.sample import Sampler, SeatFrame
from overhand_nodes.gestures.stakes import Ladder
from overhand_nodes.gestures.strokes import Drawing, Sweeping
from overhand_nodes.gestures.tapping import Tapping

#: A hand that is this near to where one was last seen is that hand, whatever its id.
SAME_HAND_MM = 100.0
#: A hand that was going outward this fast when it was last seen has left.
LEAVING_MM_S = 200.0


class HandReader:
    def __init__(self, frame: SeatFrame, limits: Limits, ladder: Ladder, hand: Hand, time_s: float) -> None:
        self._frame, self._limits, self._first_s = frame, limits, time_s
        self._sampler = Sampler(frame)
        self.hand = hand
        self.sample = self._sampler.take(hand, time_s)
        self.betting = Betting(limits, ladder)
        self._machines: list[Machine] = [
            Tapping(limits),
            Drawing(limits),
            Sweeping(limits, 90.0),
            Sweeping(limits, -90.0),
            Pointing(limits, "point"),
            Pointing(limits, "vee"),
            self.betting,
        ]

    def step(self, hand: Hand, time_s: float) -> list[Verdict]:
        was_lost = time_s - self.sample.time_s > GAP_S or (hand.id != self.hand.id and not self.is_near(hand))
        stayed = was_lost and self.is_staying
        if was_lost:
            self._sampler = Sampler(self._frame)
        self.hand, self.sample = hand, self._sampler.take(hand, time_s)
        if stayed:
            self.doubt(is_new=False)
        elif was_lost:
            self.interrupt()
        return [verdict for machine in self._machines if (verdict := machine.step(self.sample))]

    def interrupt(self, done: GestureName | None = None) -> None:
        for machine in self._machines:
            machine.interrupt(self.sample, done)

    def doubt(self, *, is_new: bool) -> None:
        for machine in self._machines:
            machine.doubt(self.sample, is_new=is_new)

    def distance_mm(self, hand: Hand) -> float:
        return math.dist(self.hand.position_mm, hand.position_mm)

    def is_near(self, hand: Hand) -> bool:
        return self.distance_mm(hand) <= SAME_HAND_MM

    @property
    def in_reach(self) -> bool:
        return self.sample.from_seat_mm <= self._limits.reach_mm

    @property
    def is_staying(self) -> bool:
        """Whether the hand was settled at its seat when it was last seen, so that it is probably still there."""
        sample = self.sample
        return self.in_reach and sample.time_s - self._first_s > GAP_S and sample.velocity_mm_s.y > -LEAVING_MM_S

    @property
    def leading(self) -> Machine:
        """The machine that is nearest to success."""
        return max(self._machines, key=lambda machine: machine.progress)
