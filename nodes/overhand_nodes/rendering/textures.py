"""Textures and framebuffers. Import this only once a surface is open."""

import numpy as np
from numpy.typing import NDArray
from pyglet import gl

from overhand_nodes.rendering.images import Box


class Texture:
    """An RGBA texture. Its row 0 is the first row of the arrays written to it."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.id = size, gl.GLuint()
        gl.glGenTextures(1, self.id)
        self.bind()
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        for name in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, gl.GL_LINEAR)
        for name in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, gl.GL_CLAMP_TO_EDGE)

    def bind(self) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.id)

    def write(self, image: NDArray[np.uint8], column: int = 0, row: int = 0) -> None:
        """Copy in a grey, RGB or RGBA image."""
        image = np.ascontiguousarray(np.dstack([image] * 3) if image.ndim == 2 else image, np.uint8)
        height, width, channels = image.shape
        layout = {3: gl.GL_RGB, 4: gl.GL_RGBA}[channels]
        self.bind()
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, column, row, width, height, layout, gl.GL_UNSIGNED_BYTE, image.ctypes.data
        )

    def delete(self) -> None:
        gl.glDeleteTextures(1, self.id)


class Layer:
    """A texture that can be drawn into and copied from. It leaves itself bound, so bind your target afterwards."""

    def __init__(self, size: tuple[int, int], has_depth: bool = False) -> None:
        self.size, self.texture, self.id, self._depth = size, Texture(size), gl.GLuint(), gl.GLuint()
        gl.glGenFramebuffers(1, self.id)
        self.bind()
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.id, 0)
        if has_depth:
            gl.glGenRenderbuffers(1, self._depth)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH_COMPONENT24, *size)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth)

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.id)
        gl.glViewport(0, 0, *self.size)

    def corners(self, box: Box | None = None) -> tuple[int, int, int, int]:
        """A box measured from the top left as OpenGL's x0, y0, x1, y1, which are measured from the bottom left."""
        left, top, width, height = box or (0, 0, *self.size)
        return left, self.size[1] - top - height, left + width, self.size[1] - top

    def copy_from(self, other: "Layer", box: Box | None = None) -> None:
        """Copy a part of a layer of the same size, which in software costs far less than drawing its texture."""
        self.bind()
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, other.id)
        gl.glBlitFramebuffer(*self.corners(box), *self.corners(box), gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, self.id)
        gl.glDeleteRenderbuffers(1, self._depth)
        self.texture.delete()
