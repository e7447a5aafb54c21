"""The node that stands in for a depth camera, with somebody under it who wants to shake hands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from overhand_nodes.simulator.rig_node import RigNode

if TYPE_CHECKING:
    from overhand_nodes.simulator.performer import Performer
    from overhand_nodes.simulator.things import Drawable


class SimulatedGuest(RigNode):
    """A simulated camera over a person who holds a hand out to the dealer, shakes it and takes it back."""

    def setup(self) -> None:
        super().setup()
        self._person: Performer | None = None

    def things_at(self, time_s: float) -> list[Drawable]:
        from overhand_nodes.simulator import performances, poses

        if (table := self.scanned) is None:
            return []
        person = self._person = self._person or self.performer_at(table, table.seats[len(table.seats) // 2])
        if time_s >= person.end_s:
            person.begin(time_s)
            held_out = [person.posed(person.place(0, 115), poses.FLAT_THUMB_OUT, up, roll_deg=35) for up in (110, 230)]
            performances.go(person, held_out[0])
            person.wait(1.8)
            for arm in held_out[::-1] * 3:
                person.move(arm, 0.32)
            person.wait(0.3)
            performances.withdraw(person)
            person.wait(2.0)
        return person.things_at(time_s, body=False)
