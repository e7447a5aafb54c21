"""A user's glove calibration: the bends of a flat hand and a fist, and the volume that the hand works in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, field

from overhand import home
from overhand_messages.glove import BENT, Bends, GloveVolume
from overhand_messages.units import Vec3

VERSION = 1
#: A name that is also safe in a file's.
User = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,60}\Z")]
LEAST_SPAN = 12.0
LEAST_REACH_MM = 80.0
_PREFIX = "glove-user-"
_FINGERS = ("thumb", "index finger", "middle finger", "ring finger", "little finger")
_AXES = ("left and right", "up and down", "toward the tower and back")


class BendRange(Struct, frozen=True):
    flat: Bends
    fist: Bends

    def __post_init__(self) -> None:
        for name, flat, fist in zip(_FINGERS, self.flat, self.fist, strict=True):
            if not fist - flat >= LEAST_SPAN:
                raise ValueError(f"the {name} reads {flat:.0f} flat and {fist:.0f} in a fist, which is too alike")


class GloveCalibration(Struct):
    volume: GloveVolume = field(default_factory=GloveVolume)
    bends: dict[Literal["left", "right"], BendRange] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, reach_mm in zip(_AXES, self.volume.reach_mm, strict=True):
            if not reach_mm >= LEAST_REACH_MM:
                raise ValueError(f"the hand went {2 * reach_mm:.0f} mm {name}, and must go {2 * LEAST_REACH_MM:.0f}")

    def stretch(self, bends: Bends, side: Literal["left", "right"]) -> Bends:
        """So that this user's flat hand is 0, and their fist 63."""
        if not (span := self.bends.get(side)):
            return bends
        thumb, index, middle, ring, little = (
            BENT * min(1.0, max(0.0, (bend - flat) / (fist - flat)))
            for bend, flat, fist in zip(bends, span.flat, span.fist, strict=True)
        )
        return thumb, index, middle, ring, little


def fit_bends(flat: Sequence[Bends], fist: Sequence[Bends]) -> BendRange:
    """Raises ValueError if a finger hardly moved. The thumb's sensor often does not, and is then left as it reads."""
    low, high = np.median(flat, axis=0).tolist(), np.median(fist, axis=0).tolist()
    if high[0] - low[0] < LEAST_SPAN:
        low[0], high[0] = 0.0, BENT
    return BendRange(tuple(low), tuple(high))


def fit_volume(positions_mm: Sequence[Vec3]) -> GloveVolume:
    """The box that the hand swept, less its rare extremes."""
    low, high = np.percentile(positions_mm, [2, 98], axis=0)
    return GloveVolume(tuple(((low + high) / 2).round().tolist()), tuple(((high - low) / 2).round().tolist()))


def glove_calibration_path(folder: Path, user: str) -> Path:
    return folder / f"{_PREFIX}{user.lower()}.json"


def load_glove_calibration(folder: Path, user: str) -> GloveCalibration | None:
    return home.load(glove_calibration_path(folder, user), GloveCalibration, VERSION)


def save_glove_calibration(folder: Path, user: str, calibration: GloveCalibration) -> None:
    home.save(glove_calibration_path(folder, user), calibration, VERSION)


def glove_users(folder: Path) -> list[str]:
    """Who has a calibration."""
    return sorted(path.stem.removeprefix(_PREFIX) for path in folder.glob(f"{_PREFIX}*.json"))
