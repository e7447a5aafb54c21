import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from overhand_nodes.gestures.recogniser import Recogniser
from tests.nodes.gestures.mime import DOWN, SEATS, Mime, messages, table


def read(*mimes):
    recogniser = Recogniser()
    recogniser.set_table(table())
    return [recogniser.read(hands, time_s) for time_s, hands in messages(*mimes)]


def actions(*mimes):
    return [action.action for reading in read(*mimes) for action in reading.actions]


def reasons(*mimes):
    return [f"{each.gesture}: {each.reason}" for reading in read(*mimes) for each in reading.attempts]


def bet(mime, height=150):
    return mime.enter("open", (0, 0, height)).hold(0.6).hold(1.2, "fist")


def tap(mime):
    return mime.enter("tap", (0, 0, 95)).tap()


def short_tap(mime):
    return mime.enter("tap", (0, 0, 95)).move(0.16, (0, 0, DOWN + 15)).move(0.16, (0, 0, 95))


def steep_tap(mime):
    return mime.move(0.12, (0, 0, 88)).hold(0.15).move(0.12, (0, 0, 104)).hold(0.07)


def lay_down(mime):
    return mime.enter("open", (0, 0, 70)).hold(0.5).move(0.6, (0, 0, 12))


def aside(mime, place, seconds=0.4):
    return mime.enter("open", (0, 0, 90)).hold(1).move(seconds, place)


def slip_away(mime):
    """Out of sight while still fast, and not far from the seat."""
    mime.move(0.5, (0, -480, 90))
    mime.frames[-7:] = [None] * 7
    return mime.hide(0.3)


def draw(mime, pose="open"):
    return mime.enter(pose, (0, 60, 60)).hold(0.3).move(0.45, (0, -80, 60)).hold(0.7)


def sweep(mime, side=1):
    return mime.enter("open", (-80 * side, 0, 90)).hold(0.3).move(0.45, (80 * side, 0, 90)).hold(0.4)


def point(mime):
    return mime.enter("point").hold(1.3)


def vee(mime):
    return mime.enter("vee").hold(1.3)


GESTURES = {bet: "bet", tap: "hit", draw: "hit", sweep: "stand", point: "double", vee: "split"}


@pytest.mark.parametrize("gesture", GESTURES)
@settings(max_examples=25)
@given(
    seat=st.sampled_from(list(SEATS)),
    fps=st.sampled_from([15, 30, 60]),
    pace=st.floats(0.75, 1.4),
    noise_mm=st.floats(0, 2),
    seed=st.integers(0, 999),
)
def test_one_performance_gives_one_action_at_its_own_seat(gesture, **style):
    found = [action for reading in read(gesture(Mime(**style)).leave()) for action in reading.actions]
    assert [(each.seat, each.action, each.gesture) for each in found] == [
        (style["seat"], GESTURES[gesture], gesture.__name__)
    ]


@pytest.mark.parametrize("gesture", GESTURES)
def test_staying_on_after_a_gesture_adds_nothing(gesture):
    assert actions(gesture(Mime()).hold(6).leave()) == [GESTURES[gesture]]


@pytest.mark.parametrize("gesture", GESTURES)
def test_ids_may_change_in_every_frame(gesture):
    mime = gesture(Mime()).leave()
    mime.frames = [hand and replace(hand, id=n) for n, hand in enumerate(mime.frames)]
    assert actions(mime) == [GESTURES[gesture]]


@pytest.mark.parametrize("gesture", [bet, draw, sweep, point, vee])
def test_lost_frames_and_miscounts_are_ridden_out(gesture):
    mime = gesture(Mime()).hold(0.5).leave()
    for n, hand in enumerate(mime.frames):
        if hand and n % 5 == 0:
            mime.frames[n] = None if n % 10 else replace(hand, fingers=3)
    assert actions(mime) == [GESTURES[gesture]]


@pytest.mark.parametrize("gesture", GESTURES)
def test_the_same_gesture_with_both_hands_is_one_action(gesture):
    assert actions(gesture(Mime()).leave(), gesture(Mime(id=2).hide(0.1)).leave()) == [GESTURES[gesture]]


@pytest.mark.parametrize("gesture", GESTURES)
def test_a_resting_hand_does_not_hinder_the_other(gesture):
    resting = Mime(id=2).enter("open", (-170, -60, 30)).hold(4)
    assert actions(gesture(Mime().hide(1)).leave(), resting) == [GESTURES[gesture]]


