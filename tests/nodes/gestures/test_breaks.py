"""Whatever becomes of the stream, a gesture gives its own action once, or nothing."""

from itertools import cycle

import pytest
from msgspec.structs import replace

from overhand_messages import Hands
from overhand_nodes.gestures.recogniser import Recogniser
from tests.nodes.gestures.mime import Mime, messages, table

#: Each gesture is followed by what would be another, to somebody who had missed it.
PERFORMANCES = {
    "a point held on": ("double", lambda m: m.enter("point").hold(5.5)),
    "a V, then back to rest": ("split", lambda m: m.enter("vee").hold(1.2).move(0.5, (0, -130, 90), "open").hold(1)),
    "a tap with the finger left out": ("hit", lambda m: m.enter("tap", (0, 0, 95)).tap().hold(4.5)),
    "a long knock": ("hit", lambda m: m.enter("tap", (0, 0, 95)).tap().tap().tap().tap().tap().tap().hold(1)),
    "a sweep and its return": ("stand", lambda m: sweep(m).hold(2).move(0.5, (-80, 0, 90)).hold(1)),
    "a sweep, then a fist": ("stand", lambda m: sweep(m).hold(1.5, "fist")),
    "a bet held on": ("bet", lambda m: m.enter("open").hold(0.6).hold(3, "fist")),
}


def sweep(mime):
    return mime.enter("open", (-80, 0, 90)).hold(0.3).move(0.45, (80, 0, 90)).hold(0.3)


def stall(before, during, after):
    return [before + after]


def covered_lens(before, during, after):
    return [before + [(time_s, Hands([])) for time_s, _ in during] + after]


def gesture_restart(before, during, after):
    return [before, after]


def both_restart(before, during, after):
    return [before, [(time_s, Hands([])) for time_s, _ in during[-3:]] + after]


def vision_swap(before, during, after):
    """The new node numbers the hand afresh, and takes a point up the arm for its palm."""

    def moved(point):
        return point[0], point[1] - 110, point[2]

    def anew(hand):
        tips = [replace(tip, position_mm=moved(tip.position_mm)) for tip in hand.tips]
        return replace(hand, id=99, position_mm=moved(hand.position_mm), tips=tips)

    return [before + [(time_s, Hands([anew(hand) for hand in each.hands])) for time_s, each in after]]


def repeated_frames(before, during, after):
    """Time goes back a little."""
    return [before + before[-2:] + during + after]


def actions(lives):
    """A recogniser for each life of the gesture node."""
    found = []
    for life, frames in enumerate(lives):
        recogniser = Recogniser(mid_game=life > 0)
        recogniser.set_table(table())
        found += [action.action for time_s, hands in frames for action in recogniser.read(hands, time_s).actions]
    return found


@pytest.mark.parametrize("fault", [stall, covered_lens, gesture_restart, both_restart, vision_swap, repeated_frames])
@pytest.mark.parametrize("name", PERFORMANCES)
def test_no_break_gives_a_wrong_or_a_second_action(name, fault):
    action, script = PERFORMANCES[name]
    frames = list(messages(script(Mime(fps=15)).leave()))
    assert actions([frames]) == [action]
    for start, length in zip(range(9, 33, 2), cycle((1, 6, 45)), strict=False):
        lives = fault(frames[:start], frames[start : start + length], frames[start + length :])
        assert actions(lives) in ([], [action]), f"{length} frames from frame {start}"


@pytest.mark.parametrize("fault", [stall, covered_lens, gesture_restart, both_restart, vision_swap])
def test_the_next_gesture_counts_though_the_hand_never_left(fault):
    frames = list(messages(Mime().enter("point", (0, 50, 100)).hold(4).hold(0.6, "fist").hold(1.2, "point")))
    assert actions(fault(frames[:24], frames[24:114], frames[114:])) == ["double"]
