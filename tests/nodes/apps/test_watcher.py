from overhand_nodes.glove.script import move


def convergence_deg(state):
    return state["left_eye_deg"] - state["right_eye_deg"]


def test_the_eyes_follow_and_past_their_limit_the_head_turns(launch):
    user = launch("watcher")
    near_the_middle = user.do(move((0.2, 0, 0)))
    assert near_the_middle["head_deg"] == 0
    assert near_the_middle["left_eye_deg"] + near_the_middle["right_eye_deg"] > 15
    assert user.do(move((0.9, 0, 0)))["head_deg"] > 15
    assert user.do(move((-0.9, 0, 0)))["head_deg"] < -15


def test_the_eyes_converge_as_the_hand_nears(launch):
    user = launch("watcher")
    far = convergence_deg(user.do(move((0, 0, -0.9))))
    assert convergence_deg(user.do(move((0, 0, 0.9)))) > 2 * far > 0


def test_keys_do_as_well(launch):
    user = launch("watcher")
    assert convergence_deg(user.state) + 5 < convergence_deg(user.type("pageup pageup pageup"))
    assert user.type("left left left left")["head_deg"] < -10
