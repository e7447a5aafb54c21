"""A Kalman filter for a hand's position, which learns how noisy its readings are as it goes.

Two filters interact, one for a hand at rest and one for a hand on the move. Each weighs a reading under a ladder of
noise levels, so a jump counts for almost nothing. The likely level and the noise's direction come from the readings'
own roughness, which a wrong estimate cannot spoil.
"""

import math

import numpy as np
from numpy.typing import NDArray

from overhand_messages.units import Vec3
from overhand_nodes.compiled import exact_kernel

Array = NDArray[np.float64]

#: The standard deviations that a reading's error may have.
LEVELS_MM = (0.4, 1.0, 2.5, 6.0, 15.0, 40.0, 110.0, 300.0)
_RESTING, _MOVING = 0, 1
_SIZE = 12  # position, velocity, acceleration and jerk, each as x, y, z

# How hands move.
_DRIFT_MM = 12.0  # of a resting hand, in a second
_STARTS_HZ, _STOPS_HZ = 2.0, 5.0
_SWING_RAD_S, _DAMPING = math.pi, 0.6  # of reaching to and fro
_JERK_S = 0.05  # how long a jerk lasts
_EFFORT = 6e4  # the jerk's random walk, in mm/s³ per root second
_EFFORT_BY_SPEED, _EFFORT_BY_ACCELERATION = 50.0, 25.0  # more of it along the motion: reaches are nearly straight
_LAG_S, _LAG_GAIN = 0.3, 500.0  # how soon, and how strongly, a steady miss counts as motion

# How noise comes and goes.
_RISE_S, _FALL_S = 0.1, 0.25  # how soon its expected level follows the readings' roughness
_DIRECTION_S = 0.25  # and its direction
_ROUNDNESS = 0.2  # the share of it that has no direction
_LEAST_MM = 3.0  # smooth readings are still this far off
_CALM, _TAIL = 2.0, 1.33  # how unlikely a reading is to be better, or worse, than its neighbours
_JUMP_ODDS = 0.01

# Rows of a tracker's memory. One array is quicker to hand to compiled code than many.
_READINGS, _MISSES, _LAG, _DIRECTION, _SCALARS = 0, 2, 4, 5, 8
_CHANCE_MOVING, _NOISE_MM = 0, 1


class Tracker:
    """Follows one hand from a first reading on."""

    def __init__(self, position_mm: Vec3) -> None:
        # For each filter, its covariance's rows and then its mean.
        self._beliefs = np.zeros((2, _SIZE + 1, _SIZE))
        self._beliefs[:, :_SIZE] = np.diag(np.repeat([30.0, 100.0, 300.0, 3000.0], 3) ** 2)
        self._beliefs[:, _SIZE, :3] = position_mm
        self._memory = np.zeros((_SCALARS + 1, 3))
        self._memory[_READINGS : _READINGS + 2] = position_mm
        self._memory[_DIRECTION : _DIRECTION + 3] = np.eye(3)
        self._memory[_SCALARS] = 0.5, 4.0, 0.0

    def update(self, position_mm: Vec3, elapsed_s: float) -> Vec3:
        """Predict, and correct by a reading."""
        x, y, z = position_mm
        return _step(self._beliefs, self._memory, elapsed_s, x, y, z, True)

    def coast(self, elapsed_s: float) -> Vec3:
        """Predict, where there is no reading."""
        return _step(self._beliefs, self._memory, elapsed_s, 0.0, 0.0, 0.0, False)


@exact_kernel
def _step(beliefs: Array, memory: Array, dt: float, x: float, y: float, z: float, seen: bool) -> Vec3:
    moving = _mix(beliefs, memory[_SCALARS, _CHANCE_MOVING], dt)
    _predict_resting(beliefs[_RESTING], dt)
    _predict_moving(beliefs[_MOVING], memory[_LAG], dt)
    reading = (x, y, z)
    if seen:
        odds, shape = _expect_noise(memory, reading, dt)
        if_resting = (1 - moving) * _correct(beliefs[_RESTING], reading, odds, shape)
        if_moving = moving * _correct(beliefs[_MOVING], reading, odds, shape)
        moving = if_moving / (if_resting + if_moving)
    memory[_SCALARS, _CHANCE_MOVING] = moving
    estimate = (1 - moving) * beliefs[_RESTING, _SIZE, :3] + moving * beliefs[_MOVING, _SIZE, :3]
    if seen:
        _note_miss(memory, reading, estimate, dt)
    return estimate[0], estimate[1], estimate[2]


