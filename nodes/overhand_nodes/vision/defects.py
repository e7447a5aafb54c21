"""Finger counting by contour, convex hull and convexity defects."""

import math
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand_calibration import seating
from overhand_calibration.geometry import TableGeometry
from overhand_messages import Hand, Hands, Table, Tip

Point = tuple[float, float]

SMALLEST_HAND_MM2 = 3000.0
HIGHEST_HAND_MM = 450.0
#: The seats' regions reach this far beyond their gesture areas, to hold whole hands.
REGION_MARGIN_MM = 130.0
HAND_LENGTH_MM = 200.0
PALM_REACH_MM = 125.0  # from the fingertips
GAP_DEPTH_MM = 10.0  # the original's three pixels
GAP_ANGLE_DEG = 80.0
TINY_DEFECT_MM = 5.0
FINGERTIP_WIDTH_MM = 22.0
FINGER_ANGLE_DEG = 30.0
FINGER_LENGTH_MM = 30.0
TIP_INSET_MM = 8.0
SAME_HAND_MM = 150.0


class DefectFinder:
    """Thresholds the seats' regions, and takes each large blob for a hand."""

    def __init__(self, table: Table, ids: Iterator[int], threshold_mm: float) -> None:
        self._geometry = geometry = TableGeometry(table)
        self._ids, self._previous = ids, list[Hand]()
        regions = np.zeros(geometry.shape, np.uint8)
        for seat in table.seats:
            square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (seat.radius_mm + REGION_MARGIN_MM)
            cv2.fillConvexPoly(regions, np.rint(geometry.to_pixel(square + seat.position_mm)).astype(np.int32), 1)
        scene_mm = np.where(table.surface_mm > 0, table.surface_mm, np.inf)
        farthest_mm = np.minimum(geometry.background_mm, scene_mm) - threshold_mm / geometry.height_per_depth
        nearest_mm = geometry.plane_mm - HIGHEST_HAND_MM / geometry.height_per_depth
        self._farthest_mm = np.clip(farthest_mm * regions, 0, 65535).astype(np.uint16)
        self._nearest_mm = np.clip(nearest_mm, 1, 65535).astype(np.uint16)
        # The sensor's drift is taken from a sample of the table, or the threshold would have to be retuned.
        self._sample = np.flatnonzero(geometry.on_table & (table.surface_mm > 0))[::211]

    def __call__(self, image_mm: NDArray[np.uint16], time_s: float) -> Hands:
        change_mm = image_mm.ravel()[self._sample] - self._geometry.background_mm.ravel()[self._sample]
        change_mm = change_mm[abs(change_mm) < 20]
        drift_mm = round(float(np.median(change_mm))) if change_mm.size else 0
        image_mm = np.asarray(cv2.medianBlur(image_mm, 3), np.uint16)
        mask = cv2.inRange(image_mm, self._nearest_mm, cv2.add(self._farthest_mm, np.array([float(drift_mm)])))
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        hands = [hand for contour in contours if (hand := self._hand(image_mm, mask, contour, drift_mm))]
        self._identify(hands)
        return Hands(hands)

    def _hand(self, image_mm: NDArray[np.uint16], mask: Any, contour: Any, drift_mm: float) -> Hand | None:
        geometry, table = self._geometry, self._geometry.table
        if cv2.contourArea(contour) * geometry.pixel_width_mm(table.distance_mm) ** 2 < SMALLEST_HAND_MM2:
            return None
        left, top, width, height = cv2.boundingRect(contour)
        corner = np.array([left - 1, top - 1])
        blob = cv2.drawContours(np.zeros((height + 2, width + 2), np.uint8), [contour - corner], 0, 1, cv2.FILLED)
        rows, columns = np.nonzero(blob[1:-1, 1:-1] & mask[top : top + height, left : left + width])
        depths_mm = image_mm[rows + top, columns + left] - np.float32(drift_mm)
        points_mm = geometry.directions[rows + top, columns + left] * depths_mm[:, None] + geometry.position_mm
        pixels = np.column_stack([columns + left, rows + top])

        # The hand is the end of the blob that lies farthest along its seat's axis.
        middle_mm = points_mm.mean(axis=0)
        seat = min(table.seats, key=lambda seat: math.dist(seat.position_mm, middle_mm[:2]))
        axis = np.subtract(table.dealer_mm, seating.body_mm(table, seat))
        along_mm = points_mm[:, :2] @ (axis / np.hypot(*axis))
        behind_mm = along_mm.max() - along_mm
        radii = cv2.distanceTransform(blob, cv2.DIST_L2, 5)[rows + 1, columns + 1] * (behind_mm < PALM_REACH_MM)
        pixel_mm = geometry.pixel_width_mm(float(depths_mm[radii.argmax()]))
        palm = (radii - 0.05 * behind_mm / pixel_mm).argmax()  # a forearm can be as thick as a fist
        arm = behind_mm > HAND_LENGTH_MM
        blob[rows[arm] + 1, columns[arm] + 1] = 0
        outline = max(cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=cv2.contourArea)
        if cv2.contourArea(outline) * pixel_mm**2 < SMALLEST_HAND_MM2:
            return None

        tips = []
        for tip in fingertips(outline + corner, pixel_mm):
            inward = pixels[palm] - tip
            inset = tip + inward * TIP_INSET_MM / max(pixel_mm * np.hypot(*inward), TIP_INSET_MM)
            nearest = abs(pixels - inset).sum(axis=1).argmin()
            tips.append(Tip(tuple(pixels[nearest].astype(float).tolist()), tuple(points_mm[nearest].tolist())))
        palm_mm = tuple(points_mm[palm].tolist())
        return Hand(0, seat.number, tuple(pixels[palm].astype(float).tolist()), palm_mm, len(tips), tips)

    def _identify(self, hands: list[Hand]) -> None:
        """Give each hand the id of the nearest one in the frame before."""
        for hand in hands:
            gaps_mm = [math.dist(hand.position_mm, old.position_mm) for old in self._previous]
            known = min(gaps_mm, default=math.inf) < SAME_HAND_MM
            hand.id = self._previous.pop(int(np.argmin(gaps_mm))).id if known else next(self._ids)
        self._previous = list(hands)


