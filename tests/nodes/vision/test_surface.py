import logging

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from overhand_messages import Depth
from overhand_nodes.simulator import poses, things
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Faults
from tests.nodes.vision.helpers import Watch, finger_at, nearest

SLOW_FPS = 10  # the model goes by time, so fewer frames will do


@pytest.mark.parametrize("drift_mm", [-12.0, 12.0])
def test_a_node_that_starts_late_needs_only_the_table(bench, drift_mm):
    watch = Watch(bench, scene=Scene(faults=Faults(drift_mm=drift_mm)))
    watch.time_s = 3600.0
    message = watch.see([finger_at((200, -150)), finger_at((-200, -150), 15)])
    assert len(message.hands) == 2
    assert [touch.position_mm for touch in message.touches] == [pytest.approx((200, -150), abs=5)]


def test_a_resting_hand_is_never_absorbed(bench):
    watch = Watch(bench)
    arm = watch.arm_at(2, poses.OPEN, 0.0)
    first, last = watch.see([arm], 3), watch.see([arm], 60 * SLOW_FPS, SLOW_FPS)
    assert [(hand.id, hand.fingers) for hand in last.hands] == [(first.hands[0].id, 5)]


def test_a_book_is_taken_in_and_given_up(bench):
    watch = Watch(bench)
    arm = watch.arm_at(2, poses.V, 70.0)
    x, y, _ = arm.palm_mm
    book = things.slab((x, y + 70), (220, 150, 30))
    watch.see([book], 3 * SLOW_FPS, SLOW_FPS)
    assert nearest(watch.see([book, arm], 3), arm).shape == "vee"
    watch.see([], 2 * SLOW_FPS, SLOW_FPS)
    message = watch.see([finger_at((x, y + 90))], 3)
    assert [touch.position_mm for touch in message.touches] == [pytest.approx((x, y + 90), abs=5)]


@pytest.mark.parametrize("node", ["vision", "convexity"])
@pytest.mark.parametrize("fault", ["all zero", "covered", "resolution"])
def test_a_fault_gets_one_warning_and_vision_recovers(bench, caplog, node, fault):
    watch = Watch(bench, node)
    arm = watch.arm_at(2, poses.V)
    good = watch.scene.render([arm])
    frame = {
        "all zero": Depth(np.zeros_like(good.image_mm), good.camera),
        "covered": Depth(np.random.default_rng(0).integers(0, 90, good.image_mm.shape, np.uint16), good.camera),
        "resolution": Scene(Rig(resolution=(640, 480))).render([arm]),
    }[fault]
    watch.feed(good)
    with caplog.at_level(logging.WARNING):
        during = [watch.feed(frame, SLOW_FPS) for _ in range(30)]
        after = watch.feed(frame if fault == "resolution" else good)
    assert [fault in record.message for record in caplog.records] == [True]
    assert all(len(message.hands) == (fault == "resolution") for message in during)
    assert nearest(after, arm).fingers == 2


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (53, 64), (424, 512)], ids=str)
def test_vision_recovers_from_senseless_frames_of_any_size(bench, shape):
    watch, rng = Watch(bench), np.random.default_rng(0)
    for _ in range(3):
        watch.feed(Depth(rng.integers(600, 1500, shape, np.uint16), watch.table.camera))
    arm = watch.arm_at(2, poses.V)
    assert nearest(watch.see([arm], 5), arm).fingers == 2


def test_frames_before_the_table_get_empty_messages(bench):
    node = bench("vision")
    node.send("depth", Scene().render())
    assert [message.hands for message in node.sent("hands")] == [[]]


def test_a_real_sensors_noise_is_no_hand_and_no_touch(bench, reference_data):
    """What varies in a real room's frames, holes and edges included, is laid over a table."""
    room = np.array([cv2.imread(str(path), -1) for path in sorted(reference_data.glob("kinect2-room/*.png"))], float)
    seen = np.ma.masked_equal(room, 0)
    noise = (seen - np.ma.median(seen, axis=0)).filled(0)
    rig = Rig()
    frames = np.where(room > 0, np.clip(rig.empty_depth_mm() + noise, 0, 8000), 0).round().astype(np.uint16)
    scanned = np.ma.masked_equal(frames[:10], 0)
    table = replace(
        Scene(rig).true_table(),
        camera_to_table=rig.camera_to_table,
        surface_mm=np.ma.median(scanned, axis=0).filled(0).astype(np.float32),
        noise_mm=np.maximum(scanned.std(axis=0).filled(0), 1).astype(np.float32),
    )
    watch = Watch(bench, table=table)
    messages = [watch.feed(Depth(frame, rig.camera)) for frame in [*frames] * 5]
    assert not any(message.hands or message.touches for message in messages)
