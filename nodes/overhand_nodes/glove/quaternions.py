"""Rotations as plain tuples, which are quicker than arrays for one at a time."""

import math

from overhand_messages.units import Quaternion, Vec3

IDENTITY: Quaternion = (0.0, 0.0, 0.0, 1.0)
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def about(axis: Vec3, angle_deg: float) -> Quaternion:
    half = math.radians(angle_deg) / 2
    sine = math.sin(half)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(half)


def product(first: Quaternion, *others: Quaternion) -> Quaternion:
    """The last is applied first."""
    x, y, z, w = first
    for i, j, k, r in others:
        x, y, z, w = (
            w * i + x * r + y * k - z * j,
            w * j - x * k + y * r + z * i,
            w * k + x * j - y * i + z * r,
            w * r - x * i - y * j - z * k,
        )
    return x, y, z, w


def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


def rotate(q: Quaternion, vector: Vec3) -> Vec3:
    return product(q, (*vector, 0.0), inverse(q))[:3]


def angle_between_deg(a: Quaternion, b: Quaternion) -> float:
    return 2 * math.degrees(math.acos(min(1.0, abs(_dot(a, b)))))


def slerp(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """Part of the shorter way from one rotation to another."""
    half = math.radians(angle_between_deg(a, b)) / 2
    from_a, from_b = (math.sin((1 - share) * half), math.sin(share * half)) if half > 1e-6 else (1 - share, share)
    from_b *= math.copysign(1.0, _dot(a, b))
    x, y, z, w = (from_a * p + from_b * q for p, q in zip(a, b, strict=True))
    return normalised((x, y, z, w))


def normalised(q: Quaternion) -> Quaternion:
    length = math.hypot(*q)
    return (q[0] / length, q[1] / length, q[2] / length, q[3] / length) if length > 0 else IDENTITY


def from_axes(x: Vec3, y: Vec3, z: Vec3) -> Quaternion:
    """The rotation that takes the three axes to these."""
    # Each candidate is the quaternion times one of its own components. The longest is the most exact.
    candidates = (
        (1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    )
    return normalised(max(candidates, key=lambda q: _dot(q, q)))


def from_angles(pitch_deg: float, yaw_deg: float, roll_deg: float) -> Quaternion:
    """In the tower's frame: pitch lifts the fingers, yaw turns them right, roll tips the back of the hand right."""
    return product(about(Z, -roll_deg), about(Y, yaw_deg), about(X, -pitch_deg))


def to_angles(q: Quaternion) -> Vec3:
    """Pitch, yaw and roll in degrees, as `from_angles` takes them."""
    side, back, fingers = rotate(q, X), rotate(q, Y), rotate(q, Z)
    pitch, yaw = math.atan2(back[2], fingers[2]), math.asin(max(-1.0, min(1.0, side[2])))
    return -math.degrees(pitch), -math.degrees(yaw), -math.degrees(math.atan2(side[1], side[0]))


def _dot(a: Quaternion, b: Quaternion) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
