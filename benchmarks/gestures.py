"""Simulated gestures recognised at each seat, hand, camera height and tilt, beside the convexity baseline."""

import argparse
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.simulated_table import SimulatedTable, simulated_table
from overhand_messages.gestures import ACTION_OF, ActionName, GestureName
from overhand_nodes.gestures.stakes import Ladder, bets_between
from overhand_nodes.practice.outcome import count_wrong, result_of
from overhand_nodes.simulator import performances
from overhand_nodes.simulator.performer import Style
from overhand_nodes.simulator.rig import Rig

HEIGHTS_MM = (800, 1300, 2000)
TILTS_DEG = (0, 15)


@dataclass
class Case:
    gesture: GestureName
    seat: int
    style: Style
    start_s: float
    end_s: float
    actions: list[ActionName]


def perform(table: SimulatedTable, turns: int, rng: np.random.Generator) -> Iterator[Case]:
    """In each turn somebody new sits at every seat, makes one gesture, and withdraws."""
    gestures = itertools.chain.from_iterable(rng.permutation(list(ACTION_OF)).tolist() for _ in itertools.count())
    for _ in range(turns):
        start_s, people, meant = table.now_s, {}, {}
        for seat in table.seats:
            style = replace(Style.random(rng), left=bool(rng.random() < 0.5))
            people[seat], meant[seat] = table.person_at(seat, style, rng), next(gestures)
            if meant[seat] == "bet":  # people go by the amount shown, so they stay on the seat's ladder
                ladder = Ladder(bets_between(10, 100)).fitted(table.table, table.table.seats[seat - 1])
                performances.bet(people[seat], ladder.height_of(rng.choice(ladder.bets)))
            else:
                performances.BY_NAME[meant[seat]](people[seat])
            performances.withdraw(people[seat])
        actions = table.watch(people)
        for seat, person in people.items():
            own = [action.action for _, action in actions if action.seat == seat]
            yield Case(meant[seat], seat, person.style, start_s, table.now_s, own)


def rigs(seed: int) -> Iterator[tuple[Rig, np.random.Generator]]:
    for height_mm, tilt_deg in itertools.product(HEIGHTS_MM, TILTS_DEG):
        rng = np.random.default_rng([seed, height_mm, tilt_deg])
        # A low camera sees only part of the table, so it hangs over the players' half.
        aim_mm = (0.0, -100.0 if height_mm < 1000 else 0.0)
        yield Rig(height_mm, tilt_deg, rng.uniform(0, 360), aim_mm=aim_mm), rng


def measure(vision: str, turns: int, seeds: range) -> dict:
    groups: dict[str, list[bool]] = defaultdict(list)
    failures, wrong = Counter(), 0
    for seed in seeds:
        for rig, rng in rigs(seed):
            with simulated_table(rig, seed, vision) as table:
                for case in perform(table, turns, rng):
                    right = result_of(case.gesture, case.actions) == "right"
                    wrong += count_wrong(case.gesture, case.actions)
                    if not right:
                        failures[f"{case.gesture}: {' '.join(case.actions) or 'nothing'}"] += 1
                    hand = "left hand" if case.style.left else "right hand"
                    place = f"seat {case.seat}", f"camera at {rig.height_mm} mm", f"tilt {rig.tilt_deg}"
                    for group in ("all", case.gesture, hand, *place):
                        groups[group].append(right)
    shares = {group: round(float(np.mean(results)), 3) for group, results in sorted(groups.items())}
    return {"cases": len(groups["all"]), "wrong_actions": wrong, "recognised": shares, "failures": dict(failures)}


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="gestures", description=__doc__)
    parser.add_argument("--turns", type=int, default=2, help="gestures for each seat, rig and seed")
    parser.add_argument("--seeds", type=int, default=1, help="how many; each tilts the camera another way")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--vision", nargs="+", default=["vision", "convexity"])
    options = parser.parse_args(arguments)
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    return {vision: measure(vision, options.turns, seeds) for vision in options.vision}
