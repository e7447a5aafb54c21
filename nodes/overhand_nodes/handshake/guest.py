"""The node that stands in for a depth camera, with somebody under it whose bare hand plays the glove."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from overhand import optional
from overhand_messages.physics import Poses
from overhand_messages.physics_layout import PIECES, square_mm
from overhand_messages.units import Vec2
from overhand_nodes.simulator.rig_node import RigNode

if TYPE_CHECKING:
    from overhand_nodes.simulator.performer import Performer
    from overhand_nodes.simulator.things import Drawable

_PAWN = [piece.square for piece in PIECES].index("e2")
_BACK_OF_HAND_MM = 14.0  # over the palm's middle. It is what the camera sees


class SimulatedGuest(RigNode):
    """A simulated camera over a person who shakes the dealer's hand, or moves a pawn, again and again."""

    does: Literal["handshake", "chess"] = "handshake"  # `chess` takes the king's pawn two squares on, and back

    def setup(self) -> None:
        super().setup()
        self._person: Performer | None = None
        self._pawn_mm = square_mm("e2")

    @optional
    def on_poses(self, message: Poses) -> None:
        x, y = message.pieces[_PAWN, :2].tolist()
        self._pawn_mm = x, y

    def things_at(self, time_s: float) -> list[Drawable]:
        if (table := self.scanned) is None:
            return []
        person = self._person = self._person or self.performer_at(table, table.seats[len(table.seats) // 2])
        if time_s >= person.end_s:
            person.begin(time_s)
            if self.does == "handshake":
                _shake(person)
            else:
                _move_pawn(person, self._pawn_mm)
        return person.things_at(time_s, body=False)


def _shake(person: Performer) -> None:
    from overhand_nodes.simulator import performances, poses

    held_out = [person.posed(person.place(0, 115), poses.FLAT_THUMB_OUT, up, roll_deg=35) for up in (110, 230)]
    performances.go(person, held_out[0])
    person.wait(1.8)
    for arm in held_out[::-1] * 3:
        person.move(arm, 0.32)
    person.wait(0.3)
    performances.withdraw(person)
    person.wait(2.0)


def _move_pawn(person: Performer, pawn_mm: Vec2) -> None:
    """The simulated glove's script, with a fist for its pinch."""
    from overhand_nodes.glove import bare_hand
    from overhand_nodes.physics.performances import SHUT_PINCH, carry
    from overhand_nodes.simulator import performances, poses

    arm = person.posed(person.place(0, 0), poses.OPEN, 150)
    performances.go(person, arm)
    start, end = sorted(("e2", "e4"), key=lambda square: math.dist(square_mm(square), pawn_mm))
    off_centre_mm = pawn_mm[0] - square_mm(start)[0], pawn_mm[1] - square_mm(start)[1], 0.0
    for step in carry("pawn", start, end, (off_centre_mm, (0.0, 0.0, 0.0))):
        if step.cursor:
            right_mm, ahead_mm, up_mm = bare_hand.palm_mm(step.cursor)
            arm = replace(arm, palm_mm=(*person.place(right_mm, ahead_mm), up_mm - _BACK_OF_HAND_MM))
        if step.bends:
            arm = replace(arm, pose=poses.FIST if step.bends == SHUT_PINCH else poses.OPEN)
        person.move(arm, step.seconds)
        if step.bends and not step.cursor:
            person.wait(0.5)  # for the fingers to be counted, and the pinch to follow
