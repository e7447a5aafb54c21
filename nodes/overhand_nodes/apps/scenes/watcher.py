"""A head whose eyes follow the hand."""

import math
from typing import ClassVar

import numpy as np

from overhand_messages.controls import Mouse
from overhand_messages.scene import Item, Scene, State
from overhand_messages.units import Vec3
from overhand_nodes.apps.app import CURSOR_KEYS, App, hints
from overhand_nodes.apps.pointer import BENDS
from overhand_nodes.apps.stage import Stage
from overhand_nodes.rendering3d.head import EYES_MM, NECK_MM
from overhand_nodes.rendering3d.transforms import Array, X, Z, apply, rotation, translation

EYE_LIMITS_DEG, NECK_LIMITS_DEG = np.array([12.0, 22.0]), np.array([30.0, 65.0])  # down or up, and sideways
NEAREST_MM, FARTHEST_MM = 110.0, 330.0
HINTS = ("Move your hand (arrows; PgUp, PgDn: nearer, farther)", "Button A: gallery wall (A)", "Button B: leave (Esc)")


class Watcher(App):
    name, title, summary = "watcher", "Watcher", "A head that keeps an eye on your hand"
    icon, colour, rank = "eye", (0.36, 0.4, 0.76), 5
    keys: ClassVar = App.keys | CURSOR_KEYS | {"pageup": "nearer", "pagedown": "farther"}

    def enter(self) -> None:
        self._head_deg = np.zeros(2)

    def act(self, action: str) -> None:
        self.pointer.nudge(action, 0.15)
        if action == "a":
            self.session.scene = "wall"
        elif action in ("nearer", "farther"):
            self.pointer.put(z=self.pointer.cursor[2] + (0.25 if action == "nearer" else -0.25))
        else:
            super().act(action)

    def mouse(self, event: Mouse) -> None:
        x, y = event.position
        self.pointer.put(2 * x - 1, 1 - 2 * y, self.pointer.cursor[2] + 0.15 * event.scroll)

    @property
    def _fingertip_mm(self) -> Vec3:
        x, y, z = np.clip(self.pointer.cursor, -1, 1).tolist()
        return 205 * x, -NEAREST_MM - (FARTHEST_MM - NEAREST_MM) * (1 - z) / 2, 120 * y - 20

    def advance(self) -> None:
        """The head stays as it is until the eyes reach their limit, and then turns no more than it must."""
        wanted = _bearing_deg(np.zeros(3), self._fingertip_mm)
        turned = np.clip(self._head_deg, wanted - EYE_LIMITS_DEG, wanted + EYE_LIMITS_DEG)
        self._head_deg = np.clip(turned, -NECK_LIMITS_DEG, NECK_LIMITS_DEG)

    def show(self, stage: Stage) -> Scene:
        pitch, yaw = self._head_deg.tolist()
        head = translation(NECK_MM) @ rotation(Z, yaw) @ rotation(X, pitch) @ translation(np.negative(NECK_MM))
        hand = Item("hand", self._fingertip_mm, turn_deg=(52, 0, 12), scale=0.55, bends=BENDS["point"])
        stage.place("hand", hand, glide_s=0.2)
        stage.place("head", Item("head", tuple(head[:3, 3].tolist()), turn_deg=(pitch, 0, yaw)), glide_s=0.2)
        state: State = {"head_deg": round(yaw, 1)}
        for name, centre in zip(("left_eye_deg", "right_eye_deg"), apply(head, EYES_MM), strict=True):
            down, across = _bearing_deg(centre, self._fingertip_mm).tolist()
            stage.place(name, Item("eye", tuple(centre.tolist()), turn_deg=(down, 0, across)), glide_s=0.2)
            state[name] = round(across, 1)
        stage.place("bust", Item("bust", colour=self.colour))
        stage.place("floor", Item("floor", (0, 0, -700)))
        captions = [hints(*HINTS)]
        return Scene(self.name, state, captions=captions, eye_mm=(0, -680, 10), target_mm=(0, 0, -30))


def _bearing_deg(origin: Array, target: Vec3) -> Array:
    """How far down, and how far to the user's right."""
    x, y, z = target - origin
    return np.degrees([math.atan2(-z, math.hypot(x, y)), math.atan2(x, -y)])
