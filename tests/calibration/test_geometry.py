import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_calibration import homography, lens, polygons, seating
from overhand_calibration.geometry import TableGeometry
from overhand_messages import Camera
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import PERFECT
from overhand_nodes.simulator.things import slab

KINECT = Camera(365.456, 365.456, 254.878, 205.395, 0.0905474, -0.26819, 0.0950862, 0.001, -0.002)


def test_rays_agree_with_opencv_out_to_the_corners():
    rays = lens.ray_table(KINECT, (424, 512))[::47, ::73].reshape(-1, 3).astype(float)
    matrix = np.array([[KINECT.fx, 0, KINECT.cx], [0, KINECT.fy, KINECT.cy], [0, 0, 1]])
    coefficients = np.array([KINECT.k1, KINECT.k2, KINECT.p1, KINECT.p2, KINECT.k3])
    opencvs = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), matrix, coefficients)[0][:, 0]
    pixels = np.stack(np.meshgrid(np.arange(0, 512, 73), np.arange(0, 424, 47)), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(opencvs, pixels, atol=0.01)
    np.testing.assert_allclose(lens.project(KINECT, rays * 1234), pixels, atol=0.01)


def test_rays_are_finite_where_the_distortion_cannot_be_undone():
    assert np.abs(lens.ray_table(Camera(365, 365, 255, 205, 0.09, -0.27), (424, 512))).max() < 2


def test_heights_and_places_are_true_under_a_tilted_distorting_camera():
    rig = Rig(1200, 15, 30, 20, distortion=(0.09, -0.1))
    scene = Scene(rig, PERFECT)
    geometry = TableGeometry(scene.true_table())
    image = scene.render([slab((300, -100), (220, 150, 30))]).image_mm
    column, row = np.round(geometry.to_pixel((300, -100, 30))).astype(int)
    assert geometry.height_mm(image)[row, column] == pytest.approx(30, abs=1.5)
    assert geometry.to_table((column, row), image[row, column]) == pytest.approx((300, -100, 30), abs=3)
    assert geometry.on_plane(rig.pixel_of((-600, 400, 0))) == pytest.approx((-600, 400), abs=0.1)
    assert geometry.on_table[row, column]
    assert geometry.height_mm(image)[~geometry.on_table].max() < 2


@given(st.integers(0, 10_000))
def test_a_clipped_polygon_holds_the_points_that_both_held(seed):
    rng = np.random.default_rng(seed)
    one, other = (
        polygons.anticlockwise(cv2.convexHull(rng.uniform(-500, 500, (7, 2)).astype(np.float32))[:, 0].astype(float))
        for _ in range(2)
    )
    points = rng.uniform(-500, 500, (200, 2))
    in_both = (polygons.margin_mm(one, points) > 0) & (polygons.margin_mm(other, points) > 0)
    common = polygons.clip(one, polygons.sides(other))
    assert (in_both == (polygons.margin_mm(common, points) > 0)).all() if len(common) else not in_both.any()


@given(st.integers(0, 10_000), st.booleans())
def test_a_homography_takes_four_points_to_their_targets(seed, mirrored):
    corners = polygons.rectangle(-700, -400, 700, 400) + np.random.default_rng(seed).uniform(-150, 150, (4, 2))
    corners = corners[::-1] if mirrored else corners
    matrix = homography.fit(homography.PICTURE_CORNERS, corners)
    np.testing.assert_allclose(homography.apply(matrix, homography.PICTURE_CORNERS), corners, atol=1e-6)
    np.testing.assert_allclose(
        homography.apply(homography.invert(matrix), corners), homography.PICTURE_CORNERS, atol=1e-9
    )


def test_a_hand_belongs_to_the_seat_that_its_arm_comes_from():
    table = Scene().true_table()
    second, third = table.seats[1:3]
    over_third = np.add(third.position_mm, (60, 150))
    assert seating.seat_at(table, over_third) == 3
    assert seating.seat_of_arm(table, over_third, seating.body_mm(table, second)) == 2
    assert seating.seat_of_arm(table, over_third, seating.body_mm(table, third)) == 3
    assert seating.seat_of_arm(table, (0, 100), (0, 450)) is None
    assert seating.seat_at(table, table.dealer_mm, within_mm=200) is None
