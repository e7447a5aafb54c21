import numpy as np
import pytest
from msgspec import structs
from PIL import Image

from overhand import Context
from overhand.testing import Bench
from overhand_calibration import homography
from overhand_messages.controls import Key
from overhand_messages.depth import Camera, Depth
from overhand_messages.game import Game, GameSeat
from overhand_messages.gestures import Seats, SeatState
from overhand_messages.hands import Hand, Hands
from overhand_messages.sketch import Sketch
from overhand_messages.table import ScanStatus
from overhand_nodes.projector import captions
from overhand_nodes.projector.art import cards, signs
from overhand_nodes.projector.layout import lay_out
from overhand_nodes.projector.scene import Scene
from overhand_nodes.projector.sprites import Sprite
from overhand_nodes.setup.node import OPEN_KEY
from tests.nodes.projector.helpers import crowded_game, hand, make_table, nobody

SIZE = {"width": 640, "height": 360}
CORNERS_MM = [(-750, 425), (750, 425), (750, -425), (-750, -425)]
OPEN_HAND = Hands([Hand(1, 2, (0, 0), (185, -225, 80), 5, [])])


@pytest.fixture(autouse=True)
def never_behind(monkeypatch):
    """A virtual clock that runs slower than the real one would look like a backlog."""
    monkeypatch.setattr("overhand_nodes.rendering.backlog.QUEUED_S", 0)


def projector(tmp_path, scratch=True, **params):
    return Bench.of_node("projector", Context(0, tmp_path, scratch, realtime=True), **SIZE | params)


def picture(bench):
    return bench.node().surface.read().astype(int)


def dealt(*hands):
    return Game(1, "dealing", [GameSeat(1, 1, "", 900, list(hands))])


@pytest.mark.parametrize(
    "corners",
    [
        [(0.1, 0.1), (0.9, 0.05), (0.98, 0.95), (0.02, 0.85)],
        [(0.85, 0.95), (0.1, 0.9), (0.02, 0.05), (0.97, 0.12)],
        [(0.9, 0.1), (0.1, 0.1), (0.05, 0.9), (0.95, 0.9)],
    ],
    ids=["keystone", "upside down", "mirrored"],
)
def test_a_calibrated_card_lands_in_its_place_at_true_size(corners, tmp_path):
    matrix = homography.fit(CORNERS_MM, corners)
    table, game = make_table(projection=matrix.ravel().tolist()), dealt(hand("2", 2))
    scene = Scene(lay_out(table))
    scene.see_game(game, 0)
    pose = scene.things["card", game.seats[0].hands[0].cards[0].id].pose
    with projector(tmp_path, width=1280, height=720) as bench:
        bench.send("table", table)
        bench.send("game", game)
        rows, columns = np.nonzero(picture(bench)[..., 0] > 140)
        assert bench.node().table_point_mm(corners[1]) == pytest.approx(CORNERS_MM[1])
    lit_mm = homography.apply(homography.invert(matrix), np.column_stack([columns + 0.5, rows + 0.5]) / (1280, 720))
    axes = np.subtract([pose.at(1, 0).point, pose.at(0, 1).point], pose.point)
    local = (lit_mm - pose.point) @ axes.T
    local = local[(np.abs(local) < (45, 47)).all(axis=1)]
    assert local.max(axis=0) == pytest.approx((63.5 / 2, 88.9 / 2), abs=1.5)
    assert local.min(axis=0) == pytest.approx((-63.5 / 2, -88.9 / 2), abs=1.5)


def test_drawing_only_what_changed_gives_the_picture_of_drawing_everything(tmp_path):
    with projector(tmp_path) as bench:
        bench.send("table", make_table())
        for game in (Game(), crowded_game(), Game(), crowded_game()):
            bench.send("game", game)
            for frame in range(12):
                bench.advance(1 / 30)
                bench.send("hands", Hands([Hand(1, 2, (0, 0), (20 * frame, -200, 80), frame % 6, [])]))
                bench.send("seats", Seats([SeatState(2, True, [(20 * frame, -200)], None, "hit", frame / 12)]))
            bench.node().draw()
            patched = picture(bench)
            bench.node().resized()
            bench.node().draw()
            assert np.abs(picture(bench) - patched).max() <= 2


def test_a_still_table_is_not_drawn_and_a_gesture_is_drawn_in_its_own_frame(tmp_path):
    with projector(tmp_path) as bench:
        bench.send("table", make_table())
        bench.send("game", Game(seats=[GameSeat(2, 1, "", 1000, legal=["bet"])]))
        bench.advance(1)
        count, before = len(bench.sent("frames")), picture(bench)
        for _ in range(30):
            bench.advance(1 / 30)
            bench.send("seats", nobody())
        assert len(bench.sent("frames")) == count
        bench.send("seats", Seats([SeatState(2, True, [], 50, "bet", 0.5)]), at_s=2.01)
        assert [packet.header.origin_ns for packet in bench.packets["frames"][count:]] == [2_010_000_000]
        assert (picture(bench) != before).any()


