import ctypes
import itertools
import json
import logging
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from overhand_calibration.lens import rays
from overhand_messages import Depth
from overhand_nodes.cameras import driver, pykinect, realsense
from overhand_nodes.cameras.driver import NotFound, Wish
from overhand_nodes.cameras.freenect import Freenect
from overhand_nodes.cameras.stream import DRIVERS, Patience, connect, frames
from overhand_nodes.checks.cameras import check, check_usb
from tests.nodes.cameras import stand_ins

QUICK = Patience(first_frame_s=20, silence_s=1, retry_s=0.02)
LOG = logging.getLogger("camera")


@pytest.fixture(params=["pykinect2", "pykinect2024", "kinect-next", "libfreenect2"])
def kinect(request, monkeypatch):
    """A driver's name, and the sensor behind it."""
    sensor = stand_ins.Sensor()
    monkeypatch.setattr(driver, "KINECT_NOTICE_S", 0.05)
    if request.param == "kinect-next":
        stand_ins.stand_in_for_kinect_next(monkeypatch, sensor, pytest.importorskip("kinect_next"))
    elif request.param == "libfreenect2":
        stand_ins.stand_in_for_freenect2(monkeypatch, sensor)
    else:
        pytest.importorskip(request.param)
        stand_ins.stand_in_for_com(monkeypatch, sensor)
        monkeypatch.setattr(pykinect, "PACKAGES", {request.param: pykinect.PACKAGES[request.param]})
    return request.param.replace("2024", "2"), sensor


def stream_of(name):
    return closing(frames(connect([name], Wish())[1], lambda: connect([name], Wish())[1], LOG, QUICK))


def take(stream, count):
    return list(itertools.islice(filter(None, stream), count))


def test_a_kinect_gives_fresh_unmirrored_millimetres_through_a_slow_start_and_an_unplug(kinect, caplog):
    name, sensor = kinect
    with stream_of(name) as stream:
        before = take(stream, 10)
        sensor.is_plugged = False
        late = []
        while not caplog.records:
            late += filter(None, [next(stream)])
        assert not any(itertools.islice(stream, 12)) and len(late) <= 2
        sensor.is_plugged = True
        after = take(stream, 10)
    assert [record.levelname for record in caplog.records].count("WARNING") == 1
    assert sensor.opened == sensor.closed >= 2
    numbers = [int(depth.image_mm[0, 0]) for depth in before + late + after]
    assert numbers == sorted(set(numbers)) and numbers[0] > 0
    for depth in before + after:
        assert depth.image_mm.dtype == np.uint16 and depth.image_mm[5, 506] == 0
        np.testing.assert_array_equal(depth.image_mm[9], 1000 + np.arange(512))
        mirror_image = rays(stand_ins.LENS, [[511 - 30, 40]]) * [-1, 1, 1]
        np.testing.assert_allclose(rays(depth.camera, [[30, 40]]), mirror_image, atol=1e-4)


def test_an_absent_kinect_is_reported_with_its_cure(kinect):
    name, sensor = kinect
    sensor.is_plugged = False
    with pytest.raises(NotFound, match="power adapter"):
        connect([name], Wish())
    assert sensor.opened == sensor.closed


def test_a_repeated_frame_is_stale_but_a_covered_lens_is_passed_on():
    class Scripted:
        name, values = "camera", iter([0, 0, 1, 1, 1, 2, 0, 0, 3])

        def read(self, timeout_s):
            return Depth(np.full((2, 2), next(self.values), np.uint16), stand_ins.LENS)

    assert [depth.image_mm[0, 0] for depth in take(frames(Scripted(), None, LOG, QUICK), 5)] == [1, 2, 0, 0, 3]


def test_a_camera_that_fails_while_it_wakes_is_tried_again(monkeypatch):
    sensor, troubles = stand_ins.Sensor(), [RuntimeError("busy")] * 3
    stand_ins.stand_in_for_freenect2(monkeypatch, sensor)

    def open_reluctantly(wish):
        if troubles:
            raise troubles.pop()
        return Freenect(wish)

    monkeypatch.setitem(DRIVERS, "libfreenect2", ("Kinect v2", open_reluctantly))
    with pytest.raises(NotFound, match=r"RuntimeError: busy.*Close other programs"):
        connect(["libfreenect2"], Wish())
    with closing(frames(None, lambda: connect(["libfreenect2"], Wish())[1], LOG, QUICK)) as stream:
        assert take(stream, 1)[0].image_mm.any()


def test_a_missing_kinect_runtime_is_named(monkeypatch):
    def refuse(name):
        raise FileNotFoundError(f"Could not find module '{name}'")

    pytest.importorskip("pykinect2024")
    stand_ins.stand_in_for_com(monkeypatch, stand_ins.Sensor())
    monkeypatch.setattr(ctypes, "WinDLL", refuse)
    monkeypatch.delitem(sys.modules, "pykinect2024.PyKinect2024", raising=False)
    with pytest.raises(NotFound, match=r"Kinect20.*Kinect for Windows Runtime"):
        connect(["pykinect2"], Wish())


