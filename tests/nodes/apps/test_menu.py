import sys

import pytest

from overhand.errors import Fatal, UserError
from overhand_messages.controls import Key
from overhand_messages.glove import GloveGesture, GloveSettings
from overhand_messages.scene import PhysicsView, Sign
from overhand_messages.sound import Volume
from overhand_nodes.apps import scenes
from overhand_nodes.glove.script import left, point, press, pull, relax, right
from tests.nodes.apps.helpers import User

SELECT = point() + relax()


def labels(scene):
    return [item.picture.label for item in scene.items if isinstance(item.picture, Sign)]


def test_left_and_right_move_among_three_cubes(launch):
    user = launch()
    assert (user.scene.name, labels(user.scene)) == ("menu", ["Tutorial", "Scenes", "Settings"])
    assert user.do(left())["choice"] == "Tutorial"
    assert user.do(right(), right())["choice"] == "Settings"


@pytest.mark.parametrize("back", [pull(), press("b")], ids=["pull", "button"])
def test_point_selects_and_there_are_two_ways_back(launch, back):
    user = launch()
    assert user.do(SELECT, settle_s=1.5)["page"] == "Scenes"
    assert labels(user.scene) == ["Chess & piano", "Reader", "Gallery wall"]
    assert user.do(back) == {"page": "overhand", "choice": "Scenes"}


def test_the_end_springs_back(launch):
    user = launch()
    user.do(right(), settle_s=1)
    places = user.track(lambda scene: scene.items[-1].position_mm[0], right())
    assert min(places) < places[0] - 30
    assert places[-1] == places[0]
    assert user.state["choice"] == "Settings"


def test_gestures_are_ignored_while_a_transition_plays(launch):
    user = launch()
    for name, wait_s in ("point", 0.2), ("right", 0.6):
        user.bench.send("glove_gestures", GloveGesture(name))
        user.bench.advance(wait_s)
    assert user.state == {"page": "Scenes", "choice": "Chess & piano"}
    assert user.do(right())["choice"] == "Reader"


@pytest.mark.parametrize(("steps", "name"), list(enumerate(["physics", "reader", "wall", "photos", "watcher"])))
def test_keys_reach_every_scene_through_a_fade_and_come_back(launch, steps, name):
    user = launch()
    user.type("enter " + "right " * steps + "enter", settle_s=0.6)
    assert (user.scene.name, user.scene.veil) == (name, 0)
    assert max(scene.veil for scene in user.bench.sent("scene")) > 0.8
    user.type("escape")
    assert user.scene.name == "menu"


def test_a_held_key_repeats_and_other_windows_keys_do_not_count(launch):
    user = launch()
    assert user.type("left", window="projector")["choice"] == "Scenes"
    user.type("enter")
    user.bench.send("keys", Key("right"))
    user.bench.advance(1.5)
    assert user.state["choice"] == "Watcher"


def test_settings_take_effect_at_once_and_are_remembered(tmp_path):
    def check(user):
        assert user.bench.sent("glove_settings")[-1] == GloveSettings("roll", delta_filter=False)
        assert (user.scene.shadows, user.scene.reflections) == (False, False)
        assert user.bench.sent("volume")[-1] == Volume(1.0, muted=True)

    with User(tmp_path) as user:
        assert user.bench.sent("glove_settings") == [GloveSettings("off", delta_filter=True)]
        user.do(right(), SELECT, SELECT, SELECT, right(), SELECT, pull())
        user.type("right enter enter down enter escape right enter enter down enter up")
        assert user.state["choice"] == "Sound"
        check(user)
    with User(tmp_path) as user:
        check(user)


def test_damaged_settings_are_reported_and_left(launch, tmp_path):
    (tmp_path / "home").mkdir()
    (path := tmp_path / "home" / "glove-settings.json").write_text(content := '{"version": 1, "volume": 7}')
    with pytest.raises(Fatal, match=r"glove-settings\.json is damaged"):
        launch()
    assert path.read_text() == content


def test_wrong_parameters_are_explained(launch, tmp_path):
    with pytest.raises(UserError, match=r"no scene 'walls'.*wall"):
        launch("walls")
    with pytest.raises(UserError, match=r"apps\.books must be a folder"):
        launch(books=tmp_path / "nowhere")


def test_the_physics_scene_runs_only_while_shown_and_button_a_leaves(launch):
    user = launch("physics")
    user.type("space w t b c r")
    user.do(press("b"))
    assert user.scene.physics == PhysicsView("shapes", "free", models=False)
    user.do(press("a"))
    assert user.scene.name == "menu"
    assert [control.running for control in user.bench.sent("physics_control")] == [True, False]


def test_a_new_application_is_one_new_module(launch, tmp_path, monkeypatch):
    (tmp_path / "clock.py").write_text(
        "from overhand_messages.scene import Scene\n"
        "from overhand_nodes.apps.app import App\n"
        "class Clock(App):\n"
        "    name, title = 'clock', 'Clock'\n"
        "    def show(self, stage):\n"
        "        return Scene(self.name)\n"
    )
    monkeypatch.setattr(scenes, "__path__", [*scenes.__path__, str(tmp_path)])
    user = launch()
    del sys.modules["overhand_nodes.apps.scenes.clock"]
    user.type("enter right right right right right enter")
    assert user.scene.name == "clock"
    user.do(press("b"))
    assert user.scene.name == "menu"


def test_physics_is_told_to_stop_with_the_origin_of_the_key_that_left_it(launch):
    user = launch("physics")
    user.bench.send("keys", Key("escape"), at_s=1.01)
    user.bench.advance(0.1)
    assert not user.bench.sent("physics_control")[-1].running
    assert user.bench.packets["physics_control"][-1].header.origin_ns == 1_010_000_000
