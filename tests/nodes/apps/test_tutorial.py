from pathlib import Path

import overhand_nodes.apps
from overhand_nodes.glove.script import left, point, press, relax, right, wait


def spoken(user):
    return [name.split("tutorial_")[1] for sound in user.bench.sent("sound") for name in sound.speech]


def test_it_teaches_one_gesture_at_a_time_and_praises(launch):
    user = launch("tutorial")
    assert user.do(right(), point(), relax()) == {"learnt": 0, "lesson": "left"}
    assert user.do(left(), wait(0.5), left()) == {"learnt": 1, "lesson": "right"}
    assert user.do(right(), wait(0.5), point()) == {"learnt": 3, "lesson": None}
    assert "Well done" in user.text
    user.do(wait(1))
    assert spoken(user) == ["welcome", "left", "good", "right", "good", "point", "good", "finished"]
    folder = Path(overhand_nodes.apps.__file__).with_name("sounds")
    assert all((folder / f"tutorial_{name}.wav").is_file() for name in spoken(user))


def test_button_c_repeats_and_b_leaves(launch):
    user = launch("tutorial")
    user.do(press("c"))
    assert spoken(user) == ["welcome", "left", "left"]
    user.do(press("b"))
    assert user.scene.name == "menu"


def test_keys_do_as_well(launch):
    assert launch("tutorial").type("left right c enter", settle_s=1.8)["learnt"] == 3
