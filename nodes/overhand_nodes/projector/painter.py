"""Draws strokes with OpenGL. A software renderer pays by the pixel, so only the parts that changed are drawn."""

from collections.abc import Sequence
from math import ceil, cos, floor, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from overhand_nodes.projector.art.canvas import band
from overhand_nodes.projector.atlas import Atlas, Full
from overhand_nodes.projector.sprites import Arc, Sprite, Stroke
from overhand_nodes.projector.view import View
from overhand_nodes.rendering.textures import Layer

#: Art is finer than the picture, so that it stays crisp when turned.
SHARPNESS = 1.5
ARC_STEP_DEG = 3.0
#: Two changed parts are drawn as one if that adds fewer pixels than this.
WASTE_PX = 6000

VERTEX_SHADER = """#version 330 core
layout(location = 0) in vec3 place;
layout(location = 1) in vec2 corner;
layout(location = 2) in vec4 ink;
out vec2 texel;
flat out vec4 tint;
void main() {
    gl_Position = vec4(place.xy, 0.0, place.z);
    texel = corner;
    tint = ink;
}"""
FRAGMENT_SHADER = """#version 330 core
uniform sampler2D atlas;
in vec2 texel;
flat in vec4 tint;
out vec4 colour;
void main() { colour = texture(atlas, texel) * tint; }"""

#: Left, top, right and bottom, in pixels.
Bounds = tuple[int, int, int, int]


class Mesh(NamedTuple):
    vertices: bytes  # nine floats each
    bounds: Bounds


