"""What there is to draw. Meshes and textures last; things and worlds are cheap, and are made anew for each frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from overhand_messages.units import Vec3
from overhand_nodes.rendering3d.mesh import Mesh
from overhand_nodes.rendering3d.transforms import Array

#: Red, green and blue, from 0 to 1.
Colour = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: Array  # bytes, (rows from the top, columns, 3 or 4); with 4 it is see-through
    repeats: bool = False
    is_grain: bool = False  # like wood or stone, which software may sample unblended at a third of the cost

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


@dataclass(frozen=True)
class Material:
    colour: Colour = (1.0, 1.0, 1.0)
    texture: Texture | None = None
    crop: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # the texture's left, top, width and height in use
    gloss: float = 0.0  # 0 is matt, and 1 has a small, bright highlight
    mirror: float = 0.0  # how much it reflects. It must lie level, and a world's mirrors all at one height
    mirror_depth_mm: float = 1000.0  # the height above it at which reflections have faded away
    opacity: float = 1.0
    lit: bool = True  # otherwise it shows its colours as they are
    shadowed: bool = True  # whether shadows fall on it
    two_sided: bool = False

    @property
    def is_see_through(self) -> bool:
        return self.opacity < 1 or (self.texture is not None and self.texture.pixels.shape[2] == 4)


@dataclass(frozen=True, eq=False)
class Thing:
    mesh: Mesh
    material: Material = Material()
    transform: Array = field(default_factory=lambda: np.eye(4))  # or (copies, 4, 4), drawn in one call
    bones: Array | None = None  # (bones, 4, 4): what takes each from where the mesh has it to where it is
    casts_shadow: bool = True
    reflected: bool = True  # whether it shows in mirrors

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether its transform turns it inside out, as for a left hand. Its copies must agree."""
        return bool(np.linalg.det(self.transform.reshape(-1, 4, 4)[:1]).sum() < 0)


@dataclass(frozen=True)
class Sun:
    toward: Vec3 = (-0.45, -0.5, 0.85)
    #: The sphere within which shadows are cast. The smaller it is, the sharper they are.
    centre_mm: Vec3 = (0.0, 0.0, 0.0)
    reach_mm: float = 1000.0


@dataclass(frozen=True, eq=False)
class World:
    things: Sequence[Thing]  # see-through ones are drawn after the others, in this order
    sun: Sun = Sun()
    background: Colour = (0.09, 0.10, 0.13)
    shadows: bool = True
    reflections: bool = True
