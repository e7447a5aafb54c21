import itertools

import pytest

from overhand.codec import Decoder
from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.physics import Poses
from overhand_messages.physics_layout import PIECES, square_mm
from overhand_nodes.apps.tour import tour

VISITS = ["menu", "tutorial", "menu", "physics", "menu", "reader", "menu", "wall", "photos", "watcher", "menu"]


def test_the_demo_tours_everything_within_150_s_and_ends_where_it_began(tmp_path):
    pytest.importorskip("pybullet")
    seconds = sum(step.seconds for step in tour())
    assert seconds < 150
    with Bench.of_graph("glove-demo", Context(3, tmp_path)) as bench:
        bench.advance(seconds + 4)
        scenes, sounds = bench.sent("scene"), bench.sent("sound")
        pawn = next(number for number, piece in enumerate(PIECES) if piece.square == "e2")
        last_poses = Decoder(Poses)(bench.packets["poses"][-200])
    assert [name for name, _ in itertools.groupby(scene.name for scene in scenes)] == [*VISITS, "tutorial"]
    seen = {(scene.name, *pair) for scene in scenes for pair in scene.state.items()}
    assert seen >= {("tutorial", "learnt", 3), ("reader", "page", 2), ("wall", "mode", "enlarged"), ("wall", "set", 2)}
    assert any(scene.state.get("lifted") for scene in scenes)
    assert not all(scene.reflections for scene in scenes)
    assert scenes[-1].reflections
    assert last_poses.pieces[pawn, :2] == pytest.approx(square_mm("e4"), abs=27)
    assert len([sound for sound in sounds if sound.note]) >= 10
