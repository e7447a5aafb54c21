import math

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from overhand_messages import Action, Depth, Hands, Seats
from overhand_messages.gestures import Attempt, SeatState
from overhand_nodes.debug_view.picture import DebugView, render
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.scene import Scene


@pytest.fixture(scope="module")
def view():
    scene, arm = Scene(), Arm((170, -230, 120))
    return scene.render([arm]), scene.true_table(), scene.true_hand(arm, 1, 2)


def changed(first, second):
    return (first != second).any(axis=-1)


def test_palm_and_tips_are_marked_where_vision_put_them(view):
    depth, table, hand = view
    marks = changed(render(depth, table, width=1024), render(depth, table, Hands([hand]), width=1024))
    for column, row in [hand.pixel, *(tip.pixel for tip in hand.tips)]:
        assert marks[round(2 * row) - 2 : round(2 * row) + 3, round(2 * column) - 2 : round(2 * column) + 3].any()
    assert not marks[:, :400].any()


def test_hands_are_marked_without_a_table_too(view):
    depth, _, hand = view
    assert changed(render(depth), render(depth, None, Hands([hand]))).any()


def test_a_pose_too_unsure_to_act_on_is_marked(view):
    depth, table, hand = view
    sure, fair, unsure = (render(depth, table, Hands([replace(hand, confidence=each)])) for each in (1, 0.9, 0.65))
    assert not changed(sure, fair).any()
    assert changed(sure, unsure).any()


def test_a_raised_hand_stands_out_from_the_table(view):
    depth, table, hand = view
    picture = render(depth, table, width=512).astype(int)
    assert picture[round(hand.pixel[1]), round(hand.pixel[0])].sum() > 2 * picture[200, 150].sum()


@pytest.mark.parametrize("event", [Action(1, "bet", 30), Attempt(1, "point", "31° off the axis")])
def test_an_event_is_listed_under_its_seat_for_a_while(view, event):
    depth, table, _ = view
    debug = DebugView()
    plain = debug.render(depth, table)
    debug.note(event, 10.0)
    rows, columns = np.nonzero(changed(plain, debug.render(depth, table, time_s=11.0)))
    assert rows.min() > 636
    assert columns.min() > 768 * 3 / 4
    assert np.array_equal(plain, debug.render(depth, table, time_s=60.0))


def test_progress_shows(view):
    depth, table, _ = view
    little, much = (render(depth, table, None, Seats([SeatState(2, True, [], None, "hit", p)])) for p in (0.2, 0.9))
    assert changed(little, much).sum() > 500


def test_odd_input_still_gives_a_picture_of_the_same_size(view):
    depth, table, hand = view
    lost = replace(hand, pixel=(math.nan, 1e9), seat=None)
    covered = Depth(np.zeros_like(depth.image_mm), depth.camera)
    halved = Depth(depth.image_mm[::2, ::2], depth.camera)
    pictures = [render(depth), render(covered), render(covered, table), render(halved, table)]
    pictures += [render(depth, table, Hands([lost])), render(depth, replace(table, seats=[]))]
    assert len({picture.shape for picture in pictures}) == 1


def test_a_recording_can_be_looked_at(overhand, tmp_path):
    overhand("launch", "practice-demo", "--lockstep", "--duration", 3.5, "--seed", 1, "--record", "a.mcap")
    overhand("rerun", "a.mcap", "--graph", "debug-view", "--screenshot", "a.png")
    picture = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"))
    assert (np.ptp(picture[200:700], axis=-1) > 100).sum() > 1000  # an arm, coloured by its height
