import numpy as np
import pytest

from overhand_nodes.vision.heights import DOUBT, GAP
from overhand_nodes.vision.network import WEIGHTS, Networks, trained_networks
from overhand_nodes.vision.training.examples import count_examples, tip_examples
from overhand_nodes.vision.training.fitting import backpropagate, fit_counting, fit_tips, untrained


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


@pytest.mark.parametrize("make", [count_examples, tip_examples])
def test_examples_follow_their_seed(make):
    examples, again = (make(np.random.default_rng(3), 9) for _ in range(2))
    assert all(map(np.array_equal, examples, again))


def test_training_learns():
    rng = np.random.default_rng(3)
    hands, tips = count_examples(rng, 40), tip_examples(rng, 40)
    networks = Networks(*fit_counting(hands, rng, 80), fit_tips(tips, rng, 120))
    _, likelihoods = networks.count_fingers(hands.features, hands.starts)
    assert (likelihoods.argmax(axis=1) == hands.counts).mean() > 0.8
    assert abs(networks.tip(tips.features)[:, :DOUBT] - tips.corrections).mean() < 0.5 * abs(tips.corrections).mean()


def test_the_bundled_network_knows_when_it_is_unsure_of_a_gap():
    tips = tip_examples(np.random.default_rng(4), 90)
    answers = trained_networks().tip(tips.features)
    errors = abs(answers[:, GAP] - tips.corrections[:, GAP])
    sure = answers[:, DOUBT] < np.median(answers[:, DOUBT])
    assert errors[sure].mean() < 0.6 * errors[~sure].mean()
    assert answers[:, DOUBT].mean() == pytest.approx(errors.mean(), rel=0.4)


def test_the_bundled_weights_are_small():
    assert WEIGHTS.stat().st_size < 2e6