def test_hands_that_disagree_do_nothing():
    hands = point(Mime()).hold(2), vee(Mime(id=2)).hold(2)
    assert actions(*hands) == []
    assert reasons(*hands) == ["point: a vee was under way too"]


SEQUENCES = {
    "a sweep to the left": (lambda m: sweep(m, -1), ["stand"]),
    "a tap shorter than a frame": (lambda m: m.enter("tap", (0, 0, 95)).tap(0), ["hit"]),
    "a tap with two fingers": (lambda m: m.enter("two tap", (0, 0, 95)).tap().hold(2), ["hit"]),
    "a knock of three taps": (lambda m: tap(m).tap().tap(), ["hit"]),
    "two taps, a card apart": (lambda m: tap(m).hold(1.2).tap().hold(2), ["hit", "hit"]),
    "two draws": (lambda m: draw(m).move(0.5, (0, 60, 60)).hold(0.3).move(0.4, (0, -80, 60)).hold(1), ["hit", "hit"]),
    "a scratch": (lambda m: m.enter("tap", (0, 60, DOWN)).hold(0.2).move(0.4, (0, -70, DOWN)).hold(0.6), ["hit"]),
    "a hit, then a stand": (lambda m: tap(m).hold(1, "open").move(0.4, (150, 0, 95)).hold(0.4), ["hit", "stand"]),
    "a sweep and its return": (lambda m: sweep(m).move(0.5, (-80, 0, 90)).hold(1), ["stand"]),
    "a sweep and a late return": (lambda m: sweep(m).hold(3).move(0.6, (-30, 0, 90)).hold(1), ["stand"]),
    "two sweeps": (lambda m: sweep(m).move(0.5, (-80, 0, 90)).hold(1).move(0.4, (80, 0, 90)).hold(1), ["stand"] * 2),
    "a sweep, then a relaxed hand": (lambda m: sweep(m).hold(2, "fist"), ["stand"]),
    "a double, then back to rest": (lambda m: point(m).move(0.5, (0, -130, 90), "open").hold(1), ["double"]),
    "a bet, then back to rest": (lambda m: bet(m).hold(3).move(0.5, (0, -130, 150)).hold(1), ["bet"]),
    "two doubles": (lambda m: point(m).hold(0.6, "fist").hold(1.2, "point"), ["double", "double"]),
    "a double through a drop-out": (lambda m: point(m).hide(0.6).hold(2), ["double"]),
    "a point with the thumb out": (lambda m: m.enter("point with thumb").hold(1.3), ["double"]),
    "a fist on the way to a point": (lambda m: m.enter("open").hold(1).hold(0.2, "fist").hold(1, "point"), ["double"]),
    "reaching in and withdrawing": (lambda m: m.enter("open").hold(1), []),
    "withdrawing slowly": (lambda m: m.enter("open").hold(1).move(2.5, (0, -500, 100)), []),
    "withdrawing to the edge": (lambda m: m.enter("open").hold(1).move(0.6, (0, -260, 40)).hold(2), []),
    "withdrawing with a hitch": (lambda m: m.enter("open").hold(1).move(0.4, (0, -140, 100)).hold(0.1), []),
    "reaching aside": (lambda m: m.enter("open").hold(1).move(0.6, (330, 0, 90)).hold(1).move(0.6, (0, 0, 90)), []),
    "reaching across": (lambda m: m.enter("open", (0, 330, 90)).hold(1).move(0.6, (0, 120, 90)).hold(1), []),
    "a fist that arrives closed": (lambda m: m.enter("fist").hold(3), []),
    "a hand closing on the table": (lambda m: m.enter("open", (0, 0, 30)).hold(1).hold(2, "fist"), []),
    "a finger that comes to rest": (lambda m: m.enter("tap", (0, 0, DOWN)).hold(3).move(0.2, (0, 0, 90)), []),
    "a finger that stops short": (lambda m: m.enter("tap").move(0.2, (0, 0, DOWN + 15)).move(0.2, (0, 0, 100)), []),
    "a tap that stops short, with the finger left out": (lambda m: short_tap(m).hold(3), []),
    "a point after a tap that stopped short": (lambda m: short_tap(m).hold(0.6, "fist").hold(1, "point"), ["double"]),
    "a hand laid down and lifted at once": (lambda m: lay_down(m).move(0.2, (0, 0, 60)), []),
    "a steep knock that barely lifts": (lambda m: steep_tap(steep_tap(m.enter("steep", (0, 0, 113)))), ["hit"]),
    "a flat hand counted short, drawn": (lambda m: draw(m, "two together"), ["hit"]),
    "two fingers at rest": (lambda m: m.enter("two tap", (0, 0, DOWN)).hold(3), []),
    "a point with a knuckle showing": (lambda m: m.enter("point with knuckle").hold(1.3), ["double"]),
    "a finger poised to tap": (lambda m: m.enter("steep", (0, 0, 140)).hold(3), []),
    "a steep tap": (lambda m: m.enter("steep", (0, 0, 140)).move(0.15, (0, 0, 103)).move(0.15, (0, 0, 140)), ["hit"]),
    "a hand laid down briefly": (lambda m: m.enter("open").move(0.6, (0, 0, 12)).hold(0.2), []),
    "a tap with the whole hand": (lambda m: m.enter("open").move(0.15, (0, 0, 12)).move(0.15, (0, 0, 60)), ["hit"]),
    "a palm that jumps": (lambda m: m.enter("open").hold(1).move(0.03, (0, -110, 100)).hold(1), []),
    "a palm that jumps unseen": (lambda m: m.enter("open").hold(1).hide(0.13).move(0, (0, -110, 100)).hold(1), []),
    "a flat hand counted short": (lambda m: m.enter("two together").move(0.4, (150, 0, 100)).hold(0.4), ["stand"]),
    "reaching for a glass": (lambda m: aside(m, (140, 0, 90), 0.3).move(0.1, (160, 0, 90), "fist").hold(1), []),
    "a short shift aslant": (lambda m: aside(m, (83, 45, 70)).hold(1), []),
    "a withdrawal thought better of": (
        lambda m: lay_down(m).hold(1).move(0.4, (0, -185, 90)).move(0.4, (0, 0, 90)),
        [],
    ),
    "a tap, then a draw": (
        lambda m: tap(m).move(0.4, (0, 80, 95), "open").move(0.4, (0, -60, 95)).hold(1),
        ["hit"] * 2,
    ),
    "a fist that shows only knuckles": (lambda m: m.enter("open").hold(0.6).hold(1, "tight knuckles"), ["bet"]),
    "a sweep back on the next visit": (lambda m: sweep(slip_away(sweep(m)), -1), ["stand"] * 2),
    "three fingers": (lambda m: m.enter("three").hold(3), []),
    "a point that is thought better of": (lambda m: m.enter("point").move(0.4, (0, -140, 100), "fist").hold(1), []),
}


