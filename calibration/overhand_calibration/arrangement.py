"""A scan and a stored calibration, put together into the table that everybody uses."""

import itertools
import math
from typing import get_args

import numpy as np

from overhand_calibration import homography, polygons
from overhand_calibration.geometry import CameraPose
from overhand_calibration.layout import LEAST_MARGIN_MM, RAISED_HAND_MM, lay_out, pull_inside
from overhand_calibration.lens import Floats
from overhand_calibration.stored import Calibration, Projector
from overhand_calibration.surface import Surface
from overhand_calibration.tabletop import NoTable, Tabletop
from overhand_messages.table import Seat, Side, Table
from overhand_messages.units import Vec2

_APART_MM = 120.0  # a hand's width: any nearer, and nobody could tell whose a hand is


def arrange(surface: Surface, top: Tabletop, calibration: Calibration) -> Table:
    """Raises `NoTable` if there is no room for a seat."""
    corrections, projector = calibration.corrections, calibration.projector
    shape = surface.depth_mm.shape
    turn_deg = 90 * get_args(Side).index(corrections.side) + corrections.turn_deg
    pose = top.pose.moved(turn_deg, (top.outline_mm.min(axis=0) + top.outline_mm.max(axis=0)) / 2)
    outline_mm = _trimmed(pose.from_camera(top.pose.to_camera(top.outline_mm))[:, :2], corrections.trim_mm)
    play_area_mm = polygons.clip(outline_mm, polygons.sides(pose.view_mm(shape)))
    projection = None
    if projector:
        corners_mm = picture_on_table(projector, pose)
        projection = homography.fit(corners_mm, homography.PICTURE_CORNERS).ravel().tolist()
        play_area_mm = polygons.clip(play_area_mm, polygons.sides(polygons.anticlockwise(corners_mm)))
    layout = None
    if polygons.area_mm2(play_area_mm) > 1:
        layout = lay_out(outline_mm, play_area_mm, pose.view_mm(shape, RAISED_HAND_MM), corrections.seats)
    if layout is None:
        seats = f"{corrections.seats} seats" if (corrections.seats or 1) > 1 else "a seat"
        raise NoTable(f"the part of the table that is seen{' and lit' if projector else ''} has no room for {seats}")

    def pixel(point_mm: Floats) -> Vec2:
        return polygons.as_corners(pose.to_pixel(point_mm))[0]

    seat_area_mm = polygons.inset(play_area_mm, LEAST_MARGIN_MM)
    shifts_mm = dict(enumerate(corrections.seat_shifts_mm))
    seats_mm = [
        pull_inside(seat_area_mm, place, place + shifts_mm.get(index, (0.0, 0.0)))
        for index, place in enumerate(layout.seats_mm)
    ]
    dealer_mm = pull_inside(play_area_mm, layout.dealer_mm, layout.dealer_mm + corrections.dealer_shift_mm)
    if _closest_mm([*seats_mm, dealer_mm]) < min(_APART_MM, _closest_mm([*layout.seats_mm, layout.dealer_mm])):
        raise NoTable(f"the seats and the dealer must stay {_APART_MM:.0f} mm apart")
    radius_mm = corrections.seat_radius_mm or layout.radius_mm
    return Table(
        distance_mm=top.distance_mm,
        dealer_pixel=pixel(dealer_mm),
        dealer_mm=polygons.as_corners(dealer_mm)[0],
        seats=[
            Seat(number, pixel(place), polygons.as_corners(place)[0], radius_mm)
            for number, place in enumerate(seats_mm, start=1)
        ],
        outline_mm=polygons.as_corners(outline_mm),
        play_area_mm=polygons.as_corners(play_area_mm),
        camera=surface.camera,
        camera_to_table=pose.camera_to_table,
        surface_mm=surface.depth_mm,
        noise_mm=surface.noise_mm,
        projection=projection,
        projector="missing" if projector is None else "stale" if projector.stale else "good",
        projection_error_mm=projector.error_mm if projector else None,
        corrections=corrections,
    )


def picture_on_table(projector: Projector, pose: CameraPose) -> Floats:
    """The picture's corners, slid along the camera's rays onto the table, so that depth drift does not move them."""
    rays = np.array(projector.picture_mm) @ pose.rotation.T
    return np.asarray(pose.position_mm[:2] + rays[:, :2] * pose.position_mm[2] / np.maximum(-rays[:, 2:], 1))


def _closest_mm(places_mm: list[Floats]) -> float:
    return round(min(itertools.starmap(math.dist, itertools.combinations(places_mm, 2))))


def _trimmed(outline_mm: Floats, trim_mm: tuple[float, float, float, float]) -> Floats:
    """An edge that is moved inward cuts the outline, and one moved outward stretches it."""
    low, high = outline_mm.min(axis=0), outline_mm.max(axis=0)
    wanted_low, wanted_high = low + trim_mm[:2], high - trim_mm[2:]
    if (wanted_high <= wanted_low).any():
        raise NoTable("the corrections to its edges leave nothing of the table")
    grown_low, grown_high = np.minimum(low, wanted_low), np.maximum(high, wanted_high)
    stretched = grown_low + (outline_mm - low) * (grown_high - grown_low) / (high - low)
    return polygons.clip(stretched, polygons.sides(polygons.rectangle(*wanted_low - 1e-3, *wanted_high + 1e-3)))
