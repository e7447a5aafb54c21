import numpy as np
import pytest

from overhand_nodes.vision.network import WEIGHTS
from overhand_nodes.vision.training.examples import make_examples
from overhand_nodes.vision.training.fitting import backpropagate, fit, untrained


def test_slopes_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    network, inputs = untrained(rng, 4, 6, 3), rng.normal(size=(5, 4))
    slopes, _ = backpropagate(network, network.activations(inputs), network(inputs))
    for layer, slope in zip(network.layers, slopes, strict=True):
        for at in np.ndindex(layer.shape):
            before = (network(inputs) ** 2).sum() / 2
            layer[at] += 1e-4
            assert ((network(inputs) ** 2).sum() / 2 - before) / 1e-4 == pytest.approx(slope[at], abs=0.02)
            layer[at] -= 1e-4


def test_training_learns_and_follows_its_seed():
    examples, again = (make_examples(np.random.default_rng(3), 60) for _ in range(2))
    assert all(map(np.array_equal, examples, again))
    networks = fit(examples, np.random.default_rng(3), epochs=60)
    starts = np.cumsum(examples.sizes) - examples.sizes
    _, likelihoods = networks.count_fingers(examples.peak_features, starts)
    assert (likelihoods.argmax(axis=1) == np.add.reduceat(examples.shares, starts)).mean() > 0.8
    assert (
        abs(networks.tip(examples.tip_features) - examples.corrections).mean() < 0.5 * abs(examples.corrections).mean()
    )


def test_the_bundled_weights_are_small():
    assert WEIGHTS.stat().st_size < 2e6
