"""The bytes of the P5's USB reports."""

import struct
from typing import Literal, NamedTuple

from overhand_messages.glove import Button
from overhand_messages.units import Vec3

REPORT_BYTES = 24
LED_COUNT, SLOTS = 8, 4
_REPORT_ID, _EMPTY_SLOT = 1, 15
_BUTTON_BITS: dict[Button, int] = {"a": 43, "b": 42, "c": 41, "d": 40}
_BEND_BITS = (32, 8, 14, 20, 26)  # the thumb comes last on the wire
_MM_PER_INCH = 25.4


class Sighting(NamedTuple):
    """An LED's angles as 512 times their tangents: vertical from each head, and horizontal from the top one."""

    led: int
    top: int
    bottom: int
    horizontal: int


class Report(NamedTuple):
    bends: tuple[int, ...]  # thumb first
    buttons: list[Button]
    sightings: list[Sighting]  # brightest first


def decode(data: bytes) -> Report | None:
    """Read an input report, or return None for any other kind."""
    if len(data) != REPORT_BYTES or data[0] != _REPORT_ID:
        return None
    bits = int.from_bytes(data, "big")

    def field(first: int, width: int) -> int:
        return bits >> (8 * REPORT_BYTES - first - width) & (1 << width) - 1

    sightings = [
        Sighting(led, *((field(60 + 30 * slot + 10 * channel, 10) ^ 512) - 512 for channel in range(3)))
        for slot in range(SLOTS)
        if (led := field(44 + 4 * slot, 4)) < LED_COUNT
    ]
    buttons = [button for button, bit in _BUTTON_BITS.items() if field(bit, 1)]
    return Report(tuple(field(first, 6) for first in _BEND_BITS), buttons, sightings)


def encode(report: Report) -> bytes:
    """As the glove sends it: angles past ten bits wrap."""
    fields = [(0, 8, _REPORT_ID)]
    fields += [(first, 6, bend) for first, bend in zip(_BEND_BITS, report.bends, strict=True)]
    fields += [(_BUTTON_BITS[button], 1, 1) for button in report.buttons]
    for slot in range(SLOTS):
        led, *angles = report.sightings[slot] if slot < len(report.sightings) else (_EMPTY_SLOT,)
        fields.append((44 + 4 * slot, 4, led))
        fields += [(60 + 30 * slot + 10 * channel, 10, angle) for channel, angle in enumerate(angles)]
    bits = sum((value & (1 << width) - 1) << (8 * REPORT_BYTES - first - width) for first, width, value in fields)
    return bits.to_bytes(REPORT_BYTES, "big")


class Tower(NamedTuple):
    """Feature report 6: the factory's corrections to the heads' angles, and the distance between the heads."""

    top_deg: float
    horizontal_deg: float
    bottom_deg: float
    separation_mm: float

    @classmethod
    def decode(cls, data: bytes) -> "Tower":
        top, horizontal, bottom, separation = struct.unpack_from(">xbbbxB", data)
        return cls(top / 32, horizontal / 32, bottom / 32, separation / 10 * _MM_PER_INCH)


class Shape(NamedTuple):
    """Feature report 12: which hand the glove fits, and where its LEDs are in its own frame."""

    side: Literal["left", "right"]
    leds_mm: list[Vec3]

    @classmethod
    def decode(cls, data: bytes) -> "Shape":
        unit_mm = _MM_PER_INCH / 100
        places = struct.iter_unpack(">hhh", data[2 : 2 + 6 * LED_COUNT])
        return cls("left" if data[1] else "right", [(-x * unit_mm, y * unit_mm, -z * unit_mm) for x, y, z in places])
