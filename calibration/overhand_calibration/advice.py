"""What could be better about the way the camera hangs over the table."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand_calibration import polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.layout import LEAST_MARGIN_MM

Topic = Literal["position", "size", "rotation", "tilt", "clutter", "holes", "projector"]

_CUT_MM = 25.0  # an outline this near the edge of the view goes on beyond it
_OFF_CENTRE_MM = 80.0
_SPARE_VIEW = 1.45
_LOWEST_MM = 800.0
_ROTATION_DEG, _TILT_DEG = 5.0, 10.0
_OBJECT_MM, _OBJECT_MM2 = 8.0, 900.0
_BLIND_SHARE = 0.15  # of a seat
_LIT_SHARE = 0.8


@dataclass(frozen=True)
class Advice:
    topic: Topic
    text: str


def advise(geometry: TableGeometry, image_mm: NDArray[np.uint16]) -> list[Advice]:
    """Nothing, if all is well. `image_mm` is a recent frame, in which clutter is looked for."""
    texts: dict[Topic, str] = {
        "position": _position(geometry),
        "size": _size(geometry),
        "rotation": _rotation(geometry),
        "tilt": _tilt(geometry),
        "clutter": _clutter(geometry, image_mm),
        "holes": _holes(geometry),
        "projector": _projector(geometry),
    }
    return [Advice(topic, text) for topic, text in texts.items() if text]


def _spare_mm(geometry: TableGeometry) -> NDArray[np.float64]:
    """How much is seen beyond the table at each side of the view, in order round it."""
    sides = polygons.sides(geometry.view_mm(geometry.shape))
    return np.asarray((np.array(geometry.table.outline_mm) @ sides[:, :2].T + sides[:, 2]).min(axis=0))


def _position(geometry: TableGeometry) -> str:
    spare_mm, inward = _spare_mm(geometry), polygons.sides(geometry.view_mm(geometry.shape))[:, :2]
    move_mm = np.zeros(2)
    for side in range(4):
        opposite_mm = spare_mm[(side + 2) % 4]
        if spare_mm[side] < _CUT_MM and opposite_mm > _OFF_CENTRE_MM:
            move_mm -= inward[side] * opposite_mm / 2
    ways = [("to the players' left", "to the players' right"), ("toward the players", "toward the dealer")]
    moves = [
        f"{abs(mm):.0f} mm {way[int(mm > 0)]}" for mm, way in zip(move_mm.round(-1), ways, strict=True) if abs(mm) > 30
    ]
    return f"The table runs out of view. Move the camera about {' and '.join(moves)}." if moves else ""


def _size(geometry: TableGeometry) -> str:
    spare_mm, height_mm = _spare_mm(geometry), geometry.position_mm[2]
    if _lies_across(geometry):
        return ""  # turning the camera comes first
    if max(spare_mm[::2]) < _CUT_MM or max(spare_mm[1::2]) < _CUT_MM:
        return "The table is larger than the view. That works; raise the camera to use more of it."
    sides = polygons.sides(geometry.view_mm(geometry.shape))
    room_mm = sides[:, :2] @ geometry.position_mm[:2] + sides[:, 2]
    spare = float(np.min(room_mm / np.maximum(room_mm - spare_mm, 1)))
    lower_mm = max(1.2 * height_mm / spare, _LOWEST_MM)
    if spare > _SPARE_VIEW and lower_mm < height_mm - 100:
        return (
            f"The table is small in the view. Lower the camera to about {lower_mm / 1000:.1f} m to see fingers better."
        )
    return ""


def _lies_across(geometry: TableGeometry) -> bool:
    """Whether both ends of the table are cut off by the view's short way, while the long way has room to spare."""
    sides = polygons.sides(geometry.view_mm(geometry.shape))
    reach_mm = np.ptp(geometry.view_mm(geometry.shape) @ sides[:2, :2].T, axis=0)
    short, spare_mm = int(reach_mm.argmin()), _spare_mm(geometry)
    table_mm = np.ptp(np.array(geometry.table.outline_mm) @ sides[:2, :2].T, axis=0)
    return bool(max(spare_mm[short::2]) < _CUT_MM and table_mm[1 - short] < 0.9 * table_mm[short])


def _rotation(geometry: TableGeometry) -> str:
    if _lies_across(geometry):
        return "The table lies across the view. Turn the camera a quarter turn to see more of it."
    turn_deg = math.remainder(math.degrees(math.atan2(geometry.rotation[1, 0], geometry.rotation[0, 0])), 90)
    way = "clockwise" if turn_deg > 0 else "anticlockwise"
    advice = f"The table lies askew. Turn the camera {abs(turn_deg):.0f}° {way}, as seen from above."
    return advice if abs(turn_deg) > _ROTATION_DEG else ""


def _tilt(geometry: TableGeometry) -> str:
    tilt_deg = math.degrees(math.acos(min(-geometry.rotation[2, 2], 1.0)))
    return (
        f"The camera is tilted by {tilt_deg:.0f}°. Point it straight down if you can." if tilt_deg > _TILT_DEG else ""
    )


def _clutter(geometry: TableGeometry, image_mm: NDArray[np.uint16]) -> str:
    if image_mm.shape != geometry.shape:
        return ""
    height_mm = (geometry.plane_mm - image_mm) * geometry.height_per_depth
    raised = geometry.on_table & (image_mm > 0) & (height_mm > _OBJECT_MM + geometry.table.noise_mm)
    _, _, blobs, _ = cv2.connectedComponentsWithStats(raised.astype(np.uint8))
    areas_mm2 = blobs[1:, cv2.CC_STAT_AREA] * geometry.pixel_width_mm(geometry.table.distance_mm) ** 2
    count = int(np.count_nonzero(areas_mm2 > _OBJECT_MM2))
    things = "Something is" if count == 1 else f"{count} things are"
    return f"{things} on the table. Clear it, then detect the table again." if count else ""


def _holes(geometry: TableGeometry) -> str:
    table, blind = geometry.table, []
    points_mm = geometry.position_mm[:2] + geometry.directions[::4, ::4, :2] * geometry.plane_mm[::4, ::4, None]
    for seat in table.seats:
        within = np.linalg.norm(points_mm - seat.position_mm, axis=-1) < LEAST_MARGIN_MM
        if np.count_nonzero(table.surface_mm[::4, ::4][within] == 0) > _BLIND_SHARE * np.count_nonzero(within):
            blind.append(str(seat.number))
    where = f"seat{'s' * (len(blind) > 1)} {', '.join(blind)}"
    return f"The camera gets no depth at {where}. Clear the view, or lay a matt, light cloth." if blind else ""


def _projector(geometry: TableGeometry) -> str:
    table = geometry.table
    if table.warning:
        return table.warning.split(" Run ")[0]
    if table.projection is None:
        return "The projector is not calibrated yet."
    seen_mm = polygons.clip(table.outline_mm, polygons.sides(geometry.view_mm(geometry.shape)))
    share = polygons.area_mm2(table.play_area_mm) / polygons.area_mm2(seen_mm)
    return f"The picture covers {share:.0%} of the table; the seats keep within it." if share < _LIT_SHARE else ""
