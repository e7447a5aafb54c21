"""What the menu can change, and what is remembered between runs."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from overhand import home

FILE, VERSION = "glove-settings.json", 1


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    rotation: Literal["off", "roll", "all"] = "off"
    delta_filter: bool = True
    shadows: bool = True
    reflections: bool = True
    sound: bool = True
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.8


def load(folder: Path) -> Settings:
    return home.load(folder / FILE, Settings, VERSION) or Settings()


def save(folder: Path, settings: Settings) -> None:
    home.save(folder / FILE, settings, VERSION)
