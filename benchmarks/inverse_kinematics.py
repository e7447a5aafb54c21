"""Reaching 1,000 random reachable points from rest: each solver, beside PyBullet's on the same arm."""

import time
from collections.abc import Callable

import numpy as np
import pybullet

from overhand_nodes.handshake import kinematics
from overhand_nodes.handshake.controllers import solve_position
from overhand_nodes.handshake.skeleton import GRIP, GRIP_IN_WRIST, HIGHEST, JOINTS, LOWEST, REST

TARGETS = 1000


def _bullet_arm() -> int:
    """In metres, at rest. Its last link is the grip."""
    pybullet.connect(pybullet.DIRECT)
    links, still = len(JOINTS) + 1, (0, 0, 0, 1)
    arm = pybullet.createMultiBody(
        linkMasses=[1] * links,
        linkCollisionShapeIndices=[-1] * links,
        linkVisualShapeIndices=[-1] * links,
        linkPositions=(np.array([*(joint.offset_mm for joint in JOINTS), GRIP_IN_WRIST[:3, 3]]) / 1000).tolist(),
        linkOrientations=[still] * links,
        linkInertialFramePositions=[(0, 0, 0)] * links,
        linkInertialFrameOrientations=[still] * links,
        linkParentIndices=list(range(links)),
        linkJointTypes=[pybullet.JOINT_REVOLUTE] * len(JOINTS) + [pybullet.JOINT_FIXED],
        linkJointAxis=[(joint.sign * np.eye(3)[joint.axis]).tolist() for joint in JOINTS] + [(0, 0, 1)],
    )
    for joint, angle in enumerate(REST):
        pybullet.resetJointState(arm, joint, angle)
    return arm


def _from_rest(solver: Callable[..., float], *settings: float) -> Callable[[np.ndarray], np.ndarray]:
    def solve(target_mm: np.ndarray) -> np.ndarray:
        angles, goal = REST.copy(), np.eye(4)
        goal[:3, 3] = target_mm
        solver(angles, goal, 0.0, 400, 0.5, *settings)
        return angles

    return solve


def _score(solve: Callable[[np.ndarray], object], targets_mm: np.ndarray) -> dict:
    times_s = []
    for _ in range(3):  # the first also compiles
        began_s = time.process_time()
        answers = [solve(target) for target in targets_mm]
        times_s.append(time.process_time() - began_s)
    poses = np.array(answers)
    misses = np.linalg.norm([kinematics.frames_of(pose)[GRIP, :3, 3] for pose in poses] - targets_mm, axis=1)
    return {
        "mean_us": round(min(times_s) / len(poses) * 1e6, 1),
        "within_1_mm": int((misses < 1).sum()),
        "within_joint_limits": int(((poses >= LOWEST) & (poses <= HIGHEST)).all(axis=1).sum()),
        "worst_mm": round(float(misses.max()), 2),
    }


def run(arguments: list[str]) -> dict:
    poses = np.random.default_rng(int(arguments[0]) if arguments else 1).uniform(
        LOWEST, HIGHEST, (TARGETS, len(JOINTS))
    )
    targets_mm = np.array([kinematics.frames_of(pose)[GRIP, :3, 3] for pose in poses])
    arm, bullet = _bullet_arm(), pybullet.calculateInverseKinematics
    solvers = {
        "dls_with_restarts": lambda target: solve_position(target)[0],
        "dls": _from_rest(kinematics.damped_least_squares),
        "ccd": _from_rest(kinematics.ccd),
        "jacobian": _from_rest(kinematics.jacobian_transpose, 1.0),
        "pybullet_defaults": lambda target: bullet(arm, GRIP, (target / 1000).tolist()),
        "pybullet_to_half_a_mm": lambda target: bullet(
            arm, GRIP, (target / 1000).tolist(), maxNumIterations=400, residualThreshold=5e-4
        ),
    }
    results = {name: _score(solve, targets_mm) for name, solve in solvers.items()}
    pybullet.disconnect()
    quickest_us = min(result["mean_us"] for name, result in results.items() if name.startswith("pybullet"))
    return {
        "targets": TARGETS,
        **results,
        "times_as_fast": round(quickest_us / results["dls_with_restarts"]["mean_us"], 1),
    }
