"""Glove gestures under a real P5's position noise, beside the same readings with no filter and one-plane borders."""

import argparse
import itertools
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.common import reference_data
from overhand import Context, Node, Output
from overhand.testing import Bench
from overhand_messages.glove import Glove, GloveVolume
from overhand_nodes.glove import script
from overhand_nodes.glove.gestures.node import GloveGestures
from overhand_nodes.glove.quaternions import from_angles, product
from overhand_nodes.glove.script import Step

#: The simulated glove gives the rounding of real reports. The noise is added between it and the filter.
GRAPH = """
nodes:
  p5: {use: simulated_glove, params: {script: none, faults: false}, remap: {glove_raw: clean}}
  noise: {use: "%s:Noise"}
  filter: {use: glove_filter}
  glove_gesture: {use: glove_gesture}
"""
PLAIN = ("filter.filters=[]", "glove_gesture.gap_mm=0.001", "glove_gesture.hold_s=0")
PERFORMANCES = {
    "left": lambda rng: script.left(),
    "right": lambda rng: script.right(),
    "push": lambda rng: script.push(),
    "pull": lambda rng: script.pull(),
    "point": lambda rng: script.point(),
    "rotate": lambda rng: script.rotate(rng.choice([-1, 1]) * rng.uniform(40, 90)),
    "grab": lambda rng: script.grab(rng.choice([-1, 1]) * rng.uniform(60, 140)),
    "release": lambda rng: script.release(),
}


def real_noise_mm() -> np.ndarray:
    """What is left of a real log when its smooth motion is taken out."""
    log = np.loadtxt(reference_data() / "p5-glove/position.csv", delimiter=",", skiprows=1)[:, 1:]
    log = log[log.any(axis=1)]
    return log[7:-7] - np.median(sliding_window_view(log, 15, axis=0), axis=-1)


class Noise(Node):
    """Add the real noise, over and over, with 5° of jitter to the orientation and a wild one now and then."""

    glove_raw: Output[Glove]

    def setup(self) -> None:
        self._noise_mm = itertools.cycle(real_noise_mm())

    def on_clean(self, glove: Glove) -> None:
        error = from_angles(*self.rng.normal(0, 90 if self.rng.random() < 0.03 else 5, 3).tolist())
        position_mm = tuple((glove.position_mm + next(self._noise_mm)).tolist())
        self.glove_raw.send(replace(glove, position_mm=position_mm, orientation=product(error, glove.orientation)))


def carelessly(steps, rng):
    """At another pace, and with other aims, bends and rolls."""
    pace, aim, loose = rng.uniform(0.7, 1.5), rng.normal(0, 0.06, 3), rng.uniform(0, 9, 5)
    return [
        replace(
            step,
            seconds=step.seconds * pace,
            cursor=step.cursor and tuple(step.cursor + aim),
            bends=step.bends and tuple(step.bends + loose * np.sign(27 - np.array(step.bends))),
            roll_deg=step.roll_deg and step.roll_deg + rng.uniform(-25, 10) * (step.roll_deg == 180),
        )
        for step in steps
    ]


def perform(bench, steps):
    before = len(bench.packets["glove_gestures"])
    bench.node("p5").perform(steps)
    bench.advance(sum(step.seconds for step in steps))
    return [gesture.name for gesture in bench.sent("glove_gestures")[before:]]


def measure(graph, repeats, settings=()):
    rng, right = np.random.default_rng(0), Counter()
    with Bench.of_graph(str(graph), Context(0, graph.parent), set=settings) as bench:
        perform(bench, script.wait(1))
        for name in rng.permutation(list(PERFORMANCES) * repeats).tolist():
            steps = [*carelessly(PERFORMANCES[name](rng), rng), *script.relax(), *script.move(script.MIDDLE, 0.5)]
            right[name] += perform(bench, steps) == [name]
        repeated = 0
        for axis, side in ((0, -1), (0, 1), (2, 1), (2, -1)):
            half_gap = GloveGestures.gap_mm / 2 / GloveVolume().reach_mm[axis]
            for plane in (half_gap, -half_gap) if not settings else (0,):
                way = side * np.eye(3)[axis]
                perform(bench, [Step(0.8, script.MIDDLE, roll_deg=180), Step(0.8, tuple(0.8 * way)), Step(0.3)])
                hover = [Step(0.8, tuple((GloveGestures.border + plane) * way)), Step(60)]
                repeated += len(perform(bench, hover))
    return {
        "recognised": right.total() / repeats / len(PERFORMANCES),
        "by_gesture": {name: right[name] / repeats for name in PERFORMANCES},
        "repeats_while_hovering": repeated,
    }


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="python -m benchmarks glove_gestures", description=__doc__)
    parser.add_argument("--repeats", type=int, default=50, help="of each gesture")
    repeats = parser.parse_args(arguments).repeats
    real_noise_mm()
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "gestures.yaml")
        graph.write_text(GRAPH % Path(__file__).as_posix())
        return measure(graph, repeats) | {"plain": measure(graph, repeats, PLAIN)}
