"""A recording as a ROS 2 MCAP file, for Foxglove, rosbags and `ros2 bag`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from mcap.writer import Writer

from overhand.codec import Decoder, decode_plain
from overhand.errors import missing_extra
from overhand.message import Topic
from overhand.plain import to_json
from overhand.recording.format import Stored
from overhand_messages import Depth

ENDING = ".mcap"


def choose_topics(topics: list[Topic]) -> list[Topic]:
    return topics


def write(messages: Iterable[Stored], topics: list[Topic], target: Path) -> None:
    """Depth becomes an Image with its CameraInfo; any other message becomes JSON in a String."""
    try:
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise missing_extra("Writing ROS bags", "ros") from None
    store, channels = get_typestore(Stores.ROS2_HUMBLE), {}
    depths = {topic.name for topic in topics if topic.type == Depth.__name__}
    with target.open("wb") as file:
        writer = Writer(file)
        writer.start("ros2", "overhand")
        for message in messages:
            name = "/" + message.topic.replace("-", "_").replace(".", "_")
            if message.topic in depths:
                image, info = _as_image(Decoder(Depth)(message.packet()), message.origin_ns, store.types)
                parts = {f"{name}/image_raw": image, f"{name}/camera_info": info}
            else:
                parts = {name: store.types["std_msgs/msg/String"](to_json(decode_plain(message.packet())).decode())}
            for topic, part in parts.items():
                kind = part.__msgtype__
                if topic not in channels:
                    schema = writer.register_schema(kind, "ros2msg", store.generate_msgdef(kind, 2)[0].encode())
                    channels[topic] = writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": ""})
                data = bytes(store.serialize_cdr(part, kind))
                writer.add_message(channels[topic], message.stamp_ns, data, message.origin_ns, message.seq)
        writer.finish()


def _as_image(depth: Depth, time_ns: int, types: Any) -> tuple[Any, Any]:
    (height, width), camera = depth.image_mm.shape, depth.camera
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9)), "depth")
    pixels = depth.image_mm.view(np.uint8).reshape(-1)
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)
    info = types["sensor_msgs/msg/CameraInfo"](
        header=header,
        height=height,
        width=width,
        distortion_model="plumb_bob",
        d=np.array([camera.k1, camera.k2, camera.p1, camera.p2, camera.k3], float),
        k=matrix.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([matrix, np.zeros(3)]).ravel(),
        binning_x=0,
        binning_y=0,
        roi=types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False),
    )
    return types["sensor_msgs/msg/Image"](header, height, width, "16UC1", 0, 2 * width, pixels), info
