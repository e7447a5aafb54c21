import json

import cv2
import numpy as np
import pytest
from PIL import Image

from overhand import UserError
from overhand.codec import Decoder
from overhand.recording.importing import ImportOptions, open_source
from overhand.recording.reader import Recording
from overhand_messages import Camera, Depth

CAMERA = "fx: 20.5\nfy: 21\ncx: 7.5\ncy: 5.5\n"
FRAMES = np.random.default_rng(0).integers(0, 5000, (12, 12, 16), dtype=np.uint16)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "é frames"
    folder.mkdir()
    (folder / "camera.yaml").write_text(CAMERA)
    for number, frame in enumerate(FRAMES):
        Image.fromarray(frame).save(folder / f"frame{number}.png")
    return folder


def read(path, **options):
    readings = list(open_source(path, ImportOptions(**options)).readings)
    return [each.time_ns for each in readings], np.array([each.message.image_mm for each in readings])


def test_frames_sort_by_number_and_are_stamped_from_zero(overhand, folder, tmp_path):
    (folder / "._frame0.png").write_bytes(b"what macOS leaves behind")
    (folder / "frame3.png").rename(folder / "Frame3.PNG")
    (folder / "camera.yaml").write_bytes(("\ufeff" + CAMERA.upper() + "FPS: 10").replace("\n", "\r\n").encode())
    overhand("import", folder, "-o", "a.mcap")
    with Recording(tmp_path / "a.mcap") as recording:
        messages = list(recording.messages({"depth"}))
    assert [each.origin_ns for each in messages] == [number * 10**8 for number in range(12)]
    depths = [Decoder(Depth)(each.packet()) for each in messages]
    np.testing.assert_array_equal([depth.image_mm for depth in depths], FRAMES)
    assert depths[0].camera == Camera(20.5, 21, 7.5, 5.5)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda f: Image.new("L", (16, 12)).save(f / "frame5.png"), "frame5.png is 8-bit"),
        (lambda f: Image.new("I;16", (8, 12)).save(f / "frame5.png"), "is 8x12, but frame0.png is 16x12"),
        (lambda f: (f / "frame5.png").write_bytes(b"nonsense"), "frame5.png cannot be read"),
        (lambda f: (f / "camera.yaml").unlink(), "no camera.yaml"),
        (lambda f: (f / "camera.yaml").write_text("fx: 1\nfy: [\n"), "camera.yaml:3: not valid YAML"),
        (lambda f: (f / "camera.yaml").write_text("fx: 1\nfy: 1\ncx: 1"), "camera.yaml:1: cy is missing"),
        (lambda f: (f / "camera.yaml").write_text(CAMERA + "fsp: 60"), "did you mean 'fps'"),
        (lambda f: (f / "camera.yaml").write_text(CAMERA + "fps: 0"), "camera.yaml:5: fps must be a finite number"),
        (lambda f: (f / "camera.yaml").write_text(CAMERA.replace("20.5", "20,5")), "decimals with a point"),
        (lambda f: (f / "camera.yaml").write_text(CAMERA.replace("7.5", "255")), "outside the images"),
    ],
)
def test_a_bad_folder_is_refused_with_the_cause(overhand, folder, tmp_path, spoil, said):
    spoil(folder)
    assert said in overhand("import", folder, "-o", "a.mcap", status=2).stderr
    assert not list(tmp_path.glob("*mcap"))


def test_tiffs_stacks_and_other_units(folder):
    for number, frame in enumerate(FRAMES):
        (folder / f"frame{number}.png").unlink()
        cv2.imwrite(str(folder / f"{number}.tiff"), frame)
    np.testing.assert_array_equal(read(folder)[1], FRAMES)
    np.save(folder / "a.npy", FRAMES)
    np.testing.assert_array_equal(read(folder / "a.npy")[1], FRAMES)
    np.save(folder / "a.npy", np.where(FRAMES, FRAMES / 1000, np.nan))
    np.testing.assert_array_equal(read(folder / "a.npy", unit_mm=1000)[1], FRAMES)
    with pytest.raises(UserError, match="metres or millimetres"):
        read(folder / "a.npy")


def test_the_tum_layout_has_its_own_times_and_unit(folder):
    (folder / "depth.txt").write_text("# depth maps\n1305031102.160407 frame2.png\n1305031102.194330 frame1.png\n")
    times, images = read(folder)
    assert times == [0, 33_923_000]
    np.testing.assert_array_equal(images, np.rint(FRAMES[[2, 1]] / 5))


@pytest.mark.parametrize("target", ["pictures", "ros.mcap"])
def test_what_is_exported_imports_again(overhand, folder, target):
    pytest.importorskip("rosbags")
    overhand("import", folder, "-o", "a.mcap")
    overhand("export", "a.mcap", "-o", target)
    overhand("import", target, "-o", "b.mcap")
    assert json.loads(overhand("diff", "a.mcap", "b.mcap", "--json").stdout)["topics"]["depth"]["compared"] == 12
    assert "exists" in overhand("export", "a.mcap", "-o", target, status=2).stderr


@pytest.mark.parametrize("ros", [1, 2])
@pytest.mark.parametrize("encoding", ["16UC1", "32FC1"])
def test_ros_bags(tmp_path, ros, encoding):
    rosbag, typesys = pytest.importorskip(f"rosbags.rosbag{ros}"), pytest.importorskip("rosbags.typesys")
    store = typesys.get_typestore(typesys.Stores.ROS1_NOETIC if ros == 1 else typesys.Stores.ROS2_HUMBLE)
    path, serialize = (tmp_path / "a.bag", store.serialize_ros1) if ros == 1 else (tmp_path / "a", store.serialize_cdr)

    def make(name, *values):
        return store.types[name.replace("/", "/msg/")](*values)

    with rosbag.Writer(path, **({} if ros == 1 else {"version": 9})) as writer:
        images = writer.add_connection("/camera/depth/image_raw", "sensor_msgs/msg/Image", typestore=store)
        infos = writer.add_connection("/camera/depth/camera_info", "sensor_msgs/msg/CameraInfo", typestore=store)
        for number, frame in enumerate(FRAMES):
            stamp = make("builtin_interfaces/Time", 1000, number * 50_000_000)
            header = make("std_msgs/Header", *[number] * (ros == 1), stamp, "depth")
            pixels = frame if encoding == "16UC1" else np.where(frame, frame / 1000, np.nan).astype("f4")
            rows = np.pad(pixels.view(np.uint8), [(0, 0), (0, 4)])  # rows may be padded
            image = make("sensor_msgs/Image", header, 12, 16, encoding, 0, rows.shape[1], rows.ravel())
            matrices = (
                np.array([0.1, 0.2, 0.3, 0.4, 0.5]),
                np.array([20, 0, 7, 0, 21, 5, 0, 0, 1.0]),
                np.zeros(9),
                np.zeros(12),
            )
            region = make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
            info = make("sensor_msgs/CameraInfo", header, 12, 16, "plumb_bob", *matrices, 0, 0, region)
            for connection, message in ((images, image), (infos, info)):
                writer.write(connection, 10**12 + number, serialize(message, connection.msgtype))
    times, depths = read(path)
    assert times == [number * 50_000_000 for number in range(12)]
    np.testing.assert_array_equal(depths, FRAMES)
    camera = next(iter(open_source(path, ImportOptions()).readings)).message.camera
    assert camera == Camera(20, 21, 7, 5, k1=0.1, k2=0.2, p1=0.3, p2=0.4, k3=0.5)
