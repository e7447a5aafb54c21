"""All the state machines of one hand."""

from overhand_messages.gestures import GestureName
from overhand_messages.hands import Hand
from overhand_nodes.gestures.betting import Betting
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Machine, Verdict
from overhand_nodes.gestures.pointing import Pointing
from overhand_nodes.gestures.sample import Sampler, SeatFrame
from overhand_nodes.gestures.stakes import Ladder
from overhand_nodes.gestures.strokes import Drawing, Sweeping
from overhand_nodes.gestures.tapping import Tapping

#: Nothing that was under way survives a longer gap between two sightings.
GAP_S = 0.25


class HandReader:
    def __init__(self, frame: SeatFrame, limits: Limits, ladder: Ladder, hand: Hand, time_s: float) -> None:
        self._frame = frame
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
        if time_s - self.sample.time_s > GAP_S:
            self._sampler = Sampler(self._frame)
            self.interrupt()
        self.hand, self.sample = hand, self._sampler.take(hand, time_s)
        return [verdict for machine in self._machines if (verdict := machine.step(self.sample))]

    def interrupt(self, done: GestureName | None = None) -> None:
        for machine in self._machines:
            machine.interrupt(self.sample, done)

    @property
    def leading(self) -> Machine:
        """The machine that is nearest to success."""
        return max(self._machines, key=lambda machine: machine.progress)
