"""Gradient descent for the networks. They are small enough to need no framework."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from overhand_nodes.vision.arrays import Image, Indices
from overhand_nodes.vision.heights import DOUBT, GAP
from overhand_nodes.vision.network import Perceptron, softmax
from overhand_nodes.vision.training.examples import CountExamples, TipExamples

PEAK_WIDTHS, COUNT_WIDTHS, TIP_WIDTHS = (96, 64, 32), (48, 6), (128, 96, 64, DOUBT + 1)
BATCH, RATE, DECAY = 256, 3e-3, 0.06
FEATURE_NOISE = 0.15  # in standard deviations
NEAR_MM = 30.0  # a tip this near to the table matters most
OUTLIER = 0.3  # a tip's error counts by its square up to here, and by its size beyond


def fit_counting(examples: CountExamples, rng: np.random.Generator, epochs: int) -> tuple[Perceptron, Perceptron]:
    """By the counts' cross-entropy and the shares' squared error."""
    features, sizes = _Standardised(examples.features), examples.sizes
    peak, count = untrained(rng, features.width, *PEAK_WIDTHS), untrained(rng, PEAK_WIDTHS[-1], *COUNT_WIDTHS)
    firsts, totals = examples.starts, np.eye(6, dtype=np.float32)[examples.counts]
    noise = FEATURE_NOISE * rng.standard_normal((BATCH * 64, features.width), np.float32)

    def slopes(hands: Indices) -> list[Image]:
        held = sizes[hands]
        starts = np.cumsum(held) - held
        rows = np.repeat(firsts[hands] - starts, held) + np.arange(held.sum())
        peaks = peak.activations(features.values[rows] + noise[rng.integers(len(noise) - len(rows)) :][: len(rows)])
        counts = count.activations(np.add.reduceat(peaks[-1], starts))
        count_slopes, at_sums = backpropagate(count, counts, softmax(counts[-1]) - totals[hands])
        at_peaks = np.repeat(at_sums @ count.layers[0][:-1].T, held, axis=0)
        at_peaks[:, 0] += peaks[-1][:, 0] - examples.shares[rows]
        return backpropagate(peak, peaks, at_peaks)[0] + count_slopes

    descend(peak.layers + count.layers, slopes, len(sizes), epochs, rng)
    return features.fold_into(peak), count


def fit_tips(examples: TipExamples, rng: np.random.Generator, epochs: int) -> Perceptron:
    """The doubt learns the size of the gap's own error."""
    features = _Standardised(examples.features)
    tip = untrained(rng, features.width, *TIP_WIDTHS)
    weights = np.full((len(examples.gaps_mm), DOUBT + 1), 0.4, np.float32)
    weights[:, GAP], weights[:, DOUBT] = np.where(examples.gaps_mm < NEAR_MM, 4, 1), 1

    def slopes(rows: Indices) -> list[Image]:
        seen = tip.activations(features.values[rows])
        errors = seen[-1].copy()
        errors[:, :DOUBT] -= examples.corrections[rows]
        errors[:, DOUBT] -= abs(errors[:, GAP])
        return backpropagate(tip, seen, weights[rows] * np.clip(errors, -OUTLIER, OUTLIER))[0]

    descend(tip.layers, slopes, len(weights), epochs, rng)
    return features.fold_into(tip)


def untrained(rng: np.random.Generator, *widths: int) -> Perceptron:
    shapes = pairwise(widths)
    return Perceptron([rng.standard_normal((wide + 1, out), np.float32) / math.sqrt(wide) for wide, out in shapes])


def backpropagate(network: Perceptron, seen: list[Image], at_output: Image) -> tuple[list[Image], Image]:
    """The loss's slope for each layer, and at the first layer's output, from its slope at the last one's."""
    slopes: list[Image] = []
    for number in reversed(range(len(network.layers))):
        slopes.insert(0, np.vstack([seen[number].T @ at_output, at_output.sum(axis=0)]))
        if number:
            at_output = (at_output @ network.layers[number][:-1].T) * (seen[number] > 0)
    return slopes, at_output


def descend(
    layers: list[Image], slopes: Callable[[Indices], list[Image]], examples: int, epochs: int, rng: np.random.Generator
) -> None:
    """AdamW, at a rate that falls as a cosine. `slopes` is given each batch's indices."""
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = examples // BATCH
    for epoch in range(epochs):
        order = rng.permutation(examples).astype(np.int32)
        for step, batch in enumerate(order[: batches * BATCH].reshape(-1, BATCH), epoch * batches + 1):
            rate = RATE * min(step / 100, 1.0) * (1 + math.cos(math.pi * step / (epochs * batches))) / 2
            for layer, slope, mean, square in zip(layers, slopes(batch), means, squares, strict=True):
                mean += 0.1 * (slope + 1e-12 - mean)  # the small terms keep clear of denormals, which are slow
                square += 0.01 * (slope * slope + 1e-12 - square)
                layer -= rate * (mean / np.sqrt(square / (1 - 0.99**step)) + DECAY * layer)


class _Standardised:
    def __init__(self, features: Image) -> None:
        self._mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._scale = features.std(axis=0) + np.float32(0.05)
        self.values, self.width = (features - self._mean) / self._scale, features.shape[1]

    def fold_into(self, network: Perceptron) -> Perceptron:
        """The same network for features as they come."""
        first, *others = network.layers
        weights = first[:-1] / self._scale[:, None]
        return Perceptron([np.vstack([weights, first[-1] - self._mean @ weights]), *others])
