import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from overhand.errors import UserError
from overhand_messages import Hands
from overhand_messages.gestures import BetLimits
from overhand_nodes.gestures.stakes import Ladder, bets_between
from tests.nodes.gestures.mime import Mime, messages, table


@pytest.fixture
def node(bench):
    node = bench("gesture")
    node.send("table", table())
    return node


def play(node, mime, from_s=0.0):
    for time_s, hands in messages(mime):
        node.send("hands", hands, from_s + time_s)
    return [(action.action, action.amount) for action in node.sent("actions")]


def test_every_frame_gets_a_seats_message_even_before_there_is_a_table(bench):
    node = bench("gesture")
    node.send("hands", Hands([]))
    node.send("table", table())
    node.send("hands", Hands(Mime(seat=3).enter("fist").frames[-1:], bodies=[1]), 0.1)
    before, after = node.sent("seats")
    assert before.seats == []
    assert [(state.present, len(state.hands_mm)) for state in after.seats] == [(1, 0), (0, 0), (1, 1), (0, 0)]


@pytest.mark.parametrize(("height_mm", "amount"), [(70, 5), (320, 500)])
def test_heights_span_the_games_limits(node, height_mm, amount):
    node.send("bet_limits", BetLimits(5, 500))
    assert play(node, Mime().enter("open", (0, 0, height_mm)).hold(0.6).hold(1, "fist")) == [("bet", amount)]


def test_under_a_low_camera_the_largest_bet_is_still_in_view(node):
    node.send("table", table(height_mm=850.0))
    assert play(node, Mime().enter("open", (0, 0, 215)).hold(0.6).hold(1, "fist")) == [("bet", 100)]


def test_failures_are_published(node):
    play(node, Mime(noise_mm=0).enter("vee", turn_deg=-31).hold(2, turn_deg=-31))
    assert [(each.seat, each.gesture, each.reason) for each in node.sent("attempts")] == [
        (2, "vee", "31° off the axis")
    ]


def test_nothing_is_recognised_during_set_up(node):
    node.send("table", replace(table(), in_setup=True))
    assert play(node, Mime().enter("point").hold(2)) == []


def test_a_pose_held_through_a_swap_does_not_act_again(bench):
    node = bench("gesture")
    node.node().resume(crashed=False)
    node.send("table", table())
    mime = Mime().enter("point").hold(2).hold(0.6, "fist").hold(1.2, "vee")
    del mime.frames[:20]
    assert play(node, mime) == [("split", 0)]


def test_a_pause_in_the_stream_is_no_hold(node):
    mime = Mime().enter("point").hold(0.2)
    play(node, mime)
    del mime.frames[:-6]
    assert play(node, mime, from_s=1.8) == []


@pytest.mark.parametrize("params", [{"stroke_mm": 0}, {"cone_deg": 60}, {"highest_bet_mm": 50}, {"bet_hold_s": -1}])
def test_senseless_limits_are_refused_by_name(bench, params):
    with pytest.raises(UserError, match=next(iter(params))):
        bench("gesture", **params)


@given(least=st.integers(1, 1000), span=st.integers(0, 100_000))
def test_every_bet_on_the_ladder_is_allowed_and_can_be_reached(least, span):
    ladder = Ladder(bets_between(least, least + span))
    assert (ladder.bets[0], ladder.bets[-1]) == (least, least + span)
    assert list(ladder.bets) == sorted(set(ladder.bets))
    assert len(ladder.bets) <= 12
    assert [ladder.bet_at(ladder.height_of(bet), ladder.bets[0]) for bet in ladder.bets] == list(ladder.bets)


def test_a_trembling_hand_does_not_flicker_between_bets(node):
    ladder = Ladder(bets_between(10, 100))
    boundary_mm = (ladder.height_of(40) + ladder.height_of(50)) / 2
    play(node, Mime(noise_mm=1.5).enter("open", (0, 0, boundary_mm)).hold(4))
    assert len({message.seats[1].choosing for message in node.sent("seats")[30:]}) == 1
