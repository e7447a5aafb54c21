import pytest
from pytest import approx

from overhand_messages.glove import Glove, GloveVolume
from overhand_nodes.glove import script
from overhand_nodes.glove.script import FIST, MIDDLE, Step
from tests.nodes.glove.helpers import glove_graph, perform


@pytest.fixture
def glove(tmp_path):
    with glove_graph(tmp_path, "glove_gesture") as bench:
        bench.advance(0.5)
        yield bench


def names(bench):
    return [gesture.name for gesture in bench.sent("glove_gestures")]


def test_all_eight_from_faulty_reports(glove):
    moves = [*script.left(), *script.right(), *script.push(), *script.pull(), *script.point(), *script.rotate(60)]
    perform(glove, [*moves, *script.relax(), *script.grab(90), *script.release(), *script.move(MIDDLE)] * 3)
    assert names(glove) == ["left", "right", "push", "pull", "point", "rotate", "grab", "release"] * 3


def test_the_state_measures_a_turn_and_a_drag(glove):
    perform(glove, script.rotate(-70))
    assert glove.sent("glove_state")[-1].turned_deg == approx(-70, abs=10)
    perform(glove, [*script.relax(), *script.grab(-100)])
    state = glove.sent("glove_state")[-1]
    assert (state.posture, state.turned_deg) == ("fist", 0)
    assert state.dragged_mm == approx(-100, abs=15)


@pytest.mark.parametrize(("roll_deg", "pulls"), [(0, 0), (90, 0), (150, 1), (-150, 1), (210, 1)])
def test_a_pull_needs_the_palm_up(glove, roll_deg, pulls):
    perform(glove, [Step(0.8, roll_deg=roll_deg), Step(0.6, (0, 0, -0.9)), Step(0.4)])
    assert names(glove) == ["pull"] * pulls


@pytest.mark.parametrize("plane", [0.26, 0.4, 0.54])
def test_a_minute_at_a_border_repeats_nothing(glove, plane):
    perform(glove, [Step(0.6, (0.8, 0, 0)), Step(0.3), Step(0.6, (plane, 0, 0)), Step(60)])
    assert names(glove) == ["right"]


def test_postures_are_strict(glove):
    sloppy_point, still_fist = Step(0.3, bends=(0, 5, 30, 60, 60)), Step(0.3, bends=FIST)
    perform(glove, [sloppy_point, Step(1), still_fist, Step(3), Step(0.3, bends=script.TWO_FINGERS), Step(3)])
    assert names(glove) == []


def test_turning_up_in_a_zone_is_no_gesture(bench):
    node = bench("glove_gesture")
    for n, (x, tracked) in enumerate([(200, True)] * 20 + [(200, False)] * 20 + [(-200, True)] * 20):
        node.send("glove", Glove((x, 250, -550), tracked=tracked), n / 45)
    assert names(node) == []
    assert node.sent("glove_state")[-1].zones == (-1, 0, 0)


def test_zones_follow_the_users_volume_and_only_the_chosen_glove(bench):
    node = bench("glove_gesture", glove=1)
    node.send("glove_volume", GloveVolume((300, 250, -550), (150, 150, 150)))
    for n in range(40):
        node.send("glove", Glove((300 - 4 * n, 250, -550), id=1), n / 45)
        node.send("glove", Glove((300 + 4 * n, 250, -550), id=0))
    assert names(node) == ["left"]
