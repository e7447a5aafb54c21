"""A recording's depth as a folder of PNGs, which `overhand import` reads back."""

from collections.abc import Iterable
from pathlib import Path

import cv2

from overhand import UserError
from overhand.codec import Decoder
from overhand.message import Topic
from overhand.read_ahead import map_on_two_cores
from overhand.recording.format import Stored
from overhand_messages import Camera, Depth
from overhand_nodes.importers.camera_file import camera_text

ENDING = ""


def choose_topics(topics: list[Topic]) -> list[Topic]:
    depths = [topic for topic in topics if topic.type == Depth.__name__]
    if len(depths) != 1:
        raise UserError(f"a PNG folder holds one depth topic, and there are {len(depths)}; pick one with --topics")
    return depths


def write(messages: Iterable[Stored], topics: list[Topic], target: Path) -> None:
    """depth.txt keeps each frame's own time, so that dropped frames do not shift the rest."""
    target.mkdir()
    cameras: set[Camera] = set()
    with (target / "depth.txt").open("w", encoding="utf-8") as listing:
        for number, (message, (camera, png)) in enumerate(map_on_two_cores(messages, _encode)):
            cameras.add(camera)
            if len(cameras) > 1:
                raise UserError(f"the camera changes at {message.origin_ns / 1e9:.1f} s; export each side with --end")
            (target / f"{number:06}.png").write_bytes(png)
            listing.write(f"{message.origin_ns // 10**9}.{message.origin_ns % 10**9:09} {number:06}.png\n")
            if number == 0:
                first_ns = message.origin_ns
            span_ns = message.origin_ns - first_ns
    if not cameras:
        raise UserError("there are no depth frames to export")
    fps = round(number * 1e9 / span_ns, 2) if span_ns else 30.0
    (target / "camera.yaml").write_text(camera_text(cameras.pop(), fps) + "unit_mm: 1\n", encoding="utf-8")


def _encode(message: Stored) -> tuple[Camera, bytes]:
    depth = Decoder(Depth)(message.packet())
    return depth.camera, cv2.imencode(".png", depth.image_mm)[1].tobytes()
