"""Turns a pyglet window's events into messages."""

from typing import Any, Literal

from pyglet.event import EVENT_HANDLED
from pyglet.window import key, mouse

from overhand_messages.controls import Key, Mouse

BUTTONS: dict[int, Literal["left", "middle", "right"]] = {
    mouse.LEFT: "left",
    mouse.MIDDLE: "middle",
    mouse.RIGHT: "right",
}


class Events:
    def __init__(self, window: Any) -> None:
        self._window, self._held_buttons = window, 0
        self._held_keys: set[int] = set()
        self.waiting: list[Key | Mouse] = []
        self.was_closed = self.was_exposed = False
        window.push_handlers(self)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._held_keys.add(symbol)
        self._key(symbol, True, modifiers)
        return bool(EVENT_HANDLED)  # or Escape would close the window

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held_keys.discard(symbol)
        self._key(symbol, False, modifiers)

    def on_deactivate(self) -> None:
        """The keys' releases will go to another window."""
        for symbol in sorted(self._held_keys):
            self.on_key_release(symbol, 0)

    def on_mouse_motion(self, x: int, y: int, *_: int) -> None:
        if self.waiting and isinstance(last := self.waiting[-1], Mouse) and last.kind == "move":
            self.waiting.pop()
        self._mouse("move", x, y, self._held_buttons)

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._held_buttons |= button
        self._mouse("press", x, y, self._held_buttons)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._held_buttons &= ~button
        self._mouse("release", x, y, button)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._mouse("scroll", x, y, self._held_buttons, float(scroll_y))

    def on_expose(self) -> None:
        self.was_exposed = True

    def on_close(self) -> bool:
        self.was_closed = True
        return bool(EVENT_HANDLED)

    def _key(self, symbol: int, down: bool, modifiers: int) -> None:
        name = key.symbol_string(symbol).lower().lstrip("_")
        self.waiting.append(Key({"return": "enter"}.get(name, name), down, bool(modifiers & key.MOD_SHIFT)))

    def _mouse(
        self, kind: Literal["move", "press", "release", "scroll"], x: int, y: int, buttons: int, scroll: float = 0.0
    ) -> None:
        width, height = self._window.get_size()
        names = [name for button, name in BUTTONS.items() if buttons & button]
        self.waiting.append(Mouse(kind, (x / max(width, 1), 1 - y / max(height, 1)), names, scroll))
