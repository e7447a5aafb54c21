"""Train the networks on simulated hands, and replace those that the vision node uses."""

from pathlib import Path

import numpy as np
import typer

from overhand_nodes.vision.heights import GAP, UNIT_MM
from overhand_nodes.vision.network import WEIGHTS, Networks
from overhand_nodes.vision.training.examples import count_examples, tip_examples
from overhand_nodes.vision.training.fitting import NEAR_MM, fit_counting, fit_tips


def train(
    count_frames: int = 9000, tip_frames: int = 45_000, epochs: int = 12, seed: int = 0, output: Path = WEIGHTS
) -> None:
    """Render frames of several hands each, and fit the networks to them. The bundled ones came from the defaults."""
    signs, counting, reaches, placing, checking = np.random.default_rng(seed).spawn(5)
    networks = Networks(
        *fit_counting(count_examples(signs, count_frames), counting, 3 * epochs),
        fit_tips(tip_examples(reaches, tip_frames), placing, 2 * epochs),
    )
    networks.save(output)
    hands, tips = count_examples(checking, 300), tip_examples(checking, 300)
    right = networks.count_fingers(hands.features, hands.starts)[1].argmax(axis=1) == hands.counts
    errors_mm = UNIT_MM * abs(networks.tip(tips.features)[:, GAP] - tips.corrections[:, GAP])[tips.gaps_mm < NEAR_MM]
    print(f"wrote {output}. On fresh examples: {right.mean():.1%} of counts right, gaps {errors_mm.mean():.1f} mm out")


if __name__ == "__main__":
    typer.run(train)
