import dataclasses
import math

import pytest
from msgspec.structs import replace

from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm
from tests.nodes.vision.helpers import Watch, finger_at


def phases(messages):
    return [touch.phase for message in messages for touch in message.touches]


def test_a_drag_is_one_down_then_moves_then_one_up(bench):
    path = [(100.0 + 6 * step, -150.0) for step in range(12)]
    moments = [finger_at(path[0], 40), *map(finger_at, path), finger_at(path[-1], 40)]
    messages = Watch(bench).film([arm] for arm in moments)
    touches = [touch for message in messages for touch in message.touches]
    assert phases(messages) == ["down", *["move"] * 11, "up"]
    assert {(touch.id, touch.hand, touch.seat) for touch in touches} == {(touches[0].id, messages[0].hands[0].id, 2)}
    assert max(map(math.dist, path, (touch.position_mm for touch in touches))) < 7


def test_taps_of_two_frames_are_separate_touches(bench):
    gaps_mm = [45, 22, 0, 0, 22, 45] * 3
    messages = Watch(bench).film([finger_at((-150, -150), gap_mm)] for gap_mm in gaps_mm)
    assert [message.hands[0].tips[0].touching for message in messages] == [gap_mm == 0 for gap_mm in gaps_mm]
    assert len({touch.id for message in messages for touch in message.touches}) == 3


def test_a_finger_can_tap_while_its_palm_stays_still(bench):
    down = Arm((0, 0, 100), poses.TAP, pitch_deg=-15).with_tip_at((-150, -150))
    up = dataclasses.replace(down, pose=dataclasses.replace(poses.TAP, knuckles=(2, 66, 70, 70)))
    moments = [up] * 6 + [down] * 2 + [up] * 3
    messages = Watch(bench).film([arm] for arm in moments)
    assert [message.hands[0].tips[0].touching for message in messages] == [arm is down for arm in moments]


def test_a_hover_of_15_mm_is_no_touch(bench):
    messages = Watch(bench).film([[finger_at((x, -150), 15) for x in (-450, -150, 150, 450)]] * 30)
    assert all(len(message.hands) == 4 for message in messages)
    assert not phases(messages)


@pytest.mark.parametrize("gap_mm", [0, 15])
def test_a_steep_finger_that_points_away_from_the_camera_is_judged_steadily(bench, gap_mm):
    arms = [Arm((0, 0, 100), poses.POINT, pitch_deg=-45).with_tip_at((x, 200), gap_mm) for x in (-450, -150, 150, 450)]
    messages = Watch(bench).film([arms] * 30)[5:]
    assert phases(messages) == ["move"] * 4 * len(messages) * (gap_mm == 0)


def test_a_touch_ends_when_its_hand_vanishes(bench):
    assert phases(Watch(bench).film([[finger_at((0, -150))], [], []])) == ["down", "up"]


def test_a_touch_outlasts_a_new_warning_and_ends_with_a_new_scan(bench):
    watch, moment = Watch(bench), [[finger_at((0, -150))]]
    assert phases(watch.film(moment)) == ["down"]
    watch.bench.send("table", replace(watch.table, warning="the projector has moved"))
    assert phases(watch.film(moment)) == ["move"]
    watch.bench.send("table", replace(watch.table, surface_mm=watch.table.surface_mm * 1.0001))
    assert phases(watch.film(moment)) == ["up", "down"]
