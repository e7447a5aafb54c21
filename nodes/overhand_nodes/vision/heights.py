"""Where the palm and the fingertips are in space.

A finger that comes down steeply hides its own tip, and the pixels on its edge read somewhere between it and the table.
So a tip gets a rough place here, and the heights round it go to a network that corrects that.
"""

import math

import numpy as np

from overhand_nodes.compiled import inner, kernel
from overhand_nodes.vision.arrays import Floats, Image
from overhand_nodes.vision.outline import View
from overhand_nodes.vision.palm import Palm
from overhand_nodes.vision.peaks import ALONG_X, ALONG_Y, TIP_REACH, X, Y
from overhand_nodes.vision.surface import LOST, RAISED

FINGER_RADIUS_MM = 7.5
HIGHEST_SURFACE_MM = 40.0  # what is farther from the plane, be it the floor or a bottle, cannot be touched
WRIST_SHARE = 0.8  # the joint is this far from the palm's centre toward where the limb is narrow
UNIT_MM = 10.0  # of the network's inputs and outputs

#: The columns of a place: its pixel, its point, and for a tip its direction over the table and the surface's height.
COLUMN, ROW, AT_X, AT_Y, AT_Z, TOWARD_X, TOWARD_Y, SURFACE = range(8)
#: The columns of a tip's corrections. The gap under it is relative to its rough height too, the descent is a sine,
#: and the doubt is how far out the gap is likely to be.
FORWARD, RIGHTWARD, UPWARD, GAP, DESCENT, DOUBT = range(6)

#: A tip's features are some measures, and then lines across its finger: two sets near the tip, and one over the hand.
_RAY_ASIDE, _MEASURES, _ACROSS = 3, 10, 7
_NEAR_LINES, _NEAR_BACK_MM, _NEAR_ASIDE_MM = 8, 5.0, 4.0
_HAND_LINES, _HAND_BACK_MM, _HAND_ASIDE_MM = 11, 11.0, 12.0
_NEAR_SIZE = _NEAR_LINES * _ACROSS
TIP_FEATURES = _MEASURES + 2 * _NEAR_SIZE + _HAND_LINES * _ACROSS
_FINEST_MM = 1.9  # pixels that are smaller than this are read in strides
_FRONT_MM, _BEYOND_MM, _DROP_MM = 60.0, 12.0, 35.0


def mirrored(features: Image) -> Image:
    """The features of the same fingertips, seen in a mirror."""
    lines = features[:, _MEASURES:].reshape(len(features), -1, _ACROSS)
    mirror = np.hstack([features[:, :_MEASURES], lines[..., ::-1].reshape(len(features), -1)])
    mirror[:, _RAY_ASIDE] *= -1
    return mirror