@exact_kernel
def _mix(beliefs: Array, moving: float, dt: float) -> float:
    """Let the hand start or stop, which blends the two filters. Returns the new chance that it moves."""
    resting, active = beliefs[_RESTING], beliefs[_MOVING]
    start = 1 - math.exp(-_STARTS_HZ * dt)
    stop = 1 - math.exp(-_STOPS_HZ * dt)
    after = min(max(moving * (1 - stop) + (1 - moving) * start, 1e-9), 1 - 1e-9)
    stopped, started = moving * stop / (1 - after), (1 - moving) * start / after
    gap = active[_SIZE] - resting[_SIZE]
    for i in range(_SIZE + 1):
        for j in range(_SIZE):
            difference = active[i, j] - resting[i, j]
            spread = gap[i] * gap[j] if i < _SIZE else 0.0
            resting[i, j] += stopped * (difference + (1 - stopped) * spread)
            active[i, j] += started * ((1 - started) * spread - difference)
    return after


@exact_kernel
def _predict_resting(belief: Array, dt: float) -> None:
    belief[3:_SIZE] = 0.0
    belief[:, 3:] = 0.0
    for i in range(3):
        belief[i, i] += _DRIFT_MM**2 * dt


@exact_kernel
def _predict_moving(belief: Array, lag: Array, dt: float) -> None:
    for i in range(_SIZE + 1):
        _advance(belief[i], dt)
    for j in range(_SIZE):
        _advance(belief[:_SIZE, j], dt)
    mean = belief[_SIZE]
    for i in range(3):
        belief[9 + i, 9 + i] += _EFFORT**2 * dt
        for j in range(3):
            along = _EFFORT_BY_SPEED**2 * mean[3 + i] * mean[3 + j]
            along += _EFFORT_BY_ACCELERATION**2 * mean[6 + i] * mean[6 + j]
            belief[9 + i, 9 + j] += along * dt
            belief[3 + i, 3 + j] += _LAG_GAIN * lag[i] * lag[j] * dt


@exact_kernel
def _advance(state: Array, dt: float) -> None:
    """The motion itself: a damped swing, driven by a fading jerk."""
    for i in range(3):
        speed, acceleration, jerk = state[3 + i], state[6 + i], state[9 + i]
        total = jerk - _SWING_RAD_S * (_SWING_RAD_S * speed + 2 * _DAMPING * acceleration)
        state[i] += dt * (speed + dt / 2 * (acceleration + dt / 3 * total))
        state[3 + i] += dt * (acceleration + dt / 2 * total)
        state[6 + i] += dt * total
        state[9 + i] *= _JERK_S / (_JERK_S + dt)


@exact_kernel
def _expect_noise(memory: Array, reading: Vec3, dt: float) -> tuple[Array, Array]:
    """The odds of each noise level, and the noise's covariance at a level of 1 mm."""
    kink = np.empty(3)
    for i in range(3):
        kink[i] = (reading[i] - 2 * memory[_READINGS, i] + memory[_READINGS + 1, i]) / math.sqrt(6)
        memory[_READINGS + 1, i], memory[_READINGS, i] = memory[_READINGS, i], reading[i]
    rough = math.sqrt((kink[0] ** 2 + kink[1] ** 2 + kink[2] ** 2) / 3) + _LEAST_MM
    noise = memory[_SCALARS, _NOISE_MM]
    noise *= (rough / noise) ** min(1.0, dt / (_RISE_S if rough > noise else _FALL_S))
    memory[_SCALARS, _NOISE_MM] = noise

    odds = np.empty(len(LEVELS_MM))
    for k, level in enumerate(LEVELS_MM):
        excess = math.log(level / noise)
        if excess < 0:
            odds[k] = math.exp(-_CALM * excess**2)
        else:
            odds[k] = math.exp(-_TAIL * excess) + _JUMP_ODDS * min(1.0, 2 * rough / level)

    direction, rate = memory[_DIRECTION : _DIRECTION + 3], min(0.5, dt / _DIRECTION_S)
    for i in range(3):
        for j in range(3):
            direction[i, j] += rate * (kink[i] * kink[j] / (rough * (rough + noise)) - direction[i, j])
        direction[i, i] += 1e-6
    shape = direction * (3 * (1 - _ROUNDNESS) / (direction[0, 0] + direction[1, 1] + direction[2, 2]))
    for i in range(3):
        shape[i, i] += _ROUNDNESS
    return odds, shape


