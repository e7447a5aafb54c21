"""The simulator's time for a frame with four moving players, beside the time that numpy takes for its noise alone."""

import argparse
import itertools

import numpy as np

from benchmarks.common import median_s
from overhand_nodes.simulator import performances
from overhand_nodes.simulator.performer import Performer, Style
from overhand_nodes.simulator.scene import Scene


def run(arguments: list[str]) -> dict:
    argparse.ArgumentParser(prog="simulator_frame", description=__doc__).parse_args(arguments)
    scene, rng, frames = Scene(), np.random.default_rng(1), itertools.count()
    table = scene.true_table()
    people = [Performer(seat.position_mm, table.dealer_mm, Style.random(rng), rng) for seat in table.seats]

    def frame() -> None:
        time_s = next(frames) / 30
        for person in people:
            if time_s >= person.end_s:
                performances.perform(person, rng.choice(list(performances.GESTURES)))
        scene.render([thing for person in people for thing in person.things_at(time_s)], time_s)

    frame_s = median_s(frame, 3)
    noise_s = median_s(lambda: rng.standard_normal(table.surface_mm.shape, np.float32))
    return {
        "frame_ms": round(frame_s * 1e3, 2),
        "empty_frame_ms": round(median_s(scene.render) * 1e3, 2),
        "fresh_noise_alone_ms": round(noise_s * 1e3, 2),
        "times_faster": round(noise_s / frame_s, 2),
    }
