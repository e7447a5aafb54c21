"""Holding a piece, which hard capsules and a noisy glove cannot do by friction alone as soft fingertips would."""

from dataclasses import dataclass

import numpy as np

from overhand_messages.glove import Bends
from overhand_messages.physics_layout import PIECE_SHAPES, PIECES
from overhand_nodes.glove.quaternions import IDENTITY, Z, inverse, normalised, product, rotate
from overhand_nodes.physics.bullet import Bullet, metres
from overhand_nodes.physics.chess_set import BALANCE_MM, ChessSet, head_mm
from overhand_nodes.physics.hand import FINGER_LINKS, THUMB_LINKS, Hand
from overhand_nodes.physics.skeleton import PINCH_OPEN

_PAD_MM = 4.0  # how far a fingertip's flesh would reach
_HOLD_N = 2.0
_SLIP_MM = 30.0
_LETTING_GO = 3.0  # how much straighter than when it took hold the index must be
_NEARLY_UPRIGHT = 0.7  # the cosine of the tilt


@dataclass(frozen=True)
class _Hold:
    piece: int
    constraint: int
    bends: Bends  # when it began
    place_mm: tuple[float, float, float]  # of the piece's head, in the palm's frame


class Grasp:
    """Once the thumb and a finger both touch a piece, a weak link keeps it between them until the index opens."""

    def __init__(self, bullet: Bullet, chess_set: ChessSet, hand: Hand) -> None:
        self._bullet, self._set, self._hand = bullet, chess_set, hand
        self._hold: _Hold | None = None

    @property
    def is_holding(self) -> bool:
        return self._hold is not None

    def update(self, bends: Bends) -> Bends:
        """Take hold or let go. Returns the bends to drive to: fingers that hold something squeeze no further."""
        if self._hold and (bends[1] < self._hold.bends[1] - _LETTING_GO or self._has_slipped(self._hold)):
            self.let_go()
        elif not self._hold and bends[1] > PINCH_OPEN + _LETTING_GO and (piece := self._pinched()) is not None:
            self._take(piece, bends)
        if not self._hold:
            return bends
        self._set.wake(self._hold.piece)
        thumb, index, middle, ring, little = map(min, bends, self._hold.bends)
        return thumb, index, middle, ring, little

    def let_go(self) -> None:
        if self._hold:
            self._bullet.removeConstraint(self._hold.constraint)
            self._hold = None

    def _pinched(self) -> int | None:
        thumb_tip = max(THUMB_LINKS)
        low, high = self._bullet.getAABB(self._hand.body, thumb_tip)
        nearby = self._bullet.getOverlappingObjects(np.subtract(low, _PAD_MM / 1000), np.add(high, _PAD_MM / 1000))
        for body in sorted({body for body, _ in nearby or ()} & {*self._set.bodies}):
            touching = {point[3] for point in self._bullet.getClosestPoints(self._hand.body, body, _PAD_MM / 1000)}
            if touching & THUMB_LINKS and touching & FINGER_LINKS:
                return self._set.bodies.index(body)
        return None

    def _head_in_palm_mm(self, piece: int) -> tuple[float, float, float]:
        (palm_mm, palm_turn), (foot_mm, turn) = self._hand.palm(), self._set.pose(piece)
        head = rotate(turn, (0.0, 0.0, head_mm(PIECE_SHAPES[PIECES[piece].kind])))
        return rotate(inverse(palm_turn), tuple(np.add(foot_mm, head) - palm_mm))

    def _has_slipped(self, hold: _Hold) -> bool:
        return bool(np.linalg.norm(np.subtract(self._head_in_palm_mm(hold.piece), hold.place_mm)) > _SLIP_MM)

    def _take(self, piece: int, bends: Bends) -> None:
        turn = self._set.pose(piece)[1]
        if rotate(turn, Z)[2] > _NEARLY_UPRIGHT:  # it hangs straight, by its weight
            turn = normalised((0.0, 0.0, turn[2], turn[3]))
        place_mm = self._head_in_palm_mm(piece)
        constraint = self._bullet.createConstraint(
            self._hand.body,
            -1,
            self._set.bodies[piece],
            -1,
            self._bullet.JOINT_FIXED,
            (0, 0, 0),
            metres(place_mm),
            metres((0, 0, head_mm(PIECE_SHAPES[PIECES[piece].kind]) - BALANCE_MM)),
            product(inverse(self._hand.palm()[1]), turn),
            IDENTITY,
        )
        self._bullet.changeConstraint(constraint, maxForce=_HOLD_N)
        self._hold = _Hold(piece, constraint, bends, place_mm)
