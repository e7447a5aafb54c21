"""The simulated camera: its geometry and its faults."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from overhand_calibration.geometry import TableGeometry
from overhand_nodes.simulator.anatomy import Arm, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT, Faults
from overhand_nodes.simulator.things import SKIN, Thing, glass, slab

rigs = st.builds(
    Rig,
    height_mm=st.floats(800, 2000),
    tilt_deg=st.floats(0, 15),
    tilt_toward_deg=st.floats(0, 360),
    rotation_deg=st.floats(-180, 180),
    resolution=st.sampled_from([(256, 212), (320, 180)]),
    distortion=st.sampled_from([(0.0, 0.0), (0.09, -0.05)]),
)
ends = st.tuples(st.floats(-120, 120), st.floats(-120, 120), st.floats(50, 250), st.floats(12, 45))


def frames(scene, things=(), count=20, time_s=0.0):
    return np.array([scene.render(things, time_s).image_mm for _ in range(count)], float)


def distance_to_capsule(points, start, end):
    spheres = np.linspace(start, end, 200)
    return (np.linalg.norm(points[:, None] - spheres[:, :3], axis=2) - spheres[:, 3]).min(axis=1)


@settings(max_examples=25)
@given(rigs, ends, ends)
@example(Rig(), (0, 0, 200, 30), (1, 0, 50, 45))  # seen from its narrow end, as a torso is
@example(Rig(), (0, 0, 200, 45), (1, 0, 50, 30))
def test_every_pixel_lies_on_a_surface_and_no_part_of_a_shape_is_missed(rig, start, end):
    scene = Scene(rig, PERFECT)
    empty, image = scene.render().image_mm, scene.render([Thing(np.array([[*start, *end, SKIN]]))]).image_mm
    rows, columns = np.nonzero(image != empty)
    points = TableGeometry(scene.true_table()).to_table(np.stack([columns, rows], axis=1), image[rows, columns])
    assert abs(distance_to_capsule(points, start, end)).max() < 1
    for *centre, radius in np.linspace(start, end, 5):
        for offset in (0.25, 0, 0), (-0.25, 0, 0), (0, 0.25, 0), (0, -0.25, 0):
            column, row = np.round(rig.pixel_of(centre + radius * np.array(offset))).astype(int)
            if 0 <= row < image.shape[0] and 0 <= column < image.shape[1]:
                assert image[row, column] < empty[row, column]


@given(rigs, st.floats(-200, 200), st.floats(-200, 200))
def test_pixels_and_points_of_the_table_convert_both_ways(rig, x, y):
    assert rig.point_at(rig.pixel_of((x, y, 0))) == pytest.approx((x, y), abs=0.01)


def test_the_players_are_at_the_bottom_of_an_unmirrored_image_and_the_floor_surrounds_the_table():
    scene = Scene(faults=PERFECT)
    table, image = scene.true_table(), scene.render().image_mm
    assert table.seats[0].pixel[0] > table.seats[-1].pixel[0]
    assert table.seats[1].pixel[1] > table.dealer_pixel[1]
    assert (image[212, 256], image[5, 256]) == (1300, 2040)


def test_a_tilted_camera_keeps_its_height_and_looks_where_it_is_told():
    position = Rig(tilt_deg=15, tilt_toward_deg=90).camera_to_table[:3, 3]
    assert position == pytest.approx((0, -1300 * np.tan(np.radians(15)), 1300))


@pytest.mark.parametrize(("height_mm", "sigma_mm"), [(1000, 1.3), (2000, 1.7), (3000, 2.7)])
def test_noise_is_a_kinects_and_correlates_between_neighbours_but_not_frames(height_mm, sigma_mm):
    patch = frames(Scene(Rig(height_mm), Faults(holes=0)), count=40)[:, 192:232, 236:276]
    noise = patch - patch.mean(axis=0)
    assert noise.std() == pytest.approx(sigma_mm, rel=0.07)
    assert 0.35 < np.corrcoef(noise[..., 1:].ravel(), noise[..., :-1].ravel())[0, 1] < 0.6
    assert abs(np.corrcoef(noise[1:].ravel(), noise[:-1].ravel())[0, 1]) < 0.06


def test_readings_are_offset_and_drift_as_the_sensor_warms():
    scene = Scene(faults=Faults(holes=0, offset_mm=25, pattern_mm=0))
    cold, warm = (frames(scene, count=2, time_s=time_s)[:, 150:250, 200:300].mean() for time_s in (0, 3600))
    assert (cold, warm) == pytest.approx((1325, 1330), abs=0.2)


def test_corners_are_blind_and_edges_fly_or_drop_out():
    book = [slab((0, 0), (300, 200, 100))]
    exact, seen = Scene(faults=PERFECT).render(book).image_mm, frames(Scene(), book)
    assert not seen[:, :8, :8].any()
    beside = np.flatnonzero(exact[:212, 256] < 1290)[0] - 1
    rim = seen[:, beside, 240:270]
    assert 0.1 < (rim == 0).mean() < 0.3
    assert 0.1 < ((rim > 0) & (rim < 1290)).mean() < 0.4


def test_a_dark_sleeve_drops_out_while_its_hand_is_seen():
    scene, arm = Scene(), Arm((0, 100, 80), build=Build(sleeve="wide"))

    def lost(arm, point_mm):
        column, row = np.round(scene.rig.pixel_of(point_mm)).astype(int)
        return (frames(scene, [arm])[:, row - 3 : row + 4, column - 3 : column + 4] == 0).mean()

    dark, sleeve_mm = replace(arm, build=Build(sleeve="wide", dark=True)), np.mean(arm.joints_mm[:2], axis=0)
    assert lost(arm, sleeve_mm) < 0.02
    assert lost(dark, arm.back_mm) < 0.02
    assert lost(dark, sleeve_mm) > 0.5


def test_objects_have_their_heights():
    image = Scene(faults=PERFECT).render([slab((0, 0), (220, 150, 30)), glass((300, 0))]).image_mm
    assert image[212, 256] == pytest.approx(1270, abs=1)
    assert image[:, 320:].min() == pytest.approx(1190, abs=2)


def test_a_seed_repeats_its_frames():
    first, again, other = (frames(Scene(seed=seed), [Arm((0, 0, 90))], 2) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