@pytest.mark.parametrize("name", SEQUENCES)
def test_sequences(name):
    script, expected = SEQUENCES[name]
    assert actions(script(Mime()).leave()) == expected


def test_waving_is_one_stand():
    mime = Mime().enter("open", (-80, 0, 90))
    for _ in range(5):
        mime.move(0.3, (80, 0, 90)).move(0.3, (-80, 0, 90))
    assert actions(mime.leave()) == ["stand"]


def test_beckoning_is_one_hit():
    mime = Mime().enter("open", (0, -70, 90))
    for _ in range(5):
        mime.move(0.3, (0, 70, 90)).move(0.3, (0, -70, 90))
    assert actions(mime.hold(1).leave()) == ["hit"]


def test_a_count_that_flickers_between_one_and_two_does_nothing():
    mime = Mime().enter("point")
    for _ in range(30):
        mime.hold(0.07, "vee").hold(0.07, "point")
    assert actions(mime) == []


def test_knuckles_that_are_now_and_then_counted_do_not_spoil_a_bet():
    mime = Mime().enter("open").hold(0.6)
    for _ in range(4):
        mime.hold(0.1, "fist").hold(0.1, "knuckles")
    assert actions(mime) == ["bet"]


@pytest.mark.parametrize(("height_mm", "expected"), [(40, []), (100, ["split"])])
def test_near_the_table_a_pose_must_be_sure(height_mm, expected):
    mime = Mime().enter("vee", (0, 0, height_mm)).hold(2)
    mime.frames = [replace(hand, confidence=0.75) for hand in mime.frames]
    assert actions(mime) == expected


