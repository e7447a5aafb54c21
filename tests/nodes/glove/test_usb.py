import json
import logging
import sys
from contextlib import closing
from pathlib import Path

import pytest
from pytest import approx

from overhand import Fatal
from overhand.home import user_home
from overhand_calibration.glove import BendRange, GloveCalibration, save_glove_calibration
from overhand_messages.glove import GloveVolume
from overhand_nodes.glove.device.check import check
from overhand_nodes.glove.device.usb import UsbGloves
from tests.nodes.glove.stand_ins import hid

STAND_INS = str(Path(hid.__file__).parent)
LOG = logging.getLogger(__name__)


@pytest.fixture(autouse=True)
def sent(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "hid", hid)
    monkeypatch.setattr(hid, "plugged", [])
    monkeypatch.setattr(hid, "hidden", set())
    monkeypatch.setenv("P5_LOG", str(tmp_path / "sent"))
    return lambda: (tmp_path / "sent").read_text().splitlines()


def until(readings, **fields):
    return next(glove for glove in readings if glove and all(getattr(glove, k) == v for k, v in fields.items()))


def test_two_gloves_hide_are_unplugged_and_come_back(sent):
    hid.plugged += ["left", "right"]
    with closing(UsbGloves(LOG, unwarp=False)) as gloves:
        readings = gloves.readings()
        assert until(readings, id=0, tracked=True).side == "left"
        assert until(readings, id=1, tracked=True).pressed == ["a", "c"]
        hid.hidden.add("right")
        assert until(readings, id=1, tracked=False).position_mm == approx((49.8, 149.6, -499.1), abs=0.1)
        hid.plugged.remove("left")
        until(readings, id=0, tracked=False)
        hid.plugged.append("left")
        assert until(readings, id=0, tracked=True).side == "left"
    assert sent() == ["left 05ff", "right 05ff", "left 05ff", "left 0501", "right 0501"]


@pytest.mark.parametrize("name", ["forbidden", "mute"])
def test_a_glove_that_will_not_open_gets_a_cure(name):
    hid.plugged.append(name)
    with pytest.raises(Fatal, match=r"would not open.*plug it in again"):
        UsbGloves(LOG, unwarp=False)
    assert [finding.state for finding in check()] == ["failed"]


def test_doctor(sent, monkeypatch):
    assert [finding.state for finding in check()] == ["absent"]
    hid.plugged.append("left")
    assert [finding.detail for finding in check()] == ["Glove 0, a left hand, is tracked."]
    assert sent()[-1] == "left 0501"
    monkeypatch.setitem(sys.modules, "hid", None)
    assert "--extra glove" in next(check()).detail


def test_with_no_glove_the_launch_says_what_to_do(overhand, tmp_path):
    (tmp_path / "bare.yaml").write_text("nodes: {p5: {use: p5}}")
    done = overhand("launch", "bare.yaml", "--duration", 5, status=1, env={"PYTHONPATH": STAND_INS})
    assert "no P5 glove found" in done.stderr
    assert "glove-demo" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_launch_applies_the_calibration_and_the_towers_pose_and_restores_the_mouse(overhand, tmp_path, sent):
    bends = BendRange((5, 10, 10, 10, 10), (60, 30, 30, 30, 30))
    save_glove_calibration(user_home(), "Ada", GloveCalibration(GloveVolume((1, 2, 3)), {"right": bends}))
    parameters = "{user: ada, tower_mm: [0, 100, 0], tower_deg: [0, 90, 0]}"
    (tmp_path / "bare.yaml").write_text(f"nodes: {{p5: {{use: p5, params: {parameters}}}}}")
    environment = {"PYTHONPATH": STAND_INS, "P5_STAND_IN": "right"}
    overhand("launch", "bare.yaml", "--duration", 1.5, "--record", "a.mcap", env=environment)
    lines = overhand("dump", "a.mcap", "--topic", "glove_raw").stdout.splitlines()
    glove = json.loads(lines[-1])["data"]
    assert glove["bends"] == [0, 0, 31.5, 63, 63]
    assert glove["position_mm"] == approx((-499.1, 249.6, -49.8), abs=0.1)
    assert json.loads(overhand("dump", "a.mcap", "--topic", "glove_volume").stdout)["data"]["centre_mm"] == [1, 2, 3]
    assert sent() == ["right 05ff", "right 0501"]
