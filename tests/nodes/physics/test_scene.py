import itertools
import sys
from contextlib import closing

import numpy as np
import pytest
from pytest import approx

from benchmarks.grasp import is_on
from overhand_messages.controls import Key
from overhand_messages.glove import Glove, GloveSettings, GloveVolume
from overhand_messages.physics import PhysicsControl
from overhand_messages.physics_layout import BONES, KEYS, PALM, PIECES, square_mm
from overhand_nodes.glove import script
from overhand_nodes.glove.quaternions import IDENTITY, Z, from_angles, rotate
from overhand_nodes.glove.script import FIST, FLAT, Step
from overhand_nodes.physics import performances
from overhand_nodes.physics.reach import aim_palm, cursor_at
from overhand_nodes.physics.skeleton import hand_poses
from tests.nodes.glove.helpers import GLOVE, glove_graph, perform

pytest.importorskip("pybullet")
NOTES = [key.note for key in KEYS]


def squares(poses, **moved):
    """The pieces that are not upright where they should be."""
    places = [moved.get(piece.square, piece.square) for piece in PIECES]
    return [square for row, square in zip(poses.pieces, places, strict=True) if not is_on(row, square)]


def lowest_mm(hand):
    palm, *bones = hand.tolist()
    corners = itertools.product(*((-size / 2, size / 2) for size in PALM.size_mm))
    heights = [palm[2] + rotate(palm[3:], corner)[2] for corner in corners]
    for row, bone in zip(bones, BONES, strict=True):
        heights.append(row[2] + min(0, rotate(row[3:], (0, bone.length_mm, 0))[2]) - bone.radius_mm)
    return min(heights)


def hold(node, glove, seconds):
    for _ in range(round(seconds * 45)):
        node.send("glove", glove)
        node.advance(1 / 45)
    return node.sent("poses")[-1]


def test_a_move_a_tune_and_a_reset(tmp_path):
    with glove_graph(tmp_path, "physics") as bench:
        perform(bench, [*performances.chess_move(), *performances.tune()])
        assert squares(bench.sent("poses")[-1], e2="e4") == []
        notes = [sound.note for sound in bench.sent("sound")]
        assert notes == [64, 64, 65, 67, 67, 65, 64, 62, 60, 60, 62, 64, 64, 62, 62]
        perform(bench, script.press("b"))
        assert squares(bench.sent("poses")[-1]) == []


def test_squeezing_does_not_drop_a_piece(tmp_path):
    steps = performances.carry("queen", "d8", "d5")
    steps[7:7] = [Step(0.4, bends=FIST), Step(0.5)]
    with glove_graph(tmp_path, "physics") as bench:
        perform(bench, steps)
        assert squares(bench.sent("poses")[-1], d8="d5") == []


@pytest.mark.parametrize("seed", [0, 4])
def test_every_key_sounds_once_a_press_through_the_gloves_faults(tmp_path, seed):
    with glove_graph(tmp_path, "physics", seed=seed) as bench:
        perform(bench, performances.melody(tuple(NOTES)))
        assert [sound.note for sound in bench.sent("sound")] == NOTES


def test_leaning_on_a_black_key_sounds_no_white_one(tmp_path):
    with glove_graph(tmp_path, "physics", set=["p5.faults=false"]) as bench:
        perform(bench, [*performances.melody((68,))[:-2], Step(0.1, shift=(0, -0.15, 0)), Step(0.3)])
        assert [sound.note for sound in bench.sent("sound")] == [68]


def test_a_held_key_does_not_sound_again(tmp_path):
    with glove_graph(tmp_path, "physics") as bench:
        perform(bench, [*performances.melody((64,))[:-2], Step(4)])
        assert [sound.note for sound in bench.sent("sound")] == [64]


@pytest.mark.parametrize("key", KEYS, ids=NOTES)
def test_a_dropped_piece_sounds_a_key(key):
    from overhand_nodes.physics.world import World

    away, ((x, y, z), (_, length, thickness)) = aim_palm((0, 0, 250), IDENTITY, "off", "right"), key.box
    with closing(World(away, FLAT)) as world:
        world.chess_set.put(8, (x, y - length / 2 + 25, z + thickness / 2 + 30))
        notes = [note for _ in range(60) for note in world.advance(1 / 60, away, FLAT)]
    assert notes[0] == key.note  # it may then topple off a black key, onto others
    assert notes.count(key.note) == 1


@pytest.mark.parametrize("bends", [FLAT, FIST, performances.OPEN_PINCH])
def test_a_hand_slammed_into_the_table_does_not_sink(tmp_path, bends):
    with glove_graph(tmp_path, "physics", set=["physics.offset_mm=[60, 0, -60]"]) as bench:
        perform(bench, [Step(0.6, (1.1, 0, 0), bends), Step(0.25, (1.1, -1.5, 0)), Step(1)])
        assert -2 < min(lowest_mm(poses.hand) for poses in bench.sent("poses")) < 0.5


@pytest.mark.parametrize("jump_mm", [(560, 0, 0), (0, -560, 0), (0, 0, 560), (0, 0, -560)])
def test_a_glitch_among_the_pieces_flings_nothing(tmp_path, jump_mm):
    with glove_graph(tmp_path, "physics") as bench:
        perform(bench, performances.carry("pawn", "e2", "e4")[:4])
        place = np.add(bench.sent("glove_truth")[-1].position_mm, jump_mm)
        bench.send("glove_raw", Glove(tuple(place.tolist()), bends=performances.OPEN_PINCH))
        bench.advance(1)
        pieces = np.array([poses.pieces[:, :3] for poses in bench.sent("poses")[-47:]])
        assert abs(pieces - pieces[0]).max() < 5


