"""How the physics scene is viewed. The `physics` node simulates it, and has the keys that move the hand and reset."""

from typing import ClassVar

from msgspec.structs import replace

from overhand_messages.scene import Caption, PhysicsView, Scene
from overhand_nodes.apps.app import App, hints
from overhand_nodes.apps.stage import Stage

HINTS = (
    "Button A: menu (Esc)",
    "Button B: reset (R)",
    "Arrows, B, V: move",
    "C, X: close, open",
    "Space, T: looks",
    "W: camera",
)


class Physics(App):
    name, title, summary = "physics", "Chess & piano", "Pick up the pieces and play the keys"
    icon, colour, rank = "pawn", (0.72, 0.27, 0.24), 1
    needs_physics = True
    keys: ClassVar = {"escape": "a", "a": "a", "space": "look", "w": "camera", "t": "models"}

    _view = PhysicsView()

    def act(self, action: str) -> None:
        if action == "a":
            self.session.scene = "menu"
        elif action == "look":
            self._view = replace(self._view, look="shapes" if self._view.look == "skin" else "skin")
        elif action == "models":
            self._view = replace(self._view, models=not self._view.models)
        elif action == "camera":
            self._view = replace(self._view, camera="free" if self._view.camera == "follow" else "follow")

    def show(self, stage: Stage) -> Scene:
        captions = [hints(*HINTS)]
        if self._view.camera == "free":
            captions.append(Caption("Drag to orbit, and scroll to zoom", (0.5, 0.04), "hint"))
        return Scene(self.name, captions=captions, physics=self._view)
