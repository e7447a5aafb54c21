"""Hands over the table. Positions are in the table's frame, so z is height over the surface."""

from msgspec import Struct

from overhand import Message
from overhand_messages.units import Pixel, Vec3


class Tip(Struct):
    """The tip of an extended finger, on its upper side, where the camera sees it."""

    pixel: Pixel
    position_mm: Vec3


class Hand(Struct):
    """The fields without defaults are all that the gesture node needs."""

    id: int
    seat: int | None  # the seat that its arm comes from
    pixel: Pixel  # the palm's centre
    position_mm: Vec3
    fingers: int  # extended, the thumb included
    tips: list[Tip]


class Hands(Message):
    """One message for each frame, even with no hand in it."""

    hands: list[Hand]
