"""The node and its graphs, as a user meets them."""

import itertools
import json
import math

import numpy as np
import pytest
from PIL import Image

from overhand.errors import UserError
from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.characters import Intent
from overhand_messages.controls import Key
from overhand_messages.glove import Glove, GloveVolume
from overhand_nodes.handshake.controllers import BUILT_IN_RULES
from overhand_nodes.handshake.trial import measure


def phases(frames):
    return [phase for phase, _ in itertools.groupby(frame.phase for frame in frames)]


def states(stage):
    return [news.state for news in stage.sent("interactions")]


def test_the_graph_greets_again_and_again_and_is_drawn_in_four_views(overhand, tmp_path):
    overhand("launch", "handshake", "--lockstep", "--duration", 13, "--record", "a.mcap", "--screenshot", "a.png")
    frames = [
        json.loads(line)["data"] for line in overhand("dump", "a.mcap", "--topic", "characters").stdout.splitlines()
    ]
    shakes = [list(run) for phase, run in itertools.groupby(frames, lambda frame: frame["phase"]) if phase == "shake"]
    assert len(shakes) == 2
    for frame in itertools.chain(*shakes):
        assert math.dist(*(character["grip_mm"] for character in frame["characters"])) < 5
    picture = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int)
    is_orange = (picture[..., 0] > 2 * picture[..., 2] + 20) & (picture[..., 0] > 1.8 * picture[..., 1])
    for view in (is_orange[:, :950], *np.array_split(is_orange[:, 970:], 3)):
        assert view.mean() > 0.003


@pytest.mark.parametrize(("answer", "ending"), [("decline", "declined"), ("ignore", "expired")])
def test_a_request_that_is_not_accepted_ends_with_the_hand_taken_back(bench, answer, ending):
    stage = bench("handshake", pause_s=None, second_answer=answer)
    stage.send("keys", Key("space"), at_s=0.2)
    stage.advance(5)
    frames = stage.sent("characters")
    assert states(stage) == ["requested", ending]
    assert phases(frames) == ["idle", "offer", "retreat", "idle"]
    assert measure(frames).jolt_mm < 4
    assert math.dist(frames[0].characters[0].grip_mm, frames[-1].characters[0].grip_mm) < 20


def test_a_script_can_ask_and_answer(bench):
    stage = bench("handshake", pause_s=None, first_answer="ignore")
    stage.send("intents", Intent(0, "ask", "pat"), at_s=0.1)
    stage.send("intents", Intent(1, "ask"), at_s=0.2)
    stage.send("intents", Intent(0, "accept"), at_s=2.5)
    stage.advance(1.5)
    assert states(stage) == ["begun", "done", "requested", "begun"]
    assert stage.sent("characters")[-1].phase == "shake"


def test_keys_move_turn_and_reset_the_chosen_character(bench):
    stage = bench("handshake", pause_s=None)
    for key in ("tab", "up", "q", "c"):
        stage.send("keys", Key(key))
    stage.advance(0.5)
    for key in ("up", "q"):
        stage.send("keys", Key(key, down=False))
    stage.advance(2)
    first, second = stage.sent("characters")[-1].characters
    assert (first.position_mm[1], second.controller) == (0, "ccd")
    assert (second.position_mm[1], second.heading_deg) == pytest.approx((235, 221), rel=0.05)
    stage.send("keys", Key("r"))
    stage.advance(2)
    assert stage.sent("characters")[-1].characters[1].position_mm[1] == pytest.approx(0, abs=1)


def test_traits_size_and_controller_change_mid_shake_without_a_jump(bench):
    stage = bench("handshake", pause_s=0.1)
    stage.advance(2.2)
    for name, value in {"first_dominance": 1.0, "second_scale": 0.9, "first_controller": "fuzzy"}.items():
        setattr(stage.node(), name, value)
        stage.node().retune(name)
    stage.advance(9)
    frames = stage.sent("characters")
    assert states(stage)[:6] == ["requested", "begun", "done"] * 2
    assert (frames[-1].characters[0].traits["dominance"], frames[-1].characters[0].controller) == (1, "fuzzy")
    assert measure(frames).gap_mm < 2
    assert measure(frames).jolt_mm < 4


def test_a_successor_carries_on_from_the_same_pose(bench):
    before, after = bench("handshake", pause_s=0.1), bench("handshake")
    before.advance(2.2)
    after.node().characters.latest = last = before.sent("characters")[-1]
    after.node().resume(crashed=True)
    after.advance(0.02)
    assert (last.phase, after.sent("characters")[0].phase) == ("shake", "retreat")
    assert math.dist(after.sent("characters")[0].characters[0].grip_mm, last.characters[0].grip_mm) < 3


def test_an_animators_rules_change_the_motion_and_a_stray_file_is_refused(bench, tmp_path):
    def elbow_deg(**params):
        stage = bench("handshake", pause_s=0, first_controller="fuzzy", **params)
        stage.advance(0.4)
        return stage.sent("characters")[-1].characters[0].angles_deg["elbow_flexion"]

    frozen = (BUILT_IN_RULES / "elbow.fcl").read_text().replace("_left;", "_left WITH 0;")
    (tmp_path / "Elbow_Flexion.FCL").write_text(frozen)
    assert elbow_deg(first_rules=tmp_path) < 23 < 30 < elbow_deg()
    (tmp_path / "elbwo.fcl").write_text(frozen)
    with pytest.raises(UserError, match=r"elbwo\.fcl controls no joint"):
        elbow_deg(first_rules=tmp_path)


@pytest.mark.parametrize("graph", ["handshake-glove-demo", "handshake-camera-demo"])
def test_the_dealer_shakes_the_users_hand(graph, tmp_path):
    with Bench.of_graph(graph, Context(1, tmp_path)) as stage:
        stage.advance(9)
        frames = stage.sent("characters")
    assert states(stage)[:3] == ["requested", "begun", "done"]
    assert measure(frames).gap_mm < 2
    assert np.ptp([frame.characters[1].grip_mm[2] for frame in frames if frame.phase == "shake"]) > 80


def test_the_dealer_waits_for_a_hand_and_lets_go_when_it_is_lost(bench):
    stage = bench("handshake", first_is_user=True, second_controller="fuzzy")
    stage.advance(2)
    assert states(stage) == []
    for _ in range(75):
        stage.send("glove", Glove(GloveVolume().position_mm((0.5, 0.3, 0.6))))
        stage.advance(1 / 30)
    stage.advance(2.5)
    assert phases(stage.sent("characters")) == ["idle", "offer", "approach", "shake", "retreat", "idle"]
    assert measure(stage.sent("characters")).jolt_mm < 7