@pytest.mark.parametrize("gesture", [point, vee, bet, tap])
def test_an_unconfident_pose_does_nothing(gesture):
    mime = gesture(Mime())
    mime.frames = [replace(hand, confidence=0.55) for hand in mime.frames]
    assert actions(mime) == []


@pytest.mark.parametrize(("first_confidence", "expected"), [(1, ["hit"]), (0.5, [])])
def test_a_hand_that_has_only_just_been_found_may_tap_if_it_was_never_in_doubt(first_confidence, expected):
    mime = Mime().move(0, (0, 0, 95), "tap").hold(0.07).tap()
    mime.frames[:2] = [replace(hand, confidence=first_confidence) for hand in mime.frames[:2]]
    assert actions(mime) == expected


@pytest.mark.parametrize("gesture", GESTURES)
def test_a_clean_gesture_draws_no_complaint(gesture):
    assert reasons(gesture(Mime()).hold(1).leave()) == []


def test_a_flat_hand_is_open():
    mime = sweep(Mime())
    mime.frames = [replace(hand, shape="flat", fingers=4, tips=hand.tips[2:3]) for hand in mime.frames]
    assert actions(mime) == ["stand"]


def test_a_flat_hand_bets_though_vision_is_unsure_of_its_count():
    mime = Mime().enter("two together").hold(0.4)
    mime.frames = [replace(hand, confidence=0.4) for hand in mime.frames]
    assert actions(mime.hold(1, "fist")) == ["bet"]


@pytest.mark.parametrize(
    ("pose", "confidence", "expected"), [("slack", 0.9, []), ("slack", 1, ["bet"]), ("open", 0.7, ["bet"])]
)
def test_the_more_the_open_hand_drooped_the_surer_its_fist_must_be(pose, confidence, expected):
    mime = Mime().enter(pose).hold(0.6)
    opened = len(mime.frames)
    mime.frames[opened:] = [replace(hand, confidence=confidence) for hand in mime.hold(2, "fist").frames[opened:]]
    assert actions(mime) == expected


def test_a_hand_that_stands_on_its_fingertips_begins_no_bet():
    mime = Mime().enter("slack", (0, 0, 70)).hold(1)
    mime.frames = [replace(hand, tips=[replace(tip, touching=True) for tip in hand.tips]) for hand in mime.frames]
    assert actions(mime.hold(2, "fist")) == []


@pytest.mark.parametrize(("openness", "expected"), [(0.14, []), (0.25, ["double"]), (None, ["double"])])
def test_a_drooping_finger_points_only_if_it_is_straight(openness, expected):
    mime = Mime().enter("drooping").hold(2)
    mime.frames = [replace(hand, openness=openness) for hand in mime.frames]
    assert actions(mime) == expected


def test_a_spread_hand_may_be_tipped_forward():
    mime = Mime().enter("slack").hold(0.6)
    mime.frames = [replace(hand, shape="open", openness=1.0) for hand in mime.frames]
    opened = len(mime.frames)
    mime.frames[opened:] = [replace(hand, confidence=0.8) for hand in mime.hold(2, "fist").frames[opened:]]
    assert actions(mime) == ["bet"]


def test_a_finger_that_was_seen_well_may_tap_though_its_count_then_wavers():
    mime = tap(Mime().enter("tap", (0, 0, 95))).hold(0.2)
    mime.frames[-22:] = [replace(hand, confidence=0.55) for hand in mime.frames[-22:]]
    assert actions(mime) == ["hit"]


@pytest.mark.parametrize(("confidence", "expected"), [(1, ["hit"]), (0.5, [])])
def test_a_finger_that_dips_under_a_still_palm_must_be_seen_well(confidence, expected):
    mime = Mime().enter("raised", (0, 0, DOWN), turn_deg=50).hold(1, turn_deg=50).hold(0.07, "tap", 50)
    mime.frames[-2:] = [replace(hand, confidence=confidence) for hand in mime.frames[-2:]]
    assert actions(mime.hold(0.5, "raised", 50)) == expected


def test_a_fist_may_leave_its_thumb_out():
    mime = Mime().enter("open").hold(0.6).hold(1, "thumb")
    mime.frames = [replace(hand, heading_deg=-17) for hand in mime.frames]
    assert actions(mime) == ["bet"]


