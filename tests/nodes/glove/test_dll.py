import ctypes
import itertools
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from pytest import approx

from overhand import Fatal, UserError
from overhand_nodes.glove.device.dll import DllGloves
from overhand_nodes.glove.p5glove_ctypes import Driver, DriverError, P5Data, P5Info, P5State
from overhand_nodes.glove.quaternions import to_angles

OPENING = ["forward 1", "prediction 0", "filter 0", "mouse -1 0"]
CLOSING = ["restore -1", "close"]


@pytest.fixture
def dll(tmp_path, monkeypatch):
    if sys.platform == "win32" or not shutil.which("cc"):
        pytest.skip("the stand-in library needs a Unix C compiler")
    source = Path(__file__).with_name("stand_ins") / "p5dll.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", tmp_path / "P5DLL.dll"], check=True)
    monkeypatch.setenv("P5_LOG", str(tmp_path / "calls"))
    return tmp_path / "P5DLL.dll"


def calls(dll):
    return dll.with_name("calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("structure", "size", "offsets"),
    [
        (P5State, 728, {"FilterRotMat": 120, "FingerAbsolute": 202, "LedPos": 256, "TrackedLed": 548}),
        (P5State, 728, {"VisibleLedRaw": 560, "VisibleLedPos": 656, "TimeStamp": 704, "Frame": 720}),
        (P5Info, 1540, {"DeviceID": 924, "LEDDistances": 1060, "FingerBent": 1504, "DeviceHandle": 1524}),
        (P5Data, 1004, {"SerialNumString": 660, "m_nDeviceID": 916, "m_byButtons": 961, "m_fRotMat": 968}),
    ],
)
def test_the_structures_are_the_drivers(structure, size, offsets):
    assert ctypes.sizeof(structure) == size
    assert {name: getattr(structure, name).offset for name in offsets} == offsets


def test_the_binding(dll):
    with Driver(dll) as driver:
        state, info, data = driver.state(0), driver.info(1), P5Data()
        driver.functions.P5_GetData(0, data)
        with pytest.raises(DriverError, match="no glove 2"):
            driver.state(2)
    assert (state.x, state.y, state.z) == approx((254, 127, -508))
    assert (info.ProductString, info.GloveType, info.ThreadStatus) == (b"P5 stand-in", 1, 77)
    assert (data.m_fz, list(data.m_byButtons), data.m_fRotMat[2][2]) == (3, [0, 1, 0, 0], 9)
    assert calls(dll) == OPENING + CLOSING


def test_gloves_stream_from_a_child_process(dll):
    with closing(DllGloves(dll, Path(sys.executable))) as gloves:
        latest = {glove.id: glove for glove in itertools.islice(gloves.readings(), 20)}
    assert latest[0].position_mm == approx((254, 127, -508))
    assert to_angles(latest[0].orientation) == approx((20, 30, 40), abs=0.05)
    assert (latest[0].bends, latest[0].buttons, latest[0].pressed) == ((5, 10, 20, 30, 63), ["b"], [])
    assert [(glove.side, glove.tracked) for glove in (latest[0], latest[1])] == [("right", True), ("left", False)]
    assert calls(dll) == OPENING + CLOSING


def test_a_launch_reads_the_dll_and_restores_the_mouse(dll, overhand, tmp_path):
    (tmp_path / "bare.yaml").write_text("nodes: {p5: {use: p5, params: {dll: P5DLL.dll}}}")
    overhand("launch", "bare.yaml", "--duration", 1, "--record", "a.mcap")
    assert '"left"' in overhand("dump", "a.mcap", "--topic", "glove_raw").stdout
    assert calls(dll) == OPENING + CLOSING


def test_a_crash_in_the_dll_is_contained(dll, monkeypatch):
    monkeypatch.setenv("P5_CRASH", "1")
    with closing(DllGloves(dll, None)) as gloves, pytest.raises(RuntimeError, match="DLL stopped"):
        list(gloves.readings())


def test_each_failure_to_start_names_its_cause(dll, monkeypatch):
    with pytest.raises(UserError, match="there is no DLL"):
        DllGloves(dll.with_name("other.dll"), None)
    with pytest.raises(Fatal, match=r"could not start.*32-bit"):
        DllGloves(dll, dll.with_name("python"))
    monkeypatch.setenv("P5_NO_GLOVE", "1")
    with pytest.raises(Fatal, match=r"found no P5 glove\. Plug in"):
        DllGloves(dll, None)
    dll.write_text("not a library")
    with pytest.raises(Fatal, match=r"could not load.*32-bit"):
        DllGloves(dll, None)
