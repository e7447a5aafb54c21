"""The small network that counts fingers from an outline's peaks. `python -m overhand_nodes.vision.training` makes it.

Two layers read each peak, and say how many fingers end there. Their sum over the hand goes through two more, which
say how likely each count is.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision.kernels import Image, Indices

WEIGHTS = Path(__file__).with_name("finger_network.npz")


class Activations(NamedTuple):
    first: Image
    second: Image
    shares: Image  # of each peak
    pooled: Image
    third: Image
    likelihoods: Image  # of 0 to 5 fingers, for each hand


class Network(NamedTuple):
    first: Image
    first_bias: Image
    second: Image
    second_bias: Image
    share: Image
    third: Image
    third_bias: Image
    counts: Image
    counts_bias: Image

    def __call__(self, features: Image, starts: Indices) -> Activations:
        """`features` has a row for each peak of several hands, and `starts` the first row of each hand."""
        first = np.maximum(features @ self.first + self.first_bias, 0)
        second = np.maximum(first @ self.second + self.second_bias, 0)
        pooled = np.add.reduceat(second, starts)
        third = np.maximum(pooled @ self.third + self.third_bias, 0)
        scores = third @ self.counts + self.counts_bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return Activations(first, second, second @ self.share, pooled, third, odds / odds.sum(axis=1, keepdims=True))


@cache
def trained_network() -> Network:
    with np.load(WEIGHTS) as arrays:
        return Network(**arrays)