@exact_kernel
def _correct(belief: Array, reading: Vec3, odds: Array, shape: Array) -> float:
    """Update under every noise level and merge the results. Returns the reading's likelihood."""
    surprise = (reading[0] - belief[_SIZE, 0], reading[1] - belief[_SIZE, 1], reading[2] - belief[_SIZE, 2])
    sums, total = np.zeros((4, 3)), 1e-200
    shrink, pull = sums[:3], sums[3]
    for k, level in enumerate(LEVELS_MM):
        inverse, determinant = _invert(belief, shape, level**2)
        scaled = (_dot(inverse[0], surprise), _dot(inverse[1], surprise), _dot(inverse[2], surprise))
        weight = odds[k] * math.exp(-min(_dot(scaled, surprise) / 2, 600.0)) / math.sqrt(determinant)
        total += weight
        for i in range(3):
            pull[i] += weight * scaled[i]
            for j in range(3):
                shrink[i, j] += weight * (inverse[i][j] - scaled[i] * scaled[j])
    sums /= total
    for i in range(3):
        for j in range(3):
            shrink[i, j] += pull[i] * pull[j]
    cross = belief[:3].copy()
    for i in range(_SIZE):
        column = (cross[0, i], cross[1, i], cross[2, i])
        belief[_SIZE, i] += _dot(pull, column)
        gain = (_dot(shrink[0], column), _dot(shrink[1], column), _dot(shrink[2], column))
        for j in range(i + 1):
            belief[i, j] -= gain[0] * cross[0, j] + gain[1] * cross[1, j] + gain[2] * cross[2, j]
            belief[j, i] = belief[i, j]
    return total


@exact_kernel
def _note_miss(memory: Array, reading: Vec3, estimate: Array, dt: float) -> None:
    """Three readings in a row on one side are no jump: the estimate lags, and the next prediction loosens."""
    for i in range(3):
        misses = (reading[i] - estimate[i], memory[_MISSES, i], memory[_MISSES + 1, i])
        memory[_MISSES, i], memory[_MISSES + 1, i] = misses[0], misses[1]
        steady = max(min(misses), 0.0) + min(max(misses), 0.0)
        memory[_LAG, i] += (steady - memory[_LAG, i]) * min(1.0, dt / _LAG_S)


@exact_kernel
def _invert(belief: Array, shape: Array, variance: float) -> tuple[tuple[Vec3, Vec3, Vec3], float]:
    """The inverse and the determinant of a surprise's covariance. Numba's own needs SciPy."""
    a, b, c = (
        belief[0, 0] + variance * shape[0, 0],
        belief[0, 1] + variance * shape[0, 1],
        belief[0, 2] + variance * shape[0, 2],
    )
    d, e, f = (
        belief[1, 1] + variance * shape[1, 1],
        belief[1, 2] + variance * shape[1, 2],
        belief[2, 2] + variance * shape[2, 2],
    )
    determinant = a * (d * f - e * e) + b * (c * e - b * f) + c * (b * e - c * d)
    xx, xy, xz = (d * f - e * e) / determinant, (c * e - b * f) / determinant, (b * e - c * d) / determinant
    yy, yz, zz = (a * f - c * c) / determinant, (b * c - a * e) / determinant, (a * d - b * b) / determinant
    return ((xx, xy, xz), (xy, yy, yz), (xz, yz, zz)), determinant


@exact_kernel
def _dot(a: Vec3 | Array, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
