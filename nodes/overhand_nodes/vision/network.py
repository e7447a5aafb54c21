"""The small networks that read fingers. `python -m overhand_nodes.vision.training` makes them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision.arrays import Image, Indices

WEIGHTS = Path(__file__).with_name("networks.npz")


class Perceptron(NamedTuple):
    """Dense layers with rectifiers between them. The last row of each is its bias."""

    layers: list[Image]

    def __call__(self, inputs: Image) -> Image:
        return self.activations(inputs)[-1]

    def activations(self, inputs: Image) -> list[Image]:
        """Each layer's input, and then the output."""
        seen = [inputs]
        for number, layer in enumerate(self.layers, 1):
            output = seen[-1] @ layer[:-1] + layer[-1]
            seen.append(output if number == len(self.layers) else np.maximum(output, 0))
        return seen


class Networks(NamedTuple):
    peak: Perceptron  # from a peak of the outline, how many fingers end there, and a summary for `tally`
    tally: Perceptron  # from the sum of a hand's summaries, a score for each count from 0 to 5
    tip: Perceptron  # from the heights round a fingertip, corrections to its place

    def count_fingers(self, features: Image, starts: Indices) -> tuple[Image, Image]:
        """Each peak's share of fingers, and each hand's likelihoods. `starts` has the first peak of each hand."""
        peaks = self.peak(features)
        return peaks[:, 0].copy(), softmax(self.tally(np.add.reduceat(peaks, starts)))

    def save(self, path: Path) -> None:
        layers = {f"{name}{at}": layer for name, net in self._asdict().items() for at, layer in enumerate(net.layers)}
        np.savez(path, **layers)


def softmax(scores: Image) -> Image:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def trained_networks() -> Networks:
    with np.load(WEIGHTS) as arrays:
        layers = ([arrays[key] for key in sorted(arrays) if key.startswith(name)] for name in Networks._fields)
        return Networks(*map(Perceptron, layers))
