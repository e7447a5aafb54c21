"""The base of nodes that stand in for a depth camera."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

from overhand import Node, Output, Role, every, optional
from overhand_messages.depth import Depth
from overhand_messages.table import Seat, Table
from overhand_messages.units import Vec2

if TYPE_CHECKING:
    from overhand_nodes.simulator.performer import Performer, Style
    from overhand_nodes.simulator.things import Drawable

#: The scanner needs up to 45 frames of the empty table, also when it is run again on a recording.
EMPTY_FRAMES = 50


class RigNode(Node):
    """A simulated camera over an empty table. A subclass puts people under it by overriding `things_at`."""

    role = Role.SIMULATOR

    height_mm: Annotated[float, Meta(ge=600, le=4000)] = 1300.0  # of the camera, over the table
    tilt_deg: Annotated[float, Meta(ge=-40, le=40)] = 0.0  # of the camera, from straight down
    tilt_toward_deg: float = 90.0  # where a tilted camera looks: 0 is the players' right, 90 the dealer
    rotation_deg: float = 0.0  # of the camera, about its axis
    columns: Annotated[int, Meta(ge=64, le=4096)] = 512  # of the depth image
    rows: Annotated[int, Meta(ge=64, le=4096)] = 424  # of the depth image
    field_of_view_deg: Annotated[float, Meta(ge=20, le=120)] = 70.1  # across the image's width
    distortion: Annotated[float, Meta(ge=-0.1, le=0.3)] = 0.0  # the lens's k1
    table_width_mm: Annotated[float, Meta(ge=300, le=6000)] = 1500.0  # along the players' edge
    table_depth_mm: Annotated[float, Meta(ge=300, le=6000)] = 900.0  # from the players to the dealer
    noise: Annotated[float, Meta(ge=0, le=20)] = 1.0  # times a Kinect v2's
    offset_mm: Annotated[float, Meta(ge=-100, le=100)] = 3.0  # added to every reading
    drift_mm: Annotated[float, Meta(ge=-100, le=100)] = 5.0  # in all, as the sensor warms up over half an hour
    fps: Annotated[float, Meta(ge=1, le=240)] = 30.0  # depth frames a second

    depth: Output[Depth]

    def setup(self) -> None:
        from overhand_nodes.simulator.anatomy import Arm
        from overhand_nodes.simulator.rig import Rig
        from overhand_nodes.simulator.scene import Scene
        from overhand_nodes.simulator.sensor import Faults

        rig = Rig(
            self.height_mm,
            self.tilt_deg,
            self.tilt_toward_deg,
            self.rotation_deg,
            resolution=(self.columns, self.rows),
            field_of_view_deg=self.field_of_view_deg,
            distortion=(self.distortion, 0.0),
            table_mm=(self.table_width_mm, self.table_depth_mm),
        )
        self.scene = Scene(rig, Faults(self.noise, offset_mm=self.offset_mm, drift_mm=self.drift_mm), self.seed)
        self.scene.render([Arm((0.0, 0.0, 100.0))])  # compiles
        self._table: Table | None = None
        self._ready: tuple[int, Depth | None] = (-1, None)

    def things_at(self, time_s: float) -> list[Drawable]:
        """What is under the camera now. Not called until the scanner has had its frames of the empty table."""
        return []

    @optional
    def on_table(self, message: Table) -> None:
        self._table = message

    @every(hz="fps")
    def capture(self) -> None:
        time_ns, frame = self._ready
        self.depth.send(frame if frame and time_ns == self.origin_ns else self._render())

    @every(hz="fps", phase=0.72)
    def expose(self) -> None:
        """A real camera's frame exists at its origin, and has cost the computer nothing. So draw ours beforehand."""
        if self.context.realtime:
            self.origin_ns = round(math.ceil(self.origin_ns * self.fps / 1e9) * 1e9 / self.fps)
            self._ready = self.origin_ns, self._render()

    def _render(self) -> Depth:
        time_s = self.origin_ns / 1e9
        return self.scene.render(self.things_at(time_s) if time_s * self.fps >= EMPTY_FRAMES else [], time_s)

    @property
    def scanned(self) -> Table | None:
        """The latest `table`."""
        return self._table

    def to_rig(self, table: Table, point_mm: Vec2) -> Vec2:
        """Where a point of a scanned table really is."""
        return self.scene.rig.point_along(np.linalg.solve(table.camera_to_table, [*point_mm, 0.0, 1.0])[:3])

    def performer_at(self, table: Table, seat: Seat, style: Style | None = None) -> Performer:
        """Somebody who sits down now, at the edge of the table behind a seat."""
        from overhand_nodes.simulator.performer import Performer

        x, y = at_mm = self.to_rig(table, seat.position_mm)
        ahead_x, ahead_y = self.to_rig(table, (seat.position_mm[0], seat.position_mm[1] + 100))
        square = math.atan2(ahead_y - y, ahead_x - x)
        sides = zip(at_mm, (math.cos(square), math.sin(square)), self.scene.rig.table_mm, strict=True)
        edge_mm = min((at + math.copysign(size / 2, way)) / way for at, way, size in sides if way)
        rng = np.random.default_rng([self.seed, seat.number, self.origin_ns])
        dealer_mm = self.to_rig(table, table.dealer_mm)
        person = Performer(at_mm, dealer_mm, style, rng, edge_mm=edge_mm, square_deg=math.degrees(square))
        person.begin(self.origin_ns / 1e9)
        return person
