"""Objects on the table. Everything that the simulator draws is made of tapered capsules."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from overhand_messages.units import Vec2

#: A row for each capsule: x, y, z and radius of one end, the same of the other, and its reflectance in infrared.
Shapes = NDArray[np.float64]
SKIN, CLOTH, HAIR, GLASS, DARK_CLOTH = 0.6, 0.5, 0.15, 0.1, 0.04


class Drawable(Protocol):
    @property
    def shapes(self) -> Shapes: ...


@dataclass(frozen=True, eq=False)
class Thing:
    shapes: Shapes


def glass(at_mm: Vec2, lifted_mm: float = 0.0, height_mm: float = 110.0, radius_mm: float = 35.0) -> Thing:
    """A half-full glass, whose wall returns little light."""
    (x, y), top, foot = at_mm, lifted_mm + height_mm, 0.8 * radius_mm
    rows = [[x, y, lifted_mm + foot, foot, x, y, lifted_mm + foot + 1, foot, CLOTH]]
    for angle in np.linspace(0, math.tau, 20, endpoint=False):
        cos, sin = math.cos(angle), math.sin(angle)
        rim = x + (radius_mm - 5) * cos, y + (radius_mm - 5) * sin, top - 5
        rows.append([x + (foot - 5) * cos, y + (foot - 5) * sin, lifted_mm + 5, 5.0, *rim, 5.0, GLASS])
    return Thing(np.array(rows))


def slab(at_mm: Vec2, size_mm: tuple[float, float, float] = (150.0, 72.0, 10.0), heading_deg: float = 0.0) -> Thing:
    """Something flat with rounded edges: by default a phone; (220, 150, 30) is a book."""
    length, width, height = size_mm
    radius, heading = min(size_mm) / 2, math.radians(heading_deg)
    along, across = np.array([math.cos(heading), math.sin(heading)]), np.array([-math.sin(heading), math.cos(heading)])
    reach, top = along * (length / 2 - radius), height - radius
    offsets = np.linspace(radius - width / 2, width / 2 - radius, math.ceil(2 * width / radius))
    middles = [np.add(at_mm, across * offset) for offset in offsets]
    return Thing(np.array([[*(mid - reach), top, radius, *(mid + reach), top, radius, CLOTH] for mid in middles]))
