import numpy as np
from msgspec.structs import replace
from PIL import Image

from overhand import Context
from overhand.testing import Bench
from overhand_calibration import homography, polygons
from overhand_messages.sketch import Sketch
from overhand_nodes.touch.canvas import PAINTS


def test_the_simulated_user_paints_in_the_middle_of_the_canvas(overhand, tmp_path):
    (tmp_path / "quiet.yaml").write_text("include: touch-demo\nnodes:\n  tuio: null\n")
    overhand("launch", "quiet.yaml", "--lockstep", "--seed", 1, "--duration", 7, "--screenshot", "canvas.png")
    picture = np.asarray(Image.open(tmp_path / "canvas.png").convert("RGB"))
    rows, columns = np.nonzero((picture[..., None, :] == PAINTS).all(axis=-1).any(axis=-1))
    assert len(rows) > 2500
    assert 150 < columns.min() < columns.max() < 1130


def test_a_mirrored_projector_gets_mirrored_words(tmp_path):
    context = Context(1, tmp_path, screenshot=tmp_path / "last.png")
    with Bench.of_graph("calibrate-demo", context, set=["depth.presses_keys=false"]) as bench:
        bench.advance(1.5)
        canvas, table, pictures = bench.node("projector"), bench.node("scanner").table.latest, []
        canvas.on_sketch(Sketch())
        for side in (1, -1):
            projection = homography.fit(
                polygons.rectangle(-800 * side, 450, 800 * side, -450), homography.PICTURE_CORNERS
            )
            canvas.on_table(replace(table, projection=projection.ravel().tolist()))
            canvas.draw()
            pictures.append(canvas.surface.read()[30:150, 300:-300, 0] > 60)
    assert pictures[0].sum() > 500
    assert (pictures[0] & np.roll(pictures[1][:, ::-1], 1, axis=1)).sum() > 0.9 * pictures[0].sum()
