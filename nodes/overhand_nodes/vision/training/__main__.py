"""Train the finger network on simulated hands, and replace the one that the vision node uses."""

from itertools import islice
from pathlib import Path

import numpy as np
import typer

from overhand_nodes.vision.network import WEIGHTS
from overhand_nodes.vision.training.examples import examples
from overhand_nodes.vision.training.fitting import fit, stack


def train(count: int = 240_000, epochs: int = 14, seed: int = 0, output: Path = WEIGHTS) -> None:
    """Make COUNT examples, and fit the network to them. The defaults made the bundled weights."""
    network = fit(list(islice(examples(np.random.default_rng([seed, 0])), count)), np.random.default_rng(seed), epochs)
    np.savez(output, **network._asdict())
    features, shares, sizes = stack(list(islice(examples(np.random.default_rng([seed, 1])), count // 20)))
    starts = (np.cumsum(sizes) - sizes).astype(np.int32)
    right = network(features, starts).likelihoods.argmax(axis=1) == np.add.reduceat(shares, starts)
    print(f"wrote {output}; it counts {right.mean():.1%} of {len(sizes)} fresh examples rightly")


if __name__ == "__main__":
    typer.run(train)
