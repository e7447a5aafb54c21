"""Chess moves by the simulated glove, through its reports and the filters, beside the same moves unfiltered."""

import argparse
import math
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.physics_layout import BOARD_TOP_MM, PIECES, SQUARE_MM, square_mm
from overhand_nodes.glove.quaternions import Z, rotate
from overhand_nodes.glove.script import wait
from overhand_nodes.physics.performances import carry

GRAPH = """
nodes:
  p5: {use: simulated_glove, params: {script: none}}
  filter: {use: glove_filter}
  physics: {use: physics}
"""
UPRIGHT = math.cos(math.radians(10))


def is_upright(row):
    return rotate(tuple(row[3:]), Z)[2] > UPRIGHT and abs(row[2] - BOARD_TOP_MM) < 3


def is_on(row, square):
    return is_upright(row) and math.dist(row[:2], square_mm(square)) <= SQUARE_MM / 2


def trial(graph, seed, aim_error_mm, settings=()):
    """Any of the 32 pieces goes from the full board to any empty square."""
    rng = np.random.default_rng(seed)
    moved = int(rng.integers(len(PIECES)))
    target = f"{rng.choice(list('abcdefgh'))}{rng.integers(3, 7)}"
    errors_mm = rng.normal(0, aim_error_mm, (2, 3)).tolist()
    steps = [*carry(PIECES[moved].kind, PIECES[moved].square, target, errors_mm), *wait(0.4)]
    with Bench.of_graph(str(graph), Context(seed, graph.parent), set=settings) as bench:
        bench.node("p5").perform(steps)
        bench.advance(seconds := sum(step.seconds for step in steps))
        pieces = np.array([poses.pieces for poses in bench.sent("poses")])
    others = [(row, piece.square) for n, (row, piece) in enumerate(zip(pieces[-1], PIECES, strict=True)) if n != moved]
    return {
        "held": pieces[:, moved, 2].max() > BOARD_TOP_MM + 50,
        "placed": is_on(pieces[-1, moved], target),
        "toppled": sum(not is_upright(row) for row, _ in others),
        "displaced": sum(not is_on(row, square) for row, square in others),
        "seconds": seconds,
    }


def series(graph, seeds, aim_error_mm, settings=()):
    totals, began = Counter(), time.process_time()
    for seed in seeds:
        totals.update({name: float(value) for name, value in trial(graph, seed, aim_error_mm, settings).items()})
    return {
        "trials": len(seeds),
        "held": totals["held"] / len(seeds),
        "placed": totals["placed"] / len(seeds),
        "neighbours_toppled": int(totals["toppled"]),
        "neighbours_off_their_squares": int(totals["displaced"]),
        "times_real_time": round(totals["seconds"] / (time.process_time() - began), 1),
    }


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="python -m benchmarks grasp", description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--unfiltered-trials", type=int, default=10)
    parser.add_argument("--aim-error-mm", type=float, default=5.0, help="σ on each axis, at each end of the move")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    seeds = range(options.seed, options.seed + options.trials)
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "grasp.yaml")
        graph.write_text(GRAPH)
        result = series(graph, seeds, options.aim_error_mm)
        if baseline := seeds[: options.unfiltered_trials]:
            result["unfiltered"] = series(graph, baseline, options.aim_error_mm, ["filter.filters=[]"])
    return result
