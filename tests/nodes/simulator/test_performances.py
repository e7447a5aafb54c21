"""Performances are what the table's rules describe, and move as people do."""

import math

import numpy as np
import pytest

from overhand_nodes.simulator import performances
from overhand_nodes.simulator.performer import Performer, Style

SEEDS = range(12)


def somebody(seed):
    rng = np.random.default_rng(seed)
    return Performer((rng.uniform(-520, 520), -240), (0, 320), Style.random(rng), rng)


def arms_during(person, start_s, end_s, hz=30):
    return [person.arm_at(time_s) for time_s in np.arange(start_s, end_s, 1 / hz)]


def performed(name, seed):
    """The arms of a gesture, and its palms in the seat's frame."""
    person = somebody(seed)
    performances.BY_NAME[name](person)
    (intent,) = person.intents
    arms = arms_during(person, intent.start_s, intent.end_s)
    return person, arms, np.array([person.from_seat(arm.palm_mm[:2]) for arm in arms])


def test_taps_last_as_long_as_real_ones():
    contacts_s = []
    for seed in range(150):
        person = somebody(seed)
        performances.tap(person, times=1)
        start_s = person.intents[0].start_s
        contacts_s.append(sum(any(arm.touching) for arm in arms_during(person, start_s, start_s + 0.5, 200)) / 200)
    assert np.median(contacts_s) == pytest.approx(0.077, abs=0.012)
    assert np.mean(np.array(contacts_s) < 2 / 30) == pytest.approx(0.38, abs=0.12)
    assert min(contacts_s) > 0.015


@pytest.mark.parametrize("seed", SEEDS)
def test_a_draw_is_short_and_stays_at_the_seat(seed):
    _, _, palms = performed("draw", seed)
    right_mm, ahead_mm = palms[-1] - palms[0]
    assert 115 < -ahead_mm < 175
    assert abs(right_mm) < -ahead_mm / 2
    assert math.hypot(*palms[-1]) < 130


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sweep_is_an_open_hand_going_sideways(seed):
    _, arms, palms = performed("sweep", seed)
    right_mm, ahead_mm = np.ptp(palms, axis=0)
    assert right_mm > max(150, 2 * ahead_mm)
    assert all(arm.fingers >= 4 for arm in arms)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "fingers"), [("point", 1), ("vee", 2)])
def test_a_sign_is_held_toward_the_dealer_clear_of_the_table(name, fingers, seed):
    person, arms, _ = performed(name, seed)
    for arm in arms[-30:]:
        assert arm.fingers == fingers
        assert arm.clearance_mm > 25
        assert abs(arm.heading_deg - person.axis_deg) < 21


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bet_closes_an_open_hand_and_keeps_it_still(seed):
    _, arms, palms = performed("bet", seed)
    assert arms[0].fingers >= 4
    assert all(arm.fingers == 0 for arm in arms[-28:])
    assert 0 < np.ptp(palms, axis=0).max() < 12


@pytest.mark.parametrize("seed", range(4))
def test_an_idle_hand_means_nothing_never_jumps_and_stays_out_of_the_table(seed):
    person = somebody(seed)
    performances.drink(person)
    performances.idle(person, 40)
    arms = arms_during(person, 0, person.end_s)
    assert not person.intents
    assert np.linalg.norm(np.diff([arm.back_mm for arm in arms], axis=0), axis=1).max() * 30 < 2000  # mm/s
    assert all(arm.back_mm[2] > 10 for arm in arms if arm.palm_mm[1] > -450)


def test_a_change_of_mind_drops_the_gesture_without_a_jump():
    person = somebody(0)
    performances.sweep(person)
    before = person.arm_at(0.6)
    person.begin(0.6)
    performances.withdraw(person)
    assert not person.intents
    assert person.arm_at(0.6) == before
    assert not person.arm_at(person.end_s).over_table


def test_a_touch_lands_on_its_point_and_a_hover_does_not_land():
    person = somebody(1)
    performances.touch(person, (100, 50))
    touches = [arm.tips_mm[1][:2] for arm in arms_during(person, 0, person.end_s) if arm.touching[1]]
    assert len(touches) >= 15
    assert np.allclose(touches, (100, 50), atol=1)
    start_s = person.end_s
    performances.touch(person, (0, 0), clearance_mm=15)
    assert 8 < min(arm.clearance_mm for arm in arms_during(person, start_s, person.end_s)) < 20
