"""What only a simulator can say. Its ground truth is for tests and benchmarks: no node may act on it."""

from msgspec import Struct

from overhand import Delivery, Message
from overhand_messages.gestures import ActionName
from overhand_messages.units import Pixel, Vec3


class TrueHand(Struct):
    """Positions are in the frame of the latest `table`, on the upper side of the hand, as in `hands`."""

    seat: int
    pixel: Pixel
    position_mm: Vec3
    fingers: int
    #: For each digit from the thumb to the little finger, extended or not. Under 1 mm of clearance is a touch.
    tips_mm: list[Vec3]
    clearances_mm: list[float]


class TrueHands(Message):
    """One message for each frame."""

    hands: list[TrueHand]


class TrueAction(Message):
    """A simulated player has begun a gesture, and will have finished it by `end_ns`."""

    seat: int
    action: ActionName
    performance: str  # such as `tap` or `draw`
    start_ns: int
    end_ns: int


class PlayHelp(Message):
    """How to play with mouse and keyboard, for the window to show."""

    delivery = Delivery.LATCHED
    text: str
    seat: int | None = None  # the one that the person at the keyboard has taken
