"""The table's adjustable parts, and the corrections that moving them makes."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from msgspec.structs import replace

from overhand_calibration import polygons
from overhand_calibration.layout import LEAST_MARGIN_MM, MOST_SEATS, pull_inside
from overhand_calibration.lens import Floats
from overhand_calibration.stored import LEAST_SEAT_RADIUS_MM, MOST_SEAT_RADIUS_MM
from overhand_messages.table import Corrections, Side, Table

_TURN_DEG, _RADIUS_STEP_MM = 1.0, 10.0
_STRAIGHT_MM = 25.0


@dataclass(frozen=True)
class Handle:
    kind: Literal["seat", "dealer", "edge"]
    index: int  # of the seat, or of the edge in `Corrections.trim_mm`
    at_mm: Floats


def handles(table: Table) -> list[Handle]:
    edges_mm = [_middle_of_edge(np.array(table.outline_mm), way) for way in ((-1, 0), (0, -1), (1, 0), (0, 1))]
    return [
        *(Handle("seat", index, np.array(seat.position_mm)) for index, seat in enumerate(table.seats)),
        Handle("dealer", 0, np.array(table.dealer_mm)),
        *(Handle("edge", index, at_mm) for index, at_mm in enumerate(edges_mm)),
    ]


def _middle_of_edge(outline_mm: Floats, way: tuple[int, int]) -> Floats:
    """Where the outline reaches farthest that way, whatever its shape."""
    reach_mm = outline_mm @ way
    edge_mm = outline_mm[reach_mm > reach_mm.max() - _STRAIGHT_MM]
    middle_mm = (edge_mm.min(axis=0) + edge_mm.max(axis=0)) / 2
    return np.asarray(middle_mm + np.multiply(way, reach_mm.max() - middle_mm @ way))


def moved(table: Table, corrections: Corrections, handle: Handle, to_mm: Floats) -> Corrections:
    """With a handle moved to a point, or as near to it as it may go."""
    if handle.kind == "edge":
        trim_mm = list(corrections.trim_mm)
        trim_mm[handle.index] += round(float((to_mm - handle.at_mm)[handle.index % 2])) * (
            1 if handle.index < 2 else -1
        )
        left, near, right, far = trim_mm
        return replace(corrections, trim_mm=(left, near, right, far))
    area_mm = polygons.inset(table.play_area_mm, LEAST_MARGIN_MM if handle.kind == "seat" else 0.0)
    step_mm = (pull_inside(area_mm, handle.at_mm, to_mm) - handle.at_mm).round(1)
    if handle.kind == "dealer":
        return replace(corrections, dealer_shift_mm=polygons.as_corners(step_mm + corrections.dealer_shift_mm)[0])
    shifts_mm = np.zeros((len(table.seats), 2))
    known = corrections.seat_shifts_mm[: len(table.seats)]
    shifts_mm[: len(known)] = np.reshape(known, (-1, 2))
    shifts_mm[handle.index] += step_mm
    return replace(corrections, seat_shifts_mm=tuple(polygons.as_corners(shifts_mm)))


def after_key(table: Table, corrections: Corrections, key: str) -> Corrections:
    """With a value stepped by its key; as they were for any other key."""
    radius_mm = corrections.seat_radius_mm or round(table.seats[0].radius_mm, -1)
    sides: tuple[Side, ...] = get_args(Side)
    match key:
        case "s":  # the table's edges stay where they were put, under their new names
            left, near, right, far = corrections.trim_mm
            side = sides[(sides.index(corrections.side) + 1) % 4]
            return replace(
                corrections, side=side, trim_mm=(near, right, far, left), seat_shifts_mm=(), dealer_shift_mm=(0.0, 0.0)
            )
        case "q" | "e":
            return replace(corrections, turn_deg=corrections.turn_deg + (_TURN_DEG if key == "q" else -_TURN_DEG))
        case "z" | "x":
            radius_mm += _RADIUS_STEP_MM if key == "x" else -_RADIUS_STEP_MM
            return replace(corrections, seat_radius_mm=min(max(radius_mm, LEAST_SEAT_RADIUS_MM), MOST_SEAT_RADIUS_MM))
        case "r":
            return Corrections()
        case _ if key in map(str, range(MOST_SEATS + 1)):
            return replace(corrections, seats=int(key) or None, seat_shifts_mm=())
    return corrections
