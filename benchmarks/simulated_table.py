"""Simulated people in front of the real scanner, vision and gesture nodes, for benchmarks and tests."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from overhand.node import Context
from overhand.testing import Bench
from overhand_messages import Action
from overhand_nodes.simulator.performer import Performer, Style
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Faults

FPS = 30
SCAN_FRAMES = 45


class SimulatedTable:
    def __init__(self, bench: Bench, scene: Scene) -> None:
        self.bench, self._scene, self._frame = bench, scene, 0
        self.watch({}, SCAN_FRAMES / FPS)
        self.table = bench.sent("table")[-1]
        self.seats = [seat.number for seat in self.table.seats]

    @property
    def now_s(self) -> float:
        return self._frame / FPS

    def person_at(self, number: int, style: Style, rng: np.random.Generator) -> Performer:
        """Somebody at one of the seats that the scanner laid out."""
        rig = self._scene.rig
        place = rig.point_at(next(seat.pixel for seat in self.table.seats if seat.number == number))
        dealer = rig.point_at(self.table.dealer_pixel)
        person = Performer(place, dealer, style, rng, edge_mm=place[1] + rig.table_mm[1] / 2)
        person.begin(self.now_s)
        return person

    def watch(self, people: dict[int, Performer], until_s: float | None = None) -> list[tuple[float, Action]]:
        """Film until a time, or until everybody has finished. Returns the actions and their times."""
        until_s = max(person.end_s for person in people.values()) if until_s is None else until_s
        for _ in range(math.ceil((until_s - self.now_s) * FPS)):
            things = [thing for person in people.values() for thing in person.things_at(self.now_s)]
            self.bench.send("depth", self._scene.render(things, self.now_s), self.now_s)
            self._frame += 1
        times_s = [packet.header.origin_ns / 1e9 for packet in self.bench.packets["actions"]]
        actions = list(zip(times_s, self.bench.sent("actions"), strict=True))
        self.bench.packets["actions"].clear()
        return actions


@contextmanager
def simulated_table(
    rig: Rig, seed: int, vision: str = "vision", faults: Faults | None = None
) -> Iterator[SimulatedTable]:
    graph = str(Path(__file__).with_name("gesture_chain.yaml"))
    with (
        tempfile.TemporaryDirectory() as home,
        Bench.of_graph(graph, Context(seed, Path(home)), use=[f"vision={vision}"]) as bench,
    ):
        yield SimulatedTable(bench, Scene(rig, faults, seed))
