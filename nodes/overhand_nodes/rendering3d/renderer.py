"""Draws worlds into whichever framebuffer is bound."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from pyglet import gl

from overhand_nodes.rendering3d import gpu
from overhand_nodes.rendering3d.camera import Camera
from overhand_nodes.rendering3d.shapes import sheet
from overhand_nodes.rendering3d.store import Store
from overhand_nodes.rendering3d.transforms import Array, apply, unit
from overhand_nodes.rendering3d.world import Colour, Material, Texture, Thing, World

#: Up to this gloss, as on skin, a highlight is broad enough to be worked out for each vertex rather than each pixel.
SHEEN_GLOSS = 0.3


class Viewport(NamedTuple):
    """In pixels, from the framebuffer's bottom left."""

    left: int
    bottom: int
    width: int
    height: int


class Renderer:
    """Make it and use it while its window's context is current."""

    def __init__(self, smooth_edges: bool | None = None, *, realtime: bool = True) -> None:
        self._quick = gpu.is_software()
        #: Multisampling. In software it more than doubles a frame's cost, so there it is by default off in real time.
        self.smooth_edges = not (self._quick and realtime) if smooth_edges is None else smooth_edges
        self._store = Store(self._quick)
        self._shadows_of: World | None = None
        self._sheet = sheet()

    def draw(self, world: World, camera: Camera, viewport: Viewport) -> None:
        """Fill a viewport. Views of one `World` object share its shadows, so further ones come cheaper."""
        size = viewport.width, viewport.height
        to_screen = camera.projection(viewport.width / viewport.height) @ camera.view()
        uniforms = {"to_screen": to_screen, "eye": tuple(camera.eye_mm), "sun": tuple(unit(world.sun.toward))}
        wanted = {"GLOSSY"}
        with self._borrowed_state() as framebuffer:
            if world.shadows:
                uniforms |= self._cast_shadows(world)
                wanted.add("SHADOWED")
            mirrors = [thing for thing in world.things if thing.material.mirror and _may_show(thing, to_screen)]
            if world.reflections and mirrors:
                self._reflect(world, mirrors[0], uniforms, size)
                uniforms["to_reflection"] = (0, 0, 1 / size[0], 1 / size[1])
                wanted.add("MIRROR")
            picture = (
                self._store.target("samples", size, samples=4)
                if self.smooth_edges
                else self._store.target("picture", size)
            )
            picture.begin((*world.background, 1))
            self._draw_things(world.things, wanted, uniforms)
            if self.smooth_edges:  # OpenGL resolves samples only in place, between like formats
                picture.copy_to((picture := self._store.target("picture", size)).name)
            picture.copy_to(framebuffer, viewport.left, viewport.bottom)

    def stamp(
        self,
        texture: Texture | None,
        place: Viewport,
        colour: Colour = (1.0, 1.0, 1.0),
        opacity: float = 1.0,
    ) -> None:
        """Lay a flat picture, such as lettering, or else a plain colour over what has been drawn."""
        thing = Thing(self._sheet, Material(colour, texture, opacity=opacity, lit=False))
        with self._borrowed_state():
            gl.glDisable(gl.GL_DEPTH_TEST)
            gl.glViewport(*place)
            self._draw_things([thing], set(), {"to_screen": np.diag([2.0, 2.0, 1.0, 1.0])})

    def free_samples(self) -> None:
        """Multisampling's buffers take 32 bytes a pixel, which in software is the process's own memory."""
        self._store.free_targets("samples")

    @contextmanager
    def _borrowed_state(self) -> Iterator[int]:
        """Leaves OpenGL as pyglet's 2D drawing expects it."""
        (framebuffer,), viewport = gpu.integers(gl.GL_DRAW_FRAMEBUFFER_BINDING), gpu.integers(gl.GL_VIEWPORT, 4)
        self._store.free_unused()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        try:
            yield framebuffer
        finally:
            for feature in gl.GL_DEPTH_TEST, gl.GL_CULL_FACE, gl.GL_BLEND:
                gl.glDisable(feature)
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
            gl.glViewport(*viewport)
            gl.glActiveTexture(gl.GL_TEXTURE0)
            gl.glBindVertexArray(0)
            gl.glUseProgram(0)

    def _cast_shadows(self, world: World) -> dict[str, Any]:
        sun, side = world.sun, 1024 if self._quick else 2048
        x, y, z = sun.centre_mm + 4 * sun.reach_mm * unit(sun.toward)
        camera = Camera((x, y, z), sun.centre_mm, height_mm=2 * sun.reach_mm, up=(0.01, 1.0, 0.0))
        to_shadow = camera.projection(1) @ camera.view()
        target = self._store.target("shadows", (side, side), depth_only=True)
        if world is not self._shadows_of:
            self._shadows_of = world
            target.begin()
            gl.glViewport(1, 1, side - 2, side - 2)  # the clear border is what everything out of reach sees
            inset = np.diag([side / (side - 2), side / (side - 2), 1, 1])
            casters = (thing for thing in world.things if thing.casts_shadow and not thing.material.is_see_through)
            gl.glCullFace(gl.GL_FRONT)  # with depths from the far sides, lit faces cannot shadow themselves
            self._draw_things(casters, {"DEPTH_ONLY"}, {"to_screen": inset @ to_shadow}, rough=True)
            gl.glCullFace(gl.GL_BACK)
        target.image.bind(gpu.SHADOW_UNIT)
        return {"to_shadow": to_shadow, "shadow_offset": 3 * sun.reach_mm / side}

    def _reflect(self, world: World, mirror: Thing, uniforms: dict[str, Any], size: tuple[int, int]) -> None:
        """Draw what is above the mirror upside down, at half size, which also softens it."""
        height = float(apply(mirror.transform, mirror.mesh.corners)[:, 2].max())
        flip = np.diag([1.0, 1.0, -1.0, 1.0])
        flip[2, 3] = 2 * height
        seen = {"to_screen": uniforms["to_screen"] @ flip, "eye": tuple(apply(flip, uniforms["eye"]))}
        target = self._store.target("reflection", (max(size[0] // 2, 1), max(size[1] // 2, 1)))
        target.begin()
        gl.glEnable(gl.GL_CLIP_DISTANCE0)
        things = (thing for thing in world.things if thing.reflected and not thing.material.mirror)
        floor = {"floor_z": height, "fade_mm": mirror.material.mirror_depth_mm}
        self._draw_things(things, {"CLIPPED"}, uniforms | seen | floor, rough=True)
        gl.glDisable(gl.GL_CLIP_DISTANCE0)
        target.image.bind(gpu.REFLECTION_UNIT)
        target.image.blend(self.smooth_edges or not self._quick)

    def _draw_things(
        self, things: Iterable[Thing], wanted: set[str], uniforms: dict[str, Any], rough: bool = False
    ) -> None:
        prepared = set()
        for thing in sorted(things, key=lambda thing: thing.material.is_see_through):
            material, features = thing.material, _features(thing, wanted)
            program = self._store.program(features)
            gl.glUseProgram(program.name)
            if program not in prepared:
                prepared.add(program)
                program.set(**uniforms)
            tint = (*material.colour, material.opacity)
            program.set(tint=tint, crop=material.crop, gloss=material.gloss, mirror=material.mirror)
            if thing.bones is not None:
                program.set(bones=thing.bones)
            if material.texture and "TEXTURED" in features:
                (image := self._store.image(material.texture)).bind(gpu.PICTURE_UNIT)
                if self._quick and material.texture.is_grain:
                    image.blend(self.smooth_edges)
            (gl.glEnable if material.is_see_through else gl.glDisable)(gl.GL_BLEND)
            (gl.glDisable if material.two_sided else gl.glEnable)(gl.GL_CULL_FACE)
            gl.glDepthMask(not material.is_see_through)
            gl.glFrontFace(gl.GL_CW if thing.is_mirrored != ("CLIPPED" in wanted) else gl.GL_CCW)
            self._store.geometry((rough and thing.mesh.rough) or thing.mesh).draw(thing.transform)
        gl.glDepthMask(True)
        gl.glFrontFace(gl.GL_CCW)


def _may_show(thing: Thing, to_screen: Array) -> bool:
    """Unless its bounding box lies wholly beyond one edge of the picture."""
    corners = np.c_[thing.mesh.corners, np.ones(8)] @ (to_screen @ thing.transform).swapaxes(-1, -2)
    place, depth = corners.reshape(-1, 4)[:, :2], corners.reshape(-1, 4)[:, 3:]
    return not ((place > depth).all(axis=0) | (place < -depth).all(axis=0)).any()


def _features(thing: Thing, wanted: set[str]) -> frozenset[str]:
    """The least that the shader must do for a thing, in a pass that wants certain effects."""
    material, has_colour = thing.material, "DEPTH_ONLY" not in wanted
    needs = {
        "DEPTH_ONLY": not has_colour,
        "CLIPPED": "CLIPPED" in wanted,
        "SKINNED": thing.bones is not None,
        "TEXTURED": has_colour and material.texture is not None,
        "LIT": has_colour and material.lit,
        "SHEEN": "GLOSSY" in wanted and material.lit and 0 < material.gloss <= SHEEN_GLOSS,
        "GLOSSY": "GLOSSY" in wanted and material.lit and material.gloss > SHEEN_GLOSS,
        "SHADOWED": "SHADOWED" in wanted and material.lit and material.shadowed,
        "MIRROR": "MIRROR" in wanted and material.mirror > 0,
    }
    return frozenset(feature for feature, is_needed in needs.items() if is_needed)
