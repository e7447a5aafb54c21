"""Puts a whole picture together."""

from dataclasses import replace

import numpy as np

from overhand_messages.scene import Caption, Colour, Item, PhysicsView, Scene, Sign
from overhand_nodes.rendering.text import Face
from overhand_nodes.rendering3d.camera import Camera
from overhand_nodes.rendering3d.lettering import lettering
from overhand_nodes.rendering3d.renderer import Renderer, Viewport
from overhand_nodes.rendering3d.world import Sun, Thing, World
from overhand_nodes.screen import items, physics_scene
from overhand_nodes.screen.physics_scene import PhysicsScene
from overhand_nodes.screen.pictures import Pictures

ASPECT, FOV_DEG = 16 / 9, 35.0
#: The type's size in a window 720 pixels high, its face, its colour, and the opacity of the plate behind it.
STYLES: dict[str, tuple[int, Face, Colour, float]] = {
    "title": (36, "bold", (1.0, 1.0, 1.0), 0.0),
    "text": (24, "regular", (0.86, 0.89, 0.94), 0.0),
    "hint": (17, "regular", (0.8, 0.83, 0.88), 0.7),
    "warning": (20, "regular", (1.0, 0.8, 0.35), 0.85),
}


class Painter:
    def __init__(self, pictures: Pictures, physics: PhysicsScene, renderer: Renderer) -> None:
        self._pictures, self._physics, self._renderer = pictures, physics, renderer

    def paint(self, scene: Scene, size: tuple[int, int], time_s: float) -> None:
        """A window narrower than 16:9 sees as much from side to side, and more above and below."""
        view, aspect = Viewport(0, 0, *size), size[0] / size[1]
        fov_deg = 2 * np.degrees(np.arctan(np.tan(np.radians(FOV_DEG / 2)) * max(ASPECT / aspect, 1)))
        height_px = round(min(size[1], size[0] / ASPECT))
        captions = list(scene.captions)
        self._pictures.begin_frame(height_px)
        if scene.physics:
            camera = replace(self._physics.cameras.camera(scene.physics.camera), fov_deg=fov_deg)
            things = self._physics.things(scene.physics, time_s)
            world = World(things, physics_scene.SUN, items.BACKGROUND, scene.shadows, scene.reflections)
            captions += [Caption(self._physics.notice, (0.5, 0.15), "warning", 0.8)]
        else:
            camera = Camera(scene.eye_mm, scene.target_mm, fov_deg)
            world = self._world(scene, camera, aspect)
        self._pictures.end_frame(scene.upcoming)
        self._renderer.draw(world, camera, view)
        for caption in captions:
            self._write(caption, view, height_px / 720)
        if scene.veil:
            self._renderer.stamp(None, view, (0, 0, 0), scene.veil)

    def warm_up(self) -> None:
        """Build the meshes and compile the shaders now, so that no scene stutters as it opens."""
        shapes = [Item("floor"), Item("block", size_mm=(9, 9, 9), picture=Sign("")), Item("hand"), Item("ring")]
        more = [Item("table", size_mm=(90, 90, 90)), Item("block", picture=Sign("")), Item("head"), Item("eye")]
        for scene in Scene("", items=shapes), Scene("", items=[*shapes, *more, Item("bust")], veil=0.5):
            self.paint(scene, (64, 36), 0)
        self.paint(Scene("", physics=PhysicsView()), (64, 36), 0)

    def _world(self, scene: Scene, camera: Camera, aspect: float) -> World:
        """Shadows are cast only where there is something to show them."""
        shapes = {item.shape for item in scene.items}
        has_shadows = scene.shadows and bool(shapes & {"table", "head"})
        to_screen = camera.projection(aspect) @ camera.view()
        things: list[Thing] = []
        for item, transform in zip(scene.items, items.transforms(scene.items), strict=True):
            if items.is_in_view(item, to_screen):
                texture = self._pictures.texture(item.picture) if item.picture else None
                things += items.things(item, transform, texture, has_shadows and item.turn_deg[0] < -45)
            elif item.picture:
                self._pictures.expect(item.picture)
        reach_mm = 0.7 * float(np.linalg.norm(np.subtract(scene.eye_mm, scene.target_mm)))
        toward = (-0.35, 0.2, 0.9) if scene.eye_mm[2] > -scene.eye_mm[1] else (-0.42, -0.72, 0.62)
        return World(things, Sun(toward, scene.target_mm, reach_mm), items.BACKGROUND, has_shadows, scene.reflections)

    def _write(self, caption: Caption, view: Viewport, zoom: float) -> None:
        if not caption.text:
            return
        size, face, colour, plate = STYLES[caption.style]
        text = lettering(caption.text, max(round(size * zoom), 6), face, round(caption.width * view.width))
        (width, height), (x, y) = text.size, caption.position
        left, bottom = round(x * view.width - width / 2), round((1 - y) * view.height - height / 2)
        if plate:
            margin = round(5 * zoom)
            behind = Viewport(left - 3 * margin, bottom - margin, width + 6 * margin, height + 2 * margin)
            self._renderer.stamp(None, behind, items.BACKGROUND, plate)
        self._renderer.stamp(text, Viewport(left, bottom, width, height), colour)
