"""Gradient descent for the finger network. It is small enough to need no framework."""

import math
from collections.abc import Sequence

import numpy as np

from overhand_nodes.vision.kernels import Image, Indices
from overhand_nodes.vision.network import Network
from overhand_nodes.vision.training.examples import Example

WIDTHS = 96, 48, 48
BATCH, RATE, DECAY = 256, 3e-3, 0.05
FEATURE_NOISE = 0.06  # in standard deviations


def fit(examples: Sequence[Example], rng: np.random.Generator, epochs: int) -> Network:
    """AdamW, on the counts' cross-entropy and the shares' squared error."""
    features, shares, sizes = stack(examples)
    starts = np.cumsum(sizes) - sizes
    mean, scale = features.mean(axis=0), features.std(axis=0) + np.float32(0.05)
    features = (features - mean) / scale
    noise = FEATURE_NOISE * rng.standard_normal((BATCH * 64, features.shape[1]), np.float32)
    network = _untrained(rng, features.shape[1])
    means, squares = ([np.zeros_like(array) for array in network] for _ in range(2))
    batches = len(sizes) // BATCH
    for epoch in range(epochs):
        for number, hands in enumerate(rng.permutation(len(sizes))[: batches * BATCH].reshape(-1, BATCH)):
            step, held = epoch * batches + number + 1, sizes[hands]
            rows = np.repeat(starts[hands] - (np.cumsum(held) - held), held) + np.arange(held.sum())
            noisy = features[rows] + noise[rng.integers(len(noise) - len(rows)) :][: len(rows)]
            rate = RATE * min(step / 100, 1.0) * (1 + math.cos(math.pi * step / (epochs * batches))) / 2
            slopes = gradients(network, noisy, shares[rows], held)
            for array, slope, average, square in zip(network, slopes, means, squares, strict=True):
                average += 0.1 * (slope - average)
                square += 0.01 * (slope * slope + 1e-16 - square)
                array -= rate * (average / np.sqrt(square / (1 - 0.99**step)) + DECAY * array)
    first = network.first / scale[:, None]  # so that it takes features as they come
    return network._replace(first=first, first_bias=network.first_bias - mean @ first)


def stack(examples: Sequence[Example]) -> tuple[Image, Image, Indices]:
    """All the peaks' features and shares, and how many peaks each hand has."""
    features, shares = zip(*examples, strict=True)
    return np.concatenate(features), np.concatenate(shares), np.array([len(each) for each in shares], np.int32)


def gradients(network: Network, features: Image, shares: Image, sizes: Indices) -> Network:
    """Of the mean loss for a hand."""
    starts = (np.cumsum(sizes) - sizes).astype(np.int32)
    seen, hands = network(features, starts), len(sizes)
    at_counts = (seen.likelihoods - np.eye(6, dtype=np.float32)[np.add.reduceat(shares, starts).astype(int)]) / hands
    at_shares = (seen.shares - shares) / hands
    at_third = (at_counts @ network.counts.T) * (seen.third > 0)
    at_second = np.repeat(at_third @ network.third.T, sizes, axis=0) + np.outer(at_shares, network.share)
    at_second *= seen.second > 0
    at_first = (at_second @ network.second.T) * (seen.first > 0)
    return Network(
        first=features.T @ at_first,
        first_bias=at_first.sum(axis=0),
        second=seen.first.T @ at_second,
        second_bias=at_second.sum(axis=0),
        share=at_shares @ seen.second,
        third=seen.pooled.T @ at_third,
        third_bias=at_third.sum(axis=0),
        counts=seen.third.T @ at_counts,
        counts_bias=at_counts.sum(axis=0),
    )


def _untrained(rng: np.random.Generator, features: int) -> Network:
    def weights(*shape: int) -> Image:
        return rng.standard_normal(shape, np.float32) / math.sqrt(shape[0])

    first, second, third, counts = (np.zeros(width, np.float32) for width in (*WIDTHS, 6))
    one, two, three = WIDTHS
    return Network(
        weights(features, one), first, weights(one, two), second, weights(two),
        weights(two, three), third, weights(three, 6), counts,
    )  # fmt: skip
