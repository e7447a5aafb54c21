"""Depth images and their camera info from ROS 1 and ROS 2 bags."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from overhand import UserError, names
from overhand.errors import Exit, missing_extra
from overhand.recording.importing import ImportOptions, Reading, Source
from overhand_messages import Camera, Depth
from overhand_nodes.importers.camera_file import MAX_PIXELS, read_camera_file, to_millimetres

if TYPE_CHECKING:
    from rosbags.highlevel import AnyReader

READS = "a ROS 1 or ROS 2 bag (.bag, .db3, .mcap, or its folder) with 16UC1 or 32FC1 depth images"
IMAGE, CAMERA_INFO = "sensor_msgs/msg/Image", "sensor_msgs/msg/CameraInfo"
#: Each encoding's type, and its unit in millimetres by REP 118.
ENCODINGS = {"16UC1": ("u2", 1.0), "mono16": ("u2", 1.0), "32FC1": ("f4", 1000.0)}


def open_source(path: Path, options: ImportOptions) -> Source | None:
    if not ((path / "metadata.yaml").is_file() if path.is_dir() else path.suffix.lower() in (".bag", ".db3", ".mcap")):
        return None
    with _opened(path) as bag:
        topic = _depth_topic(bag, options.topic)
        stated = read_camera_file(options.camera, options.unit_mm) if options.camera else None
        camera = stated.camera if stated else _camera(bag, topic)
        count = bag.topics[topic].msgcount
    return Source(_readings(path, topic, camera, stated.unit_mm if stated else options.unit_mm), count)


@contextmanager
def _opened(path: Path) -> Iterator[AnyReader]:
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise missing_extra("Reading ROS bags", "ros") from None
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.LATEST)) as bag:
            yield bag
    except Exit:
        raise
    except Exception as error:  # rosbags lets through whatever its decoders raise
        raise UserError(f"{path} cannot be read as a ROS bag: {error}") from None


def _messages(bag: AnyReader, topic: str) -> Iterator[tuple[int, Any]]:
    for connection, time_ns, raw in bag.messages(bag.topics[topic].connections):
        yield time_ns, bag.deserialize(raw, connection.msgtype)


def _topics_of(bag: AnyReader, message_type: str) -> list[str]:
    return [name for name, topic in bag.topics.items() if topic.msgtype == message_type and topic.msgcount]


def _depth_topic(bag: AnyReader, asked: str | None) -> str:
    encodings = {name: next(_messages(bag, name))[1].encoding for name in _topics_of(bag, IMAGE)}
    if asked:
        usable = [name for name, encoding in encodings.items() if encoding in ENCODINGS]
        return names.choose(asked if asked in usable else "/" + asked.lstrip("/"), usable, "depth topic")
    found = [name for name, encoding in encodings.items() if encoding in ("16UC1", "32FC1")]  # mono16 is often infrared
    if len(found) != 1:
        listed = ", ".join(f"{name} ({encoding})" for name, encoding in encodings.items()) or "none"
        raise UserError(f"the bag has {len(found)} depth topics; pick one with --topic. Its image topics: {listed}")
    return found[0]


def _camera(bag: AnyReader, depth_topic: str) -> Camera:
    """By ROS's convention, the camera info lies beside the image."""
    topic = depth_topic.rpartition("/")[0] + "/camera_info"
    if topic in _topics_of(bag, CAMERA_INFO):
        for _, info in _messages(bag, topic):
            matrix, distortion = (info.K, info.D) if hasattr(info, "K") else (info.k, info.d)  # ROS 1, ROS 2
            if matrix[0] > 0 and matrix[4] > 0:  # drivers send zeros until they know
                k1, k2, p1, p2, k3, *higher = [*map(float, distortion), *[0.0] * 5]
                if "rect" in depth_topic.rpartition("/")[2]:
                    projection = info.P if hasattr(info, "P") else info.p
                    return Camera(*(float(projection[index]) for index in (0, 5, 2, 6)))
                if any(higher) or (any(distortion) and info.distortion_model == "equidistant"):
                    raise UserError(f"the distortion model on {topic} is not supported; import a rectified topic")
                return Camera(
                    float(matrix[0]), float(matrix[4]), float(matrix[2]), float(matrix[5]), k1, k2, k3, p1, p2
                )
    raise UserError(f"the bag has no usable {topic}; give the intrinsics with --camera camera.yaml")


def _readings(path: Path, topic: str, camera: Camera, unit_mm: float | None) -> Iterator[Reading]:
    first_ns, last_ns = None, 0
    with _opened(path) as bag:
        for logged_ns, image in _messages(bag, topic):
            if image.encoding not in ENCODINGS or image.width * image.height > MAX_PIXELS:
                raise UserError(
                    f"{topic} has a {image.width}x{image.height} {image.encoding} image, which is not depth"
                )
            code, usual_unit_mm = ENCODINGS[image.encoding]
            dtype = np.dtype(("<", ">")[bool(image.is_bigendian)] + code)
            pixels = np.ndarray((image.height, image.width), dtype, image.data, strides=(image.step, dtype.itemsize))
            captured_ns = image.header.stamp.sec * 10**9 + image.header.stamp.nanosec
            if first_ns is None:
                has_stamps, first_ns = bool(captured_ns) or not logged_ns, captured_ns or logged_ns
            last_ns = max(last_ns, (captured_ns if has_stamps else logged_ns) - first_ns)
            yield Reading("depth", last_ns, Depth(to_millimetres(pixels, unit_mm or usual_unit_mm, topic), camera))