@pytest.mark.parametrize(("lift_mm", "expected"), [(40, ["hit"]), (16, [])])
def test_a_finger_alone_must_travel_farther_than_its_noise(lift_mm, expected):
    mime = Mime(noise_mm=0).enter("tap", (0, 0, DOWN)).hold(1)
    still = mime.frames[-1]
    x, y, z = still.tips[0].position_mm
    for share in (0.5, 1, 1, 1, 1, 0.5, 0, 0, 0.5, 1, 1, 1):
        mime.frames.append(replace(still, tips=[replace(still.tips[0], position_mm=(x, y, z + share * lift_mm))]))
    assert actions(mime) == expected


def test_a_tip_that_flickers_between_finger_and_table_is_no_tap():
    mime = Mime().enter("point").hold(0.1)
    still = mime.frames[-1]
    fallen = replace(still, tips=[replace(still.tips[0], position_mm=(*still.tips[0].position_mm[:2], 10))])
    mime.frames += [fallen, still, still, still]
    assert actions(mime) == []


def test_a_tip_that_is_misread_as_a_still_hand_takes_off_is_no_tap():
    mime = Mime().enter("tap", (0, 0, 80)).hold(0.4)
    still = mime.frames[-1]
    mime.frames += [replace(still, tips=[replace(still.tips[0], position_mm=(*still.tips[0].position_mm[:2], 12))])]
    readings = read(mime.move(0.15, (0, 0, 130)).hold(0.1))
    assert [each for reading in readings for each in (*reading.actions, *reading.attempts)] == []


def test_a_hand_that_is_not_a_number_is_left_out():
    mime = point(Mime())
    mime.frames[25] = replace(mime.frames[25], position_mm=(math.nan, 0, math.nan))
    assert actions(mime) == ["double"]


FAILURES = {
    "point: 40° off the axis": lambda m: m.enter("point", turn_deg=40).hold(3, turn_deg=40),
    "point: not clear of the table": lambda m: m.enter("point", (0, 0, 15)).hold(3),
    "vee: the fingers are not spread": lambda m: m.enter("two together").hold(3),
    "bet: the hand was not open first": lambda m: m.enter("fist").hold(3),
    "sweep: the hand was not open": lambda m: m.enter("three").hold(0.5).move(0.4, (150, 0, 100)).hold(1),
    "sweep: 38° off the axis": lambda m: m.enter("open").hold(0.5).move(0.4, (128, 100, 100)).hold(1),
    "draw: only 75 mm long": lambda m: m.enter("open").hold(0.5).move(0.3, (0, -75, 100)).hold(1),
    "tap: the hand came down too gently": lambda m: lay_down(m).move(0.2, (0, 0, 60)),
    "tap: no contact was seen": lambda m: short_tap(m).hold(3),
    "tap: the finger stayed on the table": lambda m: m.enter("two tap").move(0.2, (0, 0, DOWN)).hold(0.57),
}


@pytest.mark.parametrize("reason", FAILURES)
def test_a_failed_attempt_is_explained_once(reason):
    mime = FAILURES[reason](Mime(noise_mm=0)).leave()
    assert actions(mime) == []
    assert [each for each in reasons(mime) if each.startswith(reason.split(":")[0])] == [reason]


@pytest.mark.parametrize("gesture", [bet, draw, sweep, point, vee])
def test_progress_rises_to_the_action_and_then_clears(gesture):
    readings = read(gesture(Mime(noise_mm=0)).hold(0.5))
    done = next(n for n, reading in enumerate(readings) if reading.actions)
    states = [reading.seats.seats[1] for reading in readings]
    last = states[done - 5 : done]
    assert {state.gesture for state in last} == {GESTURES[gesture]}
    assert [state.progress for state in last] == sorted(state.progress for state in last)
    assert last[-1].progress > 0.8
    assert {state.progress for state in states[done:]} == {0}


@pytest.mark.parametrize(("height_mm", "amount"), [(60, 10), (80, 10), (178, 50), (300, 100), (400, 100)])
def test_the_bet_placed_is_the_one_shown_though_closing_moves_the_palm(height_mm, amount):
    mime = Mime().enter("open", (0, 0, height_mm)).hold(0.8)
    shown = read(mime)[-1].seats.seats[1].choosing
    mime.move(0.07, (0, 0, height_mm + 25)).hold(1, "fist")
    assert [shown] == [action.amount for reading in read(mime) for action in reading.actions] == [amount]