@kernel
def locate(view: View, frame: Floats, palm: Palm, fingers: Floats, height_mm: float) -> tuple[Floats, Image]:
    """The places of the palm, the wrist and, roughly, each fingertip; and each fingertip's features."""
    places, features = np.zeros((2 + len(fingers), 8)), np.zeros((len(fingers), TIP_FEATURES), np.float32)
    heights = np.empty(9)
    for number in range(2):
        share = WRIST_SHARE * number
        x, y = palm.x + share * (palm.wrist_x - palm.x), palm.y + share * (palm.wrist_y - palm.y)
        count, spread = 0, 0.3 * palm.radius_mm
        for sample in range(9):
            mark, heights[count], _ = _read(view, frame, x + spread * (sample % 3 - 1), y + spread * (sample // 3 - 1))
            count += mark == RAISED
        height_mm = _median(heights[:count]) if count else height_mm
        _place(view, frame, x, y, height_mm, 0.35 * palm.radius_mm, places[number])
    for number in range(len(fingers)):
        _place_tip(view, frame, fingers[number], places[0, AT_Z], places[2 + number])
        _describe_tip(view, frame, palm, fingers[number], places, places[2 + number], features[number])
    return places, features


@kernel
def blocked_mm(view: View, frame: Floats, outline: Floats, palm: Palm, way_x: float, way_y: float) -> float:
    """The width of a hand's edge, facing one way, beyond which something carries on, unread or about as high."""
    rear, front, width_mm = palm.y - palm.radius_mm, -1e9, 0.0
    for point in outline:
        front = max(front, point[0] * way_x + point[1] * way_y) if point[1] > rear else front
    for index in range(len(outline)):
        x, y, own_mm = outline[index, 0], outline[index, 1], outline[index, 3]
        if y > rear and x * way_x + y * way_y > front - _FRONT_MM:
            mark, height_mm, _ = _read(view, frame, x + _BEYOND_MM * way_x, y + _BEYOND_MM * way_y)
            if mark and height_mm > max(own_mm - _DROP_MM, 0.0):  # an unread pixel is as high as the camera
                # Signed, which cancels what is the outline's own.
                width_mm += (outline[index - 1, 0] - x) * way_y - (outline[index - 1, 1] - y) * way_x
    return width_mm


@inner
def _place_tip(view: View, frame: Floats, finger: Floats, palm_mm: float, place: Floats) -> None:
    along_x, along_y = finger[ALONG_X], finger[ALONG_Y]
    heights, count, surface_mm = np.empty(9), 0, 0.0
    for sample in range(9):
        back, aside = 5.0 + 3.5 * (sample // 3), 3.0 * (sample % 3 - 1)
        x, y = finger[X] - back * along_x + aside * along_y, finger[Y] - back * along_y - aside * along_x
        mark, heights[count], under_mm = _read(view, frame, x, y)
        count, surface_mm = count + (mark == RAISED), surface_mm + under_mm / 9
    top_mm = _median(heights[:count]) if count else palm_mm
    _place(view, frame, finger[X], finger[Y], top_mm, FINGER_RADIUS_MM, place)
    end_x, end_y = place[AT_X], place[AT_Y]
    x, y = finger[X] - FINGER_RADIUS_MM * along_x, finger[Y] - FINGER_RADIUS_MM * along_y
    _place(view, frame, x, y, top_mm, FINGER_RADIUS_MM, place)
    length = math.hypot(end_x - place[AT_X], end_y - place[AT_Y]) + 1e-9
    place[TOWARD_X], place[TOWARD_Y] = (end_x - place[AT_X]) / length, (end_y - place[AT_Y]) / length
    place[SURFACE] = surface_mm


@inner
def _describe_tip(
    view: View, frame: Floats, palm: Palm, finger: Floats, places: Floats, place: Floats, row: Image
) -> None:
    top_mm, palm_mm, along_x, along_y = place[AT_Z], places[0, AT_Z], finger[ALONG_X], finger[ALONG_Y]
    drop_mm = view.camera_mm[2] - top_mm
    ray_x, ray_y = (place[AT_X] - view.camera_mm[0]) / drop_mm, (place[AT_Y] - view.camera_mm[1]) / drop_mm
    row[0], row[1] = min(top_mm - place[SURFACE], 100.0) / UNIT_MM, (palm_mm - top_mm) / UNIT_MM
    row[2] = ray_x * place[TOWARD_X] + ray_y * place[TOWARD_Y]
    row[_RAY_ASIDE] = ray_x * place[TOWARD_Y] - ray_y * place[TOWARD_X]
    row[4], row[5] = palm.radius_mm / UNIT_MM, finger[TIP_REACH]
    row[6] = 1 / math.sqrt(abs(frame[0, 0] * frame[1, 1] - frame[0, 1] * frame[1, 0]))
    row[7] = abs(math.atan2(finger[X] - palm.x, finger[Y] - palm.y) - palm.turn)
    row[8], row[9] = (places[1, AT_Z] - palm_mm) / UNIT_MM, palm.wrist_radius_mm / UNIT_MM
    _spread_pixels(view, frame, finger, top_mm, row[_MEASURES:])
    at = _MEASURES + 2 * _NEAR_SIZE
    for line in range(_HAND_LINES):
        for sample in range(_ACROSS):
            back, aside = _HAND_BACK_MM * (line + 2), _HAND_ASIDE_MM * (sample - _ACROSS // 2)
            x, y = finger[X] - back * along_x + aside * along_y, finger[Y] - back * along_y - aside * along_x
            mark, height_mm, _ = _read(view, frame, x, y)
            rise = min(max((height_mm - top_mm) / (2 * UNIT_MM), -2.0), 5.0)
            row[at] = rise if mark == RAISED else row[at - _ACROSS] if mark == LOST and line else -2.0
            at += 1


@inner
def _spread_pixels(view: View, frame: Floats, finger: Floats, top_mm: float, row: Image) -> None:
    """How much is raised at each point of a grid round a tip, and how high.

    A tip has few pixels, so each is shared among the points beside it, which keeps where exactly it lies.
    """
    image_mm, marks, _, directions, camera_mm, drift_mm = view
    sums = np.zeros((_NEAR_LINES + 2, _ACROSS + 2, 3), np.float32)  # of weights, raised weights and rises
    # Pixels for a step of the grid, back along the finger and to its right.
    back_u, back_v = _to_pixels(frame, -_NEAR_BACK_MM * finger[ALONG_X], -_NEAR_BACK_MM * finger[ALONG_Y])
    aside_u, aside_v = _to_pixels(frame, _NEAR_ASIDE_MM * finger[ALONG_Y], -_NEAR_ASIDE_MM * finger[ALONG_X])
    area, (tip_u, tip_v) = back_u * aside_v - back_v * aside_u, _to_pixels(frame, finger[X], finger[Y])
    long, wide = (_NEAR_LINES + 1) / 2, (_ACROSS + 1) / 2
    middle_u, middle_v = frame[0, 2] + tip_u + (long - 2) * back_u, frame[1, 2] + tip_v + (long - 2) * back_v
    reach_u, reach_v = long * abs(back_u) + wide * abs(aside_u), long * abs(back_v) + wide * abs(aside_v)
    stride = int(_FINEST_MM * math.sqrt(abs(area) / (_NEAR_BACK_MM * _NEAR_ASIDE_MM))) + 1
    for v in range(max(int(middle_v - reach_v) + 1, 0), min(int(middle_v + reach_v) + 1, len(marks)), stride):
        for u in range(max(int(middle_u - reach_u) + 1, 0), min(int(middle_u + reach_u) + 1, marks.shape[1]), stride):
            back = long + ((u - middle_u) * aside_v - (v - middle_v) * aside_u) / area
            aside = wide + ((v - middle_v) * back_u - (u - middle_u) * back_v) / area
            if not (0 <= back < 2 * long and 0 <= aside < 2 * wide):
                continue
            height_mm = camera_mm[2] + (image_mm[v, u] - drift_mm) * directions[v, u, 2]
            raised, rise = marks[v, u] == RAISED, min(max((height_mm - top_mm) / UNIT_MM, -4.0), 6.0)
            for line in (int(back), int(back) + 1):
                for sample in (int(aside), int(aside) + 1):
                    weight = (1 - abs(back - line)) * (1 - abs(aside - sample))
                    sums[line, sample, 0] += weight
                    sums[line, sample, 1] += weight * raised
                    sums[line, sample, 2] += weight * raised * rise
    for line in range(_NEAR_LINES):
        for sample in range(_ACROSS):
            at, weight = line * _ACROSS + sample, sums[line + 1, sample + 1, 1]
            row[at] = weight / (sums[line + 1, sample + 1, 0] + 0.01)
            row[_NEAR_SIZE + at] = sums[line + 1, sample + 1, 2] / (weight + 0.03)


@inner
def _to_pixels(frame: Floats, x: float, y: float) -> tuple[float, float]:
    return frame[0, 0] * x + frame[0, 1] * y, frame[1, 0] * x + frame[1, 1] * y


@inner
def _read(view: View, frame: Floats, x: float, y: float) -> tuple[int, float, float]:
    """The mark and the height of the pixel at a point of the limb's frame, and the height of the surface there."""
    column = int(frame[0, 0] * x + frame[0, 1] * y + frame[0, 2] + 0.5)
    row = int(frame[1, 0] * x + frame[1, 1] * y + frame[1, 2] + 0.5)
    if not (0 <= row < view.marks.shape[0] and 0 <= column < view.marks.shape[1]):
        return LOST, 0.0, 0.0
    camera_mm, down = view.camera_mm[2], view.directions[row, column, 2]
    surface_mm = camera_mm + view.scene_mm[row, column] * down
    height_mm = camera_mm + (view.image_mm[row, column] - view.drift_mm) * down
    return int(view.marks[row, column]), height_mm, surface_mm if abs(surface_mm) < HIGHEST_SURFACE_MM else 0.0


@inner
def _place(view: View, frame: Floats, x: float, y: float, top_mm: float, radius_mm: float, place: Floats) -> None:
    """The top of a round thing. The middle of its outline is on the ray through its centre, not through its top."""
    u, v = frame[0, 0] * x + frame[0, 1] * y + frame[0, 2], frame[1, 0] * x + frame[1, 1] * y + frame[1, 2]
    rays = view.directions
    left, top = min(max(int(u), 0), rays.shape[1] - 2), min(max(int(v), 0), rays.shape[0] - 2)
    for axis in range(3):
        here, right, below = rays[top, left, axis], rays[top, left + 1, axis], rays[top + 1, left, axis]
        place[AT_X + axis] = here + (u - left) * (right - here) + (v - top) * (below - here)
    depth = (top_mm - radius_mm - view.camera_mm[2]) / place[AT_Z]
    place[COLUMN], place[ROW], place[AT_Z] = u, v, top_mm
    place[AT_X], place[AT_Y] = view.camera_mm[0] + depth * place[AT_X], view.camera_mm[1] + depth * place[AT_Y]


@inner
def _median(values: Floats) -> float:
    """Sorts them, by insertion: there are only a few, and numba is slow to compile its own."""
    for end in range(1, len(values)):
        value, at = values[end], end
        while at and values[at - 1] > value:
            values[at], at = values[at - 1], at - 1
        values[at] = value
    return float(values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2