@pytest.mark.parametrize("is_demo", [True, False])
def test_hands_are_drawn_only_where_there_are_no_real_ones(is_demo, tmp_path):
    with projector(tmp_path, scratch=is_demo) as bench:
        bench.send("table", make_table())
        bench.send("seats", nobody())
        before = picture(bench)
        bench.send("hands", OPEN_HAND)
        bench.send("seats", nobody())
        assert (picture(bench) != before).any() == is_demo


@pytest.mark.parametrize("has_help", [True, False])
def test_an_arm_stops_short_of_the_help(has_help, tmp_path):
    with projector(tmp_path, help=has_help) as bench:
        bench.send("table", make_table())
        bench.send("seats", nobody())
        before = picture(bench)
        bench.send("hands", Hands([Hand(1, 2, (0, 0), (100, -380, 80), 5, [])]))
        bench.send("seats", nobody())
        is_changed = (picture(bench) != before).any(axis=(1, 2))
    assert is_changed[-30:-15].all()
    assert is_changed[-10:].any() != has_help


def test_the_set_up_key_is_named_only_where_it_works(tmp_path):
    assert f"{OPEN_KEY.upper()}: set-up" in captions.keys_help(has_setup=True)
    assert "set-up" not in captions.keys_help(has_setup=False)
    with projector(tmp_path, help=True) as bench:
        bench.send("table", make_table())
        bench.advance(0.1)
        before = picture(bench)
        bench.send("sketch", Sketch())
        bench.advance(0.1)
        assert (picture(bench)[-10:] != before[-10:]).any()


def test_the_scanners_problem_is_shown_until_there_is_a_table(tmp_path):
    with projector(tmp_path) as bench:
        bench.advance(0.1)
        searching = picture(bench)
        bench.send("scan_status", ScanStatus(True, "The camera sees no flat surface."))
        bench.advance(0.1)
        assert (picture(bench) != searching).any()
        assert bench.node().table_point_mm((0.5, 0.5)) is None


def test_a_card_leaves_the_shoe_face_down_and_ends_in_the_tray():
    scene = Scene(lay_out(make_table()))
    scene.see_game(Game(), 0)
    scene.see_game(dealt(hand("K", 10)), 1)

    def card_at(time_s):
        sprites = [stroke for stroke in scene.strokes(time_s) if isinstance(stroke, Sprite)]
        return next((sprite for sprite in sprites if sprite.art[0] in (cards.face, cards.back)), None)

    assert card_at(1).art[0] is cards.back
    assert scene.layout.shoe.distance_mm(card_at(1).pose.point)[0] == 0
    assert card_at(2).art[0] is cards.face
    assert scene.layout.seats[1].cards.distance_mm(card_at(2).pose.point)[0] == 0
    scene.see_game(Game(), 3)
    last = [card for time_s in np.arange(3, 5, 0.01) if (card := card_at(time_s))][-1]
    assert last.art[0] is cards.back
    assert scene.layout.discards.distance_mm(last.pose.point)[0] == 0
    assert not scene.is_moving(5)


def test_only_the_legal_gestures_are_hinted():
    scene, game = Scene(lay_out(make_table())), crowded_game()
    game.seats[1] = structs.replace(game.seats[1], legal=["hit", "stand"])
    scene.see_game(game, 0)
    assert sorted(thing.art[1] for thing in scene.things.values() if thing.art[0] is signs.hint) == ["hit", "stand"]


def test_a_full_atlas_is_refilled_without_a_trace(tmp_path, monkeypatch):
    game, pictures = crowded_game(), []
    for side_px in (3072, 768):
        monkeypatch.setattr("overhand_nodes.projector.atlas.SIDE_PX", (side_px, side_px))
        with projector(tmp_path) as bench:
            bench.send("table", make_table())
            for bankroll in range(200):
                game.seats[0].bankroll = bankroll
                bench.send("game", game)
            pictures.append(picture(bench))
    assert np.abs(pictures[0] - pictures[1]).max() <= 8


def test_depth_is_taken_only_while_the_cameras_view_is_on(tmp_path):
    def is_changed_by_a_frame():
        bench.advance(0.2)
        before = picture(bench)
        bench.send("depth", Depth(np.full((424, 512), 1300, np.uint16), Camera(365, 365, 256, 212)))
        bench.advance(0.2)
        return (picture(bench) != before).any()

    with projector(tmp_path) as bench:
        assert not is_changed_by_a_frame()
        bench.node().key_event(Key("v"))
        assert is_changed_by_a_frame()  # so the first was not kept


def test_the_demo_is_drawn_with_the_cameras_view_beside_it(overhand, tmp_path):
    options = ["--lockstep", "--duration", 5, "--set", "projector.camera_view=true"]
    overhand("launch", "demo", *options, "--screenshot", "table.png")
    red, green, _ = np.asarray(Image.open(tmp_path / "table.png"), int).transpose(2, 0, 1)
    is_felt = green > red + 50
    assert is_felt[:, :840].mean() > 0.4
    assert is_felt[:, 850:].mean() < 0.2 < (green[:, 850:] > 15).mean()
