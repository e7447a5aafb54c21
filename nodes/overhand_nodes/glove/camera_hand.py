"""The node that makes a hand under the depth camera act as a glove."""

from typing import Annotated

from msgspec import Meta

from overhand import Node, Output
from overhand_messages.glove import Glove, GloveVolume
from overhand_messages.hands import Hand, Hands
from overhand_messages.table import Table
from overhand_messages.units import Vec3
from overhand_nodes.glove import bare_hand
from overhand_nodes.glove.device.pose import Pose
from overhand_nodes.glove.device.readings import Readings
from overhand_nodes.glove.quaternions import IDENTITY
from overhand_nodes.physics.performances import OPEN_PINCH, SHUT_PINCH

_Positive = Annotated[float, Meta(gt=0)]
_CLOSING_S = 0.3  # a miscounted frame moves the fingers only a little
_OPEN_FINGERS = 3


class CameraHand(Node):
    """Report one hand over the table as a glove would. An open hand opens the pinch, and a closed one shuts it."""

    seat: int | None = None  # whose hand to follow; by default the first to come
    #: Half the size of the space over that seat which stands for the working volume: across, ahead and up.
    reach_mm: tuple[_Positive, _Positive, _Positive] = bare_hand.REACH_MM
    lowest_mm: float = bare_hand.LOWEST_MM  # the palm's height at that space's floor

    glove_raw: Output[Glove]

    def setup(self) -> None:
        self._readings = Readings(0, "right")
        self._table: Table | None = None
        self._hand_id: int | None = None
        self._shut, self._last_ns = 0.0, 0

    def on_table(self, table: Table) -> None:
        self._table = table

    def on_hands(self, message: Hands) -> None:
        hands = [hand for hand in message.hands if self.seat in (None, hand.seat)]
        hand = min(hands, key=lambda hand: (hand.id != self._hand_id, hand.id), default=None)
        step, self._last_ns = (self.origin_ns - self._last_ns) / 1e9 / _CLOSING_S, self.origin_ns
        if hand is None or self._table is None:
            self.glove_raw.send(self._readings.unseen())
            return
        self._hand_id = hand.id
        self._shut = max(0.0, min(1.0, self._shut + (-step if hand.fingers >= _OPEN_FINGERS else step)))
        bends = [a + (b - a) * self._shut for a, b in zip(OPEN_PINCH, SHUT_PINCH, strict=True)]
        pose = Pose(GloveVolume().position_mm(self._cursor(hand, self._table)), IDENTITY, None)
        self.glove_raw.send(self._readings.next(pose, bends, ()))

    def _cursor(self, hand: Hand, table: Table) -> Vec3:
        """About the centre of the hand's seat, and with the dealer straight ahead."""
        centre = next((complex(*seat.position_mm) for seat in table.seats if seat.number == hand.seat), 0j)
        to_dealer = complex(*table.dealer_mm) - centre or 1j
        place = (complex(*hand.position_mm[:2]) - centre) * 1j * abs(to_dealer) / to_dealer
        return bare_hand.cursor_of((place.real, place.imag, hand.position_mm[2]), self.reach_mm, self.lowest_mm)
