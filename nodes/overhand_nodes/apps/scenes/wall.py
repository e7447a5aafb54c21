"""Pictures on a wall, sixteen at a time."""

import math
from typing import ClassVar

from msgspec.structs import replace

from overhand_messages.controls import Mouse
from overhand_messages.scene import Caption, File, Item, Scene
from overhand_messages.sound import Sound
from overhand_messages.units import Vec3
from overhand_nodes.apps.app import CURSOR_KEYS, App, hints
from overhand_nodes.apps.media.photo import Photo
from overhand_nodes.apps.stage import Stage

SIDE = 4
CELL_MM, GAP_MM = (305.0, 186.0), 16.0
REACH = 0.8  # the cursor at the wall's edge
STICKINESS = 0.15  # of a picture's width or height
ANGLE_DEG = 13.0
DRAG_MM, BORDER = 800.0, 0.45  # how far the wall goes for a unit of the cursor, and the drag that brings the next set
SMALL_PX, LARGE_PX = 320, 1100
HINTS = ("Point: enlarge (Enter)", "Push and drag: more (arrows)", "Button A: photo table (A)", "Button B: leave (Esc)")


class Wall(App):
    name, title, summary = "wall", "Gallery wall", "Your pictures, sixteen at a time"
    icon, colour, rank = "wall", (0.15, 0.56, 0.6), 3
    keys: ClassVar = App.keys | CURSOR_KEYS | {"backspace": "left", "pageup": "grip", "pagedown": "let_go"}

    def enter(self) -> None:
        self._album = self.session.album
        self._album.look_again_if_empty()
        self._enlarged: Photo | None = None
        self._gripped_at: float | None = None  # the cursor's x when the wall was gripped
        self._was_close = self.pointer.is_close
        self._cell = (1, 1)  # the column and the row under the cursor

    def act(self, action: str) -> None:
        self._follow_cursor()
        if action == "a":
            self.session.scene = "photos"
        elif self._enlarged and action in ("left", "cursor_left"):
            self._enlarged = None
        elif action == "point" and not self._enlarged and self._pointed_at:
            self._enlarged = self._pointed_at
            self.session.play(Sound(effect="select"))
        elif action in ("grip", "let_go"):
            self.pointer.put(z=1.0 if action == "grip" else 0.0)
        elif action.startswith("cursor_") and not self._enlarged:
            self._step_cursor(action)
        else:
            super().act(action)

    def _step_cursor(self, action: str) -> None:
        """From the middle of one picture to the next, and from the last column to the next set."""
        column, row = self._cell
        column += {"cursor_left": -1, "cursor_right": 1}.get(action, 0)
        row = min(max(row + {"cursor_up": -1, "cursor_down": 1}.get(action, 0), 0), SIDE - 1)
        if column not in range(SIDE):
            has_turned = self._turn_to(column // SIDE)
            column = column % SIDE if has_turned else min(max(column, 0), SIDE - 1)
        self.pointer.put(((column + 0.5) / SIDE * 2 - 1) * REACH, (1 - (row + 0.5) / SIDE * 2) * REACH)

    def mouse(self, event: Mouse) -> None:
        self.pointer.put((event.position[0] - 0.5) * 2.7, (0.45 - event.position[1]) * 2.4)
        if event.kind == "press":
            self.act("left" if self._enlarged else "point")

    def advance(self) -> None:
        self._follow_cursor()
        if self.pointer.is_close and not self._was_close and not self._enlarged:
            self._gripped_at = self.pointer.cursor[0]
        elif not self.pointer.is_close:
            self._gripped_at = None
        self._was_close = self.pointer.is_close
        if abs(self._drag) > BORDER:
            self._turn_to(-1 if self._drag > 0 else 1)
            self._gripped_at = None  # or the hand's return would drag the old set back
        if self._enlarged not in self._album.photos():
            self._enlarged = None

    def _turn_to(self, direction: int) -> bool:
        if exists := self._album.step(direction):
            self.session.play(Sound(effect="page"))
        else:
            self.spring_back(direction)
        return exists

    @property
    def _drag(self) -> float:
        return 0.0 if self._gripped_at is None else self.pointer.cursor[0] - self._gripped_at

    def _follow_cursor(self) -> None:
        """It must go a little past a picture's edge to leave it, so that jitter does not flicker between two."""
        x, y, _ = self.pointer.cursor
        column, row = (
            old if abs(place - old) < 0.5 + STICKINESS else min(max(round(place), 0), SIDE - 1)
            for old, place in zip(self._cell, ((value / REACH + 1) / 2 * SIDE - 0.5 for value in (x, -y)), strict=True)
        )
        self._cell = column, row

    @property
    def _pointed_at(self) -> Photo | None:
        photos, (column, row) = self._album.photos(), self._cell
        number = row * SIDE + column
        return photos[number] if number < len(photos) and self._gripped_at is None else None

    def show(self, stage: Stage) -> Scene:
        album, standing_out = self._album, self._enlarged or self._pointed_at
        scene = Scene(self.name, eye_mm=(0, -1640, -45), target_mm=(0, 0, -45))
        if not album.photos():
            return replace(scene, captions=[Caption(album.advice, (0.5, 0.45))])
        for offset in (0, -1, 1):
            for number, photo in enumerate(album.photos(offset)):
                stage.place(photo.path, self._card(photo, number, offset, photo is standing_out), glide_s=0.5)
        if not self._enlarged:
            x, y, _ = self.pointer.cursor
            position = self._on_wall(x / REACH * 2 * CELL_MM[0], y / REACH * 2 * CELL_MM[1], 190, drags=False)
            ring = Item("ring", position, scale=1 if self._gripped_at is None else 0.6, colour=(1, 0.8, 0.3))
            stage.place("cursor", ring, glide_s=0.15)
        stage.place("floor", Item("floor", (0, 0, -SIDE / 2 * CELL_MM[1] - 14)))
        scene.state = {
            "set": album.set_number + 1,
            "picture": standing_out and standing_out.name,
            "mode": "enlarged" if self._enlarged else "browsing" if self._gripped_at is None else "gripped",
        }
        name = f"{standing_out.name}   ·   " if standing_out else ""
        scene.captions = [
            Caption(f"{name}set {album.set_number + 1} of {album.set_count}", (0.5, 0.035), "hint"),
            hints("Left: put it back (left arrow)") if self._enlarged else hints(*HINTS),
        ]
        return scene

    def _card(self, photo: Photo, number: int, offset: int, stands_out: bool) -> Item:
        width, height = photo.fitted(CELL_MM[0] - GAP_MM, CELL_MM[1] - GAP_MM)
        row, column = divmod(number, SIDE)
        x, z = (column - (SIDE - 1) / 2 + offset * (SIDE + 3)) * CELL_MM[0], ((SIDE - 1) / 2 - row) * CELL_MM[1]
        card = Item("card", size_mm=(width, 0, height), picture=File(photo.path, SMALL_PX))
        if photo is self._enlarged:
            scale = photo.fitted(1300, 690)[0] / width
            return replace(card, position_mm=(0, -360, -45), scale=scale, picture=File(photo.path, LARGE_PX))
        brightness = 0.25 if self._enlarged else 1 if stands_out or self._gripped_at is not None else 0.8
        card = replace(card, position_mm=self._on_wall(x, z, 120 * stands_out), colour=(brightness,) * 3)
        return replace(card, turn_deg=(0, 0, self._angle_deg), scale=1.18 if stands_out else 1)

    @property
    def _angle_deg(self) -> float:
        return ANGLE_DEG if self._gripped_at is None else 0.0

    def _on_wall(self, x: float, z: float, out_mm: float, drags: bool = True) -> Vec3:
        x += drags * (DRAG_MM * self._drag - 160 * self.overshoot)
        angle = math.radians(self._angle_deg)
        return x * math.cos(angle), x * math.sin(angle) - out_mm, z
