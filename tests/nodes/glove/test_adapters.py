import numpy as np
import pytest
from pytest import approx

from overhand import Context
from overhand.testing import Bench
from overhand_messages import Hand, Hands
from overhand_messages.gestures import BetLimits, Seats, SeatState
from overhand_messages.physics_layout import BOARD_TOP_MM, PIECES, square_mm
from overhand_nodes.glove import script
from overhand_nodes.glove.script import FIST, FLAT, MIDDLE, Step
from overhand_nodes.physics.performances import OPEN_PINCH, SHUT_PINCH
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT
from tests.nodes.glove.helpers import GLOVE

SEAT = """
  glove_gesture: {use: glove_gesture}
  glove_seat: {use: glove_seat, params: {seat: 2}}
  camera: {use: gesture, remap: {seats: camera_seats}}
  vision: {use: vision}
  scanner: {use: scanner}
  depth: {use: camera}
"""


def test_a_glove_makes_every_action_at_its_seat(tmp_path):
    (tmp_path / "seat.yaml").write_text(GLOVE + SEAT)
    bet = [Step(0.6, (0, 0.8, 0), FLAT), Step(0.5), Step(0.3, bends=FIST), Step(0.3), Step(0.6, MIDDLE, script.RELAXED)]
    steps = [*bet, *script.point(), *script.relax(), *script.left(), *script.push(), *script.rotate(60)]
    with Bench.of_graph(str(tmp_path / "seat.yaml"), Context(0, tmp_path)) as bench:
        bench.send("bet_limits", BetLimits(10, 50))
        bench.node("p5").perform(steps)
        for time_s in np.arange(0.1, sum(step.seconds for step in steps), 1 / 30):
            bench.send("camera_seats", Seats([SeatState(1, False), SeatState(2, False)]), time_s)
        actions = [(action.seat, action.action, action.amount) for action in bench.sent("actions")]
        assert actions == [(2, "bet", 50), (2, "hit", 0), (2, "stand", 0), (2, "double", 0), (2, "split", 0)]
        assert [seat.present for seat in bench.sent("seats")[-1].seats] == [False, True]


def test_a_camera_hand_becomes_a_glove(bench):
    node, table = bench("camera_hand"), Scene(Rig(), PERFECT, 0).true_table(seats=4)
    seat = table.seats[0]
    ahead = np.subtract(table.dealer_mm, seat.position_mm)
    x, y = (seat.position_mm + 110 * ahead / np.linalg.norm(ahead)).tolist()
    node.send("table", table)
    for n, fingers in enumerate([5] * 15 + [0] * 15):
        node.send("hands", Hands([Hand(7, seat.number, (0, 0), (x, y, 170), fingers, [])]), n / 30)
    node.send("hands", Hands([]))
    gloves = node.sent("glove_raw")
    assert gloves[0].position_mm == approx((0, 250, -450))
    assert (gloves[14].bends, gloves[29].bends) == (OPEN_PINCH, SHUT_PINCH)
    assert not gloves[30].tracked


def test_a_simulated_bare_hand_moves_a_pawn_through_the_camera(tmp_path):
    pytest.importorskip("pybullet")
    with Bench.of_graph("hand-physics-demo", Context(1, tmp_path)) as bench:
        bench.advance(10)
        pawn = bench.sent("poses")[-1].pieces[[piece.square for piece in PIECES].index("e2")]
    assert pawn[:3] == approx((*square_mm("e4"), BOARD_TOP_MM), abs=20)


@pytest.mark.parametrize("graph", ["seat-glove", "seat-glove-demo", "hand-physics", "hand-physics-demo"])
def test_the_launch_files_are_sound(overhand, graph):
    assert "is fine" in overhand("check", graph).stdout
