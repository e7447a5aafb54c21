import pytest

from overhand_messages.controls import Mouse
from overhand_nodes.glove.script import MIDDLE, left, move, point, press, relax, wait
from tests.nodes.apps.helpers import write_pictures


@pytest.fixture
def user(launch, tmp_path):
    return launch("wall", pictures=write_pictures(tmp_path / "pictures", 40))


def card(scene, name):
    return next(item for item in scene.items if item.picture and item.picture.path.endswith(f"{name}.jpg"))


def drag(start, end):
    return move((start, 0, 0)) + move((start, 0, 0.8)) + wait(0.3) + move((end, 0, 0.8)) + move(MIDDLE)


def test_the_picture_under_the_hand_stands_out(user):
    assert user.do(move((-0.6, 0.6, 0)))["picture"] == "1.jpg"
    assert user.do(move((0.2, -0.6, 0)))["picture"] == "15.jpg"
    assert card(user.scene, 15).scale > card(user.scene, 16).scale
    assert card(user.scene, 15).position_mm[1] < card(user.scene, 14).position_mm[1]


def test_jitter_at_an_edge_does_not_flicker(user):
    assert len(set(user.track(lambda scene: scene.state["picture"], wait(5)))) == 1


def test_point_enlarges_and_left_dismisses(user):
    assert user.do(move((0.6, 0.2, 0)), point(), relax(), move(MIDDLE)) == {
        "set": 1,
        "picture": "8.jpg",
        "mode": "enlarged",
    }
    assert card(user.scene, 8).scale > 3
    assert user.do(left())["mode"] == "browsing"


def test_the_close_zone_grips_and_squares_the_wall_and_leaving_lets_go(user):
    resting = card(user.scene, 16)
    assert resting.turn_deg[2] > 5
    assert user.do(move((0, 0, 0.8)), move((-0.25, 0, 0.8)))["mode"] == "gripped"
    assert card(user.scene, 16).turn_deg[2] == 0
    assert card(user.scene, 16).position_mm[0] < resting.position_mm[0] - 100
    assert user.do(move((-0.25, 0, 0)), wait(0.5))["set"] == 1
    assert card(user.scene, 16) == resting


def test_dragging_past_a_border_brings_one_set_and_the_ends_spring_back(user):
    resting = card(user.scene, 16)
    assert user.do(drag(-0.4, 0.4), wait(0.5))["set"] == 1
    assert card(user.scene, 16) == resting
    assert [user.do(drag(0.4, -0.4))["set"] for _ in range(3)] == [2, 3, 3]
    assert user.do(drag(-0.4, 0.4))["set"] == 2


def test_keys_and_mouse_do_as_well_until_the_glove_moves(user):
    assert user.type("up right enter") == {"set": 1, "picture": "3.jpg", "mode": "enlarged"}
    assert user.type("left right right")["picture"] == "17.jpg"
    assert user.type("pageup")["mode"] == "gripped"
    assert user.type("right right pagedown")["set"] == 1
    user.bench.send("mouse", Mouse("press", (0.75, 0.8), ["left"]))
    assert user.do(wait(1)) == {"set": 1, "picture": "16.jpg", "mode": "enlarged"}
    assert user.do(left(), move((-0.6, 0.6, 0)))["picture"] == "1.jpg"


def test_button_a_steps_from_wall_to_photo_table_to_watcher(user):
    for name in "photos", "watcher", "wall":
        user.do(press("a"))
        assert user.scene.name == name


@pytest.mark.parametrize("name", ["wall", "photos", "watcher"])
def test_button_b_leaves(launch, name):
    user = launch(name)
    user.do(press("b"))
    assert user.scene.name == "menu"


@pytest.mark.parametrize("name", ["wall", "photos"])
def test_an_empty_folder_says_what_to_put_there(launch, tmp_path, name):
    user = launch(name, pictures=write_pictures(tmp_path / "empty", 0))
    user.type("enter right right right pageup pagedown q space")
    assert str(tmp_path / "empty") in user.text
    assert "JPEG" in user.text


def test_only_nearby_sets_are_opened_and_damaged_files_are_skipped_by_name(launch, tmp_path, caplog):
    folder = write_pictures(tmp_path / "pictures", 60)
    for name in "2.jpg", "59.jpg":
        (folder / name).write_bytes(b"damaged")
    user = launch("wall", pictures=folder)
    assert user.type("up")["picture"] == "3.jpg"
    assert "Skipped 2.jpg" in user.text
    assert str(folder / "2.jpg") in caplog.text
    assert "59.jpg" not in caplog.text
