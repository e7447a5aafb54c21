import numpy as np
from PIL import Image

from overhand_nodes.touch.canvas import PAINTS


def test_the_simulated_user_paints_in_the_middle_of_the_canvas(overhand, tmp_path):
    (tmp_path / "quiet.yaml").write_text("include: touch-demo\nnodes:\n  tuio: null\n")
    overhand("launch", "quiet.yaml", "--lockstep", "--seed", 1, "--duration", 7, "--screenshot", "canvas.png")
    picture = np.asarray(Image.open(tmp_path / "canvas.png").convert("RGB"))
    rows, columns = np.nonzero((picture[..., None, :] == PAINTS).all(axis=-1).any(axis=-1))
    assert len(rows) > 2500
    assert 150 < columns.min() < columns.max() < 1130
