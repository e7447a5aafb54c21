"""Scripts for the simulated glove: lists of steps, and the gestures as such lists.

Unless it says otherwise, a gesture starts and ends in the middle of the working volume, with the hand relaxed.
"""

from typing import Annotated

from msgspec import Meta, Struct

from overhand_messages.glove import Bends, GloveVolume
from overhand_messages.units import Vec3

MIDDLE: Vec3 = (0.0, 0.0, 0.0)
FLAT: Bends = (2, 2, 2, 2, 2)
RELAXED: Bends = (20, 26, 26, 27, 28)  # no posture
POINTING: Bends = (50, 3, 58, 58, 58)
TWO_FINGERS: Bends = (50, 3, 3, 58, 58)
FIST: Bends = (58, 60, 60, 60, 60)
_SIDE = 0.8


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """A smooth move that takes `seconds`. What it does not name stays as it is."""

    seconds: Annotated[float, Meta(gt=0)]
    cursor: Vec3 | None = None  # in the working volume, from -1 to 1: to the right, up, and toward the tower
    bends: Bends | None = None
    roll_deg: float | None = None
    buttons: Annotated[str, Meta(pattern="^[abcd]*$")] = ""  # held throughout
    shift: Vec3 = (0.0, 0.0, 0.0)  # added to the cursor


def wait(seconds: float) -> list[Step]:
    return [Step(seconds)]


def move(cursor: Vec3, seconds: float = 0.8) -> list[Step]:
    """Go somewhere, and stay."""
    return [Step(seconds, cursor)]


def press(button: str) -> list[Step]:
    return [Step(0.3, buttons=button), Step(0.2)]


def _there_and_back(cursor: Vec3) -> list[Step]:
    return [Step(0.55, cursor), Step(0.25), Step(0.55, MIDDLE), Step(0.15)]


def left() -> list[Step]:
    return _there_and_back((-_SIDE, 0.0, 0.0))


def right() -> list[Step]:
    return _there_and_back((_SIDE, 0.0, 0.0))


def push() -> list[Step]:
    return _there_and_back((0.0, 0.0, _SIDE))


def pull() -> list[Step]:
    return [Step(0.6, roll_deg=180), *_there_and_back((0.0, 0.0, -_SIDE - 0.1)), Step(0.5, roll_deg=0)]


def _shape(bends: Bends) -> list[Step]:
    return [Step(0.25, bends=bends), Step(0.3)]


def point() -> list[Step]:
    """In place. The posture stays."""
    return _shape(POINTING)


def rotate(angle_deg: float) -> list[Step]:
    """In place. The posture and the roll stay."""
    return [*_shape(TWO_FINGERS), Step(0.8, roll_deg=angle_deg), Step(0.2)]


def grab(rise_mm: float) -> list[Step]:
    """From where the hand is. The fist stays, at its new height."""
    return [*_shape(FIST), Step(0.8, shift=(0.0, rise_mm / GloveVolume().reach_mm[1], 0.0)), Step(0.2)]


def relax() -> list[Step]:
    """In place, and no gesture."""
    return [Step(0.3, bends=RELAXED, roll_deg=0), Step(0.15)]


def release() -> list[Step]:
    """In place."""
    return [*_shape(FLAT), *relax()]
