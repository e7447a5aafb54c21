"""Simulated scans, and how to compare what was found with the truth."""

import numpy as np

from overhand_calibration.arrangement import arrange
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.stored import Calibration
from overhand_calibration.surface import measure_surface
from overhand_calibration.tabletop import find_tabletop
from overhand_messages.table import Corrections
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene


def surface_of(rig=None, things=(), faults=None):
    scene = Scene(rig or Rig(), faults)
    return measure_surface(scene.rig.camera, [scene.render(things).image_mm for _ in range(4)])


def scan(rig=None, things=(), faults=None, **corrections):
    surface = surface_of(rig, things, faults)
    top = find_tabletop(surface, corrections.get("surface_pixel"))
    return arrange(surface, top, Calibration(Corrections(**corrections)))


def truly(rig, table, points_mm):
    """Where points of a scanned table are in the rig's frame."""
    return np.array([rig.point_along(ray) for ray in TableGeometry(table).to_camera(np.reshape(points_mm, (-1, 2)))])


def seats_of(rig, table):
    return np.array([rig.point_at(seat.pixel) for seat in table.seats])
