"""The base class of windows in which the set-up screen can appear."""

from overhand import Output, every
from overhand_messages.sketch import Display, Sketch
from overhand_nodes.rendering.window import WindowNode


class SketchHost(WindowNode):
    """A subclass's `draw` begins with `if self.draw_sketch(): return`."""

    display: Output[Display]

    _sketch = Sketch()

    @property
    def shows_sketch(self) -> bool:
        return self._sketch.shown

    def on_sketch(self, message: Sketch) -> None:
        former, self._sketch = self._sketch, message
        may_fill = self.fullscreen is None and not (self.context.headless or self.context.scratch)
        if message.fills_screen and not former.fills_screen and may_fill and not self._placement.fullscreen:
            self.move_to(self._placement.screen, fullscreen=True)
        if message.shown or former.shown:
            self.invalidate()

    @every(hz=4)
    def describe_display(self) -> None:
        display = Display(*self.surface.size, attended=not (self.context.headless or self.context.scratch))
        if display != self.display.latest:
            self.display.send(display)

    def draw_sketch(self) -> bool:
        """Cover the surface with the sketch, if one is shown."""
        if self.shows_sketch:
            from overhand_nodes.setup.painting import paint

            self.surface.show_image(paint(self._sketch, self.surface.size))
        return self.shows_sketch
