"""The base class of applications, and what they share."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from overhand_messages.controls import Mouse
from overhand_messages.scene import Caption, Colour, Scene, Unreadable
from overhand_messages.sound import Sound
from overhand_nodes.apps import scenes
from overhand_nodes.apps.pointer import Pointer
from overhand_nodes.apps.settings import Settings
from overhand_nodes.apps.stage import Stage

if TYPE_CHECKING:
    from overhand_nodes.apps.media.album import Album
    from overhand_nodes.apps.media.shelf import Shelf

#: Which way the actions `left` and `right` go.
DIRECTIONS = {"left": -1, "right": 1}
CURSOR_KEYS = {arrow: f"cursor_{arrow}" for arrow in ("left", "right", "up", "down")}
TRANSITION_S, BUMP_S = 0.5, 0.14


@dataclass
class Session:
    """An application may change `settings` and `scene`, and the rest of the graph follows."""

    home: Path
    album: Album
    shelf: Shelf
    settings: Settings
    play: Callable[[Sound], None]
    warn: Callable[[str], None]
    scene: str = "menu"
    now_s: float = 0.0
    pointer: Pointer = field(default_factory=Pointer)
    busy_until_s: float = 0.0

    def begin_transition(self) -> None:
        """Gestures are ignored while it plays."""
        self.busy_until_s = self.now_s + TRANSITION_S


class App:
    """A state machine. It is given actions: the gestures' names, the buttons `a` to `c`, and whatever its keys mean."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    icon: ClassVar[str] = "?"
    colour: ClassVar[Colour] = (0.3, 0.5, 0.7)
    rank: ClassVar[float] = 100  # its place among the menu's scenes
    needs_physics: ClassVar[bool] = False  # whether the `physics` node runs while it is shown
    keys: ClassVar[dict[str, str]] = {
        "left": "left",
        "right": "right",
        "pageup": "push",
        "pagedown": "pull",
        "enter": "point",
        "num_enter": "point",
        "space": "release",
        "a": "a",
        "b": "b",
        "c": "c",
        "escape": "b",
    }

    def __init__(self, session: Session) -> None:
        self.session, self.pointer = session, session.pointer
        self._bump = (0, 0.0)

    def enter(self) -> None:
        """It is about to be shown, maybe not for the first time."""

    def leave(self) -> None:
        """Another application takes over, or the run ends."""

    def act(self, action: str) -> None:
        """Unless this is overridden, button B leaves."""
        if action == "b":
            self.session.scene = "menu"

    def mouse(self, event: Mouse) -> None:
        """The mouse moved or clicked in the screen's window."""

    def advance(self) -> None:
        """Follow the pointer and the clock, before each frame."""

    def show(self, stage: Stage) -> Scene:
        """Place the items on the stage, and return the rest of the scene."""
        raise NotImplementedError

    def unreadable(self, report: Unreadable) -> None:
        """A picture, of this application's or another's, could not be decoded."""

    def spring_back(self, direction: int) -> None:
        """There is nothing further that way."""
        self._bump = (direction, self.session.now_s + BUMP_S)

    @property
    def overshoot(self) -> int:
        """-1 or 1 for a moment after `spring_back`, and otherwise 0."""
        direction, until_s = self._bump
        return direction * (self.session.now_s < until_s)


def hints(*controls: str) -> Caption:
    """The line at the foot of the picture."""
    return Caption("  ·  ".join(controls), (0.5, 0.965), "hint")


def find_apps() -> dict[str, type[App]]:
    """Every subclass of `App` that a module in `scenes` defines, by name and in the menu's order."""
    found = []
    for entry in pkgutil.iter_modules(scenes.__path__, f"{scenes.__name__}."):
        values = vars(importlib.import_module(entry.name)).values()
        found += [v for v in values if isinstance(v, type) and issubclass(v, App) and v.__module__ == entry.name]
    return {app.name: app for app in sorted(found, key=lambda app: app.rank)}
