"""Showing messages in Rerun. Import this only where the `view` extra may be needed."""

import os
from typing import Any, Protocol

import numpy as np

from overhand import plugins
from overhand.codec import decode_plain
from overhand.errors import missing_extra
from overhand.message import Packet, Topic
from overhand.plain import to_json

os.environ["CI"] = "1"  # the one switch that keeps Rerun's SDK and viewer from sending usage reports
try:
    import rerun as rr
    import rerun.blueprint as rrb
except ImportError:
    raise missing_extra("`overhand view`", "view") from None


class Painter(Protocol):
    """A class registered under `overhand.views`, made with the stream. It draws under `world`, `images` or `events`."""

    def paint(self, topic: Topic, packet: Packet) -> bool:
        """False for a type that it does not know."""


class Viewer:
    """Puts each message on one timeline, at its origin. Types that no painter knows are shown field by field."""

    def __init__(self) -> None:
        self.stream = rr.RecordingStream("overhand")
        self._painters: list[Painter] = [painter(self.stream) for painter in plugins.load_all("views").values()]
        self._tabs = [rrb.Spatial2DView(origin="images/depth", name="depth")]
        self._images = {"images/depth"}

    def lay_out(self) -> None:
        plots = rrb.Tabs(
            rrb.TimeSeriesView(origin="latency_ms", name="latency from the sensor, ms"),
            rrb.TimeSeriesView(origin="values", name="values"),
        )
        pictures = rrb.Horizontal(rrb.Spatial3DView(origin="world", name="world"), rrb.Tabs(*self._tabs))
        below = rrb.Horizontal(rrb.TextLogView(origin="events", name="events"), plots)
        self.stream.send_blueprint(
            rrb.Blueprint(rrb.Vertical(pictures, below, row_shares=[2, 1]), collapse_panels=True)
        )

    def show(self, topic: Topic, packet: Packet) -> None:
        header = packet.header
        self.stream.set_time("run", duration=np.timedelta64(header.origin_ns, "ns"))
        self.stream.log(["latency_ms", topic.name], rr.Scalars((header.stamp_ns - header.origin_ns) / 1e6))
        if not any(painter.paint(topic, packet) for painter in self._painters):
            self._show_fields(topic.name, decode_plain(packet))

    def _show_fields(self, topic: str, data: dict[str, Any]) -> None:
        if words := {key: value for key, value in data.items() if isinstance(value, str) and value}:
            self.stream.log(["events", topic], rr.TextLog(to_json(words).decode()))
        for key, value in data.items():
            if isinstance(value, int | float):
                self.stream.log(["values", topic, key], rr.Scalars(float(value)))
            elif (
                isinstance(value, np.ndarray)
                and value.size > 256
                and value.shape[2:] in ((), (3,), (4,))
                and value.ndim > 1
            ):
                path = rr.new_entity_path(["images", topic, key])
                self.stream.log(path, rr.Image(value.astype(np.uint8) * 255 if value.dtype == bool else value))
                if path not in self._images:
                    self._images.add(path)
                    self._tabs.append(rrb.Spatial2DView(origin=path, name=f"{topic}.{key}"))
                    self.lay_out()
