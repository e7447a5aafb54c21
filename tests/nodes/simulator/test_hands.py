"""The simulated hand, and the truth that it tells about itself."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT

COUNTED = [(count, pose) for count, variants in poses.COUNTS.items() for pose in variants]
builds = st.integers(0, 1000).map(lambda seed: Build.random(np.random.default_rng(seed)))


@pytest.fixture(scope="module")
def close_up():
    """One pixel to the millimetre, at a height of 100 mm."""
    return Scene(Rig(resolution=(300, 300), field_of_view_deg=2 * math.degrees(math.atan(150 / 1200))), PERFECT)


def test_a_hand_has_an_adults_measures(close_up):
    arm = Arm((0, 0, 100), poses.FLAT_THUMB_OUT)
    outline = close_up.render([arm]).image_mm < 1290
    crease_row = 150 - arm.joints_mm[0][1]
    assert 180 < crease_row - np.flatnonzero(outline.any(axis=1))[0] < 196
    assert 78 < outline[150 - 30, 105:].sum() < 92  # across the knuckles
    assert 55 < outline[round(crease_row) + 12].sum() < 68  # the wrist


@pytest.mark.parametrize(("count", "pose"), COUNTED)
def test_a_count_shows_as_that_many_digits_in_the_picture(close_up, count, pose):
    arm = Arm((0, 0, 100), pose)
    outline = (close_up.render([arm]).image_mm < 1290).astype(np.uint8)
    palm = cv2.morphologyEx(outline, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (35, 35)))
    beyond = outline & (cv2.distanceTransform(1 - palm, cv2.DIST_L2, 5) > 25)
    assert cv2.connectedComponents(beyond)[0] - 1 == count == arm.fingers


@given(st.sampled_from(COUNTED), st.integers(0, 10_000))
def test_sloppiness_keeps_the_count(counted, seed):
    count, pose = counted
    assert sum(pose.sloppy(np.random.default_rng(seed)).extended) == count


def test_true_tips_and_palm_are_where_the_camera_sees_them(close_up):
    arm = Arm((0, -20, 100), heading_deg=70)
    image, hand = close_up.render([arm]).image_mm, close_up.true_hand(arm)
    for part in (hand, *hand.tips):
        column, row = np.round(part.pixel).astype(int)
        assert 1300 - int(image[row, column]) == pytest.approx(part.position_mm[2], abs=2)


def test_a_left_hand_mirrors_a_right_one_whose_thumb_is_on_the_left():
    right, left = (np.array(Arm((0, 0, 100), roll_deg=20, left=left).tips_mm) for left in (False, True))
    assert right[0, 0] < -50
    assert right[0, 2] > right[4, 2]
    assert left == pytest.approx(right * (-1, 1, 1))


@given(st.sampled_from(poses.TAPS), builds, st.booleans())
def test_only_extended_fingers_touch_in_a_tap(tapping, build, left):
    pose, pitch_deg = tapping
    arm = Arm((0, 0, -50), pose, pitch_deg=pitch_deg, left=left, build=build)  # the table stops it
    assert any(arm.touching[1:])
    assert all(extended for extended, touching in zip(pose.extended, arm.touching, strict=True) if touching)


@given(builds, st.floats(0, 40))
def test_a_fingertip_can_be_put_over_a_point(build, clearance_mm):
    pose, pitch_deg = poses.TAPS[0]
    arm = Arm((0, 0, 0), pose, pitch_deg=pitch_deg, build=build).with_tip_at((120, -40), clearance_mm)
    assert (*arm.tips_mm[1][:2], arm.tip_clearances_mm[1]) == pytest.approx((120, -40, clearance_mm), abs=1e-6)
