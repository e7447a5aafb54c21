"""One handshake, run apart from any graph, and what can be measured of it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from overhand_messages.characters import Characters, Controller
from overhand_nodes.handshake.actor import Actor
from overhand_nodes.handshake.controllers import Fuzzy, Solver
from overhand_nodes.handshake.greeting import Greeting
from overhand_nodes.handshake.meeting import Party, standing_mm
from overhand_nodes.handshake.skeleton import JOINTS, Place

RATE_HZ = 60.0


def face_to_face(
    controllers: Sequence[Controller],
    scales: Sequence[float] = (1.0, 1.0),
    dominances: Sequence[float] = (0.5, 0.5),
    apart: float = 1.0,
    turned_deg: float = 0.0,
) -> Greeting:
    """`apart` is a share of the comfortable distance, and `turned_deg` turns the second away."""
    first, second = (
        Actor(
            Party(Place(side * apart * standing_mm(scale, max(scales)), 0.0, heading_deg, scale), dominance, 0.0),
            Fuzzy() if name == "fuzzy" else Solver(name),
        )
        for side, heading_deg, name, scale, dominance in zip(
            (-1, 1), (0.0, 180.0 + turned_deg), controllers, scales, dominances, strict=True
        )
    )
    return Greeting(first, second)


def film(greeting: Greeting, meddle: Callable[[Greeting], None] | None = None) -> list[Characters]:
    """The first asks and the second accepts. `meddle` is called before each frame, until both are idle again."""
    frames = [greeting.describe()]
    greeting.ask(0)
    while greeting.phase != "idle":
        if greeting.phase == "offer" and greeting.phase_s > 0.6:
            greeting.arbiter.answer(1, accepts=True)
        if meddle:
            meddle(greeting)
        greeting.step(1 / RATE_HZ)
        frames.append(greeting.describe())
    return frames


@dataclass(frozen=True)
class Measures:
    gap_mm: float  # the widest between the grips, during the shake
    height_ratio: float  # the furthest from the shake's start, over the distance between the elbows then
    shake_angle_deg: float  # between the shake's line and the line toward the first's elbow
    past_limits_deg: float
    jolt_mm: float  # the greatest change in a grip's step from one frame to the next
    jolt_deg: float  # likewise of its orientation
    misalignment_deg: float  # the most by which the two grips' axes disagree, during the shake


def measure(frames: Sequence[Characters]) -> Measures:
    """From the messages alone. Without a shake, its measures are nan."""
    grips, elbows, axes = (
        np.array([[getattr(character, field) for character in frame.characters] for frame in frames])
        for field in ("grip_mm", "elbow_mm", "orientation")
    )
    angles = np.array([[*character.angles_deg.values()] for frame in frames for character in frame.characters])
    lowest, highest = np.array([joint.limits_deg for joint in JOINTS]).T
    jolt_mm, jolt = (float(np.linalg.norm(np.diff(values, 2, axis=0), axis=-1).max()) for values in (grips, axes))
    gap_mm = ratio = angle_deg = misalignment_deg = math.nan
    if shake := [index for index, frame in enumerate(frames) if frame.phase == "shake"]:
        gap_mm = float(np.linalg.norm(grips[shake, 0] - grips[shake, 1], axis=1).max())
        peak = max(grips[shake].mean(axis=1) - grips[shake[0]].mean(axis=0), key=lambda rise: math.hypot(*rise))
        line = elbows[shake[0], 0] - elbows[shake[0], 1]
        ratio = math.hypot(*peak) / math.hypot(*line)
        angle_deg = math.degrees(math.acos(peak @ line / max(math.hypot(*peak) * math.hypot(*line), 1e-9)))
        traces = np.einsum("fij,fij,i->f", axes[shake, 0], axes[shake, 1], [-1, -1, 1])
        misalignment_deg = math.degrees(math.acos(min((traces.min() - 1) / 2, 1)))
    past_deg = float(np.maximum(np.maximum(lowest - angles, angles - highest), 0).max())
    return Measures(gap_mm, ratio, angle_deg, past_deg, jolt_mm, math.degrees(jolt), misalignment_deg)
