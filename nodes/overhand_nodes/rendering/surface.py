"""A window and the picture behind it. `opengl.open_surface` makes one."""

from typing import Any

import numpy as np
import pyglet
from numpy.typing import NDArray
from pyglet import gl

from overhand_messages.controls import Key, Mouse
from overhand_nodes.rendering.events import Events
from overhand_nodes.rendering.images import Box, Colour, Rgb
from overhand_nodes.rendering.placement import Placement
from overhand_nodes.rendering.textures import Layer


class Surface:
    """Drawing goes to a layer that keeps its picture, so that a part can be redrawn and a hidden window read back."""

    def __init__(self, title: str, size: tuple[int, int], placement: Placement, visible: bool, has_depth: bool) -> None:
        self._is_visible, self._has_depth, self._has_pointer = visible, has_depth, True
        config = gl.Config(major_version=3, minor_version=3, double_buffer=True)  # type: ignore[abstract]
        #: The pyglet window, whose `projection` and `view` pyglet's own sprites, shapes and labels follow.
        self.window: Any = pyglet.window.Window(
            *size, title, resizable=True, visible=visible, vsync=False, config=config
        )
        self._events = Events(self.window)
        self._image: Layer | None = None
        if placement != Placement():
            self.place(placement)
        self.layer = Layer(self.window.get_framebuffer_size() if visible else size, has_depth)
        self.clear()

    @property
    def size(self) -> tuple[int, int]:
        return self.layer.size

    @property
    def screen_count(self) -> int:
        return len(self.window.display.get_screens())

    @property
    def was_closed(self) -> bool:
        return self._events.was_closed

    def bind(self) -> None:
        """Make this the target of drawing, as after another window or a framebuffer of your own was."""
        self.window.switch_to()
        self.layer.bind()

    def clear(self, colour: Colour = (0, 0, 0)) -> None:
        self.layer.bind()
        gl.glClearColor(colour[0] / 255, colour[1] / 255, colour[2] / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)

    def show_image(self, image: NDArray[np.uint8], box: Box | None = None) -> Box:
        """Draw a grey or RGB image as large as fits in a box, by default the window, and return where it went."""
        left, top, room_x, room_y = box or (0, 0, *self.size)
        rows, columns = image.shape[:2]
        scale = min(room_x / columns, room_y / rows)
        width, height = round(columns * scale), round(rows * scale)
        box = (left + (room_x - width) // 2, top + (room_y - height) // 2, width, height)
        if self._image is None or self._image.size != (columns, rows):
            if self._image:
                self._image.delete()
            self._image = Layer((columns, rows))
        self._image.texture.write(image)
        self.layer.bind()
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._image.id)
        gl.glBlitFramebuffer(0, rows, columns, 0, *self.layer.corners(box), gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR)
        return box

    def present(self) -> None:
        if self._is_visible:
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.layer.id)
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
            gl.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
            self.window.flip()
        else:
            gl.glFinish()

    def read(self) -> Rgb:
        self.bind()
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.glReadPixels(0, 0, *self.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return np.ascontiguousarray(pixels[::-1, :, :3])

    def events(self) -> list[Key | Mouse]:
        """What the user has done since the last call."""
        if not self._is_visible:
            return []
        self.window.switch_to()
        self.window.dispatch_events()
        if self._events.was_exposed:
            self._events.was_exposed = False
            self.present()
        waiting, self._events.waiting = self._events.waiting, []
        return waiting

    def show_pointer(self, is_shown: bool) -> None:
        if self._is_visible and is_shown != self._has_pointer:
            self._has_pointer = is_shown
            self.window.set_mouse_visible(is_shown)

    def follow_window(self) -> bool:
        """Take the window's size, and say whether that changed anything."""
        size = self.window.get_framebuffer_size() if self._is_visible else self.size
        if size == self.size or min(size) < 1:  # a minimised window may have no size
            return False
        self.layer.delete()
        self.layer = Layer(size, self._has_depth)
        self.clear()
        return True

    def place(self, placement: Placement) -> None:
        if not self._is_visible:
            return
        screens = self.window.display.get_screens()
        screen = screens[placement.screen - 1 if placement.screen <= len(screens) else 0]
        self.window.set_fullscreen(False)
        if placement.fullscreen:
            self.window.set_fullscreen(True, screen)
        else:
            width, height = self.window.get_size()
            left, top = max(screen.width - width, 0) // 2, max(screen.height - height, 0) // 2
            self.window.set_location(screen.x + left, screen.y + top)
        self.window.switch_to()

    def close(self) -> None:
        self.window.switch_to()
        for layer in filter(None, (self.layer, self._image)):
            layer.delete()
        self.window.close()
