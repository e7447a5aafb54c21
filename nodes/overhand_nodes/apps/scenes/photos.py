"""Photographs scattered on a table."""

import math
import random
from dataclasses import dataclass
from typing import ClassVar

from msgspec.structs import replace

from overhand_messages.controls import Mouse
from overhand_messages.scene import Caption, File, Item, Scene
from overhand_messages.sound import Sound
from overhand_messages.units import Vec2
from overhand_nodes.apps.app import CURSOR_KEYS, App, Session, hints
from overhand_nodes.apps.media.photo import Photo
from overhand_nodes.apps.pointer import BENDS
from overhand_nodes.apps.stage import Stage

REACH_MM = (760.0, 420.0)  # where the finger is when the cursor is at 1
PRINT_MM, BORDER_MM, THICKNESS_MM, LIFT_MM = 290.0, 9.0, 2.0, 90.0
KEY_STEP, KEY_TURN_DEG = 0.1, 15.0
HINTS = (
    "Point: lift (Enter)",
    "Rotate: turn (Q, E)",
    "Release: drop (Space)",
    "Push, pull: more (PgUp, PgDn)",
    "Button A: watcher (A)",
)


@dataclass
class Print:
    photo: Photo
    centre_mm: Vec2
    angle_deg: float  # anticlockwise

    @property
    def size_mm(self) -> Vec2:
        width, height = self.photo.fitted(PRINT_MM, PRINT_MM)
        return width + 2 * BORDER_MM, height + 2 * BORDER_MM

    def covers(self, point_mm: Vec2) -> bool:
        local = complex(*point_mm) - complex(*self.centre_mm)
        local *= complex(math.cos(math.radians(self.angle_deg)), -math.sin(math.radians(self.angle_deg)))
        return abs(local.real) <= self.size_mm[0] / 2 and abs(local.imag) <= self.size_mm[1] / 2


class Photos(App):
    name, title, summary = "photos", "Photo table", "Lift, turn and sort your pictures"
    icon, colour, rank = "photos", (0.62, 0.3, 0.6), 4
    keys: ClassVar = App.keys | CURSOR_KEYS | {"q": "turn_left", "e": "turn_right"}

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pile: list[Print] = []  # from the bottom up
        self._hold: Vec2 | None = None  # from the finger to the top print's centre, while that is lifted
        self._turned_from_deg: float | None = None

    def enter(self) -> None:
        self.session.album.look_again_if_empty()
        self._hold = self._turned_from_deg = None

    def act(self, action: str) -> None:
        self.pointer.nudge(action, KEY_STEP)
        if action == "a":
            self.session.scene = "watcher"
        elif action == "release":
            self._hold = self._turned_from_deg = None
        elif self._hold and action == "rotate":
            self._turned_from_deg = self._pile[-1].angle_deg
        elif self._hold and action in ("turn_left", "turn_right"):
            self._pile[-1].angle_deg += KEY_TURN_DEG if action == "turn_left" else -KEY_TURN_DEG
        elif not self._hold and action == "point":
            self._lift()
        elif not self._hold and action in ("push", "pull"):
            if not self.session.album.step(direction := 1 if action == "push" else -1):
                self.spring_back(direction)
        else:
            super().act(action)

    def mouse(self, event: Mouse) -> None:
        self.pointer.put((event.position[0] - 0.5) * 2.25, (0.5 - event.position[1]) * 2.3)
        turn = "turn_left" if event.scroll > 0 else "turn_right"
        self.act({"press": "point", "release": "release", "scroll": turn, "move": ""}[event.kind])

    def _lift(self) -> None:
        x, y = self._finger_mm
        if lifted := next((each for each in reversed(self._pile) if each.covers((x, y))), None):
            self._pile.remove(lifted)
            self._pile.append(lifted)
            self._hold = (lifted.centre_mm[0] - x, lifted.centre_mm[1] - y)
            self.session.play(Sound(effect="tick"))

    @property
    def _finger_mm(self) -> Vec2:
        x, y = (min(max(value, -1), 1) * reach for value, reach in zip(self.pointer.cursor, REACH_MM, strict=False))
        return x, y

    def advance(self) -> None:
        photos = self.session.album.photos()
        if {each.photo for each in self._pile} != set(photos):
            kept = [each for each in self._pile if each.photo in photos]
            self._pile = [each for each in _scattered(photos) if all(each.photo != k.photo for k in kept)] + kept
            self._hold = self._turned_from_deg = None
        if self._hold:
            (x, y), lifted = self._finger_mm, self._pile[-1]
            lifted.centre_mm = (x + self._hold[0], y + self._hold[1])
            if self.pointer.posture != "two":
                self._turned_from_deg = None
            elif self._turned_from_deg is not None:
                lifted.angle_deg = self._turned_from_deg - self.pointer.turned_deg

    def show(self, stage: Stage) -> Scene:
        scene = Scene(self.name, eye_mm=(0, -330, 1500), captions=[hints(*HINTS)])
        lifted = self._pile[-1] if self._hold else None
        tip = (*self._finger_mm, LIFT_MM + 14 if lifted else 55)
        bends = BENDS["point" if lifted and self.pointer.posture != "two" else self.pointer.posture]
        stage.place("hand", Item("hand", tip, turn_deg=(-24, 0, 22), bends=bends), glide_s=0.2)
        for layer, each in reversed(list(enumerate(self._pile))):  # the top first, which spares hidden pixels
            (width, height), (x, y) = each.size_mm, each.centre_mm
            position = (x, y + 90 * self.overshoot, LIFT_MM if each is lifted else (layer + 0.5) * THICKNESS_MM)
            item = Item("block", position, (width, THICKNESS_MM / 2, height), (-90, 0, each.angle_deg))
            item = replace(item, picture=File(each.photo.path, 320), margin_mm=BORDER_MM, colour=(0.97, 0.96, 0.93))
            away = replace(item, position_mm=(x / 2, 1100, position[2] + 40), turn_deg=(-90, 0, 0))
            stage.place(each.photo.path, item, away, 0.2 if each is lifted else 0.5)
        stage.place("table", Item("table", (0, 50, -20), (2400, 1300, 40)))
        if not self._pile:
            scene.captions.append(Caption(self.session.album.advice, (0.5, 0.3)))
        scene.state = {
            "set": self.session.album.set_number + 1,
            "top": self._pile[-1].photo.name if self._pile else None,
            "lifted": lifted.photo.name if lifted else None,
        }
        return scene


def _scattered(photos: list[Photo]) -> list[Print]:
    """Loosely on a grid, so that none is buried, and the same way each time."""
    chance, columns = random.Random(len(photos)), math.ceil(math.sqrt(1.5 * len(photos)))
    rows, prints = -(-len(photos) // max(columns, 1)), []
    for number, photo in enumerate(photos):
        row = number * rows // len(photos)
        row_mates = [other for other in range(len(photos)) if other * rows // len(photos) == row]
        x = (row_mates.index(number) + 0.5) / len(row_mates) * 2 - 1 + chance.uniform(-0.07, 0.07)
        y = 1 - (row + 0.5) / rows * 2 + chance.uniform(-0.12, 0.12)
        prints.append(Print(photo, (0.95 * x * REACH_MM[0], 0.9 * y * REACH_MM[1] + 20), chance.uniform(-28, 28)))
    chance.shuffle(prints)
    return prints
