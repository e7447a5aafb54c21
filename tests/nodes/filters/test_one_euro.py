import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.filters import OneEuro


def test_reproduces_the_authors_ground_truth(reference_data):
    rows = np.genfromtxt(reference_data / "one-euro/groundTruth.csv", delimiter=",", names=True)
    smooth = OneEuro(min_cutoff_hz=1.0, beta=0.1, derivative_cutoff_hz=1.0)
    assert [smooth(row["noisy"], row["timestamp"]) for row in rows] == pytest.approx(rows["filtered"], abs=1e-4)


@given(st.lists(st.tuples(st.floats(-1e3, 1e3), st.floats(0, 1)), min_size=1, max_size=30))
def test_stays_within_its_input_and_treats_elements_as_numbers(samples):
    alone, together, time_s = OneEuro(1.0, 0.05), OneEuro(1.0, 0.05), 0.0
    values = [value for value, _ in samples]
    for value, step_s in samples:
        time_s += round(step_s, 3)
        filtered = alone(value, time_s)
        assert min(values) - 1e-9 <= filtered <= max(values) + 1e-9
        assert together(np.array([value, 7.0]), time_s) == pytest.approx([filtered, 7.0])


def test_refuses_a_cutoff_of_zero():
    with pytest.raises(ValueError, match="above zero"):
        OneEuro(min_cutoff_hz=0)