def fingertips(contour: NDArray[Any], pixel_mm: float) -> list[Point]:
    """The pixels of a hand's fingertips: n gaps between fingers make n + 1, and with none there may be one."""
    defects = _defects(contour, TINY_DEFECT_MM / pixel_mm)
    gaps = [
        (start, end)
        for start, deepest, end, depth in defects
        if depth * pixel_mm >= GAP_DEPTH_MM and _angle_deg(start, deepest, end) <= GAP_ANGLE_DEG
    ]
    if gaps:
        # The contour may start in the middle of the hand, so begin after the longest stretch without a gap.
        first = max(range(len(gaps)), key=lambda index: math.dist(gaps[index - 1][1], gaps[index][0]))
        gaps = gaps[first:] + gaps[:first]
        return [gaps[0][0], *(end for _, end in gaps)][:5]
    for (_, before, end, _), (start, after, _, _) in zip(defects, defects[1:] + defects[:1], strict=True):
        tip = (end[0] + start[0]) / 2, (end[1] + start[1]) / 2
        if math.dist(end, start) * pixel_mm < FINGERTIP_WIDTH_MM and _is_finger(before, tip, after, pixel_mm):
            return [tip]
    # An index finger in line with the side of its hand has a defect on one side only; the other is the hull itself.
    for start, deepest, end, _ in defects:
        for tip, direction in ((start, -1), (end, 1)):
            if _is_finger(deepest, tip, _follow(contour, tip, direction, math.dist(tip, deepest)), pixel_mm):
                return [tip]
    return []


def _is_finger(before: Point, tip: Point, after: Point, pixel_mm: float) -> bool:
    length_mm = min(math.dist(tip, before), math.dist(tip, after)) * pixel_mm
    return length_mm >= FINGER_LENGTH_MM and 0 < _angle_deg(before, tip, after) <= FINGER_ANGLE_DEG


def _follow(contour: NDArray[Any], start: Point, direction: int, distance: float) -> Point:
    """The first point of the contour that is `distance` from `start`, going one way round."""
    points = contour.reshape(-1, 2)[::direction]
    distances = np.hypot(*(points - start).T)
    first = int(distances.argmin())
    column, row = points[(first + (np.roll(distances, -first) >= distance).argmax()) % len(points)].tolist()
    return column, row


def _defects(contour: NDArray[Any], least_depth: float) -> list[tuple[Point, Point, Point, float]]:
    """Start, deepest point, end and depth of each defect, in the contour's order."""
    try:
        found = cv2.convexityDefects(contour, np.sort(cv2.convexHull(contour, returnPoints=False), axis=0))
    except cv2.error:  # a contour that crosses itself
        return []
    points = contour.reshape(-1, 2).tolist()
    rows = [] if found is None else sorted(found.reshape(-1, 4).tolist())
    return [
        (points[start], points[deepest], points[end], depth / 256)
        for start, end, deepest, depth in rows
        if depth / 256 >= least_depth
    ]


def _angle_deg(a: Point, vertex: Point, b: Point) -> float:
    turn = math.atan2(a[1] - vertex[1], a[0] - vertex[0]) - math.atan2(b[1] - vertex[1], b[0] - vertex[0])
    return abs(math.degrees(math.remainder(turn, math.tau)))
