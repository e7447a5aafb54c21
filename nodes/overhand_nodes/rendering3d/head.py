"""An adult's head. Its frame is midway between the eyes' centres; it faces -y, with z up."""

from dataclasses import replace
from functools import cache

import numpy as np

from overhand_nodes.rendering3d.hand_skin import TAN
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.sculpt import Clay, egg, limb
from overhand_nodes.rendering3d.shapes import arc, capsule, lathe
from overhand_nodes.rendering3d.transforms import Array, X, rotation, smoothstep, translation
from overhand_nodes.rendering3d.world import Colour, Material

EYE_RADIUS_MM = 16.0
EYES_MM = ((-32.0, 0.0, 0.0), (32.0, 0.0, 0.0))
NECK_MM = (0.0, 68.0, -85.0)  # what it turns about
EYE = Material(gloss=0.95, shadowed=False)


@cache
def head(tone: Colour = TAN, hair: Colour = (0.27, 0.17, 0.11), cell_mm: float = 5.0) -> Mesh:
    """Without its eyeballs. Draw it with `hand_skin.SKIN`; larger cells give fewer triangles."""
    clay = _face()
    face = clay.mesh(cell_mm)
    x, y, z = face.positions.T
    lips = smoothstep(1.25, 0.8, np.hypot(x / 25, (z + 69 - x * x / 130) / 8.5)) * (y < 10)
    cheeks = smoothstep(30, 0, np.hypot(np.abs(x) - 43, z + 36)) * (y < 40)
    shade = np.outer(1 - clay.openness(face, 8), (0.22, 0.33, 0.35))
    colours = np.multiply(tone, 1 - np.outer(lips, (0.08, 0.22, 0.16)) - np.outer(cheeks, (0, 0.09, 0.07)) - shade)
    brows = [
        _line(np.array([(13, -17, 21), (27, -17, 26), (41, -12, 26), (52, -2, 21)]), side, 2.8) for side in (-1, 1)
    ]
    smile = [
        _line(np.array([(0, -20.5, -69), (11, -18, -68), (20, -13, -66), (26, -7.5, -63)]), s, 1.1) for s in (-1, 1)
    ]
    whole = merge(
        face.painted(colours),
        merge(_hair().mesh(1.7 * cell_mm), *brows).painted(hair),
        merge(*smile).painted(np.multiply(tone, (0.55, 0.33, 0.33))),
        *(_lids(tone).moved(translation(centre)) for centre in EYES_MM),
    )
    return replace(whole, rough=merge(clay.mesh(10).painted(tone), _hair().mesh(14).painted(hair)))


@cache
def eyeball(iris: Colour = (0.22, 0.47, 0.62)) -> Mesh:
    """Centred on the origin, looking along -y. Draw it with `EYE`."""
    bands = [(-30, 58, (0.97, 0.96, 0.94)), (58, 61, np.multiply(iris, 0.4)), (61, 77, iris), (77, 90, (0.02,) * 3)]
    parts = [lathe(arc(EYE_RADIUS_MM, 0, start, end, 4)).painted(colour) for start, end, colour in bands]
    return merge(*parts).moved(rotation(X, 90))


def _face() -> Clay:
    clay = Clay()
    clay.add(egg((0, 68, 28), (73, 88, 80)))
    clay.add(egg((0, 44, -32), (63, 57, 68)), 18)
    clay.add(egg((0, 6, -93), (26, 18, 16)), 20)  # the chin
    clay.add(limb((0, 74, -50), (0, 80, -135), 42, 41), 10)
    for side in (-1, 1):
        clay.add(limb((side * 47, 58, -60), (side * 18, 16, -90), 15, 14), 16)  # the jaw
        clay.add(egg((side * 38, 14, -32), (20, 20, 20)), 14)
        clay.add(limb((side * 12, -4, 24), (side * 44, 6, 24), 10, 10), 12)  # the brow
        clay.carve(egg((side * 32, -12, 1), (19, 13, 13)), 9)
        clay.add(egg((side * 73, 70, -8), (8, 16, 26)), 4)
        clay.carve(egg((side * 81, 66, -8), (6, 9, 16)), 3)
        clay.add(egg((side * 11, -17, -41), (7.5, 8, 6.5)), 4)  # the nostril's wing
    clay.add(limb((0, -8, 8), (0, -27, -36), 6, 9), 8)
    clay.add(egg((0, 4, -66), (29, 20, 20)), 10)
    clay.add(egg((0, -13, -64.5), (19, 8, 4.6)), 4)
    clay.add(egg((0, -12, -73), (17, 8.5, 5.2)), 3)
    return clay


def _hair() -> Clay:
    clay = Clay()
    clay.add(egg((0, 76, 38), (80, 92, 80)))
    clay.add(egg((0, 112, -8), (62, 52, 52)), 15)
    clay.carve(egg((0, 0, -8), (90, 78, 76)), 8)
    for start, end in ((30, 10, 82), (-48, 14, 66)), ((30, 22, 98), (-52, 36, 84)), ((44, 16, 76), (62, 40, 58)):
        clay.add(limb(start, end, 16, 12), 14)
    return clay


def _lids(tone: Colour) -> Mesh:
    radius = EYE_RADIUS_MM + 1
    lashes = lathe([(radius - 2, -1), (radius + 0.6, -1), (radius + 0.4, 0.6)]).painted((0.16, 0.1, 0.08))
    lid = lathe(arc(radius, 0, 0, 90, 5)).painted(np.multiply(tone, (0.95, 0.9, 0.9)))
    return merge(merge(lid, lashes).moved(rotation(X, -29)), lid.moved(rotation(X, 212)))


def _line(points: Array, side: int, radius: float) -> Mesh:
    points = points * (side, 1, 1)
    return merge(*(capsule(points[i], points[i + 1], radius, sides=8) for i in range(len(points) - 1)))
