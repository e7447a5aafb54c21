import numpy as np
import pytest
import trimesh
from PIL import Image

from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.physics import PhysicsNotice, Poses
from overhand_messages.physics_layout import KEYS, PIECE_SHAPES, PIECES, square_mm
from overhand_messages.scene import PhysicsView, Scene
from overhand_nodes.physics.skeleton import hand_poses
from overhand_nodes.screen import chess
from overhand_nodes.screen.cameras import Cameras
from tests.nodes.apps.helpers import User, write_pictures


def poses(height_mm=150, grip=0.0, side="right"):
    hand = np.array(hand_poses((0,) * 5), np.float32)
    hand[:, 2] += height_mm
    pieces = np.array([(*square_mm(piece.square), 15, 0, 0, 0, 1) for piece in PIECES], np.float32)
    return Poses(hand, pieces, np.zeros(len(KEYS), np.float32), grip, side)


def picture_of(folder, scene, messages=None, **params):
    context = Context(0, folder, screenshot=folder / "screen.png")
    with Bench.of_node("screen", context, width=320, height=180, **params) as bench:
        for topic, message in {"scene": scene, "poses": poses(), **(messages or {})}.items():
            bench.send(topic, message)
    return np.asarray(Image.open(context.screenshot).convert("RGB")).astype(int)


def test_every_switch_changes_the_physics_scene(tmp_path):
    def look(view=PhysicsView(), messages=None, **switches):  # noqa: B008
        return picture_of(tmp_path, Scene("physics", physics=view, **switches), messages)

    usual = look()
    assert (look() == usual).all()
    others = [look(PhysicsView(look="shapes")), look(PhysicsView(camera="free")), look(PhysicsView(models=False))]
    others += [look(shadows=False), look(reflections=False), look(messages={"poses": poses(side="left")})]
    others += [look(messages={"physics_notice": PhysicsNotice("Install PyBullet")})]
    assert all((np.abs(other - usual).max(axis=2) > 12).sum() > 60 for other in others)


def test_users_models_replace_pieces_and_stand_on_the_table(tmp_path):
    (folder := tmp_path / "models").mkdir()
    for name, colour in ("White_Pawn.glb", (0, 0, 255)), ("vase.glb", (255, 0, 255)):
        trimesh.creation.box((1, 2, 1), vertex_colors=colour).export(folder / name)
    red, green, blue = picture_of(tmp_path, Scene("", physics=PhysicsView(camera="free")), models=folder).T
    assert ((blue > 120) & (green < 50) & (red < 50)).sum() > 100
    assert ((blue > 120) & (green < 50) & (red > 120)).sum() > 100


def test_the_camera_looks_down_as_the_hand_rises_and_closes_in_as_it_grips():
    def offset(**state):
        cameras = Cameras()
        cameras.follow(poses(**state), passed_s=10)
        return np.subtract(cameras.camera("follow").eye_mm, cameras.camera("follow").target_mm)

    low, high, gripping = offset(height_mm=50), offset(height_mm=350), offset(height_mm=50, grip=1)
    assert low[1] < 0 < 1.5 * low[2] < high[2]
    assert np.linalg.norm(gripping) < 0.7 * np.linalg.norm(low)


@pytest.mark.parametrize("kind", PIECE_SHAPES)
def test_pieces_are_as_tall_as_the_simulations(kind):
    assert chess.piece(kind).corners[[0, -1], 2] == pytest.approx((0, PIECE_SHAPES[kind].height_mm), abs=0.01)


@pytest.mark.parametrize("name", ["menu", "tutorial", "reader", "wall", "photos", "watcher"])
def test_every_scene_draws(tmp_path, name):
    with User(tmp_path, screen=True, start=name):
        pass
    picture = np.asarray(Image.open(tmp_path / "screen.png").convert("RGB"))
    assert (picture[30:150].max(axis=2) > 130).mean() > 0.04


def test_live_pictures_load_in_the_background_and_one_cut_short_is_skipped(overhand, tmp_path):
    folder = write_pictures(tmp_path / "pictures", 16, size=(600, 400))
    (folder / "6.jpg").write_bytes((folder / "6.jpg").read_bytes()[:900])
    (tmp_path / "wall.yaml").write_text(
        "nodes:\n"
        "  apps: {use: apps, params: {start: wall, pictures: pictures}}\n"
        "  screen: {use: screen, params: {width: 320, height: 180}}\n"
    )
    done = overhand("launch", "wall.yaml", "--duration", 4, "--screenshot", "wall.png")
    assert "6.jpg: it is damaged" in done.stdout + done.stderr
    red, green, blue = np.asarray(Image.open(tmp_path / "wall.png").convert("RGB")).T
    assert ((red < 30) & (abs(green - 72.0) < 8) & (abs(blue - 128.0) < 8)).mean() > 0.1
