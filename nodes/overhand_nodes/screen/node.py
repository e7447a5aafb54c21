"""The node that shows the glove's scenes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from overhand import Output, every, optional
from overhand.node import ReadOnlyPath
from overhand.system import give_back_large_blocks
from overhand_messages.controls import Mouse
from overhand_messages.physics import PhysicsNotice, Poses
from overhand_messages.scene import Scene, Unreadable
from overhand_nodes.rendering.window import WindowNode

if TYPE_CHECKING:
    from overhand_nodes.screen.pictures import Loaded

STILL_S = 0.2


class Screen(WindowNode):
    """Draw the glove's menu, physics scene and applications."""

    title = "overhand: glove"

    #: A folder of glTF or OBJ models. `king.glb` or `white_pawn.obj` replaces those pieces; others adorn the table.
    models: ReadOnlyPath | None = None
    #: Multisampling. By default it is on, except while a picture is moving live with no graphics card.
    smooth_edges: bool | None = None

    unreadable: Output[Unreadable]

    def prepare(self) -> None:
        from overhand_nodes.rendering3d.renderer import Renderer
        from overhand_nodes.screen.painter import Painter
        from overhand_nodes.screen.physics_scene import PhysicsScene
        from overhand_nodes.screen.pictures import Pictures

        if self.context.realtime:  # otherwise the process is shared with other nodes
            give_back_large_blocks()
        self._scene = Scene("")
        self._pictures = Pictures(self.unreadable.send, in_background=self.context.realtime)
        self._physics = PhysicsScene(self.models and self.models.expanduser())
        self._renderer = Renderer(self.smooth_edges, realtime=self.context.realtime)
        self._painter = Painter(self._pictures, self._physics, self._renderer)
        self._rough_since_s: float | None = None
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

    @every(hz=5)
    def smooth_when_still(self) -> None:
        """Not while pictures are on their way, as it would hold the next one up."""
        is_still = self._rough_since_s is not None and self.time_s - self._rough_since_s > STILL_S
        if is_still and not self._pictures.waiting:
            self._renderer.smooth_edges = True
            self.show()
            self._renderer.smooth_edges = False
            self._renderer.free_samples()

    def draw(self) -> None:
        is_rough = self.smooth_edges is None and not self._renderer.smooth_edges
        self._rough_since_s = self.time_s if is_rough else None
        shown_until_s = self.time_s + 1 / self.fps
        self._painter.paint(self._scene, self.surface.size, shown_until_s)
        if self._scene.physics and self._physics.is_between_poses(shown_until_s):
            self.invalidate()

    def _take_picture(self, loaded: Loaded) -> None:
        self._pictures.take(loaded)
        self.invalidate()
