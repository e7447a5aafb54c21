import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from overhand_nodes.glove import quaternions
from overhand_nodes.glove.device.optics import locate, sight
from overhand_nodes.glove.device.pose import fit_pose
from overhand_nodes.glove.device.readings import ReportReadings
from overhand_nodes.glove.device.reports import Report, Sighting, decode, encode
from overhand_nodes.glove.quaternions import IDENTITY, angle_between_deg, from_angles, rotate, to_angles
from overhand_nodes.glove.simulator.hardware import SHAPE, TOWER

PACKET = bytes.fromhex("01 29 47 BF 14 53 42 11 08 2B F0 C1 F0 4F FA 0A 41 4E 88 1D 01 39 70 00")
AXES = quaternions.X, quaternions.Y, quaternions.Z
angles = st.tuples(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179))


def test_the_known_packet_decodes():
    sightings = [(3, 66, 43, -61), (4, 31, 19, -6), (2, 41, 20, -94), (1, 29, 4, -105)]
    assert decode(PACKET) == ((5, 10, 20, 30, 63), ["a", "c"], sightings)
    assert encode(decode(PACKET)) == PACKET


def test_the_known_packet_gives_its_pose():
    places = [locate(sighting, TOWER) for sighting in decode(PACKET).sightings]
    expected = [(63.3, 172.8, -490.9), (10.5, 141.7, -471.7), (95.9, 148.8, -492.0), (109.7, 135.6, -504.5)]
    assert np.array(places) == approx(np.array(expected), abs=0.06)
    glove = ReportReadings(0, SHAPE, TOWER).decode(PACKET)
    assert glove.position_mm == approx((49.8, 149.6, -499.1), abs=0.06)
    assert to_angles(glove.orientation) == approx((-17.6, 9.4, 5.1), abs=0.06)


def test_a_real_gloves_feature_reports():
    assert approx((-0.59375, -0.59375, -2.40625, 200.66)) == TOWER
    assert SHAPE.side == "right"
    expected = [(64.8, 3, -43.9), (61.7, -6.9, 7.1), (44.7, 7.6, 12.4), (9.1, 25.9, 2.5)]
    expected += [(-42.9, -4.3, 23.1), (-51.8, 0.8, -54.4), (70.6, -16, -39.4), (-50.3, -18.3, -55.1)]
    assert np.array(SHAPE.leds_mm) == approx(np.array(expected), abs=0.06)


@pytest.mark.parametrize(
    ("counts", "plain", "unwarped"),
    [
        ((0, 0, 0), (4.7, 116.8, -448.5), (-11.0, 166.8, -418.7)),
        ((100, 60, -120), (126.9, 204.9, -526.1), (85.7, 263.5, -491.4)),
        ((-80, -60, 200), (-161.4, 56.6, -407.4), (-173.6, 101.5, -378.4)),
    ],
)
def test_triangulation(counts, plain, unwarped):
    assert locate(Sighting(0, *counts), TOWER) == approx(plain, abs=0.06)
    assert locate(Sighting(0, *counts), TOWER, unwarp=True) == approx(unwarped, abs=0.06)
    assert sight(0, plain, TOWER)[1:] == counts


def test_the_drivers_euler_angles():
    rows = [rotate(from_angles(20, 30, 40), axis) for axis in AXES]
    expected = [[0.6634, -0.5567, -0.5], [0.4730, 0.8298, -0.2962], [0.5798, -0.04, 0.8138]]
    assert np.array(rows) == approx(np.array(expected), abs=1e-4)


@given(angles)
def test_rotations_survive_every_form(turn):
    q = from_angles(*turn)
    assert to_angles(q) == approx(turn, abs=1e-6)
    assert angle_between_deg(quaternions.from_axes(*(rotate(q, axis) for axis in AXES)), q) < 1e-4


@given(angles, st.permutations(range(8)))
def test_the_fit_finds_any_pose_despite_one_false_led(turn, leds):
    q, position = from_angles(*turn), np.array([30.0, 200.0, -500.0])
    seen = {led: tuple(position + rotate(q, SHAPE.leds_mm[led])) for led in leds[:4]}
    seen[leds[0]] = (400.0, 0.0, -900.0)
    pose = fit_pose(seen, SHAPE.leds_mm, q)
    assert pose.position_mm == approx(position)
    if pose.leds == 3:
        assert angle_between_deg(fit_pose(seen, SHAPE.leds_mm, IDENTITY).orientation, q) < 1e-3


@given(st.binary(min_size=23, max_size=23))
def test_any_reading_gives_finite_numbers(data):
    glove = ReportReadings(0, SHAPE, TOWER).decode(b"\1" + data)
    assert np.isfinite([*glove.position_mm, *glove.orientation]).all()


def test_other_reports_are_skipped():
    assert [decode(data) for data in (b"", PACKET[:3], b"\3" + PACKET[1:], PACKET + b"\0")] == [None] * 4


@pytest.mark.parametrize("side", [-1, 1])
def test_angles_that_wrap_at_the_edge_of_the_view_are_followed(side):
    readings = ReportReadings(0, SHAPE, TOWER)
    for x in range(0, side * 580, side * 10):
        sighting = sight(3, (x, 200, -500), TOWER)
        glove = readings.decode(encode(Report((0,) * 5, [], [sighting])))
        assert glove.position_mm[0] == approx(x - SHAPE.leds_mm[3][0], abs=6)
    assert abs(sighting.horizontal) > 512


def test_a_held_button_is_one_press_even_across_a_drop_out():
    readings, seen = ReportReadings(0, SHAPE, TOWER), decode(PACKET).sightings
    reports = [([], seen), (["b"], seen), (["b"], seen), ([], []), (["b"], seen), ([], seen), (["b"], seen)]
    gloves = [readings.decode(encode(Report((0,) * 5, *report))) for report in reports]
    assert [glove.pressed for glove in gloves] == [[], ["b"], [], [], [], [], ["b"]]
    assert not gloves[3].tracked
    assert gloves[3].position_mm == gloves[2].position_mm