def test_a_broken_sdk_gives_its_first_cause(tmp_path, monkeypatch):
    (tmp_path / "freenect2.py").write_text("raise ImportError('libfreenect2.so.0.2: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(NotFound, match=r"libfreenect2\.so\.0\.2.*Build libfreenect2"):
        connect(["libfreenect2"], Wish())


@pytest.mark.parametrize(
    ("metres_per_unit", "coefficients"), [(0.001, [0] * 5), (0.000125, [0.1, -0.05, 0.004, 0.002, 0])]
)
def test_a_realsense_through_the_real_sdk(metres_per_unit, coefficients, request):
    rs = pytest.importorskip("pyrealsense2")
    request.addfinalizer(realsense.context.cache_clear)  # a context that outlives its software device crashes
    with pytest.raises(NotFound, match="no RealSense"):
        connect(["realsense"], Wish())
    lens = rs.intrinsics()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = 64, 48, 60, 61, 31.5, 24.25
    lens.model, lens.coeffs = rs.distortion.inverse_brown_conrady, coefficients
    video = rs.video_stream()
    video.type, video.fmt, video.intrinsics = rs.stream.depth, rs.format.z16, lens
    video.index = video.uid = 0
    video.width, video.height, video.fps, video.bpp = 64, 48, 30, 2
    device = rs.software_device()
    sensor = device.add_sensor("Depth")
    profile = sensor.add_video_stream(video, True).as_video_stream_profile()
    sensor.add_read_only_option(rs.option.depth_units, metres_per_unit)
    device.register_info(rs.camera_info.serial_number, "123")
    device.create_matcher(rs.matchers.default)
    announced = []  # the context holds a software device only weakly
    realsense.context().set_devices_changed_callback(lambda change: announced.append(change.get_new_devices()))
    device.add_to(realsense.context())

    with pytest.raises(NotFound, match=r"there are 123"):
        connect(["realsense"], Wish(serial="9"))
    with stream_of("realsense") as stream:
        for number in range(1, 4):
            scene_mm = np.tile(np.arange(64) * 10 * number, (48, 1))
            frame = rs.software_video_frame()
            frame.pixels = np.rint(scene_mm / 1000 / metres_per_unit).astype(np.uint16)
            frame.stride, frame.bpp, frame.profile, frame.depth_units = 128, 2, profile, metres_per_unit
            frame.frame_number, frame.timestamp = number, time.time() * 1000
            sensor.on_video_frame(frame)
            (depth,) = take(stream, 1)
            np.testing.assert_array_equal(depth.image_mm, scene_mm)
        assert next(stream) is None
    np.testing.assert_allclose(
        rays(depth.camera, [3, 44]), rs.rs2_deproject_pixel_to_point(lens, [3, 44], 1), atol=1e-3
    )


def test_with_no_camera_the_table_says_what_to_do(overhand):
    done = overhand("launch", "table", status=1)
    for words in ("no camera found", "RealSense", "Kinect v2", "pip install freenect2", "overhand launch demo"):
        assert words in done.stderr
    assert "Traceback" not in done.stderr and "restarting" not in done.stderr


def test_doctor_tells_what_is_absent_from_what_is_broken(overhand, tmp_path, display):
    env = {"OVERHAND_HOME": str(tmp_path), "DISPLAY": display}
    states = {each["subject"]: each["state"] for each in json.loads(overhand("doctor", "--json", env=env).stdout)}
    assert states.items() >= {"OpenGL": "ok", "screens": "ok", "Kinect v2": "absent", "calibration": "absent"}.items()
    (tmp_path / "calibration.json").write_text("{")
    (tmp_path / "screens.json").write_text('{"version": 1, "windows": {"projector": {"screen": 2}}}')
    said = overhand("doctor", env=env, status=1).stdout
    assert "calibration.json is damaged" in said and "last on screen 2" in said


@pytest.mark.skipif(sys.platform != "linux", reason="udev is Linux's")
def test_usb_permission_and_speed(tmp_path):
    facts = {"idVendor": "045e", "idProduct": "02c4", "busnum": "2", "devnum": "7", "speed": "480"}
    (tmp_path / "2-1").mkdir()
    for name, value in facts.items():
        (tmp_path / "2-1" / name).write_text(value + "\n")
    assert 'ATTR{idProduct}=="02c4"' in next(check_usb(tmp_path, tmp_path)).detail
    (tmp_path / "002").mkdir()
    (tmp_path / "002/007").touch()
    assert "Use a USB 3 port" in next(check_usb(tmp_path, tmp_path)).detail
    states = {finding.subject: finding.state for finding in check(tmp_path)}
    assert (states["Kinect v2"], states["RealSense"]) == ("failed", "absent"), "attached, with no driver"
