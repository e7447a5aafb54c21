"""A window for the tests to launch."""

import numpy as np

from overhand_messages import Key
from overhand_nodes.rendering.window import WindowNode


class Clock(WindowNode):
    """Its upper half is as red as the run is old, in steps of a half second; its lower half is blue."""

    title = "test clock"
    blue: int = 200

    def key_event(self, key: Key) -> None:
        if key.key == "q" and key.down:  # Xvfb has no window manager, and so no close button
            self.surface.window.dispatch_event("on_close")

    def draw(self) -> None:
        image = np.zeros((self.surface.size[1], self.surface.size[0], 3), np.uint8)
        image[: len(image) // 2, :, 0] = int(self.time_s * 2) * 50 % 256
        image[len(image) // 2 :, :, 2] = self.blue
        self.surface.show_image(image)
        self.invalidate()
