"""The node that shows the glove's scenes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from overhand import Output, optional
from overhand.node import ReadOnlyPath
from overhand_messages.controls import Mouse
from overhand_messages.physics import PhysicsNotice, Poses
from overhand_messages.scene import Scene, Unreadable
from overhand_nodes.rendering.window import WindowNode

if TYPE_CHECKING:
    from overhand_nodes.screen.pictures import Loaded


class Screen(WindowNode):
    """Draw the glove's menu, physics scene and applications."""

    title = "overhand: glove"

    #: A folder of glTF or OBJ models. `king.glb` or `white_pawn.obj` replaces those pieces; others adorn the table.
    models: ReadOnlyPath | None = None
    smooth_edges: bool | None = None  # multisampling; by default, only on a graphics card

    unreadable: Output[Unreadable]

    def prepare(self) -> None:
        from overhand_nodes.screen.painter import Painter
        from overhand_nodes.screen.physics_scene import PhysicsScene
        from overhand_nodes.screen.pictures import Pictures

        self._scene = Scene("")
        self._pictures = Pictures(self.unreadable.send, in_background=self.context.realtime)
        self._physics = PhysicsScene(self.models and self.models.expanduser())
        self._painter = Painter(self._pictures, self._physics, self.smooth_edges)
        if self.context.realtime:  # a disk is a blocking device like any other
            self.read_device(self._pictures.load(), self._take_picture)
            self._painter.warm_up()

    def on_scene(self, message: Scene) -> None:
        self._scene = message
        self.invalidate()

    @optional
    def on_poses(self, message: Poses) -> None:
        self._physics.take(message, self.time_s)
        if self._scene.physics:
            self.invalidate()

    def on_physics_notice(self, message: PhysicsNotice) -> None:
        self._physics.notice = message.text
        self.invalidate()

    def mouse_event(self, mouse: Mouse) -> None:
        if self._scene.physics and self._scene.physics.camera == "free":
            self._physics.cameras.steer(mouse)
            self.invalidate()

    def draw(self) -> None:
        shown_until_s = self.time_s + 1 / self.fps
        self._painter.paint(self._scene, self.surface.size, shown_until_s)
        if self._scene.physics and self._physics.is_between_poses(shown_until_s):
            self.invalidate()

    def _take_picture(self, loaded: Loaded) -> None:
        self._pictures.take(loaded)
        self.invalidate()
