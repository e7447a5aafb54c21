"""What real cameras get wrong must not change what the players' gestures do."""

import numpy as np
import pytest

from benchmarks.gestures import perform
from benchmarks.simulated_table import simulated_table
from overhand_messages.gestures import ACTION_OF
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.sensor import Faults


@pytest.mark.parametrize(
    "faults",
    [Faults(offset_mm=30), Faults(drift_mm=8, warm_up_s=8), Faults(drift_mm=-8, warm_up_s=8), Faults(holes=0.03)],
    ids=["offset", "drift away", "drift nearer", "holes"],
)
def test_every_gesture_gives_its_action_on_the_first_scan(faults):
    with simulated_table(Rig(), seed=0, faults=faults) as table:
        cases = list(perform(table, 3, np.random.default_rng(0)))
        assert len(table.bench.sent("table")) == 1
    assert [case.actions for case in cases] == [[ACTION_OF[case.gesture]] for case in cases]
