import pytest
from pytest import approx

from overhand import Fatal, Finished, UserError
from overhand_calibration.glove import glove_calibration_path, load_glove_calibration
from overhand_nodes.glove.script import Step, press
from tests.nodes.glove.helpers import glove_graph, perform

FLAT, FIST = (9, 9, 8, 7, 6), (50, 50, 45, 48, 40)
SWEEP = [Step(1, corner) for corner in [(0.8, 0.5, 0.6), (-0.4, 0.5, -0.6), (-0.4, -0.7, 0.6), (0.8, -0.7, -0.6)]]


def shown(bends):
    return [Step(0.3, bends=bends), Step(0.6), *press("a")]


def test_three_steps_calibrate_a_user(tmp_path):
    with glove_graph(tmp_path, "glove_calibrator", set=["glove_calibrator.user=Ada"]) as bench, pytest.raises(Finished):
        perform(bench, [*shown(FLAT), *shown(FIST), *SWEEP, *press("a")])
    calibration = load_glove_calibration(tmp_path, "ada")
    assert calibration.volume.centre_mm == approx((50, 230, -550), abs=10)
    assert calibration.volume.reach_mm == approx((150, 120, 120), abs=10)
    assert calibration.stretch(FLAT, "right")[1:] == approx((0,) * 4, abs=2)
    assert calibration.stretch(FIST, "right")[1:] == approx((63,) * 4, abs=2)
    assert calibration.stretch(FIST, "left") == FIST


@pytest.mark.parametrize(("fist", "complaint"), [(FLAT, "index finger reads"), (FIST, "must go 160")])
def test_a_bad_calibration_is_never_saved(tmp_path, caplog, fist, complaint):
    with glove_graph(tmp_path, "glove_calibrator") as bench:
        perform(bench, [*shown(FLAT), *shown(fist), *press("a")])
    assert complaint in caplog.text
    assert load_glove_calibration(tmp_path, "default") is None


def test_a_damaged_file_is_reported(tmp_path):
    volume = '"volume": {"reach_mm": [0, 0, 0]}'
    glove_calibration_path(tmp_path, "ada").write_text(f'{{"version": 1, {volume}}}')
    with pytest.raises(Fatal, match="damaged"):
        load_glove_calibration(tmp_path, "ada")


def test_a_name_cannot_be_a_path(tmp_path):
    with pytest.raises(UserError, match="user"):
        glove_graph(tmp_path, "glove_calibrator", set=["glove_calibrator.user=../ada"])
