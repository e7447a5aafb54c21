"""The node that shows the characters."""

from overhand_messages.characters import Characters
from overhand_messages.controls import Mouse
from overhand_messages.units import Vec2
from overhand_nodes.rendering.window import WindowNode


class HandshakeViewer(WindowNode):
    """Draw the characters in perspective, and from the front, the side and the top."""

    title = "overhand: handshake"

    smooth_edges: bool | None = None  # multisampling; by default it is on, except live with no graphics card

    def prepare(self) -> None:
        from overhand_nodes.handshake.viewer.stage import Stage
        from overhand_nodes.rendering3d.renderer import Renderer

        self._stage = Stage(Renderer(self.smooth_edges, realtime=self.context.realtime))
        self._latest: Characters | None = None
        self._pointer: Vec2 = (0.0, 0.0)

    def on_characters(self, message: Characters) -> None:
        self._latest = message
        self.invalidate()

    def mouse_event(self, mouse: Mouse) -> None:
        if mouse.kind == "scroll":
            self._stage.orbit.zoom(mouse.scroll)
        elif mouse.kind == "move" and mouse.buttons:
            self._stage.orbit.drag(mouse.position[0] - self._pointer[0], mouse.position[1] - self._pointer[1])
        self._pointer = mouse.position

    def draw(self) -> None:
        if self._latest:
            self._stage.draw(self._latest, self.surface.size, self.time_s)
        else:
            self.surface.clear()
