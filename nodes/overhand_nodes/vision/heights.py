"""How high the palm and the fingertips are, from the pixels well inside them."""

import math

import numpy as np

from overhand_nodes.vision.fingers import ALONG_X, ALONG_Y, X, Y
from overhand_nodes.vision.kernels import Floats, kernel
from overhand_nodes.vision.outline import View
from overhand_nodes.vision.palm import Palm
from overhand_nodes.vision.surface import RAISED

FINGER_RADIUS = 0.185  # at the tip, in palm radii
SAMPLE_MM = 4.0
STEEPEST_FINGER = 1.8
_SAMPLES = 5


@kernel
def locate(view: View, frame: Floats, palm: Palm, fingers: Floats, height_mm: float) -> Floats:
    """A row for the palm, the wrist and each finger.

    Its columns: the pixel; x, y and z in the table's frame; the gap under a fingertip; and the finger's slope.
    """
    located = np.zeros((2 + len(fingers), 7))
    heights, gaps = np.empty(_SAMPLES), np.empty(_SAMPLES)
    for number, (x, y) in enumerate(((palm.x, palm.y), (palm.wrist_x, palm.wrist_y))):
        count, spread = 0, 0.3 * palm.radius_mm
        for right, ahead in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)):
            heights[count], _ = _top(view, frame, x + spread * right, y + spread * ahead)
            count += heights[count] > -1e3
        height_mm = _median(heights[:count]) if count else height_mm
        _place(view, frame, x, y, height_mm, height_mm - 0.35 * palm.radius_mm, located[number])

    radius_mm, backs, work = FINGER_RADIUS * palm.radius_mm, np.empty(_SAMPLES), np.empty(_SAMPLES**2)
    for number, finger in enumerate(fingers):
        x, y = finger[X] - radius_mm * finger[ALONG_X], finger[Y] - radius_mm * finger[ALONG_Y]
        count = 0
        for sample in range(_SAMPLES):
            back = backs[count] = sample * SAMPLE_MM
            heights[count], gaps[count] = _top(view, frame, x - back * finger[ALONG_X], y - back * finger[ALONG_Y])
            count += heights[count] > -1e3
        top_mm, gap_mm, slope = located[0, 4], 1e3, 0.0
        if count >= 2:
            # A line through the samples by medians, since a pixel near the tip may read the table behind it.
            pairs = 0
            for far in range(count):
                for near in range(far):
                    work[pairs], pairs = (heights[far] - heights[near]) / (backs[far] - backs[near]), pairs + 1
            slope = min(max(_median(work[:pairs]), -STEEPEST_FINGER), STEEPEST_FINGER)
            for sample in range(count):
                work[sample] = heights[sample] - slope * backs[sample]
            # Over the centre of a sloping finger's tip lies more than a radius of finger.
            top_mm = _median(work[:count]) - radius_mm * (math.hypot(1, slope) - 1)
            gap_mm = top_mm - 2 * radius_mm - (heights[0] - gaps[0])
        _place(view, frame, x, y, top_mm, top_mm - radius_mm, located[2 + number])
        located[2 + number, 5], located[2 + number, 6] = gap_mm, slope
    return located


@kernel
def _top(view: View, frame: Floats, x: float, y: float) -> tuple[float, float]:
    """The height over the plane, and over the scene, of the highest of the four pixels round a point."""
    left = int(frame[0, 0] * x + frame[0, 1] * y + frame[0, 2])
    top = int(frame[1, 0] * x + frame[1, 1] * y + frame[1, 2])
    height_mm = rise_mm = -1e4
    for row in range(max(top, 0), min(top + 2, view.marks.shape[0])):
        for column in range(max(left, 0), min(left + 2, view.marks.shape[1])):
            depth, down = view.image_mm[row, column] - view.drift_mm, view.directions[row, column, 2]
            if view.marks[row, column] == RAISED and view.camera_mm[2] + depth * down > height_mm:
                height_mm, scene_mm = view.camera_mm[2] + depth * down, view.scene_mm[row, column]
                rise_mm = (depth - scene_mm) * down if scene_mm > 0 else height_mm
    # What is far from the plane, be it the floor or a bottle, is not a surface to touch.
    return height_mm, rise_mm if abs(height_mm - rise_mm) < 40 else height_mm


@kernel
def _place(view: View, frame: Floats, x: float, y: float, top_mm: float, centre_mm: float, row: Floats) -> None:
    """The middle of an outline is on the ray through the centre of what it outlines, not through its top."""
    u, v = frame[0, 0] * x + frame[0, 1] * y + frame[0, 2], frame[1, 0] * x + frame[1, 1] * y + frame[1, 2]
    rays = view.directions
    left, top = min(max(int(u), 0), rays.shape[1] - 2), min(max(int(v), 0), rays.shape[0] - 2)
    for axis in range(3):
        here = rays[top, left, axis]
        row[2 + axis] = (
            here + (u - left) * (rays[top, left + 1, axis] - here) + (v - top) * (rays[top + 1, left, axis] - here)
        )
    depth = (centre_mm - view.camera_mm[2]) / row[4]
    row[0], row[1], row[4] = u, v, top_mm
    row[2], row[3] = view.camera_mm[0] + depth * row[2], view.camera_mm[1] + depth * row[3]


@kernel
def _median(values: Floats) -> float:
    """Sorts them, by insertion: there are only a few, and numba is slow to compile its own."""
    for end in range(1, len(values)):
        for at in range(end, 0, -1):
            if values[at] < values[at - 1]:
                values[at], values[at - 1] = values[at - 1], values[at]
    return float(values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2
