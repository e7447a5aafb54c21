"""Compiling, or loading, every kernel before the first frame."""

import logging

import numpy as np
from numba.core import event

from overhand_messages import Camera, Seat, Table
from overhand_nodes.vision.tracker import Tracker


class _Notice(event.Listener):  # type: ignore[misc]
    def __init__(self, log: logging.Logger) -> None:
        self._log, self._is_given = log, False

    def on_start(self, _: event.Event) -> None:
        if not self._is_given:
            self._log.info("compiling for this machine, which takes 10 to 30 s; later starts skip this")
        self._is_given = True

    def on_end(self, _: event.Event) -> None:
        pass


def warm_up(log: logging.Logger) -> None:
    """Get every kernel ready, and say so if that means a wait."""
    with event.install_listener("numba:compile", _Notice(log)):
        _track_a_hand()


def _track_a_hand() -> None:
    """A pointing one and a fist whose arms touch, made of boxes, on a small table."""
    surface_mm = np.full((80, 80), 1000, np.float32)
    corners = [(-160.0, -160.0), (160.0, -160.0), (160.0, 160.0), (-160.0, 160.0)]
    camera_to_table = np.diag([1.0, -1.0, -1.0, 1.0])
    camera_to_table[2, 3] = 1000
    table = Table(
        distance_mm=1000.0,
        dealer_pixel=(40.0, 0.0),
        dealer_mm=(0.0, 160.0),
        seats=[Seat(1, (40.0, 40.0), (0.0, 0.0), 100.0)],
        outline_mm=corners,
        play_area_mm=corners,
        camera=Camera(250.0, 250.0, 40.0, 40.0),
        camera_to_table=camera_to_table,
        surface_mm=surface_mm,
        noise_mm=np.ones_like(surface_mm),
    )
    image_mm = surface_mm.astype(np.uint16)
    image_mm[30:, 10:30] = image_mm[10:30, 12:17] = image_mm[25:, 50:70] = image_mm[76:, 30:50] = 900
    Tracker(table)(image_mm, 0.0)
