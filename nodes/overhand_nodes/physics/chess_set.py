"""The board and its pieces."""

import math
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from overhand_messages.physics_layout import BOARD, BOARD_TOP_MM, PIECE_SHAPES, PIECES, PieceShape, square_mm
from overhand_messages.units import Quaternion, Vec3
from overhand_nodes.glove.quaternions import IDENTITY, rotate
from overhand_nodes.physics.bullet import Bullet, metres

#: Pieces are weighted at the foot, as good ones are. Bullet places a body by its centre of mass.
BALANCE_MM = 10.0
_MASS_KG = 0.04
_MARGIN_MM = 1.0  # which Bullet adds around a hull
_FACETS = 10


def head_mm(shape: PieceShape) -> float:
    """The height of the head's centre."""
    return shape.height_mm - shape.head_radius_mm


class ChessSet:
    def __init__(self, bullet: Bullet) -> None:
        self._bullet = bullet
        bullet.add_fixed_box(BOARD, friction=0.5)
        with tempfile.TemporaryDirectory() as folder:
            shapes = {kind: self._shape(shape, Path(folder, f"{kind}.obj")) for kind, shape in PIECE_SHAPES.items()}
            self.bodies: list[int] = [
                bullet.createMultiBody(_MASS_KG, shapes[piece.kind], useMaximalCoordinates=True) for piece in PIECES
            ]
        for number, body in enumerate(self.bodies):
            bullet.changeDynamics(
                body,
                -1,
                lateralFriction=0.6,
                linearDamping=0.2,
                angularDamping=0.6,
                activationState=bullet.ACTIVATION_STATE_ENABLE_SLEEPING,
            )
            self.put(number, (*square_mm(PIECES[number].square), BOARD_TOP_MM))

    def put(self, piece: int, foot_mm: Vec3, turn: Quaternion = IDENTITY) -> None:
        centre_mm = np.add(foot_mm, rotate(turn, (0.0, 0.0, BALANCE_MM)))
        self._bullet.resetBasePositionAndOrientation(self.bodies[piece], metres(centre_mm), turn)
        self.wake(piece)

    def wake(self, piece: int) -> None:
        self._bullet.changeDynamics(self.bodies[piece], -1, activationState=self._bullet.ACTIVATION_STATE_WAKE_UP)

    def pose(self, piece: int) -> tuple[Vec3, Quaternion]:
        """Of the middle of its foot."""
        (x, y, z), turn = self._bullet.getBasePositionAndOrientation(self.bodies[piece])
        across, ahead, up = rotate(turn, (0.0, 0.0, BALANCE_MM))
        return (1000 * x - across, 1000 * y - ahead, 1000 * z - up), turn

    def poses(self) -> NDArray[np.float32]:
        return np.array([(*foot, *turn) for foot, turn in map(self.pose, range(len(PIECES)))], np.float32)

    def _shape(self, shape: PieceShape, cone: Path) -> int:
        """PyBullet takes a compound's hull only from a file."""
        rings = ((shape.foot_radius_mm, _MARGIN_MM), (shape.neck_radius_mm, head_mm(shape)))
        lines = [
            f"v {(radius - _MARGIN_MM) * math.cos(angle)} {(radius - _MARGIN_MM) * math.sin(angle)} {z - BALANCE_MM}"
            for radius, z in rings
            for angle in np.arange(_FACETS) * math.tau / _FACETS
        ]
        lines += [f"f {n + 1} {(n + 1) % _FACETS + 1} {_FACETS + n + 1}" for n in range(_FACETS)]
        cone.write_text("\n".join(lines) + "\n")
        return int(
            self._bullet.createCollisionShapeArray(
                shapeTypes=[self._bullet.GEOM_MESH, self._bullet.GEOM_SPHERE],
                fileNames=[str(cone), ""],
                meshScales=[metres((1, 1, 1))] * 2,
                radii=metres((0, shape.head_radius_mm)),
                collisionFramePositions=[(0, 0, 0), metres((0, 0, head_mm(shape) - BALANCE_MM))],
            )
        )
