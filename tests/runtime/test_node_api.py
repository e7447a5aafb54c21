"""Nodes as people write them, rightly and wrongly."""

import enum

import numpy as np
import pytest

from overhand import Node, Output, UserError
from overhand.plan import Options, plan_launch
from tests.runtime.toys import Count, Frame, Glance, Sum

HEAD = """
import dataclasses, enum, sys
from pathlib import Path
from overhand import *
from toys import Count, Frame
"""


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("class N(Node):\n async def on_counts(self, m: Count): ...", "no `async`"),
        ("class N(Node):\n def on_counts(self, m): ...", "annotated with a Message type"),
        ("class N(Node):\n out = Output[Count]", "with a colon"),
        ("class N(Node):\n role: Role = Role.OUTPUT", "drop its annotation"),
        ("class N(Node):\n seen: list[int] = dataclasses.field(default_factory=list)", "default directly"),
        ("@dataclasses.dataclass\nclass N(Node):\n out: Output[Count]", "not @dataclass"),
        ("class N(Node):\n hz: float = 0\n @every(hz='hz')\n def tick(self): ...", "above zero"),
        ("class M(Message):\n delivery: Delivery = Delivery.LATCHED\nclass N(Node):\n out: Output[M]", "no annotation"),
        ("class M(Message):\n where: Path\nclass N(Node):\n out: Output[M]", "cannot hold"),
        ("class N(Node):\n def check_parameters(self): 1 / 0", "ZeroDivisionError"),
        ("class N(Node):\n @only_while('on')\n def on_counts(self, m: Count): ...", "for newest-only topics"),
        ("class N(Node):\n @only_while('on')\n def on_frames(self, m: Frame): ...", "does not define"),
        ("sys.exit(0)", "mine.py:6 cannot be imported"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused(tmp_path, monkeypatch, body, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(HEAD + body)
    with pytest.raises(UserError, match=said):
        plan_launch("chain.yaml", Options(use=["sum=mine.py:N"]))


@pytest.mark.parametrize("method", ["def on_counts(self, m: Count): sys.exit()", "def teardown(self): 1 / 0"])
def test_lockstep_names_the_node_that_failed(overhand, tmp_path, method):
    (tmp_path / "mine.py").write_text(f"{HEAD}class N(Node):\n {method}")
    done = overhand("launch", "chain.yaml", "--use", "sum=mine.py:N", "--lockstep", "--duration", 0.1, status=1)
    assert "'sum' crashed" in done.stderr


def test_in_one_process_each_node_file_imports_its_own_neighbour_even_late(overhand, tmp_path):
    for name in "pq":
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"NAME = {name!r}")
        late = " def setup(self):\n  import helper; self.log.info(helper.NAME)\n"
        (tmp_path / name / "n.py").write_text(f"from overhand import *\nclass N(Node):\n{late}")
    (tmp_path / "pq.yaml").write_text("nodes: {p: {use: 'p/n.py:N'}, q: {use: 'q/n.py:N'}}")
    assert overhand("launch", "pq.yaml", "--lockstep").stdout == "[p] p\n[q] q\n"


def test_an_override_keeps_its_timer(bench):
    class Quiet(Sum):
        def tick(self):
            self.ticks.send(Count(-1))

    node = bench(Quiet)
    node.advance(1)
    assert node.sent("ticks") == [Count(-1)] * 3


def test_a_switched_input_is_handled_only_while_it_is_on(bench):
    node = bench(Glance)
    for number, looking in enumerate([False, True, False]):
        node.node().looking = looking
        node.send("frames", Frame(number, np.zeros(1, np.uint16)))
    assert node.sent("seen") == [Count(1)]


class Speed(enum.Enum):
    SLOW = enum.auto()
    FAST = enum.auto()


class Parameters(Node):
    speed: Speed = Speed.SLOW
    seen: list[int] = []
    out: Output[Count]


def test_parameters_get_their_types_and_their_own_defaults(bench, tmp_path, monkeypatch):
    first, second = bench(Parameters, speed=Speed.FAST).node(), bench(Parameters).node()
    first.seen.append(1)
    assert (first.speed, second.seen) == (Speed.FAST, [])
    monkeypatch.chdir(tmp_path)
    plan = plan_launch("chain.yaml", Options(use=[f"sum={__file__}:Parameters"], set=["sum.speed=Fast"]))
    assert plan.graph.nodes["sum"].spec.params == {"speed": Speed.FAST.value}
