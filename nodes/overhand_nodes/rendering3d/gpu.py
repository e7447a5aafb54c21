"""OpenGL's objects. Each needs a current context, version 3.3 or later."""

import ctypes
from collections.abc import Callable
from functools import partial
from importlib import resources
from typing import Any

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader

from overhand_nodes.rendering3d.mesh import Mesh
from overhand_nodes.rendering3d.transforms import Array
from overhand_nodes.rendering3d.world import Texture

MAX_BONES = 56  # OpenGL 3.3 promises a vertex shader room for 64 matrices
PICTURE_UNIT, SHADOW_UNIT, REFLECTION_UNIT = range(3)


def _new(generate: Callable[..., None]) -> gl.GLuint:
    name = gl.GLuint()
    generate(1, name)
    return name


def integers(parameter: int, count: int = 1) -> list[int]:
    values = (gl.GLint * count)()
    gl.glGetIntegerv(parameter, values)
    return list(values)


def is_software() -> bool:
    """Whether OpenGL runs on the processor."""
    name = gl.gl_info.get_renderer().lower()
    return any(word in name for word in ("llvmpipe", "softpipe", "software", "swiftshader", "basic render"))


class Program:
    """The surface shader with some of its features. It is linked here because pyglet refuses shadow samplers."""

    def __init__(self, features: frozenset[str]) -> None:
        head = f"#version 330 core\n#define MAX_BONES {MAX_BONES}\n" + "".join(
            f"#define {f}\n" for f in sorted(features)
        )
        folder = resources.files(__package__)
        head += (folder / "highlight.glsl").read_text("utf-8")
        shaders = [
            Shader(head + (folder / "surface.vert").read_text("utf-8"), "vertex"),
            Shader(head + (folder / "surface.frag").read_text("utf-8"), "fragment"),
        ]
        self.name, self._locations = gl.glCreateProgram(), dict[str, int]()
        for shader in shaders:
            gl.glAttachShader(self.name, shader.id)
        gl.glLinkProgram(self.name)
        gl.glGetProgramiv(self.name, gl.GL_LINK_STATUS, linked := gl.GLint())
        if not linked.value:
            gl.glGetProgramInfoLog(self.name, 2000, None, log := ctypes.create_string_buffer(2000))
            raise RuntimeError(f"OpenGL cannot link a shader: {log.value.decode(errors='replace')}")
        gl.glUseProgram(self.name)
        for sampler, unit in ("picture", PICTURE_UNIT), ("shadow_map", SHADOW_UNIT), ("reflection", REFLECTION_UNIT):
            gl.glUniform1i(self._location(sampler), unit)

    def set(self, **uniforms: Any) -> None:
        """Numbers, tuples of three or four, and matrices as arrays. Those that this variant lacks are passed over."""
        for name, value in uniforms.items():
            if (location := self._location(name)) < 0:
                continue
            if isinstance(value, np.ndarray):
                floats = (gl.GLfloat * value.size).from_buffer(value.astype(np.float32, order="C").data)
                gl.glUniformMatrix4fv(location, value.size // 16, True, floats)
            elif isinstance(value, tuple):
                (gl.glUniform3f if len(value) == 3 else gl.glUniform4f)(location, *value)
            else:
                gl.glUniform1f(location, value)

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = gl.glGetUniformLocation(self.name, name.encode())
        return self._locations[name]


class Geometry:
    """A mesh's buffers."""

    def __init__(self, mesh: Mesh) -> None:
        count = len(mesh.positions)
        uvs = np.zeros((count, 2)) if mesh.uvs is None else mesh.uvs
        columns = [mesh.positions, mesh.normals, uvs, np.ones((count, 3)) if mesh.colours is None else mesh.colours]
        if mesh.weights is not None:
            if mesh.weights.shape[1] > MAX_BONES:
                raise ValueError(f"a mesh can have {MAX_BONES} bones, not {mesh.weights.shape[1]}")
            padded = np.pad(mesh.weights, ((0, 0), (0, 3)))
            numbers = np.argsort(-padded, axis=1, kind="stable")[:, :4]
            weights = np.take_along_axis(padded, numbers, axis=1)
            columns += [np.where(weights > 0, numbers, 0), weights / weights.sum(axis=1, keepdims=True)]
        self._array, self._indices = _new(gl.glGenVertexArrays), mesh.triangles.size
        self._buffers = vertices, indices, copies = [_new(gl.glGenBuffers) for _ in range(3)]
        gl.glBindVertexArray(self._array)
        _fill(gl.GL_ELEMENT_ARRAY_BUFFER, indices, np.ascontiguousarray(mesh.triangles, np.uint32))
        _fill(gl.GL_ARRAY_BUFFER, vertices, np.ascontiguousarray(np.concatenate(columns, axis=1), np.float32))
        _lay_out(0, [column.shape[1] for column in columns], divisor=0)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, copies)
        _lay_out(6, [4] * 4, divisor=1)

    def draw(self, transforms: Array) -> None:
        gl.glBindVertexArray(self._array)
        _fill(gl.GL_ARRAY_BUFFER, self._buffers[2], np.ascontiguousarray(transforms.swapaxes(-1, -2), np.float32))
        gl.glDrawElementsInstanced(gl.GL_TRIANGLES, self._indices, gl.GL_UNSIGNED_INT, 0, transforms.size // 16)

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, self._array)
        for buffer in self._buffers:
            gl.glDeleteBuffers(1, buffer)


