"""Short forms of the `gestures` and `idle_hands` benchmarks: from simulated depth frames to actions."""

import numpy as np

from benchmarks.gestures import perform
from benchmarks.idle_hands import drifting, idle
from benchmarks.simulated_table import simulated_table
from overhand_messages.gestures import ACTION_OF
from overhand_nodes.simulator import performances, poses
from overhand_nodes.simulator.performer import Style
from overhand_nodes.simulator.rig import Rig


def test_varied_people_under_a_tilted_camera_get_no_wrong_action_and_few_misses():
    with simulated_table(Rig(1400, tilt_deg=15), seed=0) as table:
        cases = list(perform(table, 5, np.random.default_rng(0)))
    assert all(case.actions in ([], [ACTION_OF[case.gesture]]) for case in cases)
    assert {case.gesture for case in cases if case.actions} == set(ACTION_OF)
    assert sum(not case.actions for case in cases) <= 2


def test_idle_hands_glasses_and_drift_give_no_action():
    with simulated_table(Rig(), seed=0, faults=drifting(20)) as table:
        assert list(idle(table, 20, np.random.default_rng(0))) == []
        assert sum(state.in_reach for message in table.bench.sent("seats") for state in message.seats) > 600


def test_hands_that_are_laid_down_and_taken_straight_back_do_not_hit():
    rng = np.random.default_rng(0)
    with simulated_table(Rig(), seed=0) as table:
        people = {seat: table.person_at(seat, Style.random(rng), rng) for seat in table.seats}
        for person in people.values():
            for _ in range(3):
                performances.go(person, person.posed(person.seat_mm, poses.RELAXED, 70))
                person.move(person.goal.with_clearance(performances.PRESSED_MM), 0.6)
                person.wait(0.05)
            performances.withdraw(person)
        assert table.watch(people) == []
        assert sum(attempt.gesture == "tap" for attempt in table.bench.sent("attempts")) >= 4


def test_the_basic_fields_from_convexity_are_enough():
    with simulated_table(Rig(1100), seed=0, vision="convexity") as table:
        person = table.person_at(2, Style(sloppiness=0), np.random.default_rng(0))
        for pose, right_mm, ahead_mm, seconds in [
            (poses.OPEN, 0, 0, 0.8),
            (poses.FIST, 0, 0, 1.2),
            (poses.V, 0, 0, 1.4),
            (poses.POINT, 0, 0, 1.4),
            (poses.OPEN, 0, 60, 1.8),
            (poses.OPEN, 0, -80, 1.0),
            (poses.OPEN, 140, -80, 0.6),
        ]:
            performances.go(person, person.posed(person.place(right_mm, ahead_mm), pose, 80))
            person.wait(seconds)
        actions = [action.action for _, action in table.watch({2: person})]
    assert actions == ["bet", "split", "double", "hit", "stand"]