class Painter:
    def __init__(self) -> None:
        self._program = ShaderProgram(Shader(VERTEX_SHADER, "vertex"), Shader(FRAGMENT_SHADER, "fragment"))
        self._atlas = Atlas()
        self._array, self._buffer = gl.GLuint(), gl.GLuint()
        gl.glGenVertexArrays(1, self._array)
        gl.glGenBuffers(1, self._buffer)
        self._bind()
        for location, (count, offset) in enumerate(((3, 0), (2, 3), (4, 5))):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, count, gl.GL_FLOAT, False, 9 * 4, offset * 4)
        self._shown: dict[Stroke, Mesh] = {}

    def look_through(self, view: View, art_scale: float, limits_px: tuple[int, int]) -> None:
        """`repaint` will draw nothing to the right of these limits, or below them."""
        self._view, self._limits_px, self._shown = view, limits_px, {}
        to_clip = np.array([[2 / view.size[0], 0, -1], [0, -2 / view.size[1], 1], [0, 0, 1]])
        self._to_clip = (to_clip @ view.matrix).T
        self._atlas.resize(view.px_per_mm * art_scale * SHARPNESS)

    def paint_onto(self, target: Layer, strokes: Sequence[Stroke]) -> None:
        """Add strokes to a layer for good."""
        self._draw(target, list(self._meshes(strokes).values()))

    def repaint(self, target: Layer, background: Layer, strokes: Sequence[Stroke], everything: bool) -> None:
        """Make the target show these strokes on the background, given that it shows those of the last call."""
        before, after = self._shown, self._meshes(strokes)
        changed = [(after.get(stroke) or before[stroke]).bounds for stroke in before.keys() ^ after.keys()]
        parts = [(0, 0, *self._limits_px)] if everything else _merged(changed + _restacked(before, after))
        self._shown = after
        for left, top, right, bottom in [(0, 0, *target.size)] if everything else parts:
            target.copy_from(background, (left, top, right - left, bottom - top))
        gl.glEnable(gl.GL_SCISSOR_TEST)
        for part in parts:
            left, top, right, bottom = part
            gl.glScissor(left, target.size[1] - bottom, right - left, bottom - top)
            self._draw(target, [mesh for mesh in after.values() if _overlap(mesh.bounds, part)])
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def _bind(self) -> None:
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)

    def _draw(self, target: Layer, meshes: list[Mesh]) -> None:
        vertices = b"".join(mesh.vertices for mesh in meshes)
        target.bind()
        self._bind()
        self._program.use()
        self._atlas.texture.bind()
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, len(vertices), vertices, gl.GL_STREAM_DRAW)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(vertices) // (9 * 4))

    def _meshes(self, strokes: Sequence[Stroke]) -> dict[Stroke, Mesh]:
        known, px_per_mm = self._shown, self._atlas.px_per_mm
        while True:
            try:
                return {stroke: known.get(stroke) or self._mesh(stroke) for stroke in strokes}
            except Full:
                self._atlas.clear(px_per_mm)
                known, px_per_mm = {}, px_per_mm * 0.8  # should even this one picture not fit

    def _mesh(self, stroke: Stroke) -> Mesh:
        strip = self._sprite_strip(stroke) if isinstance(stroke, Sprite) else self._arc_strip(stroke)
        pose, (red, green, blue, opacity) = stroke.pose, stroke.tint
        c, s = cos(pose.angle) * pose.scale, sin(pose.angle) * pose.scale
        vertices = np.empty((len(strip), 9), np.float32)
        vertices[:, :3] = strip[:, :3] @ (((c, s, 0), (-s, c, 0), (pose.x, pose.y, 1)) @ self._to_clip)
        vertices[:, 3:5] = strip[:, 3:]
        vertices[:, 5:] = red / 255 * opacity, green / 255 * opacity, blue / 255 * opacity, opacity
        xs, ys = (vertices[:, :2] / vertices[:, 2:3]).T.tolist()
        width, height = self._view.size
        bounds = (
            max(floor((min(xs) + 1) * width / 2), 0),
            max(floor((1 - max(ys)) * height / 2), 0),
            min(ceil((max(xs) + 1) * width / 2), self._limits_px[0]),
            min(ceil((1 - min(ys)) * height / 2), self._limits_px[1]),
        )
        triangles = [first + corner for first in range(len(strip) - 2) for corner in range(3)]
        return Mesh(vertices[triangles].tobytes(), bounds)

    def _sprite_strip(self, sprite: Sprite) -> NDArray[np.float64]:
        """A triangle strip in the stroke's own frame: x, y, 1 and the place in the atlas."""
        x, y, left, top, right, bottom = self._atlas[sprite.art]
        x *= sprite.stretch
        return np.array(
            [(-x, y, 1, left, top), (-x, -y, 1, left, bottom), (x, y, 1, right, top), (x, -y, 1, right, bottom)]
        )

    def _arc_strip(self, arc: Arc) -> NDArray[np.float64]:
        patch = self._atlas[band, arc.width_mm]
        steps = max(ceil((arc.to_deg - arc.from_deg) / ARC_STEP_DEG), 1)
        turns = np.radians(np.linspace(arc.from_deg, arc.to_deg, steps + 1)).repeat(2)
        sides = np.tile((0, 1), steps + 1)
        radii = arc.radius_mm + (sides - 0.5) * 2 * patch.half_height_mm
        ones, texels = np.ones(len(turns)), patch.top + sides * (patch.bottom - patch.top)
        middle = ones * (patch.left + patch.right) / 2
        return np.column_stack([radii * np.sin(turns), radii * np.cos(turns), ones, middle, texels])


def _overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _area(bounds: Bounds) -> int:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _restacked(before: dict[Stroke, Mesh], after: dict[Stroke, Mesh]) -> list[Bounds]:
    """Strokes that stayed as they were, but at another height in the pile."""
    was, now = [stroke for stroke in before if stroke in after], [stroke for stroke in after if stroke in before]
    return [after[stroke].bounds for stroke, old in zip(now, was, strict=True) if stroke != old]


def _merged(parts: list[Bounds]) -> list[Bounds]:
    """Parts that do not overlap, and that cover those given."""
    merged: list[Bounds] = []
    waiting = [part for part in parts if part[0] < part[2] and part[1] < part[3]]
    while waiting:
        part = waiting.pop()
        for other in merged:
            both = min(part[0], other[0]), min(part[1], other[1]), max(part[2], other[2]), max(part[3], other[3])
            if _overlap(part, other) or _area(both) < _area(part) + _area(other) + WASTE_PX:
                merged.remove(other)
                waiting.append(both)
                break
        else:
            merged.append(part)
    return merged
