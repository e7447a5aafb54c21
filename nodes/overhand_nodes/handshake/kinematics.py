"""The arm's inner loops, compiled. Angles are in radians; goals are 4x4 frames of the grip, in the chest's frame.

Each solver changes `angles` in place, keeps them within their limits, and returns how far the grip is from its goal.
"""

import math

import numpy as np

from overhand_nodes.compiled import exact_kernel
from overhand_nodes.handshake.skeleton import (
    ELBOW,
    GRIP,
    GRIP_IN_WRIST,
    HIGHEST,
    JOINTS,
    LOWEST,
    REACH_MM,
    REST,
    SHOULDER,
    WRIST,
)
from overhand_nodes.rendering3d.transforms import Array

Vector = tuple[float, float, float]

_OFFSETS = np.array([joint.offset_mm for joint in JOINTS], float)
_AXES = np.array([joint.axis for joint in JOINTS])
_SIGNS = np.array([joint.sign for joint in JOINTS], float)
_MOBILITY = np.array([joint.mobility for joint in JOINTS], float)
#: A joint has little say while the hand lies within this of its axis, where the angle to the goal means little.
_SHORT_LEVER_MM = 90.0
#: The wrist stiffens over this much before a limit, so that it never stops dead.
_STIFF = math.radians(10)
#: Only the elbow changes the arm's length. Unless its fuzzy controller sees that error too, it overshoots and creeps.
_REACH_GAIN = 7.0
#: How many millimetres a radian of the hand's orientation is worth. It is small, so that the position comes first.
_MM_PER_RADIAN = 25.0


@exact_kernel
def place_joints(angles: Array, frames: Array) -> None:
    """Fill (10, 4, 4) frames, which start as identities."""
    for j in range(GRIP):
        a, b = (_AXES[j] + 1) % 3, (_AXES[j] + 2) % 3
        cosine, sine = math.cos(angles[j]), _SIGNS[j] * math.sin(angles[j])
        for row in range(3):
            for column in range(4):
                frames[j, row, column] = frames[j - 1, row, column] if j else 1.0 * (row == column)
            for column in range(3):
                frames[j, row, 3] += frames[j, row, column] * _OFFSETS[j, column]
            u, v = frames[j, row, a], frames[j, row, b]
            frames[j, row, a], frames[j, row, b] = cosine * u + sine * v, cosine * v - sine * u
    for row in range(3):
        for column in range(4):
            frames[GRIP, row, column] = 0.0
            for k in range(4):
                frames[GRIP, row, column] += frames[GRIP - 1, row, k] * GRIP_IN_WRIST[k, column]


@exact_kernel
def frames_of(angles: Array) -> Array:
    frames = np.zeros((GRIP + 1, 4, 4))
    frames[:, 3, 3] = 1.0
    place_joints(angles, frames)
    return frames


@exact_kernel
def _column(frame: Array, column: int) -> Vector:
    return frame[0, column], frame[1, column], frame[2, column]


@exact_kernel
def _plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@exact_kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@exact_kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@exact_kernel
def _axis(frames: Array, j: int) -> Vector:
    return _plus((0.0, 0.0, 0.0), _column(frames[j], _AXES[j]), _SIGNS[j])


@exact_kernel
def _between(start: Array, end: Array) -> Vector:
    return _plus(_column(end, 3), _column(start, 3), -1.0)


@exact_kernel
def rotation_between(start: Array, end: Array) -> Vector:
    """The axis that turns one frame into another, times the angle."""
    sines, cosine = (0.0, 0.0, 0.0), -0.5
    for k in range(3):
        sines = _plus(sines, _cross(_column(start, k), _column(end, k)), 0.5)
        cosine += 0.5 * _dot(_column(start, k), _column(end, k))
    sine = max(math.sqrt(_dot(sines, sines)), 1e-12)
    return _plus((0.0, 0.0, 0.0), sines, math.atan2(sine, cosine) / sine)


@exact_kernel
def _distance(frames: Array, goal: Array) -> float:
    gap = _between(frames[GRIP], goal)
    return math.sqrt(_dot(gap, gap))


@exact_kernel
def _turn(angles: Array, j: int, change: float) -> float:
    """Returns how far its limits let it go."""
    before = float(angles[j])
    angles[j] = min(max(before + change, LOWEST[j]), HIGHEST[j])
    return float(angles[j]) - before


