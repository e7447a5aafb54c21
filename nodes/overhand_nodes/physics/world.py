"""The whole scene, stepped in fixed steps."""

import numpy as np
from numpy.typing import NDArray

from overhand_messages.glove import BENT, Bends
from overhand_messages.physics import Poses
from overhand_messages.physics_layout import TABLE, Box
from overhand_nodes.physics.bullet import STEP_S, Bullet
from overhand_nodes.physics.chess_set import ChessSet
from overhand_nodes.physics.grasp import Grasp
from overhand_nodes.physics.hand import Hand
from overhand_nodes.physics.piano import Piano
from overhand_nodes.physics.reach import Aim, Side

_FLOOR = Box((0.0, 0.0, -850.0), (2e4, 2e4, 200.0))
#: Between the board and the piano, by the palm's y, the thumb comes up: it would strike the key beside the finger's.
_THUMB_LIFTS = ((190.0, 225.0), (1.0, 0.25))
_ENTRY_MM = 260.0  # a new hand starts this high, clear of everything


class World:
    def __init__(self, aim: Aim, bends: Bends, side: Side = "right") -> None:
        """With the pieces set up for a game."""
        self._bullet = bullet = Bullet()
        bullet.setGravity(0, 0, -9.81)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=STEP_S,
            numSolverIterations=40,
            contactERP=0.35,
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
        )
        bullet.add_fixed_box(TABLE, friction=0.5)
        bullet.add_fixed_box(_FLOOR, friction=1.0)
        self.chess_set, self._piano = ChessSet(bullet), Piano(bullet)
        self._bends, self._owed_s = bends, 0.0
        #: What the fingers make for, which is less than the glove's bends while they squeeze a piece.
        self.driven_bends = bends
        self._add_hand(_above(aim), side)

    def close(self) -> None:
        self._bullet.disconnect()

    def restore(self, pieces: NDArray[np.float32], palm: NDArray[np.float32]) -> None:
        """Put things where rows of `Poses` had them. Fingers that were around a piece take hold of it again."""
        for number, row in enumerate(pieces.tolist()):
            self.chess_set.put(number, tuple(row[:3]), tuple(row[3:]))
        row = palm.tolist()
        self._replace_hand(Aim(tuple(row[:3]), tuple(row[3:])), self._hand.side)

    def advance(self, elapsed_s: float, aim: Aim, bends: Bends, side: Side = "right") -> list[int]:
        """Let time pass while the hand makes for a pose. Returns the notes that sounded."""
        if side != self._hand.side:
            self._replace_hand(_above(aim), side)
        self._bends = bends
        self.driven_bends = bends = self._grasp.update(bends)
        opposition = 1.0 if self._grasp.is_holding else float(np.interp(aim.position_mm[1], *_THUMB_LIFTS))
        self._hand.bend(bends, opposition)
        steps = round((self._owed_s + elapsed_s) / STEP_S)
        self._owed_s += elapsed_s - steps * STEP_S
        notes = []
        for _ in range(steps):
            self._hand.follow(aim, STEP_S)
            self._bullet.stepSimulation()
            notes += self._piano.listen()
        return notes

    def poses(self, *, tracked: bool = True) -> Poses:
        keys_deg, grip = np.array(self._piano.angles_deg, np.float32), sum(self._bends[1:]) / 4 / BENT
        return Poses(self._hand.poses(), self.chess_set.poses(), keys_deg, grip, self._hand.side, tracked)

    def _add_hand(self, start: Aim, side: Side) -> None:
        self._hand = Hand(self._bullet, side, start, self._bends)
        self._grasp = Grasp(self._bullet, self.chess_set, self._hand)

    def _replace_hand(self, start: Aim, side: Side) -> None:
        self._grasp.let_go()
        self._hand.remove()
        self._add_hand(start, side)


def _above(aim: Aim) -> Aim:
    x, y, z = aim.position_mm
    return Aim((x, y, max(z, _ENTRY_MM)), aim.orientation)
