"""The table's picture: its cost beside drawing every frame whole, and its rate and delay in the live demo."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import overhand
from overhand import Context
from overhand.codec import Decoder
from overhand.interface import interface_of
from overhand.recording.reader import Recording
from overhand.testing import Bench
from overhand_messages.windows import Frame
from overhand_nodes.projector.node import Projector
from overhand_nodes.rendering import backlog

TYPES = {topic: port.type for topic, port in interface_of(Projector).inputs.items()} | {"frames": Frame}
TOPICS = ["table", "game", "seats", "hands", "actions", "play_help"]


class WholeFrames(Projector):
    """The baseline: the cached felt is copied whole and everything on it is drawn, for every camera frame."""

    def draw(self) -> None:
        self.resized()
        super().draw()
        self._drawn = None


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="projector")
    parser.add_argument("--height", type=int, default=1080)
    parser.add_argument("--seconds", type=float, default=25)
    options = parser.parse_args(arguments)
    size = {"width": options.height * 16 // 9, "height": options.height}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = [word for key, value in size.items() for word in ("--set", f"projector.{key}={value}")]
        overhand(
            *("launch", "demo", "--headless", "--seed", 1, "--duration", options.seconds, *settings),
            *("--record", folder / "demo.mcap", "--topics", ",".join([*TOPICS, "frames"])),
        )
        messages = read(folder / "demo.mcap")
        inputs = [entry for entry in messages if entry[0] != "frames"]
        ours, whole = (drawing(kind, inputs, folder, size) for kind in (Projector, WholeFrames))
    return size | {
        "live": live(messages),
        "changed_parts": ours,
        "whole_frames": whole,
        "times_cheaper": round(whole["cpu_ms_per_frame"] / ours["cpu_ms_per_frame"], 1),
    }


def read(path):
    with Recording(path) as recording:
        packets = [stored.packet() for stored in recording.messages([*TOPICS, "frames"])]
    return [(packet.topic, packet.header, Decoder(TYPES[packet.topic])(packet)) for packet in packets]


def live(messages):
    """A still table draws nothing, so the rate is taken during turns, when the hints never stop moving."""
    answers = {}
    for topic, header, message in messages:
        if topic == "frames" and message.answers_input:
            answers[header.origin_ns] = header.stamp_ns  # the last, which has the game's answer in it too
    due, is_hinting = [], False
    for topic, header, message in messages:
        if topic == "game":
            is_hinting = any("stand" in seat.legal for seat in message.seats)
        elif topic == "seats" and is_hinting:
            due.append(header.origin_ns)
    origins = [header.origin_ns for topic, header, _ in messages if topic == "seats"]
    camera_fps = (len(origins) - 1) * 1e9 / (origins[-1] - origins[0])
    drawn = np.mean([origin in answers for origin in due]) if due else np.nan
    delays_ms = [(stamp - origin) / 1e6 for origin, stamp in answers.items()]
    return {
        "camera_fps": round(camera_fps, 2),
        "fps": round(float(camera_fps * drawn), 2),
        "dropped_percent": round(float(100 - 100 * drawn), 2),
        "capture_to_picture_ms": {f"p{p}": round(float(np.percentile(delays_ms, p)), 1) for p in (50, 95, 99)},
    }


def drawing(kind, messages, folder, size):
    """The same messages through one node, on a virtual clock. CPU time counts the renderer's threads."""
    backlog.QUEUED_S = 0  # every frame is drawn, however slowly
    with Bench.of_node(kind, Context(0, folder, realtime=True), **size) as bench:
        began_s = time.process_time()
        for topic, header, message in messages:
            bench.send(topic, message, header.stamp_ns / 1e9)
        cpu_s = time.process_time() - began_s
        frames = sum(topic == "seats" for topic, _, _ in messages)
        drawing_ms = [frame.drawing_ms for frame in bench.sent("frames")]
        last = {topic: message for topic, _, message in messages}
        bench.send("game", TYPES["game"]())
        bench.send("hands", TYPES["hands"]([]))
        bench.advance(3)
        began_s = time.process_time()
        for _ in range(90):
            bench.advance(1 / 30)
            bench.send("seats", last["seats"])
        still_s = time.process_time() - began_s
    return {
        "cpu_ms_per_frame": round(cpu_s / frames * 1e3, 2),
        "drawing_ms": {f"p{p}": round(float(np.percentile(drawing_ms, p)), 1) for p in (50, 95, 99)},
        "still_table_cpu_ms_per_frame": round(still_s / 90 * 1e3, 2),
    }