@exact_kernel
def _angle_to_goal(angles: Array, frames: Array, j: int, goal: Array, orientation: float) -> float:
    """About a joint's axis. The arm carries the hand to its place, and the wrist turns it.

    `orientation` is how far the goal's is enforced, from 0 to 1. The wrist otherwise seeks its rest.
    """
    axis = _axis(frames, j)
    if j >= WRIST:
        to_rest = float(REST[j] - angles[j])
        wanted_angle = angles[j] + to_rest + orientation * (_dot(axis, rotation_between(frames[GRIP], goal)) - to_rest)
        easy = min(max(wanted_angle, LOWEST[j] + _STIFF), HIGHEST[j] - _STIFF)
        return float(easy + _STIFF * math.tanh((wanted_angle - easy) / _STIFF) - angles[j])
    lever = _between(frames[j], frames[WRIST])
    wanted = _plus(lever, _between(frames[GRIP], goal), 1.0)
    sine, cosine = _dot(axis, _cross(lever, wanted)), _dot(lever, wanted) - _dot(axis, lever) * _dot(axis, wanted)
    leverage = math.hypot(sine, cosine)
    return math.atan2(sine, cosine) * leverage / (leverage + _SHORT_LEVER_MM**2)


@exact_kernel
def _has_settled(frames: Array, goal: Array, wrist_step: float, tolerance_mm: float) -> bool:
    return _distance(frames, goal) < tolerance_mm and wrist_step * REACH_MM < tolerance_mm


@exact_kernel
def ccd(angles: Array, goal: Array, orientation: float, iterations: int, tolerance_mm: float) -> float:
    """Cyclic coordinate descent: one joint after another, from the wrist inward, turns toward the goal."""
    frames = frames_of(angles)
    for _ in range(iterations):
        wrist_step = 0.0
        for j in range(GRIP - 1, -1, -1):
            step = _turn(angles, j, _MOBILITY[j] * _angle_to_goal(angles, frames, j, goal, orientation))
            wrist_step += abs(step) * (j >= WRIST)
            place_joints(angles, frames)
        if _has_settled(frames, goal, wrist_step, tolerance_mm):
            break
    return _distance(frames, goal)


@exact_kernel
def jacobian_transpose(
    angles: Array, goal: Array, orientation: float, iterations: int, tolerance_mm: float, step_size: float
) -> float:
    """All joints at once go down the error's gradient, with lengths counted in reaches."""
    frames = frames_of(angles)
    for _ in range(iterations):
        gap, wrist_step = _between(frames[GRIP], goal), 0.0
        for j in range(WRIST):
            torque = _dot(_cross(_axis(frames, j), _between(frames[j], frames[WRIST])), gap) / REACH_MM**2
            _turn(angles, j, step_size * _MOBILITY[j] * torque)
        for j in range(WRIST, GRIP):
            wrist_step += abs(_turn(angles, j, step_size / 4 * _angle_to_goal(angles, frames, j, goal, orientation)))
        place_joints(angles, frames)
        if _has_settled(frames, goal, wrist_step, tolerance_mm):
            break
    return _distance(frames, goal)


@exact_kernel
def _least_squares(columns: Array, weights: Array, error: Array, damping: float, work: Array) -> None:
    """Solve (J W Jt + damping I) f = error by elimination, and leave f in `work`'s last column."""
    rows = len(error)
    for r in range(rows):
        for c in range(rows):
            work[r, c] = damping * (r == c)
            for j in range(GRIP):
                work[r, c] += columns[j, r] * weights[j] * columns[j, c]
        work[r, -1] = error[r]
    for pivot in range(rows):
        for r in range(rows):
            if r != pivot:
                factor = work[r, pivot] / work[pivot, pivot]
                for c in range(pivot, rows + 1):
                    work[r, c] -= factor * work[pivot, c]
    for r in range(rows):
        work[r, -1] /= work[r, r]


