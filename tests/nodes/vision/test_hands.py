import math

import numpy as np
import pytest

from overhand.node import Context
from overhand.testing import Bench
from overhand_nodes.simulator import poses, things
from overhand_nodes.simulator.anatomy import Arm, Body, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from tests.nodes.vision.helpers import Watch, nearest


@pytest.mark.parametrize("node", ["vision", "convexity"])
@pytest.mark.parametrize("left", [False, True])
def test_counts_clear_poses_at_every_seat(bench, node, left):
    watch = Watch(bench, node)
    for fingers, ways in poses.COUNTS.items():
        arms = [watch.arm_at(seat, ways[0], left=left) for seat in (1, 2, 3, 4)]
        message = watch.see(arms, 5)
        hands = [nearest(message, arm) for arm in arms]
        assert [(hand.seat, hand.fingers, len(hand.tips)) for hand in hands] == [
            (n, fingers, fingers) for n in (1, 2, 3, 4)
        ]
        assert len(message.hands) == 4


@pytest.mark.parametrize(
    "build", [Build(), Build(size=0.72), Build(sleeve="wide"), Build(1.12, sleeve="wide", dark=True)], ids=str
)
def test_names_shapes_whatever_the_size_and_sleeve(bench, build):
    watch = Watch(bench)
    shapes = {"fist": poses.FIST, "point": poses.POINT, "vee": poses.V, "open": poses.OPEN, "flat": poses.FLAT}
    for shape, pose in shapes.items():
        arms = [watch.arm_at(1, pose, build=build), watch.arm_at(3, pose, build=build, left=True)]
        message = watch.see(arms, 6)
        for hand in (nearest(message, arm) for arm in arms):
            assert hand.shape == shape
            assert (hand.openness > 0.7) == (shape in ("open", "flat"))


@pytest.mark.parametrize(
    "rig", [Rig(800.0), Rig(2000.0), Rig(tilt_deg=15.0, distortion=(0.06, -0.05))], ids=["low", "high", "tilted"]
)
@pytest.mark.parametrize("left", [False, True])
def test_measures_a_hand_in_millimetres(bench, rig, left):
    arm = Arm((40, -120, 120), heading_deg=70, left=left)
    (hand,) = Watch(bench, scene=Scene(rig)).see([arm], 10).hands
    assert hand.position_mm[2] == pytest.approx(arm.back_mm[2], abs=6)
    assert math.dist(hand.position_mm, arm.back_mm) < 20
    assert math.dist(hand.wrist_mm[:2], arm.joints_mm[0][:2]) < 22
    assert hand.heading_deg == pytest.approx(20, abs=12)
    assert hand.side == ("left" if left else "right")
    for true_mm in arm.tips_mm:
        tip = min(hand.tips, key=lambda tip: math.dist(tip.position_mm, true_mm))
        outward = np.subtract(true_mm, arm.back_mm)
        assert math.dist(tip.position_mm, true_mm) < 12
        assert np.dot(tip.direction, outward) > 0.8 * np.linalg.norm(outward)


@pytest.mark.parametrize("upper_mm", [115.0, 190.0], ids=["lying on it", "clear of it"])
def test_crossing_arms_keep_their_ids_and_seats(bench, upper_mm):
    watch, seen = Watch(bench), []
    for share in np.linspace(0, 1, 40):
        x, y = 170 - 290 * share, -200 + 200 * share
        heading_deg = math.degrees(math.atan2(y + 700, x - 200))
        arms = [
            Arm((x, y, 60), poses.OPEN, heading_deg, shoulder_mm=(200, -700, 200)),
            Arm((-x, y, upper_mm), poses.V, 180 - heading_deg, shoulder_mm=(-200, -700, 330)),
        ]
        seen.append((watch.see(arms), arms))
    before, after = ([nearest(message, arm) for arm in arms] for message, arms in (seen[0], seen[-1]))
    assert [(hand.id, hand.seat, hand.fingers) for hand in after] == [(before[0].id, 2, 5), (before[1].id, 3, 2)]
    assert max(len(message.hands) for message, _ in seen) == 2


@pytest.mark.parametrize("dark", ["upper", "lower"])
def test_an_arm_that_crosses_a_dark_sleeve_has_no_hand_midway(bench, dark):
    lower, upper = (Build(sleeve="wide", dark=dark == which) for which in ("lower", "upper"))
    watch = Watch(bench)
    for x in range(90, 170, 10):
        heading_deg = math.degrees(math.atan2(540, -x - 200))
        arms = [
            Arm((-x, -60, 60), poses.V, heading_deg, build=lower, shoulder_mm=(200, -600, 200)),
            Arm((x, -60, 160), poses.OPEN, 180 - heading_deg, build=upper, shoulder_mm=(-200, -600, 330)),
        ]
        assert sorted(hand.fingers for hand in watch.see(arms, 2).hands) == [2, 5]


def test_forearms_that_touch_along_their_length_are_two_hands(bench):
    arms = [Arm((115, -100, 80), poses.POINT, 93, left=True), Arm((205, -100, 80), poses.FIST, 87)]
    message = Watch(bench).see(arms, 5)
    assert [nearest(message, arm).fingers for arm in arms] == [1, 0]


def test_both_hands_of_a_player_have_that_seat(bench):
    watch = Watch(bench)
    x, y = watch.table.seats[1].position_mm
    arms = [Arm((x + 115 * side, y, 100), poses.OPEN, 95 + 8 * side, left=side < 0) for side in (-1, 1)]
    message = watch.see([*arms, Body((x + 40, -700, 300))], 5)
    assert [(hand.seat, hand.fingers) for hand in message.hands] == [(2, 5), (2, 5)]


