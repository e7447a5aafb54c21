"""The simulator node, alone and in the demo."""

import numpy as np
import pytest

from overhand import Context
from overhand.testing import Bench
from overhand_messages.controls import Key, Mouse
from overhand_messages.game import Card, CardHand, Game, GameSeat, Turn
from overhand_messages.gestures import Prompt
from overhand_messages.simulation import PlayHelp
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene

SMALL = {"columns": 128, "rows": 106}
BETTING = Game(seats=[GameSeat(number, legal=["bet"]) for number in (1, 2, 3, 4)])


@pytest.fixture
def seated(bench):
    def start(**params):
        node = bench("simulator", **SMALL, **params)
        node.send("table", Scene(Rig(resolution=(128, 106))).true_table())
        node.advance(2)
        return node

    return start


def turn_of(number, ranks, dealer_rank):
    hand = CardHand([Card(index, rank, "clubs") for index, rank in enumerate(ranks)])
    legal = ["hit", "stand", "double"] + ["split"] * (ranks[0] == ranks[1])
    seat, dealer = GameSeat(number, hands=[hand], legal=legal), CardHand([Card(9, dealer_rank, "hearts")])
    return Game(phase="playing", seats=[seat], dealer=dealer, turn=Turn(number))


def meant(node):
    return [(action.seat, action.action) for action in node.sent("true_actions")]


def test_the_table_is_empty_for_45_frames_even_if_the_scanner_is_quicker(seated):
    node = seated()
    node.send("game", BETTING)
    node.advance(2)
    nearest_mm = [np.percentile(frame.image_mm[frame.image_mm > 0], 0.5) for frame in node.sent("depth")]
    assert min(nearest_mm[:45]) > 1290
    assert nearest_mm[-1] < 1250


@pytest.mark.parametrize("players", [0, 2, 4])
def test_that_many_players_bet_at_their_seats(seated, players):
    node = seated(players=players)
    node.send("game", BETTING)
    node.advance(3.2)
    assert sorted(meant(node)) == [(number, "bet") for number in range(1, players + 1)]
    seats = {seat.number: seat.position_mm for seat in Scene().true_table().seats}
    hands = node.sent("true_hands")[-1].hands
    assert len(hands) == players
    assert all(hand.position_mm[:2] == pytest.approx(seats[hand.seat], abs=55) for hand in hands)


@pytest.mark.parametrize(
    ("ranks", "action"), [(["K", "9"], "stand"), (["2", "3"], "hit"), (["5", "6"], "double"), (["8", "8"], "split")]
)
def test_a_player_repeats_basic_strategy_until_the_table_takes_it(seated, ranks, action):
    node = seated()
    node.send("game", turn_of(3, ranks, "6"))
    node.advance(10)
    attempts = meant(node)
    assert len(attempts) >= 2
    assert set(attempts) == {(3, action)}
    node.send("game", Game(phase="dealer"))
    node.advance(6)
    assert meant(node) == attempts


def test_a_practice_prompt_is_followed_once(seated):
    node = seated()
    node.send("prompt", Prompt(2, "hit", "Draw", gesture="draw", trial=1))
    node.advance(8)
    assert [(action.seat, action.performance) for action in node.sent("true_actions")] == [(2, "draw")]


def test_a_seat_is_taken_and_left_but_not_from_another_window(seated):
    node = seated()
    node.send("game", BETTING)
    for key in Key("3", window="screen"), Key("9"), Key("2"):
        node.send("keys", key)
    node.advance(4)
    assert (2, "bet") not in meant(node)
    node.send("keys", Key("escape"))
    node.advance(4)
    assert (2, "bet") in meant(node)
    assert [message.seat for message in node.sent("play_help")] == [None, 2, None]


def test_a_successor_keeps_the_guests_seat_and_joins_the_game_at_once(bench):
    node = bench("simulator", **SMALL)
    node.advance(2)
    node.node().play_help.latest = PlayHelp("", seat=1)
    node.node().resume(crashed=True)
    node.send("table", Scene(Rig(resolution=(128, 106))).true_table())
    node.send("game", BETTING)
    node.advance(3.4)
    assert sorted(meant(node)) == [(2, "bet"), (3, "bet"), (4, "bet")]
    assert node.sent("play_help")[-1].seat == 1


def test_a_rig_that_cannot_be_built_is_refused(overhand):
    assert "height_mm" in overhand("check", "demo", "--set", "depth.height_mm=0", status=2).stderr


class Demo:
    """The whole demo, with nobody but a guest, who has clicked on seat 2."""

    def __init__(self, bench):
        self.bench = bench
        bench.advance(2)
        table = bench.sent("table")[-1]
        self._seat = np.array(table.seats[1].position_mm)
        ahead = (table.dealer_mm - self._seat) / np.linalg.norm(table.dealer_mm - self._seat)
        self._axes = np.array([(ahead[1], -ahead[0]), ahead])
        self._at = (0, 0)
        self.mouse("press", buttons=["left"])
        self.mouse("release", buttons=["left"], then_s=2.2)

    def mouse(self, kind, then_s=0.0, **fields):
        at_mm = tuple((self._seat + self._at @ self._axes).tolist())
        self.bench.send("mouse", Mouse(kind, (0.5, 0.5), table_mm=at_mm, **fields))
        self.bench.advance(then_s)

    def drag(self, right_mm, ahead_mm):
        for at in np.linspace(self._at, (right_mm, ahead_mm), 12):
            self._at = at
            self.mouse("move", 1 / 30)
        self.bench.advance(1.5)

    def actions(self):
        return [(action.seat, action.action) for action in self.bench.sent("actions")]


@pytest.fixture
def demo(tmp_path):
    with Bench.of_graph("demo", Context(1, tmp_path), set=["depth.players=0"]) as bench:
        yield Demo(bench)


def test_the_mouse_makes_gestures_through_the_real_nodes(demo):
    demo.mouse("scroll", 1.2, scroll=20)
    demo.mouse("press", 1.5, buttons=["left"])
    demo.mouse("release", 1.5, buttons=["left"])
    demo.drag(0, 60)
    demo.drag(0, -80)
    demo.drag(150, -80)
    demo.mouse("press", 4.5, buttons=["right"])
    assert demo.actions() == [(2, "bet"), (2, "hit"), (2, "stand"), (2, "hit")]
    assert demo.bench.sent("actions")[0].amount == 100


def test_each_key_makes_its_gesture_and_no_other(demo):
    for key in "bhssdp":
        demo.bench.send("keys", Key(key))
        demo.bench.advance(3.6)
    assert demo.actions() == [(2, action) for action in ("bet", "hit", "stand", "stand", "double", "split")]
