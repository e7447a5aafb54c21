"""The interchangeable ways to move an arm."""

import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from overhand.errors import UserError
from overhand_messages.characters import Controller
from overhand_nodes.filters.easing import minimum_jerk
from overhand_nodes.fuzzy import load_fcl
from overhand_nodes.handshake import kinematics
from overhand_nodes.handshake.paths import Stroke
from overhand_nodes.handshake.skeleton import ELBOW, GRIP, HIGHEST, JOINTS, LOWEST, REST, WRIST
from overhand_nodes.rendering3d.transforms import Array

BUILT_IN_RULES = Path(__file__).parent / "rules"
_SEEDS = np.vstack([REST, np.random.default_rng(0).uniform(LOWEST, HIGHEST, (63, len(JOINTS)))])
_SAMPLED_DEG = np.linspace(-180, 180, 1441)
_FUZZY_STEP_S, _MUSCLE_LAG_S = 0.001, 0.09


class ArmController(Protocol):
    @property
    def name(self) -> Controller: ...

    def travel(self, angles: Array, end: Array, is_oriented: bool, stroke: Stroke, elapsed_s: float) -> None:
        """Change the angles by one frame of a stroke toward `end`."""

    def track(self, angles: Array, goal: Array, is_oriented: bool, elapsed_s: float, *, is_held: bool) -> None:
        """Keep up with a moving goal. A hand that `is_held` by the other is not allowed to lag."""


@dataclass(frozen=True)
class Solver:
    """Inverse kinematics, which follows the stroke's path."""

    name: Controller
    iterations: int = 400
    tolerance_mm: float = 0.05
    step_size: float = 1.0

    def travel(self, angles: Array, end: Array, is_oriented: bool, stroke: Stroke, elapsed_s: float) -> None:
        self.track(angles, stroke.goal(end), is_oriented, elapsed_s, is_held=False)

    def track(self, angles: Array, goal: Array, is_oriented: bool, elapsed_s: float, *, is_held: bool) -> None:
        task = angles, goal, float(is_oriented), self.iterations, float(self.tolerance_mm)
        if self.name == "ccd":
            kinematics.ccd(*task)
        elif self.name == "jacobian":
            kinematics.jacobian_transpose(*task, float(self.step_size))
        else:
            kinematics.damped_least_squares(*task)


class Fuzzy:
    """A fuzzy controller for each joint, which heads straight for the stroke's end and stiffens as it arrives."""

    name: Controller = "fuzzy"

    def __init__(self, folder: Path | None = None) -> None:
        self._curves = _curves(folder)
        self._speeds = np.zeros(len(JOINTS))

    def travel(self, angles: Array, end: Array, is_oriented: bool, stroke: Stroke, elapsed_s: float) -> None:
        firmness = minimum_jerk((stroke.progress - 0.55) / 0.75) ** 2
        orientation = is_oriented * minimum_jerk(stroke.progress / 0.6)  # far off, the wrist hangs loose
        lag_s = _MUSCLE_LAG_S * (2 - 2 * minimum_jerk(stroke.progress / 0.9)) / (1 + 20 * firmness)
        self._run(angles, end, orientation, firmness, lag_s, elapsed_s, 0.0)

    def track(self, angles: Array, goal: Array, is_oriented: bool, elapsed_s: float, *, is_held: bool) -> None:
        before = angles.copy()
        self._run(angles, goal, float(is_oriented), 1.0, 0.0, elapsed_s, 0.0)
        if is_held:  # the rules fire again until it has caught up, as the other hand would drag it along
            self._run(angles, goal, float(is_oriented), 1.0, 0.0, 0.5, 0.3)
        self._speeds = (angles - before) / elapsed_s

    def _run(
        self, angles: Array, goal: Array, oriented: float, firmness: float, lag_s: float, for_s: float, until_mm: float
    ) -> None:
        steps = math.ceil(for_s / _FUZZY_STEP_S)
        timing = lag_s, for_s / steps, steps, until_mm
        kinematics.fuzzy_steps(angles, self._speeds, goal, oriented, self._curves, firmness, *timing)


def warm_up() -> None:
    """Compile every controller, or load it from disk, so that changing to one costs no frame."""
    for controller in (Solver("ccd"), Solver("jacobian"), Solver("dls"), Fuzzy()):
        controller.track(REST.copy(), kinematics.frames_of(REST)[GRIP], True, 0.01, is_held=False)


def solve_position(position_mm: ArrayLike, tolerance_mm: float = 0.5) -> tuple[Array, float]:
    """Angles that put the grip at a point in the chest's frame, and by how much they miss it."""
    angles = REST.copy()
    return angles, kinematics.reach(np.asarray(position_mm, float), tolerance_mm, _SEEDS, angles)


def _curves(folder: Path | None) -> Array:
    """A folder's file for the joint comes first, then its file for the group, then ours."""
    groups = ["shoulder"] * ELBOW + ["elbow"] * (WRIST - ELBOW) + ["wrist"] * (GRIP - WRIST)
    names = [*dict.fromkeys(groups), "hold", *(joint.name for joint in JOINTS)]
    if folder and not folder.is_dir():
        raise UserError(f"{folder} is not a folder of .fcl files")
    own = {path.stem.lower(): path for path in folder.iterdir() if path.suffix.lower() == ".fcl"} if folder else {}
    if (strays := own.keys() - names) or (folder and not own):
        found = f"{own[min(strays)]} controls no joint" if strays else f"{folder} holds no .fcl file"
        raise UserError(f"{found}; the names are {', '.join(names)}")

    def curve(*choices: str) -> Array:
        path = next((own[name] for name in choices if name in own), BUILT_IN_RULES / f"{choices[-1]}.fcl")
        return _responses(path, path.stat().st_mtime_ns)

    reaching = [curve(joint.name, group) for joint, group in zip(JOINTS, groups, strict=True)]
    return np.array([reaching, [curve("hold")] * len(JOINTS)])


@lru_cache(maxsize=32)
def _responses(path: Path, changed_ns: int) -> Array:
    """With one input, a controller is a curve. It is evaluated here, every quarter of a degree."""
    controller = load_fcl(path)
    if len(controller.inputs) != 1 or len(controller.outputs) != 1:
        raise UserError(f"{path}: expected one input, the angle in degrees, and one output, in degrees a second")
    speeds = [controller({controller.inputs[0]: angle})[controller.outputs[0]] for angle in _SAMPLED_DEG.tolist()]
    return np.asarray(np.radians(np.nan_to_num(speeds)))  # where no rule fires, the joint rests
