"""One player's hands, which between them give one action at a time."""

from overhand_messages.gestures import ACTION_OF, SeatState
from overhand_messages.hands import Hand
from overhand_nodes.gestures.clock import GAP_S
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Verdict
from overhand_nodes.gestures.reader import HandReader
from overhand_nodes.gestures.sample import SeatFrame
from overhand_nodes.gestures.stakes import Ladder

#: How long a hand is remembered once it has left, and once it has vanished at the seat.
LEFT_S, VANISHED_S = 1.5, 5.0
#: A gesture is doubtful while another one is this far along.
RIVAL_PROGRESS = 0.6
#: Less progress than this is not shown, so that the ring does not flicker as a hand passes through a pose.
SHOWN_PROGRESS = 0.15


class SeatReader:
    def __init__(self, number: int, frame: SeatFrame, limits: Limits, ladder: Ladder) -> None:
        self.number, self.frame = number, frame
        self._limits, self._ladder = limits, ladder
        self._readers: list[HandReader] = []

    def set_ladder(self, ladder: Ladder) -> None:
        if ladder == self._ladder:
            return
        self._ladder = ladder
        for reader in self._readers:
            reader.betting.ladder = ladder
            reader.betting.interrupt(reader.sample)

    def step(self, hands: list[Hand], time_s: float, *, after_break: bool) -> list[Verdict]:
        """This frame's failed attempts, and at most one success."""
        self._readers = [
            each for each in self._readers if time_s - each.sample.time_s <= (VANISHED_S if each.is_staying else LEFT_S)
        ]
        verdicts = []
        for reader, hand in self._match(hands):
            if reader:
                verdicts += reader.step(hand, time_s)
            else:
                reader = HandReader(self.frame, self._limits, self._ladder, hand, time_s)
                self._readers.append(reader)
                if after_break and reader.in_reach:
                    reader.doubt(is_new=True)
        success = next((verdict for verdict in verdicts if not verdict.fault), None)
        if not success:
            return verdicts
        rivals = {verdict.gesture for verdict in verdicts if not verdict.fault}
        rivals |= {each.leading.gesture for each in self._seen(time_s) if each.leading.progress >= RIVAL_PROGRESS}
        for reader in self._readers:
            for gesture in sorted(rivals):
                reader.interrupt(gesture)
        if others := sorted(rival for rival in rivals if ACTION_OF[rival] != ACTION_OF[success.gesture]):
            return [Verdict(success.gesture, f"a {others[0]} was under way too")]
        return [success]

    def state(self, time_s: float, *, body_seen: bool) -> SeatState:
        readers = self._seen(time_s)
        state = SeatState(self.number, body_seen or bool(readers))
        state.hands_mm = [(reader.hand.position_mm[0], reader.hand.position_mm[1]) for reader in readers]
        state.in_reach = any(reader.in_reach for reader in readers)
        if choosers := [reader.betting for reader in readers if reader.betting.choosing is not None]:
            state.choosing = max(choosers, key=lambda betting: (betting.progress, betting.choosing)).choosing
        leading = max((reader.leading for reader in readers), key=lambda machine: machine.progress, default=None)
        if leading and leading.progress >= SHOWN_PROGRESS:
            state.gesture, state.progress = ACTION_OF[leading.gesture], leading.progress
        return state

    def _seen(self, time_s: float) -> list[HandReader]:
        return [reader for reader in self._readers if time_s - reader.sample.time_s <= GAP_S]

    def _match(self, hands: list[Hand]) -> list[tuple[HandReader | None, Hand]]:
        """Pair each hand with its reader: by its id, else by its place, else with one whose hand has vanished."""
        free = list(self._readers)
        known = {reader.hand.id for reader in free}
        pairs = []
        for hand in sorted(hands, key=lambda hand: (hand.id not in known, not any(e.is_near(hand) for e in free))):
            in_reach = self.frame.from_table(hand.position_mm).from_seat_mm <= self._limits.reach_mm
            same = (
                [each for each in free if each.hand.id == hand.id]
                or [each for each in free if each.is_near(hand)]
                or [each for each in free if in_reach and each.is_staying]
            )
            reader = min(same, key=lambda each: each.distance_mm(hand), default=None)
            pairs.append((reader, hand))
            if reader:
                free.remove(reader)
        return pairs
