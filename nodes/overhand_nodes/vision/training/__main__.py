"""Train the networks on simulated hands, and replace those that the vision node uses."""

from pathlib import Path

import numpy as np
import typer

from overhand_nodes.vision.heights import GAP, UNIT_MM
from overhand_nodes.vision.network import WEIGHTS
from overhand_nodes.vision.training.examples import make_examples
from overhand_nodes.vision.training.fitting import NEAR_MM, fit


def train(frames: int = 14_000, epochs: int = 20, seed: int = 0, output: Path = WEIGHTS) -> None:
    """Render frames of eight hands each, and fit the networks to them. The bundled ones came from the defaults."""
    networks = fit(make_examples(np.random.default_rng([seed, 0]), frames), np.random.default_rng(seed), epochs)
    networks.save(output)
    fresh = make_examples(np.random.default_rng([seed, 1]), max(frames // 20, 10))
    starts = (np.cumsum(fresh.sizes) - fresh.sizes).astype(np.int32)
    right = networks.count_fingers(fresh.peak_features, starts)[1].argmax(axis=1) == np.add.reduceat(
        fresh.shares, starts
    )
    errors_mm = UNIT_MM * abs(networks.tip(fresh.tip_features) - fresh.corrections)[fresh.gaps_mm < NEAR_MM, GAP]
    print(f"wrote {output}. On fresh examples: {right.mean():.1%} of counts right, gaps {errors_mm.mean():.1f} mm out")


if __name__ == "__main__":
    typer.run(train)
