"""The table, the chess set, the piano and the hand, where the simulation has them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from overhand_messages import physics_layout as layout
from overhand_messages.physics import Poses
from overhand_messages.scene import PhysicsView
from overhand_nodes.glove.quaternions import slerp
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.shapes import box, sheet
from overhand_nodes.rendering3d.transforms import Array, X, Z, pose, rotation, scaling, translation
from overhand_nodes.rendering3d.world import Material, Sun, Thing
from overhand_nodes.screen import chess, simulated_hand, surfaces
from overhand_nodes.screen.cameras import Cameras
from overhand_nodes.screen.user_models import UserModels, load_models

SUN = Sun((-0.5, -0.22, 0.85), (0.0, 110.0, 40.0), 560.0)
_IVORY, _EBONY = Material((0.96, 0.89, 0.74), gloss=0.55), Material((0.2, 0.155, 0.14), gloss=0.75)
_AT_REST = np.array([(*layout.square_mm(p.square), layout.BOARD_TOP_MM, 0, 0, 0, 1) for p in layout.PIECES])
_FACING = {True: np.eye(4), False: rotation(Z, 180)}
_SETS = {
    (kind, white): [number for number, piece in enumerate(layout.PIECES) if (piece.kind, piece.white) == (kind, white)]
    for kind in layout.PIECE_SHAPES
    for white in (True, False)
}


class PhysicsScene:
    def __init__(self, models: Path | None = None) -> None:
        self.cameras, self.notice = Cameras(), ""
        self._models = load_models(models) if models else UserModels()
        self._last_two: list[tuple[float, Poses]] = []

    def take(self, poses: Poses, time_s: float) -> None:
        self.cameras.follow(poses, time_s - self._last_two[-1][0] if self._last_two else 10)
        self._last_two = [*self._last_two[-1:], (time_s, poses)]

    def is_between_poses(self, time_s: float) -> bool:
        return self._progress(time_s) < 1

    def things(self, view: PhysicsView, time_s: float) -> list[Thing]:
        """The nearest first, so that the pixels behind them are spared."""
        if not self._last_two:
            return [*self._pieces(pose(_AT_REST[:, :3], _AT_REST[:, 3:]), view), _keys(None), *_furniture(view.models)]
        before, latest, progress = self._last_two[0][1], self._last_two[-1][1], self._progress(time_s)
        links = _between(before.hand, latest.hand, progress) @ scaling((-1 if latest.side == "left" else 1, 1, 1))
        return [
            simulated_hand.skinned(links) if view.look == "skin" else simulated_hand.shapes(links),
            *self._pieces(_between(before.pieces, latest.pieces, progress), view),
            *(self._models.ornaments if view.models else ()),
            _keys(latest.keys_deg),
            *_furniture(view.models),
        ]

    def _progress(self, time_s: float) -> float:
        """A screen that is faster than the poses shows the way from one to the next."""
        if len(self._last_two) < 2:
            return 1.0
        (before_s, _), (latest_s, _) = self._last_two
        return min(1.05 * (time_s - latest_s) / min(max(latest_s - before_s, 0.001), 1 / 30), 1.0)

    def _pieces(self, transforms: Array, view: PhysicsView) -> list[Thing]:
        things = []
        for (kind, white), numbers in _SETS.items():
            material, placed = _IVORY if white else _EBONY, transforms[numbers] @ _FACING[white]
            if not view.models:
                things.append(Thing(chess.collision_shape(kind), material, placed))
            elif parts := self._models.pieces.get((kind, white)):
                things += [replace(part, transform=placed) for part in parts]
            elif parts := self._models.pieces.get((kind, None)):
                things += [Thing(p.mesh, replace(p.material, colour=material.colour), placed) for p in parts]
            else:
                things.append(Thing(chess.piece(kind), material, placed))
        return things


def _between(before: Array, after: Array, progress: float) -> Array:
    positions = before[:, :3] + (after[:, :3] - before[:, :3]) * progress
    turns = zip(before[:, 3:].tolist(), after[:, 3:].tolist(), strict=True)
    return pose(positions, [slerp(start, end, progress) for start, end in turns])


def _solid(shape: layout.Box, rounding: float) -> Mesh:
    return box(shape.size_mm, rounding).moved(translation(shape.centre_mm))


def _keys(angles_deg: Array | None) -> Thing:
    hinges = np.array([key.hinge_mm for key in layout.KEYS])
    turns = rotation(X, np.zeros(len(hinges)) if angles_deg is None else angles_deg)
    return Thing(_keyboard(), Material(gloss=0.3), bones=translation(hinges) @ turns @ translation(-hinges))


@cache
def _keyboard() -> Mesh:
    def keys(rounding: float) -> Iterator[Mesh]:
        for number, key in enumerate(layout.KEYS):
            colour = (0.11, 0.11, 0.12) if key.black else (0.98, 0.97, 0.93)
            yield _solid(key.box, rounding).painted(colour).bound(number, len(layout.KEYS))

    return replace(merge(*keys(2)), rough=merge(*keys(0)))


@cache
def _furniture(is_textured: bool) -> list[Thing]:
    (x, y, z), (width, depth, height) = layout.TABLE
    corners = [(x + a * (width / 2 - 60), y + b * (depth / 2 - 60), z - 370) for a in (-1, 1) for b in (-1, 1)]
    legs = merge(*(_solid(layout.Box(corner, (60, 60, 720 - height)), 4) for corner in corners))
    top = sheet(*layout.BOARD.size_mm[:2]).moved(translation((*layout.BOARD.centre_mm[:2], layout.BOARD_TOP_MM)))
    edge = _solid(layout.BOARD, 0)
    edge = replace(edge, triangles=edge.triangles[abs(edge.normals[edge.triangles[:, 0], 2]) < 0.5])
    wood = Material(texture=surfaces.wood()) if is_textured else Material((0.5, 0.42, 0.36))
    case = merge(*(_solid(part, 4) for part in layout.PIANO_CASE))
    return [
        Thing(case, Material((0.33, 0.08, 0.07), gloss=0.3)),
        Thing(top, Material(texture=surfaces.chessboard(), mirror=0.45), casts_shadow=False),
        Thing(edge, Material((0.1, 0.19, 0.17), two_sided=True), reflected=False),
        Thing(_solid(layout.TABLE, 5), wood, casts_shadow=False, reflected=False),
        Thing(legs, Material((0.33, 0.22, 0.14), shadowed=False), casts_shadow=False, reflected=False),
    ]
