"""From drawn targets, through depth frames and vision, to a calibration."""

import pytest

from benchmarks.calibration import calibrate, random_rig


@pytest.mark.parametrize("seed", [1, 24])
def test_a_simulated_user_calibrates_a_random_rig(seed):
    result = calibrate(seed, random_rig(seed))
    assert result["saved"]
    assert result["seconds"] < 60  # on the simulated clock
    assert result["mean_mm"] < 3
    assert result["worst_mm"] < 6
