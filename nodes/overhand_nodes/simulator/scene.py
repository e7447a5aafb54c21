"""Depth frames of whatever is put under a simulated camera."""

import math
from collections.abc import Iterable

import numpy as np

from overhand_messages.depth import Depth
from overhand_messages.hands import Hand, Tip
from overhand_messages.table import Seat, Table
from overhand_nodes.simulator import raster
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.sensor import Faults, Sensor
from overhand_nodes.simulator.things import Drawable


class Scene:
    """A rig and its sensor: `Scene().render([Arm((0, -200, 100))])` is a frame with an open hand in it."""

    def __init__(self, rig: Rig | None = None, faults: Faults | None = None, seed: int = 0) -> None:
        self.rig, self.faults = rig or Rig(), faults or Faults()
        self._empty_mm = self.rig.empty_depth_mm()
        self._bounds = raster.ray_bounds(self.rig.rays)
        self._sensor = Sensor(self.rig, self.faults, self._empty_mm, seed)
        self._depth_mm, self._reflectance = np.empty_like(self._empty_mm), np.empty_like(self._empty_mm)

    def render(self, things: Iterable[Drawable] = (), time_s: float = 0.0) -> Depth:
        """A frame of arms, bodies and objects, `time_s` after the sensor was switched on."""
        rig, shapes = self.rig, np.concatenate([np.empty((0, 9)), *(thing.shapes for thing in things)])
        self._depth_mm[:], self._reflectance[:] = self._empty_mm, 0
        raster.draw(shapes, rig.camera_to_table, rig.rays, self._bounds, self._depth_mm, self._reflectance)
        return Depth(self._sensor.read(self._depth_mm, self._reflectance, time_s), rig.camera)

    def true_hand(self, arm: Arm, id: int = 0, seat: int | None = None) -> Hand:
        """What a faultless vision node would report, in the rig's frame."""
        extended = [tip for tip, out in zip(arm.tips_mm, arm.pose.extended, strict=True) if out]
        tips = [Tip(self.rig.pixel_of(tip), tip) for tip in extended]
        return Hand(id, seat, self.rig.pixel_of(arm.back_mm), arm.back_mm, arm.fingers, tips)

    def true_table(self, seats: int = 4) -> Table:
        """What a faultless scanner would report, in the rig's frame, for trying a node without the scanner."""
        rig = self.rig
        x, y = rig.table_mm[0] / 2, rig.table_mm[1] / 2
        outline, dealer, pitch = [(-x, -y), (x, -y), (x, y), (-x, y)], (0.0, y - 130), 2 * x / (seats + 0.4)
        across = [pitch * ((seats - 1) / 2 - index) for index in range(seats)]
        places = [(at, 190 - y + 120 * (at / x) ** 2) for at in across]
        to_table = rig.camera_to_table.copy()
        to_table[:3, 3] -= to_table[:3, 2] * self.faults.offset_mm  # a scanner cannot tell an offset from distance
        return Table(
            distance_mm=rig.height_mm / math.cos(math.radians(rig.tilt_deg)) + self.faults.offset_mm,
            dealer_pixel=rig.pixel_of((*dealer, 0.0)),
            dealer_mm=dealer,
            seats=[Seat(n, rig.pixel_of((*at, 0.0)), at, min(pitch / 2, 170.0)) for n, at in enumerate(places, 1)],
            outline_mm=outline,
            play_area_mm=outline,
            camera=rig.camera,
            camera_to_table=to_table,
            surface_mm=self._sensor.surface_mm,
            noise_mm=self._sensor.noise_mm,
        )