def test_keys_alone_can_lift_a_piece(bench):
    node = bench("physics")
    node.advance(0.5)
    x, ahead = cursor_at((*square_mm("e2"), 0))[::2]
    for key, seconds in [("x", 0.2), ("right", x / 0.6), ("down", -ahead / 0.5), ("v", 1.03), ("c", 1), ("b", 1)]:
        node.send("keys", Key(key))
        node.advance(seconds)
        node.send("keys", Key(key, down=False))
        node.advance(0.2)
    assert node.sent("poses")[-1].pieces[12, 2] > 70
    node.send("keys", Key("r"))
    node.advance(0.1)
    assert squares(node.sent("poses")[-1]) == []


@pytest.mark.parametrize("side", ["right", "left"])
def test_the_free_hand_takes_the_skeletons_pose(bench, side):
    bends = (40, 30, 50, 10, 63)
    hand = hold(bench("physics"), Glove((0, 400, -550), bends=bends, side=side), 1).hand
    back = (*-hand[0, 3:6], hand[0, 6])
    local = np.array([rotate(back, row[:3] - hand[0, :3]) for row in hand]) * (1 if side == "right" else -1, 1, 1)
    assert local == approx(hand_poses(bends)[:, :3], abs=1.5)


@pytest.mark.parametrize(
    ("rotation", "angles", "tips"),
    [("off", (60, 0, 90), (0, 0, 1)), ("roll", (60, 0, 180), (0, 0, -1)), ("all", (0, 0, 90), (1, 0, 0))],
)
def test_the_rotation_setting(bench, rotation, angles, tips):
    node = bench("physics")
    node.send("glove_settings", GloveSettings(rotation))
    palm = hold(node, Glove((0, 400, -550), from_angles(*angles)), 1).hand[0]
    assert np.dot(rotate(palm[3:], Z), tips) > 0.95


def test_the_volume_the_gain_and_the_offset_place_the_hand(bench):
    plain, tuned = bench("physics"), bench("physics", gain=0.5, offset_mm=(10, 20, 130))
    tuned.send("glove_volume", GloveVolume((100, 250, -550)))
    before, after = hold(plain, Glove((0, 350, -550)), 1), hold(tuned, Glove((350, 350, -550)), 1)
    assert after.hand[0, :3] - before.hand[0, :3] == approx((160, 20, 17.5), abs=1)


def test_it_stands_still_while_another_scene_is_shown(bench):
    node = bench("physics")
    node.send("physics_control", PhysicsControl(running=False))
    node.advance(1)
    assert node.sent("poses") == []
    node.send("physics_control", PhysicsControl(running=True))
    node.advance(1.2)
    assert len(node.sent("poses")) == 60


def test_a_successor_carries_on_with_a_piece_in_its_hand(bench, tmp_path):
    steps = performances.carry("pawn", "e2", "e4")
    with glove_graph(tmp_path, "physics") as graph:
        perform(graph, [*performances.carry("knight", "g1", "f3"), *steps[:8]])
        successor = bench("physics")
        successor.node().physics_state.latest = graph.sent("physics_state")[-1]
        successor.node().resume(crashed=True)
        done = len(graph.packets["glove"])
        perform(graph, steps[8:])
        for glove in graph.sent("glove")[done:]:
            successor.send("glove", glove)
            successor.advance(1 / 45)
    assert squares(successor.sent("poses")[-1], g1="f3", e2="e4") == []


def test_inputs_that_overtake_each_other_give_the_same_poses(bench):
    """As in a live run, where each comes from a process of its own."""
    gloves = [(n / 45, "glove", Glove((2.0 * n, 300, -550))) for n in range(90)]
    others = [(0, "physics_control", PhysicsControl(False)), (0.5, "physics_control", PhysicsControl(True))]
    others += [(1.0, "keys", Key("r")), (1.5, "physics_control", PhysicsControl(False))]

    def hands(late_s):
        node = bench("physics")
        for time_s, topic, message in sorted(gloves + others, key=lambda e: e[0] + late_s * (e[1] != "glove")):
            node.node().origin_ns = round(time_s * 1e9)
            getattr(node.node(), f"on_{topic}")(message)
        node.advance(1e-6)
        return np.array([poses.hand for poses in node.sent("poses")])

    assert len(punctual := hands(0)) == 45
    assert np.array_equal(hands(0.05), punctual)


def test_a_recording_reruns_to_the_same_poses(overhand, tmp_path):
    (tmp_path / "scene.yaml").write_text(GLOVE.replace("none", "physics") + "  physics: {use: physics}")
    launched = overhand("launch", "scene.yaml", "--lockstep", "--duration", 5, "--record", "a.mcap")
    assert "pybullet" not in launched.stdout + launched.stderr
    assert len(overhand("dump", "a.mcap", "--topic", "poses").stdout.splitlines()) == 216
    overhand("rerun", "a.mcap", "--diff")


def test_without_pybullet_it_says_how_to_install_it(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    node = bench("physics")
    node.send("keys", Key("r"))
    node.advance(1)
    [notice] = node.sent("physics_notice")
    assert "--extra physics" in notice.text
    assert "Windows" in notice.text
