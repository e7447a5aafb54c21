import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overhand_calibration import homography, polygons
from overhand_calibration.projector_fit import TARGETS, BadFit, Survey, picture_from_pairs
from overhand_nodes.setup.simulated_projector import SimulatedProjector

TABLE = polygons.rectangle(-700, -400, 700, 400)


def survey(projector, miss_mm):
    """`miss_mm(number)` is how far each touch is off, or None to skip the target."""
    survey, truth, shown_mm = Survey(TABLE, TABLE), projector.picture_to_table, []
    while survey.target is not None:
        shown_mm.append(homography.apply(truth, survey.target))
        miss = miss_mm(survey.done)
        survey.skip() if miss is None else survey.touch(shown_mm[-1] + miss)
    return survey.result(), np.array(shown_mm)


def worst_mm(projector, fit):
    truth = projector.picture_to_table
    lit_mm = polygons.anticlockwise(homography.apply(truth, homography.PICTURE_CORNERS))
    corners_mm = polygons.clip(TABLE, polygons.sides(lit_mm))
    drawn_at = homography.apply(homography.fit(fit.picture_mm, homography.PICTURE_CORNERS), corners_mm)
    return np.linalg.norm(homography.apply(truth, drawn_at) - corners_mm, axis=1).max()


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(0, TARGETS - 1), st.booleans())
def test_any_picture_is_fitted_despite_a_bad_touch(seed, bad, mirrored):
    rng = np.random.default_rng(seed)
    width_mm, rotation_deg, keystone_deg, toward_deg = rng.uniform((900, 0, 0, 0), (2000, 360, 25, 360))
    projector = SimulatedProjector(width_mm, (0, 0), rotation_deg, keystone_deg, toward_deg, mirrored)
    slip_mm = rng.uniform(20, 200) * rng.choice((-1, 1), 2)
    fit, shown_mm = survey(projector, lambda number: rng.normal(0, 1, 2) + slip_mm * (number == bad))
    assert fit.rejected == 1
    assert worst_mm(projector, fit) < 5
    assert 0.3 < fit.error_mm < 4
    assert polygons.margin_mm(TABLE, shown_mm[5:]).min() > -55, "targets stay on the table"


def test_a_few_targets_may_be_skipped():
    projector = SimulatedProjector(keystone_deg=10)
    fit, _ = survey(projector, lambda number: None if number in (1, 6, 10, 15) else (0, 0))
    assert worst_mm(projector, fit) < 0.01


@pytest.mark.parametrize("slip_mm", [None, (60, 0)], ids=["skipped", "missed"])
def test_a_corner_that_gave_no_good_touch_gets_more_of_the_checks(slip_mm):
    def checks_by_the_corner(miss_mm):
        _, shown_mm = survey(SimulatedProjector(1800), lambda number: miss_mm if number == 10 else (0, 0))
        return np.count_nonzero(np.linalg.norm(shown_mm[12:] - shown_mm[10], axis=1) < 200)

    assert checks_by_the_corner(slip_mm) > checks_by_the_corner((0, 0))


def test_a_fit_strays_as_far_as_predicted():
    rng, truth = np.random.default_rng(0), SimulatedProjector(keystone_deg=20).picture_to_table
    targets, corners = rng.uniform(0.1, 0.9, (12, 2)), homography.PICTURE_CORNERS
    fits = [homography.fit(targets, rng.normal(homography.apply(truth, targets))) for _ in range(400)]
    strays_mm = np.array([homography.apply(fit, corners) for fit in fits]) - homography.apply(truth, corners)
    assert np.sqrt((strays_mm**2).mean(axis=(0, 2))) == pytest.approx(
        homography.deviations(truth, targets[1:], targets[:1], corners)[0], 0.15
    )


@pytest.mark.parametrize(
    ("miss_mm", "reason"),
    [
        (lambda number: None, "only 0 of"),
        (lambda number: None if number > 11 else (0, 0), "only 12 of 20"),
        (lambda number: np.random.default_rng(number).normal(0, 12, 2), "misses by"),
        (lambda number: (25, 0) if number > 11 else (0, 0), "misses by"),
    ],
    ids=["all skipped", "never checked", "careless", "knocked before the check"],
)
def test_a_bad_fit_is_refused_with_the_reason(miss_mm, reason):
    with pytest.raises(BadFit, match=reason):
        survey(SimulatedProjector(), miss_mm)


@pytest.mark.parametrize("spread_mm", [0, 3, 400])
@pytest.mark.parametrize("seed", range(5))
def test_touches_that_ignore_the_targets_give_no_fit(spread_mm, seed):
    survey, rng = Survey(TABLE, TABLE), np.random.default_rng(seed)
    while survey.target is not None:
        survey.touch(rng.uniform(-spread_mm, spread_mm, 2))
    with pytest.raises(BadFit):
        survey.result()


@pytest.mark.parametrize("marks", [homography.PICTURE_CORNERS[[0, 2, 1, 3]], np.full((4, 2), 0.5)])
def test_crossed_or_heaped_corners_are_refused(marks):
    with pytest.raises(BadFit):
        picture_from_pairs(marks, TABLE)