def _fill(target: int, buffer: gl.GLuint, values: Array) -> None:
    gl.glBindBuffer(target, buffer)
    gl.glBufferData(target, values.nbytes, values.ctypes.data, gl.GL_DYNAMIC_DRAW)


def _lay_out(first: int, widths: list[int], divisor: int) -> None:
    for index, width in enumerate(widths):
        gl.glEnableVertexAttribArray(first + index)
        gl.glVertexAttribPointer(first + index, width, gl.GL_FLOAT, False, 4 * sum(widths), 4 * sum(widths[:index]))
        gl.glVertexAttribDivisor(first + index, divisor)


class Image:
    """A texture in OpenGL's memory."""

    def __init__(self, wrap: int = gl.GL_CLAMP_TO_EDGE) -> None:
        self.name, self._shrinking = _new(gl.glGenTextures), gl.GL_LINEAR
        self.bind(PICTURE_UNIT)
        _tune(gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
        _tune(gl.GL_TEXTURE_WRAP_S, wrap)
        _tune(gl.GL_TEXTURE_WRAP_T, wrap)

    @classmethod
    def of(cls, texture: Texture, quick: bool) -> "Image":
        image = cls(gl.GL_REPEAT if texture.repeats else gl.GL_CLAMP_TO_EDGE)
        pixels = np.ascontiguousarray(texture.pixels, np.uint8)
        layout = gl.GL_RGBA if pixels.shape[2] == 4 else gl.GL_RGB
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        _store(gl.GL_RGBA8, *texture.size, 0, layout, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        image._shrinking = gl.GL_LINEAR_MIPMAP_NEAREST if quick else gl.GL_LINEAR_MIPMAP_LINEAR
        image.blend(True)
        return image

    def blend(self, is_blended: bool) -> None:
        """Whether a pixel mixes the nearest texels or takes just one. The image must be bound."""
        _tune(gl.GL_TEXTURE_MIN_FILTER, self._shrinking if is_blended else gl.GL_NEAREST)
        _tune(gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR if is_blended else gl.GL_NEAREST)

    def bind(self, unit: int) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)

    def delete(self) -> None:
        gl.glDeleteTextures(1, self.name)


_tune = partial(gl.glTexParameteri, gl.GL_TEXTURE_2D)
_store = partial(gl.glTexImage2D, gl.GL_TEXTURE_2D, 0)


class Target:
    """Somewhere off screen to draw. Unless it is multisampled, `image` can then be read by a shader."""

    def __init__(self, size: tuple[int, int], *, samples: int = 0, depth_only: bool = False) -> None:
        self.size, self.name, self.image = size, _new(gl.glGenFramebuffers), Image()
        self._stores: list[gl.GLuint] = []
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        if depth_only:
            _store(gl.GL_DEPTH_COMPONENT32F, *size, 0, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, None)
            _tune(gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, self.image.name, 0)
            gl.glDrawBuffer(gl.GL_NONE)
            gl.glReadBuffer(gl.GL_NONE)
            return
        self._attach(gl.GL_DEPTH_ATTACHMENT, gl.GL_DEPTH_COMPONENT32F, samples)
        if samples:
            self._attach(gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA8, samples)
        else:
            _store(gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.image.name, 0)

    def _attach(self, attachment: int, layout: int, samples: int) -> None:
        self._stores.append(store := _new(gl.glGenRenderbuffers))
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, store)
        gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, layout, *self.size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, store)

    def begin(self, colour: tuple[float, ...] = (0, 0, 0, 0)) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        gl.glViewport(0, 0, *self.size)
        gl.glClearColor(*colour)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)

    def copy_to(self, framebuffer: int | gl.GLuint, left: int = 0, bottom: int = 0) -> None:
        width, height = self.size
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.name)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        place = left, bottom, left + width, bottom + height
        gl.glBlitFramebuffer(0, 0, width, height, *place, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, self.name)
        self.image.delete()
        for store in self._stores:
            gl.glDeleteRenderbuffers(1, store)
