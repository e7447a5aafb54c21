"""OpenGL's copies of what a renderer draws, each made when it is first wanted and freed when it no longer is."""

import weakref
from typing import Any, TypeVar

from overhand_nodes.rendering3d import gpu
from overhand_nodes.rendering3d.mesh import Mesh
from overhand_nodes.rendering3d.world import Texture

Copy = TypeVar("Copy", gpu.Geometry, gpu.Image)


class Store:
    def __init__(self, quick: bool) -> None:
        self._quick = quick
        self._programs: dict[frozenset[str], gpu.Program] = {}
        self._geometries = weakref.WeakKeyDictionary[Mesh, gpu.Geometry]()
        self._images = weakref.WeakKeyDictionary[Texture, gpu.Image]()
        self._unused: list[gpu.Geometry | gpu.Image] = []
        self._targets: dict[tuple[str, int, int], gpu.Target] = {}

    def program(self, features: frozenset[str]) -> gpu.Program:
        if features not in self._programs:
            self._programs[features] = gpu.Program(features)
        return self._programs[features]

    def free_unused(self) -> None:
        while self._unused:
            self._unused.pop().delete()

    def free_targets(self, purpose: str) -> None:
        for key in [key for key in self._targets if key[0] == purpose]:
            self._targets.pop(key).delete()

    def geometry(self, mesh: Mesh) -> gpu.Geometry:
        if mesh not in self._geometries:
            self._geometries[mesh] = self._kept_while(mesh, gpu.Geometry(mesh))
        return self._geometries[mesh]

    def image(self, texture: Texture) -> gpu.Image:
        if texture not in self._images:
            self._images[texture] = self._kept_while(texture, gpu.Image.of(texture, self._quick))
        return self._images[texture]

    def _kept_while(self, original: object, copy: Copy) -> Copy:
        """Deleting waits for the next frame, when the context is sure to be current."""
        weakref.finalize(original, self._unused.append, copy)
        return copy

    def target(self, purpose: str, size: tuple[int, int], **options: Any) -> gpu.Target:
        """The most recently used are kept, so that resizing a window leaves nothing behind."""
        key = (purpose, *size)
        self._targets[key] = self._targets.pop(key) if key in self._targets else gpu.Target(size, **options)
        if len(self._targets) > 12:
            self._targets.pop(next(iter(self._targets))).delete()
        return self._targets[key]
