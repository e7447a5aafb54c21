"""Where the players and the dealer sit."""

from dataclasses import dataclass

import numpy as np

from overhand_calibration import polygons
from overhand_calibration.lens import Floats

MOST_SEATS = 4
LEAST_MARGIN_MM = 110.0  # from a seat's centre to any edge
RAISED_HAND_MM = 200.0  # a hand this high over a seat is still in view

_ROOMY_MARGIN_MM = 170.0  # a hand's 140 mm draw or sweep stays on the table
_NEAR_EDGE_MM = 200.0
_ARC_MM = 80.0  # by which the outer seats are farther in
_DEALER_EDGE_MM = 130.0
_ROOMY_DEPTH_MM = 750.0  # on a shallower table those three shrink
_CARDS_MM = 200.0  # the least between a seat and the dealer's line
_IN_VIEW_MM = 50.0
_SWEEP_IN_VIEW_MM = (180.0, 120.0)  # at the view's flanks, for a sideways sweep: wanted, and enough
_LEAST_PITCH_MM, _MOST_PITCH_MM = 290.0, 480.0
_SEAT_RADIUS_MM = 150.0


@dataclass(frozen=True)
class Layout:
    seats_mm: Floats  # (n, 2), from the players' right
    radius_mm: float
    dealer_mm: Floats


def lay_out(table_mm: Floats, play_area_mm: Floats, raised_view_mm: Floats, count: int | None = None) -> Layout | None:
    """As many seats as fit, or `count`, on an arc along the play area's near edge. None if there is no room.

    `raised_view_mm` is what the camera sees at the height of a raised hand.
    """
    allowed = polygons.clip(
        polygons.inset(play_area_mm, LEAST_MARGIN_MM), polygons.sides(raised_view_mm) - (0, 0, _IN_VIEW_MM)
    )
    if polygons.area_mm2(allowed) < 1:
        return None
    (left, near), (right, far) = play_area_mm.min(axis=0), play_area_mm.max(axis=0)
    scale = min(1.0, (far - near) / _ROOMY_DEPTH_MM)
    roomy = polygons.clip(allowed, polygons.sides(table_mm) - (0, 0, _ROOMY_MARGIN_MM * scale))
    allowed = roomy if polygons.area_mm2(roomy) >= 1 else allowed
    flanks = polygons.sides(raised_view_mm)
    flanks = flanks[np.abs(flanks[:, 0]) > np.abs(flanks[:, 1])]
    sweeping = [polygons.clip(allowed, flanks - (0, 0, room_mm)) for room_mm in _SWEEP_IN_VIEW_MM]
    sweeping = [area for area in sweeping if polygons.area_mm2(area) >= 1]
    dealer_y = far - _DEALER_EDGE_MM * scale
    wanted = np.array([(left + right) / 2, near + _NEAR_EDGE_MM * scale, _ARC_MM * scale])
    for seats in [count] if count else range(MOST_SEATS, 0, -1):
        pitch_mm = min((right - left) / seats, _MOST_PITCH_MM)
        least_pitch_mm = min(pitch_mm / 2, _LEAST_PITCH_MM) if count else _LEAST_PITCH_MM
        if seats > 1 and pitch_mm < least_pitch_mm:
            continue
        pitches_mm = np.linspace(pitch_mm, least_pitch_mm, 12)
        areas = sweeping if seats > 1 and not count else [*sweeping, allowed]
        rows = (_best_row(area, seats, wanted, pitches_mm, dealer_y - _CARDS_MM * scale) for area in areas)
        row = next((row for row in rows if row is not None), None)
        if row is not None:
            spacing_mm = abs(row[0, 0] - row[1, 0]) if seats > 1 else np.inf
            dealer = _within(polygons.inset(play_area_mm, LEAST_MARGIN_MM * scale / 2), row[:, 0].mean(), dealer_y)
            return Layout(row, float(min(_SEAT_RADIUS_MM, spacing_mm / 2)), dealer)
    return None


def pull_inside(area_mm: Floats, start_mm: Floats, wanted_mm: Floats) -> Floats:
    """The last point on the way from `start_mm` to `wanted_mm` that lies in the area."""
    way = np.linspace(start_mm, wanted_mm, 200)
    inside = np.flatnonzero(polygons.margin_mm(area_mm, way) >= 0)
    return np.asarray(way[inside[-1]] if inside.size else start_mm)


def _within(area_mm: Floats, x: float, y: float) -> Floats:
    return pull_inside(area_mm, area_mm.mean(axis=0), np.array([x, y]))


def _best_row(allowed_mm: Floats, seats: int, wanted: Floats, pitches_mm: Floats, last_y: float) -> Floats | None:
    """Of the arcs that fit, the one most like the wanted (centre x, y of the middle, rise of the ends)."""
    centre_x, middle_y, rise = wanted
    (left, near), (right, far) = allowed_mm.min(axis=0), allowed_mm.max(axis=0)
    xs = np.append(np.linspace(left, right, 41), centre_x)
    ys = np.append(np.linspace(near + 0.01, far - 0.01, 30), middle_y)
    rises = np.array([rise, rise / 2, 2 * rise, 3 * rise])
    x, y, rises = (axis.ravel()[:, None] for axis in np.meshgrid(xs, ys, rises))
    places = (seats - 1) / 2 - np.arange(seats)
    bend = places**2 - np.min(places**2)
    arcs_y = y + rises * bend / max(bend.max(), 1)
    unlikeness = ((x - centre_x) ** 2 + (y - middle_y) ** 2 + (rises - rise) ** 2)[:, 0]
    best, least_cost = None, np.inf
    for pitch_mm in pitches_mm:
        rows = np.stack([x + pitch_mm * places, arcs_y], axis=-1)
        fits = ((polygons.margin_mm(allowed_mm, rows) >= 0) & (arcs_y <= last_y)).all(axis=1)
        costs = np.where(fits, unlikeness + (seats - 1) * (pitch_mm - pitches_mm[0]) ** 2, np.inf)
        if costs.min() < least_cost:
            best, least_cost = rows[costs.argmin()], costs.min()
    return best
