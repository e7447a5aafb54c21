"""A recording made on the launch that compiles must rerun from the cache with the same bits."""

import os
import subprocess
import sys

import pytest

TRACKER = """
import numpy as np
from overhand_nodes.glove.filters.tracker import Tracker

tracker = Tracker((0.0, 0.0, 0.0))
for reading in np.random.default_rng(1).normal(0, 20, (200, 3)).tolist():
    print(tracker.update(reading, 1 / 45), tracker.coast(1 / 45))
"""

ARM = """
import numpy as np
from overhand_nodes.handshake import kinematics
from overhand_nodes.handshake.skeleton import HIGHEST, LOWEST, REST

curves = np.tile(np.linspace(-3, 3, 33), (2, len(REST), 1))
for pose in np.random.default_rng(1).uniform(LOWEST, HIGHEST, (20, len(REST))):
    goal, angles = kinematics.frames_of(pose)[-1], REST.copy()
    print(kinematics.fuzzy_steps(angles, 0 * angles, goal, 1.0, curves, 0.5, 0.05, 0.01, 5, 0.1))
    print(kinematics.jacobian_transpose(angles, goal, 1.0, 5, 0.1, 0.5))
    print(kinematics.ccd(angles, goal, 1.0, 2, 0.1))
    print(kinematics.damped_least_squares(angles, goal, 1.0, 5, 0.1))
    print(kinematics.reach(goal[:3, 3].copy(), 0.1, REST[None].copy(), angles), angles.tolist())
"""


@pytest.mark.parametrize("script", [TRACKER, ARM], ids=["glove", "handshake"])
def test_fresh_and_cached_code_give_the_same_bits(tmp_path, script):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh = subprocess.check_output([sys.executable, "-c", script], env=env)
    assert list(tmp_path.rglob("*.nbc"))
    assert subprocess.check_output([sys.executable, "-c", script], env=env) == fresh
