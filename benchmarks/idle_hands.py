"""Actions from four simulated people who only fidget, rest and drink as the sensor drifts, beside the baseline."""

import argparse
from collections.abc import Iterator

import numpy as np

from benchmarks.simulated_table import SimulatedTable, simulated_table
from overhand_messages import Action
from overhand_nodes.simulator import performances
from overhand_nodes.simulator.performer import Style
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.sensor import Faults

DRIFT_MM = 5.0
SPELL_S = 30.0


def drifting(seconds: float) -> Faults:
    """A sensor that drifts by `DRIFT_MM` within this time, however short it is."""
    return Faults(drift_mm=DRIFT_MM / 0.95, warm_up_s=seconds / 3)


def idle(table: SimulatedTable, seconds: float, rng: np.random.Generator) -> Iterator[tuple[float, Action]]:
    """Each spell brings new people, and each of them reaches for a glass once."""
    until_s = table.now_s + seconds
    while table.now_s < until_s:
        people = {seat: table.person_at(seat, Style.random(rng), rng) for seat in table.seats}
        spell_s = min(SPELL_S, seconds)
        for person in people.values():
            performances.idle(person, rng.uniform(0, spell_s / 2))
            if person.carrying_s[1] == 0:
                performances.drink(person)
            performances.idle(person, table.now_s + spell_s - person.end_s)
            performances.withdraw(person)
        yield from table.watch(people)


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="idle_hands", description=__doc__)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--vision", nargs="+", default=["vision", "convexity"])
    options = parser.parse_args(arguments)
    seconds, result = 60 * options.minutes, {}
    for vision in options.vision:
        with simulated_table(Rig(), options.seed, vision, drifting(seconds)) as table:
            actions = list(idle(table, seconds, np.random.default_rng(options.seed)))
            listed = [f"{action.gesture} at seat {action.seat}, {time_s:.1f} s" for time_s, action in actions]
            result[vision] = {"minutes": round(table.now_s / 60, 1), "actions": len(actions), "first": listed[:10]}
    return result
