"""Whole handshakes, judged by their messages."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from overhand_nodes.handshake.trial import face_to_face, film, measure

CONTROLLERS = ["jacobian", "ccd", "dls", "fuzzy"]
pairings = st.tuples(*[st.sampled_from(CONTROLLERS)] * 2)
scales = st.tuples(*[st.floats(0.6, 1.2)] * 2)
dominances = st.tuples(*[st.floats(0, 1)] * 2)


def assert_smooth(measures):
    """At 60 frames a second, a snap of 10 mm or 3 degrees would fail."""
    assert measures.past_limits_deg == 0
    assert measures.jolt_mm < 7
    assert measures.jolt_deg < 2.5


def assert_good_handshake(frames):
    phases = [phase for phase, _ in itertools.groupby(frame.phase for frame in frames)]
    assert phases == ["idle", "offer", "approach", "shake", "retreat", "idle"]
    assert frames[-1].state == "done"
    measures = measure(frames)
    assert measures.gap_mm < 2
    assert measures.height_ratio == pytest.approx(0.354, abs=0.005)
    assert_smooth(measures)


def first_of_shake(**options):
    frames = film(face_to_face(("dls", "dls"), **options))
    return next(frame for frame in frames if frame.phase == "shake").characters, measure(frames)


@pytest.mark.parametrize("pairing", [("jacobian",) * 2, ("ccd",) * 2, ("fuzzy",) * 2, ("fuzzy", "ccd")])
@pytest.mark.parametrize(("sizes", "dominance"), [((1.2, 0.6), (0, 1)), ((0.6, 1.2), (0, 1)), ((0.6, 0.6), (1, 0))])
def test_the_extremes_of_size_and_dominance(pairing, sizes, dominance):
    assert_good_handshake(film(face_to_face(pairing, sizes, dominance)))


@settings(max_examples=25, phases=[Phase.generate])
@given(pairings, scales, dominances, st.floats(0.9, 1.25), st.floats(-30, 30))
def test_any_two_characters(pairing, sizes, dominance, apart, turned_deg):
    assert_good_handshake(film(face_to_face(pairing, sizes, dominance, apart, turned_deg)))


def test_equals_meet_midway_with_upright_palms_and_shake_square_to_their_elbows():
    (first, second), measures = first_of_shake()
    assert first.grip_mm[:2] == pytest.approx((0, 0), abs=1)
    assert first.orientation[0][2] == pytest.approx(0, abs=0.01)
    assert np.dot(first.orientation[0], np.subtract(first.elbow_mm, second.elbow_mm)) == pytest.approx(0, abs=30)
    assert measures.shake_angle_deg == pytest.approx(90, abs=1)
    assert measures.misalignment_deg < 1
    assert min(np.ravel(first.finger_bends[2:])) > 0.05


def test_the_dominant_draws_the_hands_and_the_shake_toward_itself_and_turns_its_palm_down():
    (first, second), measures = first_of_shake(dominances=(1, 0))
    assert first.grip_mm[0] < -40
    assert first.orientation[0][2] > 0.3 > -0.3 > second.orientation[0][2]
    assert measures.shake_angle_deg == pytest.approx(76.7, abs=1)


def test_an_adult_stoops_to_a_child():
    (adult, child), _ = first_of_shake(scales=(1.1, 0.6))
    assert adult.crouch_mm > 100
    assert child.crouch_mm < 1


def move_second(phase, after_s, x_mm, y_mm, turn_deg):
    def meddle(greeting):
        actor = greeting.actors[1]
        place = actor.wanted.place
        if greeting.phase == phase and greeting.phase_s > after_s and place.y_mm == 0:
            moved = place._replace(x_mm=place.x_mm + x_mm, y_mm=y_mm or 1, heading_deg=place.heading_deg + turn_deg)
            actor.wanted = actor.wanted._replace(place=moved)

    return meddle


@pytest.mark.parametrize("pairing", [("ccd", "jacobian"), ("fuzzy", "fuzzy")])
def test_the_shake_goes_on_when_a_character_is_moved_within_reach(pairing):
    frames = film(face_to_face(pairing), move_second("shake", 0.3, 80, 160, 20))
    last = [frame for frame in frames if frame.phase == "shake"][-1]
    assert frames[-1].state == "done"
    assert last.characters[0].grip_mm[:2] == pytest.approx((40, 80), abs=5)
    assert measure(frames).gap_mm < 2
    assert_smooth(measure(frames))


@settings(max_examples=30, phases=[Phase.generate])
@given(pairings, scales, st.sampled_from(["offer", "approach", "shake"]), *[st.floats(-1, 1)] * 4)
def test_moving_a_character_anywhere_at_any_time_makes_no_jump(pairing, sizes, phase, when, x, y, turn):
    measures = measure(film(face_to_face(pairing, sizes), move_second(phase, abs(when), 600 * x, 600 * y, 180 * turn)))
    assert not measures.gap_mm > 5
    assert_smooth(measures)


@pytest.mark.parametrize("options", [{"apart": 3}, {"apart": 0.3}, {"apart": 0}, {"turned_deg": 180}])
@pytest.mark.parametrize("controller", ["ccd", "fuzzy"])
def test_a_partner_out_of_reach_is_offered_a_hand_that_is_then_taken_back(controller, options):
    frames = film(face_to_face((controller, controller), **options))
    assert {frame.phase for frame in frames} == {"idle", "offer", "retreat"}
    assert frames[-1].state == "out_of_reach"
    assert math.dist(frames[0].characters[0].grip_mm, frames[-1].characters[0].grip_mm) < 25
    assert_smooth(measure(frames))
