from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.handshake.arbiter import WILLING, Arbiter

PARTIES = ["tall", "short", "shy"]


def test_a_handshake_waits_for_consent_and_shows_each_the_other():
    arbiter = Arbiter(PARTIES)
    engagement = arbiter.ask("handshake", 0, 2, 0)
    arbiter.answer(0, accepts=True)
    assert engagement.state == "requested"
    arbiter.answer(2, accepts=True)
    arbiter.expire(100)
    assert engagement.state == "begun"
    assert [arbiter.partner_of(party) for party in range(3)] == ["shy", None, "tall"]


def test_a_request_expires_and_a_late_answer_changes_nothing():
    arbiter = Arbiter(PARTIES, patience_s=2)
    arbiter.ask("high_five", 0, 1, 10)
    arbiter.expire(11.9)
    assert arbiter.engagement_of(1)
    arbiter.expire(12)
    arbiter.answer(1, accepts=True)
    assert [news.state for news in arbiter.take_news()] == ["requested", "expired"]


def test_a_pat_needs_no_answer_and_a_bump_not_even_attention():
    arbiter = Arbiter(PARTIES)
    assert arbiter.ask("pat", 0, 1, 0).state == "begun"
    assert arbiter.ask("pat", 2, 1, 0).state == "busy"
    assert arbiter.ask("bump", 2, 1, 0).state == "done"


def test_two_who_ask_each_other_agree():
    arbiter = Arbiter(PARTIES)
    engagement = arbiter.ask("handshake", 0, 1, 0)
    assert arbiter.ask("handshake", 1, 0, 0) is engagement
    assert engagement.state == "begun"


@given(st.lists(st.tuples(st.sampled_from([*WILLING, "yes", "no", "end"]), st.permutations(range(3))), max_size=30))
def test_nobody_is_in_two_interactions_at_once(steps):
    arbiter, engagements = Arbiter(PARTIES), []
    for now_s, (does, (who, other, _)) in enumerate(steps):
        if does in WILLING:
            engagements.append(arbiter.ask(does, who, other, now_s))
        elif does != "end":
            arbiter.answer(who, accepts=does == "yes")
        elif engagement := arbiter.engagement_of(who):
            arbiter.end(engagement)
        arbiter.expire(now_s)
        running = {each for each in engagements if each.state in ("requested", "begun")}
        engaged = [party for each in running for party in (each.asker, each.partner)]
        assert len(engaged) == len(set(engaged))
