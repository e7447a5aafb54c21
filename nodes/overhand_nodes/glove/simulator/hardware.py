"""A P5 and its tower, faults included: from a hand's true state to the bytes on the wire."""

from typing import NamedTuple

import numpy as np

from overhand_messages.glove import BENT, Bends, Button
from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.device.optics import sight
from overhand_nodes.glove.device.reports import SLOTS, Report, Shape, Tower, encode
from overhand_nodes.glove.quaternions import rotate

#: One real glove's feature reports 6 and 12, as captured by the libp5glove project.
TOWER_REPORT = bytes.fromhex("06 ED ED B3 1D 4F")
SHAPE_REPORT = bytes.fromhex(
    "0C 00 FF01000C00AD FF0DFFE5FFE4 FF50001EFFCF FFDC0066FFF6 00A9FFEFFFA5 00CC000300D6 FEEAFFC1009B 00C6FFB800D9"
).ljust(62, b"\0")
TOWER, SHAPE = Tower.decode(TOWER_REPORT), Shape.decode(SHAPE_REPORT)

_JITTER_MM = (2.5, 4.0, 5.0)
_WAKING_S = 0.1
_JUMP_MM = (60.0, 560.0)
_JUMP_DIRECTION = (0.4, 0.4, 1.0)  # mostly in range, which is the hardest to triangulate


class HandState(NamedTuple):
    position_mm: Vec3
    orientation: Quaternion
    bends: Bends
    buttons: list[Button]


class _Spell:
    """A fault that comes and goes at random."""

    def __init__(self, every_s: float, lasts_s: tuple[float, float]) -> None:
        self._every_s, self._lasts_s, self._left_s = every_s, lasts_s, 0.0
        self.began = False

    def is_on(self, rng: np.random.Generator, elapsed_s: float) -> bool:
        self._left_s -= elapsed_s
        self.began = self._left_s <= 0 and rng.random() < elapsed_s / self._every_s
        if self.began:
            self._left_s = rng.uniform(*self._lasts_s)
        return self._left_s > 0


class Hardware:
    """Without `faults`, all that is lost is the rounding to whole counts."""

    def __init__(self, rng: np.random.Generator, *, faults: bool = True) -> None:
        self._rng, self._faults, self._age_s = rng, faults, 0.0
        self._jump, self._jump_mm = _Spell(1.0, (0.005, 0.035)), np.zeros(3)
        self._shade, self._shaded = _Spell(3.0, (0.1, 0.4)), set[int]()
        self._blackout = _Spell(10.0, (0.04, 0.14))
        self._stick, self._thumb = _Spell(0.3, (0.5, 2.5)), 0.0

    def report(self, hand: HandState, elapsed_s: float) -> bytes | None:
        """None when the glove is hidden, and so sends nothing."""
        rng, centre_mm, bends = self._rng, np.array(hand.position_mm), np.array(hand.bends, float)
        self._age_s += elapsed_s
        # LEDs nearer the tower shine brighter.
        offsets = sorted(enumerate(rotate(hand.orientation, led) for led in SHAPE.leds_mm), key=lambda o: -o[1][2])
        if self._faults:
            if self._blackout.is_on(rng, elapsed_s):
                return None
            centre_mm += rng.normal(0, _JITTER_MM) + self._jump_offset_mm(elapsed_s)
            hidden = self._hidden_leds(elapsed_s)
            offsets = [(led, offset) for led, offset in offsets if led not in hidden and self._age_s > _WAKING_S]
            bends += rng.normal(0, 0.4, 5)
            bends[0] = self._bad_thumb(bends[0], elapsed_s)
        sightings = [sight(led, tuple((centre_mm + offset).tolist()), TOWER) for led, offset in offsets]
        counts = tuple(bends.clip(0, BENT).round().astype(int).tolist())
        return encode(Report(counts, hand.buttons, [seen for seen in sightings if seen][:SLOTS]))

    def _jump_offset_mm(self, elapsed_s: float) -> np.ndarray:
        jumping = self._jump.is_on(self._rng, elapsed_s)
        if self._jump.began:
            direction = self._rng.normal(0, _JUMP_DIRECTION)
            self._jump_mm = direction / np.linalg.norm(direction) * np.exp(self._rng.uniform(*np.log(_JUMP_MM)))
        return self._jump_mm * jumping

    def _hidden_leds(self, elapsed_s: float) -> set[int]:
        shaded = self._shade.is_on(self._rng, elapsed_s)
        if self._shade.began:
            self._shaded = set(self._rng.permutation(len(SHAPE.leds_mm))[: self._rng.integers(3, 8)].tolist())
        return self._shaded if shaded else set()

    def _bad_thumb(self, bend: float, elapsed_s: float) -> float:
        stuck = self._stick.is_on(self._rng, elapsed_s)
        if self._stick.began:
            self._thumb = BENT * (self._rng.random() < 0.5)
        return self._thumb if stuck else bend
