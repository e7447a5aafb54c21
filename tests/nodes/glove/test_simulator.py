import numpy as np
from pytest import approx

from overhand_messages.controls import Key
from overhand_messages.physics import PhysicsControl
from overhand_nodes.glove.script import Step


def test_it_has_the_real_gloves_faults(bench):
    node = bench("simulated_glove", script="none")
    node.advance(60)
    gloves = node.sent("glove_raw")
    errors = np.array([glove.position_mm for glove in gloves if glove.tracked]) - (0, 250, -550)
    assert gloves[0].position_mm == (0, 0, 0)
    assert 1.48 * np.median(abs(errors), axis=0) == approx((2.5, 4, 5), rel=0.35)
    assert 0.02 < np.mean(np.linalg.norm(np.diff(errors, axis=0), axis=1) > 97) < 0.07
    assert {glove.leds for glove in gloves[20:]} == {0, 1, 2, 3, 4}
    assert np.mean([glove.bends[0] in (0, 63) for glove in gloves]) > 0.6


def test_a_script_of_steps_repeats(bench):
    node = bench("simulated_glove", script=[Step(0.5, (0.4, 0, 0), buttons="a"), Step(0.5, (0, 0, 0))], faults=False)
    node.advance(2.9)
    assert [button for glove in node.sent("glove_raw") for button in glove.pressed] == ["a"] * 3
    assert max(glove.position_mm[0] for glove in node.sent("glove_raw")) == approx(100, abs=2)


def test_keys_take_over_from_the_script(bench):
    node = bench("simulated_glove", script=[Step(20, (-1, 0, 0))], faults=False)
    for key in ("right", "up", "b", "c"):
        node.send("keys", Key(key))
    node.advance(1)
    for key in ("right", "up", "b", "c"):
        node.send("keys", Key(key, down=False))
    node.advance(10)
    glove = node.sent("glove_raw")[-1]
    assert glove.position_mm == approx((150, 370, -450), abs=8)
    assert min(glove.bends) > 40


def test_keys_for_other_scenes_and_windows_do_not_move_it(bench):
    node = bench("simulated_glove", script="none", faults=False)
    node.send("keys", Key("b", window="projector"))
    node.advance(1)
    node.send("physics_control", PhysicsControl(running=False))
    node.send("keys", Key("left"))
    node.advance(1)
    assert node.sent("glove_truth")[-1].position_mm == (0, 250, -550)
