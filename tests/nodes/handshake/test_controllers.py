import math

import numpy as np
import pytest

from overhand_nodes.handshake.controllers import Solver, solve_position
from overhand_nodes.handshake.kinematics import frames_of
from overhand_nodes.handshake.skeleton import GRIP, HIGHEST, LOWEST, REST


def test_every_reachable_point_is_reached_within_the_limits():
    for pose in np.random.default_rng(7).uniform(LOWEST, HIGHEST, (1000, len(REST))):
        target = frames_of(pose)[GRIP, :3, 3]
        angles, _ = solve_position(target)
        assert math.dist(frames_of(angles)[GRIP, :3, 3], target) < 1
        assert ((angles >= LOWEST) & (angles <= HIGHEST)).all()


def test_a_point_out_of_reach_is_reported_with_the_distance_left():
    angles, miss_mm = solve_position((200, 2000, 400))
    assert miss_mm == pytest.approx(math.dist(frames_of(angles)[GRIP, :3, 3], (200, 2000, 400)))
    assert 1200 < miss_mm < 1500


@pytest.mark.parametrize("name", ["ccd", "jacobian", "dls"])
def test_an_orientation_is_met_only_if_it_is_enforced_and_the_cap_holds(name):
    goal = frames_of(REST + np.radians([0, 0, 30, 0, 10, 45, 50, 0, 0]))[GRIP]

    def solved(is_oriented, **options):
        angles = REST.copy()
        Solver(name, **options).track(angles, goal, is_oriented, 0.01, is_held=False)
        return np.abs(frames_of(angles)[GRIP] - goal)

    assert solved(True)[:, 3].max() < 0.1
    assert solved(True)[:3, :3].max() < 0.01
    assert solved(False)[:, 3].max() < 0.1
    assert solved(False)[:3, :3].max() > 0.3
    assert solved(True, iterations=1)[:, 3].max() > 5
