import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from overhand_messages.glove import Glove, GloveSettings
from overhand_nodes.glove.filters.tracker import Tracker
from overhand_nodes.glove.quaternions import angle_between_deg, from_angles

RATE = 45
HOME = np.array([0.0, 250.0, -550.0])


def through(node, gloves):
    for n, glove in enumerate(gloves):
        node.send("glove_raw", glove if isinstance(glove, Glove) else Glove(tuple(map(float, glove))), n / RATE)
    return node.sent("glove")


def places(gloves):
    return np.array([glove.position_mm for glove in gloves])


def rms(errors):
    return np.sqrt((errors**2).sum(1).mean())


@pytest.mark.parametrize("noise_mm", [3, 10, 25])
def test_the_default_chain_adapts_to_the_noise_it_meets(bench, noise_mm):
    rng = np.random.default_rng(noise_mm)
    truth = HOME + 120 * np.sin(np.arange(900)[:, None] / RATE * (1.3, 2.1, 0.7))
    noise = noise_mm * rng.standard_t(3, truth.shape)
    assert rms(places(through(bench("glove_filter"), truth + noise)) - truth) < 0.65 * rms(noise)


def test_kalman_ignores_a_jump_and_follows_a_true_step(bench):
    readings = np.tile(HOME, (120, 1))
    readings[30:32, 2] += 400
    readings[60:, 0] += 200
    found = places(through(bench("glove_filter", filters=["kalman"]), readings))
    assert abs(found[:60] - HOME).max() < 5
    assert abs(found[90:] - readings[-1]).max() < 10


def test_kalman_coasts_and_then_gives_up(bench):
    line = [Glove((5.0 * n, 250, -550), tracked=n < 45) for n in range(70)]
    found = through(bench("glove_filter", filters=["kalman"]), [*line, Glove((-100, 250, -550))])
    assert found[48].tracked
    assert found[48].position_mm[0] == approx(5 * 48, abs=8)
    assert not found[56].tracked
    assert found[69].position_mm == found[56].position_mm
    assert found[70].position_mm == (-100, 250, -550)


def test_kalman_follows_a_roll_through_180_degrees_and_ignores_wild_turns(bench):
    rng = np.random.default_rng(0)
    truth = [from_angles(0, 0, 3 * n) for n in range(100)]
    read = [from_angles(*rng.normal((0, 0, 3 * n), 4)) for n in range(100)]
    read[10::10] = [from_angles(100, 50, 0)] * 9
    found = through(bench("glove_filter"), [Glove((0, 250, -550), tuple(map(float, q))) for q in read])
    assert max(angle_between_deg(glove.orientation, q) for glove, q in zip(found, truth, strict=True)) < 14


@settings(max_examples=40)
@given(st.lists(st.tuples(st.tuples(*[st.floats(-5e4, 5e4)] * 3), st.floats(0, 0.5)), max_size=80))
def test_no_readings_make_the_tracker_blow_up(readings):
    tracker = Tracker((0.0, 0.0, 0.0))
    for reading, elapsed_s in readings:
        assert math.isfinite(sum(tracker.update(reading, elapsed_s)))
    assert [tracker.update((1.0, 2.0, 3.0), 1 / RATE) for _ in range(300)][-1] == approx((1, 2, 3), abs=5)


def test_zeros_and_nonsense_count_as_unseen(bench):
    found = through(bench("glove_filter"), [(0, 0, 0), HOME, (math.nan, 0, 0), (1e30, 0, 0), HOME])
    assert not found[0].tracked
    assert places(found[1:]) == approx(np.tile(HOME, (4, 1)))


def test_delta_cuts_a_step_more_near_the_table_and_catches_up(bench):
    def steps(y_mm):
        found = through(bench("glove_filter", filters=["delta"]), [(0, y_mm, -550), *[(200, y_mm, -550)] * 14])
        assert found[-1].position_mm[0] == 200
        return np.diff(places(found)[:, 0])

    assert steps(50).max() == approx(800 / RATE)
    assert steps(350).max() == approx(3800 / RATE)


def test_the_menu_switches_delta_off(bench):
    node = bench("glove_filter", filters=["delta"])
    node.send("glove_settings", GloveSettings(delta_filter=False))
    assert through(node, [(0, 50, -550), (500, 50, -550)])[1].position_mm[0] == 500


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ([], [0, 6, 30, 30]),
        (["average"], [0, 3, 18, 30]),
        (["deadband"], [0, 0, 23, 23]),
        (["average", "deadband"], [0, 0, 11, 23]),
        (["deadband", "average"], [0, 0, 11.5, 23]),
    ],
)
def test_filters_chain_in_the_order_given(bench, filters, expected):
    found = through(bench("glove_filter", filters=filters, average_s=0.03), [(x, 0, -500) for x in (0, 6, 30, 30)])
    assert places(found)[:, 0] == approx(expected)


@pytest.mark.parametrize(
    ("bends", "thumb"), [((0, 50, 40, 60, 63), 40), ((0, 50, 35, 60, 63), 0), ((36, 50, 40, 60, 63), 36)]
)
def test_thumb_repair(bench, bends, thumb):
    assert through(bench("glove_filter"), [Glove((0, 0, -500), bends=bends)])[0].bends == (thumb, *bends[1:])


def test_two_gloves_are_filtered_apart(bench):
    gloves = [Glove((300.0 * (n % 2), 250, -550), id=n % 2) for n in range(20)]
    assert places(through(bench("glove_filter"), gloves)) == approx(places(gloves))
