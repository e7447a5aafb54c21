import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.apps.media.photo import Photo
from overhand_nodes.apps.scenes.photos import REACH_MM, Print
from overhand_nodes.glove.script import MIDDLE, move, point, pull, push, relax, release, rotate
from tests.nodes.apps.helpers import write_pictures


@pytest.fixture
def user(launch, tmp_path):
    return launch("photos", pictures=write_pictures(tmp_path / "pictures", 19))


def photo(user, name):
    return user.item(
        lambda item: item.picture and item.picture.path.rsplit(".", 1)[0][-len(name) - 1 :].strip("/\\") == name
    )


def over(user, name):
    x, y, _ = photo(user, name).position_mm
    return move((x / REACH_MM[0], y / REACH_MM[1], 0))


def test_point_lifts_rotate_turns_and_release_drops(user):
    before = photo(user, "1")
    assert user.do(over(user, "1"), point())["lifted"] == "1.jpg"
    user.do(move(MIDDLE), rotate(60))
    held = photo(user, "1")
    assert math.hypot(*held.position_mm[:2]) < 60
    assert held.turn_deg[2] == pytest.approx(before.turn_deg[2] - 60, abs=15)
    assert user.do(release(), move((0.7, 0.7, 0))) == {"set": 1, "top": "1.jpg", "lifted": None}
    dropped = photo(user, "1")
    assert math.hypot(*dropped.position_mm[:2]) < 60
    assert held.position_mm[2] > dropped.position_mm[2] == max(i.position_mm[2] for i in user.scene.items if i.picture)


def test_the_topmost_under_the_finger_is_the_one_lifted(user):
    user.do(over(user, "1"), point(), over(user, "16"), release())
    assert user.do(point())["lifted"] == "1.jpg"


def test_pointing_at_bare_wood_lifts_nothing(launch, tmp_path):
    user = launch("photos", pictures=write_pictures(tmp_path / "one", 1))
    assert user.do(move((0.8, 0.8, 0)), point(), relax())["lifted"] is None


def test_push_and_pull_deal_other_sets(user):
    assert user.do(push(), push())["set"] == 2
    assert sum(bool(item.picture) for item in user.scene.items) == 3
    assert user.do(pull())["set"] == 1


def test_keys_do_as_well(launch, tmp_path):
    user = launch("photos", pictures=write_pictures(tmp_path / "one", 1))
    before = photo(user, "1")
    assert user.type("enter q q e right right space left left left")["lifted"] is None
    assert photo(user, "1").turn_deg[2] == pytest.approx(before.turn_deg[2] + 15, abs=0.5)
    assert photo(user, "1").position_mm[0] == pytest.approx(before.position_mm[0] + 0.2 * REACH_MM[0], abs=25)


@given(st.floats(-360, 360))
def test_picking_respects_rotation(angle_deg):
    wide = Print(Photo("wide.jpg", 4.0), (100, 50), angle_deg)
    along, across = (math.radians(angle_deg + quarter) for quarter in (0, 90))
    assert wide.covers((100 + 140 * math.cos(along), 50 + 140 * math.sin(along)))
    assert not wide.covers((100 + 60 * math.cos(across), 50 + 60 * math.sin(across)))