def test_a_hand_belongs_to_the_seat_that_its_arm_comes_from(bench):
    arm = Arm((170, -120, 110), heading_deg=128, shoulder_mm=(600, -650, 300))
    assert [hand.seat for hand in Watch(bench).see([arm], 3).hands] == [1]


def test_elbows_that_rest_beside_the_table_are_no_hands(tmp_path):
    with Bench.of_graph("demo", Context(1, tmp_path)) as demo:
        demo.advance(11)
    y_mm = [hand.position_mm[1] for message in demo.sent("hands") for hand in message.hands]
    assert min(y_mm) > -540  # the table ends at -450


def test_a_large_hand_is_found_at_the_side_of_a_low_camera(bench):
    watch, build = Watch(bench, scene=Scene(Rig(1100.0))), Build(1.15, 1.12, "wide")
    arms = [Arm((-540, -150, 110), poses.FLAT, turn_deg, 0, 15, build=build) for turn_deg in range(40, 80, 8)]
    assert [len(watch.see([arm]).hands) for arm in arms] == [1] * len(arms)


def test_a_small_fist_held_high_is_not_lost_in_its_wide_sleeve(bench):
    watch, build = Watch(bench), Build(0.8, 1.05, "wide")
    for height_mm in range(220, 300, 4):
        arm = Arm((540, -160, height_mm), poses.FIST, 135, build=build, shoulder_mm=(720, -640, 230))
        assert nearest(watch.see([arm]), arm).fingers == 0


def test_an_elbow_that_sticks_out_does_not_give_a_hand_to_the_neighbour(bench):
    watch = Watch(bench)
    x, y = watch.table.seats[2].position_mm
    coming = [Arm((x - 30, at, 110), heading_deg=70) for at in np.linspace(-480, y, 12)]
    turning = [Arm((x - 30, y, 110), heading_deg=heading_deg) for heading_deg in np.linspace(70, 35, 8)]
    watch.film([arm] for arm in coming + turning)
    assert [hand.seat for hand in watch.see(turning[-1:], 30, fps=10).hands] == [3]


def test_a_hand_that_reaches_in_from_the_next_seat_keeps_that_seat(bench):
    watch = Watch(bench)
    path = np.linspace((-520, -470, 110), (*watch.table.seats[2].position_mm, 110), 15)
    arms = [Arm(tuple(palm_mm), heading_deg=42) for palm_mm in path.tolist()]
    watch.film([arm] for arm in arms)
    assert [hand.seat for hand in watch.see(arms[-1:], 30, fps=10).hands] == [4]


@pytest.mark.parametrize("build", [Build(), Build(size=0.72), Build(dark=True)], ids=str)
def test_a_head_leaning_in_is_a_body_and_no_hand(bench, build):
    watch = Watch(bench, scene=Scene(Rig(1700.0)))
    messages = watch.film([[Body((190, -640, 300), lean_mm=lean_mm, build=build)] for lean_mm in range(0, 330, 10)])
    assert not any(message.hands for message in messages)
    assert messages[0].bodies == [2]


def test_a_body_is_seen_though_only_its_lower_part_is_in_view(bench):
    assert Watch(bench).see([Body((190, -700, 300))], 2).bodies == [2]


def test_an_arm_that_lies_along_the_tables_edge_ends_in_a_hand(bench):
    watch = Watch(bench, scene=Scene(Rig(1760.0)))
    for y in range(-200, 100, 30):
        arm = Arm((725, y, 90), poses.POINT, 100, shoulder_mm=(900, -670, 400))
        assert [math.dist(hand.position_mm, arm.back_mm) < 40 for hand in watch.see([arm], 3).hands] == [True]


def test_a_finger_on_the_edge_is_found_beside_the_body_of_somebody_standing(bench):
    watch = Watch(bench, scene=Scene(Rig(1700.0)))
    for x in range(-200, 201, 50):
        arm = Arm((0, 0, 100), poses.POINT, 100, -33, shoulder_mm=(x + 130, -670, 550)).with_tip_at((x, -393))
        assert nearest(watch.see([arm, Body((x - 30, -670, 550), 100)], 3), arm).fingers == 1


def test_an_id_outlasts_a_short_drop_out_but_not_a_long_one(bench):
    watch = Watch(bench)
    arm, ids = watch.arm_at(2), []
    for missing in (0, 8, 45):
        watch.film([[]] * missing)
        ids += [hand.id for hand in watch.see([arm]).hands]
    assert ids[0] == ids[1] != ids[2]


def test_things_on_the_table_are_no_hands(bench):
    clutter = [things.glass((400, -380)), things.slab((-200, -200)), things.slab((100, 100), (220, 150, 30), 30)]
    assert not any(message.hands for message in Watch(bench).film([clutter] * 45))


@pytest.mark.parametrize("palm_mm", [(100, -150, 250), (100, -470, 60)], ids=["high", "beyond the edge"])
def test_the_steep_arm_of_somebody_standing_is_no_head(bench, palm_mm):
    arm = Arm(palm_mm, shoulder_mm=(100, palm_mm[1] - 330, 800))
    assert nearest(Watch(bench, scene=Scene(Rig(1700.0))).see([arm], 3), arm).fingers == 5