@exact_kernel
def damped_least_squares(angles: Array, goal: Array, orientation: float, iterations: int, tolerance_mm: float) -> float:
    """Damping grows with the error. A joint that would pass its limit drops out, and the others make up for it."""
    frames, rows, worth = frames_of(angles), 6 if orientation else 3, _MM_PER_RADIAN * orientation
    columns, error, work = np.zeros((GRIP, rows)), np.zeros(rows), np.zeros((rows, rows + 1))
    weights, steps = np.zeros(GRIP), np.zeros(GRIP)
    for _ in range(iterations):
        gap = _between(frames[GRIP], goal)
        twist = rotation_between(frames[GRIP], goal) if orientation else (0.0, 0.0, 0.0)
        for r in range(rows):
            error[r] = gap[r] if r < 3 else worth * twist[r - 3]
        if _dot(gap, gap) + (REACH_MM * orientation) ** 2 * _dot(twist, twist) < tolerance_mm**2:
            break
        for j in range(GRIP):
            axis = _axis(frames, j)
            velocity = _cross(axis, _between(frames[j], frames[GRIP]))
            weights[j] = _MOBILITY[j]
            for r in range(rows):
                columns[j, r] = velocity[r] if r < 3 else worth * axis[r - 3]
        is_blocked = True
        while is_blocked:
            _least_squares(columns, weights, error, 0.5 * _dot(gap, gap) + (400 if orientation else 1), work)
            is_blocked = False
            for j in range(GRIP):
                steps[j] = 0.0
                for r in range(rows):
                    steps[j] += weights[j] * columns[j, r] * work[r, -1]
                if (angles[j] <= LOWEST[j] and steps[j] < 0) or (angles[j] >= HIGHEST[j] and steps[j] > 0):
                    weights[j], is_blocked = 0.0, True
        moved = 0.0
        for j in range(GRIP):
            moved += abs(_turn(angles, j, steps[j]))
        place_joints(angles, frames)
        if moved * REACH_MM < tolerance_mm or (orientation and _distance(frames, goal) < tolerance_mm > moved * 100):
            break
    return _distance(frames, goal)


@exact_kernel
def reach(position_mm: Array, tolerance_mm: float, seeds: Array, angles: Array) -> float:
    """Put the grip at a point with no pose to start from: damped least squares from each seed, until one arrives."""
    goal, trial, best_mm = np.eye(4), np.zeros(GRIP), 1e30
    goal[:3, 3] = position_mm
    for seed in seeds:
        trial[:] = seed
        miss_mm = damped_least_squares(trial, goal, 0.0, 40, tolerance_mm)
        if miss_mm < best_mm:
            best_mm, angles[:] = miss_mm, trial
        if best_mm < tolerance_mm:
            break
    return best_mm


@exact_kernel
def _speed(curve: Array, angle: float) -> float:
    """`curve` holds a controller's answers to evenly spaced angles, from minus to plus half a turn."""
    place = min(max((angle / math.pi + 1) / 2, 0.0), 0.999999) * (len(curve) - 1)
    index = int(place)
    return float(curve[index] + (place - index) * (curve[index + 1] - curve[index]))


@exact_kernel
def _overreach(frames: Array, goal: Array) -> float:
    """How much further from the shoulder the hand is than its goal, in reaches."""
    now = _between(frames[SHOULDER], frames[WRIST])
    wanted = _plus(now, _between(frames[GRIP], goal), 1.0)
    return (math.sqrt(_dot(now, now)) - math.sqrt(_dot(wanted, wanted))) / REACH_MM


@exact_kernel
def fuzzy_steps(
    angles: Array,
    speeds: Array,
    goal: Array,
    orientation: float,
    curves: Array,
    firmness: float,
    lag_s: float,
    step_s: float,
    steps: int,
    tolerance_mm: float,
) -> float:
    """Each joint turns at the speed that its controller asks for, which it takes `lag_s` to gain.

    `curves` are (2, joints, samples): for reaching, and for holding on, between which `firmness` blends.
    """
    frames = frames_of(angles)
    for _ in range(steps):
        for j in range(GRIP):
            angle = _angle_to_goal(angles, frames, j, goal, orientation)
            if j == ELBOW:
                angle += _REACH_GAIN * _overreach(frames, goal)
            wanted = (1 - firmness) * _speed(curves[0, j], angle) + firmness * _speed(curves[1, j], angle)
            speeds[j] += (_MOBILITY[j] * wanted - speeds[j]) * step_s / (step_s + lag_s)
        for j in range(GRIP):
            speeds[j] = _turn(angles, j, speeds[j] * step_s) / step_s
        place_joints(angles, frames)
        if _distance(frames, goal) < tolerance_mm:
            break
    return _distance(frames, goal)
