"""Starting OpenGL, whose options must be set before pyglet's other modules are imported."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import pyglet

from overhand.errors import Fatal
from overhand_nodes.rendering.placement import Placement

if TYPE_CHECKING:
    from overhand_nodes.rendering.surface import Surface

LINUX_CURE = "On Debian or Ubuntu, run `sudo apt install libegl1 libgl1 libglu1-mesa libgl1-mesa-dri libfontconfig1`."
OTHER_CURE = "Install the graphics card's own driver; over a remote desktop, start overhand at the machine itself."


def open_surface(title: str, size: tuple[int, int], placement: Placement, headless: bool, has_depth: bool) -> Surface:
    """Open a window, or with `headless` one that nobody sees: by EGL on Linux, and hidden elsewhere."""
    is_linux = sys.platform == "linux"
    pyglet.options.headless = headless and is_linux
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        from overhand_nodes.rendering.surface import Surface

        return Surface(title, size, placement, not headless, has_depth)
    except Exception as error:  # pyglet reports a missing library or driver by a dozen unrelated types
        cure = LINUX_CURE if is_linux else OTHER_CURE
        if not headless:
            cure += " With no screen to draw on, add --headless."
        raise Fatal(f"cannot start OpenGL 3.3 ({type(error).__name__}: {error}). {cure}") from None
