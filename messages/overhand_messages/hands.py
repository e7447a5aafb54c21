"""Hands over the table. Positions are in the table's frame, so z is height over the surface."""

from typing import Literal

from msgspec import Struct

from overhand import Message
from overhand_messages.units import Pixel, Vec2, Vec3

#: `point` is one finger, `vee` two spread ones, `open` four or five spread, `flat` four or five held together.
Shape = Literal["fist", "point", "vee", "open", "flat", "other"]


class Tip(Struct):
    """The tip of an extended finger, on its upper side, where the camera sees it."""

    pixel: Pixel
    position_mm: Vec3  # its height is never smoothed, so that the briefest tap shows
    direction: Vec3 | None = None  # a unit vector, along the finger toward its tip
    id: int | None = None  # holds while the finger stays extended
    touching: bool | None = None  # None from a node that does not sense touch


class Hand(Struct):
    """The fields without defaults are all that the gesture node needs."""

    id: int
    seat: int | None  # the seat that its arm comes from
    pixel: Pixel  # the palm's centre
    position_mm: Vec3
    fingers: int  # extended, the thumb included; a flat hand has 4 or 5
    tips: list[Tip]  # fingers held together may share one
    shape: Shape | None = None
    confidence: float = 1.0  # in `fingers` and `shape`, from 0 to 1
    openness: float | None = None  # 0 for a fist, 1 for an open or flat hand
    heading_deg: float | None = None  # from wrist to knuckles: 0 is along y, 90 along x
    side: Literal["left", "right"] | None = None  # None until it can be told
    wrist_mm: Vec3 | None = None


class Touch(Struct):
    """A fingertip on the table: one `down`, a `move` in each later frame, and one `up`."""

    id: int  # of this contact; never used again
    phase: Literal["down", "move", "up"]
    position_mm: Vec2
    pixel: Pixel
    hand: int
    seat: int | None


class Hands(Message):
    """One message for each frame, even with no hand in it."""

    hands: list[Hand]
    touches: list[Touch] = []
    bodies: list[int] = []  # the seats at which a head, a torso or an arm is seen
