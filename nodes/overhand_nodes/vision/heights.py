"""How high the palm and the fingertips are, from the pixels well inside them."""

import math

import numpy as np

from overhand_nodes.vision.kernels import Floats, kernel
from overhand_nodes.vision.outline import View
from overhand_nodes.vision.palm import Palm
from overhand_nodes.vision.peaks import ALONG_X, ALONG_Y, X, Y
from overhand_nodes.vision.surface import RAISED

FINGER_RADIUS_MM, ADULT_PALM_MM = 7.6, 38.0  # at the tip; the radius of the palm that goes with it
JOINT_MM = 24.0  # of a finger's end, taken as straight
STEEPEST_FINGER = 2.2
NOISE_MM = 3.0
HIGHEST_SURFACE_MM = 40.0  # what is farther from the plane, be it the floor or a bottle, cannot be touched
_MOST_PIXELS = 48


@kernel
def locate(view: View, frame: Floats, palm: Palm, fingers: Floats, height_mm: float) -> Floats:
    """A row for the palm, the wrist and each finger.

    Its columns: the pixel; x, y and z in the table's frame; the gap under a fingertip; and the finger's slope.
    """
    located, heights = np.zeros((2 + len(fingers), 7)), np.empty(9)
    for number in range(2):
        x, y = (palm.wrist_x, palm.wrist_y) if number else (palm.x, palm.y)
        count, spread = 0, 0.3 * palm.radius_mm
        for sample in range(9):
            u, v = _pixel(frame, x + spread * (sample % 3 - 1), y + spread * (sample // 3 - 1))
            row, column = int(v + 0.5), int(u + 0.5)
            if _is_raised(view, row, column):
                depth = view.image_mm[row, column] - view.drift_mm
                heights[count], count = view.camera_mm[2] + depth * view.directions[row, column, 2], count + 1
        height_mm = _median(heights[:count]) if count else height_mm
        u, v = _pixel(frame, x, y)
        _place(view, u, v, height_mm, 0.35 * palm.radius_mm, located[number])
    radius_mm = FINGER_RADIUS_MM * math.sqrt(palm.radius_mm / ADULT_PALM_MM)
    for number in range(len(fingers)):
        _locate_tip(view, frame, fingers[number], radius_mm, located[0, 4], located[2 + number])
    return located


@kernel
def _locate_tip(view: View, frame: Floats, finger: Floats, radius_mm: float, palm_mm: float, out: Floats) -> None:
    """Take the finger's end for a cylinder capped by a ball, and find the ball's centre on the ray through it."""
    along_x, along_y = finger[ALONG_X], finger[ALONG_Y]
    u, v = _pixel(frame, finger[X] - radius_mm * along_x, finger[Y] - radius_mm * along_y)
    determinant = frame[0, 0] * frame[1, 1] - frame[0, 1] * frame[1, 0]
    pixel_mm = 1 / math.sqrt(abs(determinant))
    far_u, far_v = _pixel(frame, finger[X] - JOINT_MM * along_x, finger[Y] - JOINT_MM * along_y)
    length = math.hypot(far_u - u, far_v - v)
    back_u, back_v, half_width = (far_u - u) / length, (far_v - v) / length, max(0.55 * radius_mm / pixel_mm, 0.8)
    backs, ranges, weights, count = np.empty(_MOST_PIXELS), np.empty(_MOST_PIXELS), np.ones(_MOST_PIXELS), 0
    stride, surface_mm, surfaces = 1 + int(1.8 / pixel_mm), 0.0, 0
    for row in range(int(min(v, far_v) - half_width - 1), int(max(v, far_v) + half_width + 2), stride):
        for column in range(int(min(u, far_u) - half_width - 1), int(max(u, far_u) + half_width + 2), stride):
            back, aside = (column - u) * back_u + (row - v) * back_v, (column - u) * back_v - (row - v) * back_u
            within = -0.4 * radius_mm / pixel_mm < back < length + 0.5 and abs(aside) < half_width
            if within and count < _MOST_PIXELS and _is_raised(view, row, column):
                ray = view.directions[row, column]
                reach = math.sqrt(ray[0] ** 2 + ray[1] ** 2 + ray[2] ** 2)
                depth = view.image_mm[row, column] - view.drift_mm
                # Distance along the ray, to the finger's axis as if it lay square to it.
                ranges[count] = depth * reach + math.sqrt(max(radius_mm**2 - (aside * pixel_mm) ** 2, 0.0))
                backs[count], count = back * pixel_mm, count + 1
                height_mm = view.camera_mm[2] + view.scene_mm[row, column] * ray[2]
                if abs(height_mm) < HIGHEST_SURFACE_MM:
                    surface_mm, surfaces = surface_mm + height_mm, surfaces + 1
    if count < 3:
        _place(view, u, v, palm_mm, radius_mm, out)
        out[5] = max(palm_mm, 50.0)
        return

    range_mm, slope = _fit_line(backs[:count], ranges[:count], weights[:count])
    range_mm += radius_mm * (math.hypot(1, slope) - 1)  # a ray crosses more of a sloping finger
    _place(view, u, v, 0.0, 0.0, out)
    run_x, run_y, drop = out[2] - view.camera_mm[0], out[3] - view.camera_mm[1], view.camera_mm[2]
    steepness = drop / math.sqrt(run_x**2 + run_y**2 + drop**2)
    centre_mm = max(drop - range_mm * steepness, 0.5 * radius_mm)
    _place(view, u, v, centre_mm + radius_mm, radius_mm, out)
    out[5] = centre_mm - radius_mm - surface_mm / max(surfaces, 1)
    _place(view, far_u, far_v, 0.0, 0.0, weights)
    far_steepness = drop / math.sqrt(
        (weights[2] - view.camera_mm[0]) ** 2 + (weights[3] - view.camera_mm[1]) ** 2 + drop**2
    )
    rise_mm = drop - (range_mm + slope * length * pixel_mm) * far_steepness - centre_mm
    out[6] = rise_mm / (length * pixel_mm)


@kernel
def _fit_line(xs: Floats, ys: Floats, work: Floats) -> tuple[float, float]:
    """The value at 0 and the slope. Pixels on an edge read too far, so those well beyond the line are left out."""
    least, best_value, best_slope = 1e18, 0.0, 0.0
    for step in range(-5, 3):
        slope = STEEPEST_FINGER * step * abs(step) / 25
        for index in range(len(xs)):
            work[index] = ys[index] - slope * xs[index]
        value, cost = _median(work), 0.0
        for offset in work:
            cost += min((offset - value) ** 2, (2 * NOISE_MM) ** 2)
        if cost < least:
            least, best_value, best_slope = cost, value, slope
    for _ in range(2):
        total = sum_x = sum_y = sum_xx = sum_xy = 0.0
        for index in range(len(xs)):
            x, miss = xs[index], ys[index] - best_value - best_slope * xs[index]
            weight = 1 / (1 + (miss / (1.5 * NOISE_MM)) ** 4)
            total, sum_x, sum_y = total + weight, sum_x + weight * x, sum_y + weight * miss
            sum_xx, sum_xy = sum_xx + weight * x * x, sum_xy + weight * x * miss
        turn = (sum_xy - sum_x * sum_y / total) / (sum_xx - sum_x * sum_x / total + 20)
        best_value, best_slope = best_value + (sum_y - turn * sum_x) / total, best_slope + turn
    return best_value, min(max(best_slope, -STEEPEST_FINGER), STEEPEST_FINGER)


@kernel
def _pixel(frame: Floats, x: float, y: float) -> tuple[float, float]:
    return frame[0, 0] * x + frame[0, 1] * y + frame[0, 2], frame[1, 0] * x + frame[1, 1] * y + frame[1, 2]


@kernel
def _is_raised(view: View, row: int, column: int) -> bool:
    return 0 <= row < view.marks.shape[0] and 0 <= column < view.marks.shape[1] and view.marks[row, column] == RAISED


@kernel
def _place(view: View, u: float, v: float, top_mm: float, radius_mm: float, out: Floats) -> None:
    """The top of a round thing. The middle of its outline is on the ray through its centre, not through its top."""
    rays = view.directions
    left, top = min(max(int(u), 0), rays.shape[1] - 2), min(max(int(v), 0), rays.shape[0] - 2)
    for axis in range(3):
        here, right, below = rays[top, left, axis], rays[top, left + 1, axis], rays[top + 1, left, axis]
        out[2 + axis] = here + (u - left) * (right - here) + (v - top) * (below - here)
    depth = (top_mm - radius_mm - view.camera_mm[2]) / out[4]
    out[0], out[1], out[4] = u, v, top_mm
    out[2], out[3] = view.camera_mm[0] + depth * out[2], view.camera_mm[1] + depth * out[3]


@kernel
def _median(values: Floats) -> float:
    """Sorts them, by insertion: there are only a few, and numba is slow to compile its own."""
    for end in range(1, len(values)):
        value, at = values[end], end
        while at and values[at - 1] > value:
            values[at], at = values[at - 1], at - 1
        values[at] = value
    return float(values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2
