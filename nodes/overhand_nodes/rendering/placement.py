"""Which screen each window was last put on."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from overhand import home

FILE_NAME, VERSION = "screens.json", 1


class Placement(Struct, frozen=True):
    screen: Annotated[int, Meta(ge=1)] = 1
    fullscreen: bool = False


class _Placements(Struct):
    windows: dict[str, Placement] = {}


def recall(folder: Path, window: str) -> Placement:
    return _load(folder).windows.get(window, Placement())


def remember(folder: Path, window: str, placement: Placement) -> None:
    home.save(folder / FILE_NAME, _Placements(_load(folder).windows | {window: placement}), VERSION)


def _load(folder: Path) -> _Placements:
    return home.load(folder / FILE_NAME, _Placements, VERSION) or _Placements()
