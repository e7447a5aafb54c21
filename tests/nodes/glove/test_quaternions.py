import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.glove.quaternions import IDENTITY, Z, about, slerp


@given(st.floats(-170, 170), st.floats(0, 1), st.sampled_from([-1, 1]))
def test_slerp_turns_evenly_by_the_shorter_arc(angle_deg, share, sign):
    end = tuple(sign * part for part in about(Z, angle_deg))
    assert slerp(IDENTITY, end, share) == pytest.approx(about(Z, angle_deg * share), abs=1e-5)
