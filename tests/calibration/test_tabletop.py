from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overhand_calibration import polygons
from overhand_calibration.advice import advise
from overhand_calibration.arrangement import arrange
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.stored import Calibration
from overhand_calibration.surface import measure_surface
from overhand_calibration.tabletop import NoTable, find_tabletop
from overhand_nodes.simulator.anatomy import Arm, Body
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Faults
from overhand_nodes.simulator.things import glass, slab
from tests.calibration.scenes import scan, seats_of, surface_of, truly


def extent(rig, table):
    outline = truly(rig, table, table.outline_mm)
    return [*outline.min(axis=0), *outline.max(axis=0)]


def redrawn(surface, depth_mm):
    surface = replace(surface, depth_mm=depth_mm.astype(np.float32))
    return arrange(surface, find_tabletop(surface), Calibration())


@settings(max_examples=25)
@given(st.integers(0, 10_000))
def test_seats_lie_well_inside_any_table_and_in_view(seed):
    rng = np.random.default_rng(seed)
    height, tilt, toward, turn, width, depth = rng.uniform((800, 0, 0, -40, 800, 600), (2000, 15, 360, 40, 2200, 1100))
    resolution = [(512, 424), (320, 240), (848, 480)][rng.integers(3)]
    rig = Rig(height, tilt, toward, turn, (0, 0), resolution, 70, (0.05, 0), (width, depth))
    table = scan(rig)
    assert table.distance_mm == pytest.approx(height / np.cos(np.radians(tilt)), abs=6)
    seats, dealer = seats_of(rig, table), rig.point_at(table.dealer_pixel)
    assert (np.abs(seats) <= (width / 2 - 100, depth / 2 - 100)).all()
    assert (np.abs(dealer) <= (width / 2, depth / 2)).all()
    assert (np.diff(seats[:, 0]) < -200).all(), "seat 1 is on the right"
    assert (np.linalg.norm(seats - dealer, axis=1) > 150).all()
    for x, y in seats:
        assert all(0 < at < size for at, size in zip(rig.pixel_of((x, y, 200)), resolution, strict=True))


@pytest.mark.parametrize(
    "rig",
    [
        Rig(),
        Rig(2000, 15, 200, 30),
        Rig(1400, 15, 0, -10, resolution=(1280, 720), field_of_view_deg=87),
        Rig(1500, resolution=(160, 120)),
        Rig(2000, aim_mm=(300, 550), floor_mm=400),
    ],
)
def test_a_table_in_view_is_measured_and_seats_four(rig):
    table = scan(rig)
    assert extent(rig, table) == pytest.approx([-750, -450, 750, 450], abs=2.5 * rig.height_mm / rig.camera.fx + 3)
    seats = seats_of(rig, table)
    assert len(seats) == 4
    assert seats[0] * (-1, 1) == pytest.approx(seats[3], abs=25)
    assert seats[0, 1] > seats[1, 1] + 30, "they sit on an arc"
    assert (np.abs(seats) <= (750 - 160, 450 - 160)).all()


@pytest.mark.parametrize(("width", "seats"), [(500, 1), (800, 2), (1100, 3), (1500, 4), (2200, 4)])
def test_the_seats_follow_the_width(width, seats):
    assert len(scan(Rig(1900, table_mm=(width, 700))).seats) == seats


@pytest.mark.parametrize(("height", "seats"), [(800, 3), (1000, 4), (1200, 4)])
def test_a_low_camera_still_sees_a_sweep_at_the_outer_seats(height, seats):
    rig = Rig(height)
    places = seats_of(rig, scan(rig))
    assert len(places) == seats
    assert rig.pixel_of((places[0, 0] + 160, places[0, 1], 130))[0] < 512


def test_a_table_larger_than_the_view_is_used_as_far_as_it_is_seen():
    rig = Rig(1100, 10, table_mm=(4000, 3000))
    table = scan(rig)
    assert polygons.area_mm2(table.play_area_mm) > 0.9 * polygons.area_mm2(TableGeometry(table).view_mm((424, 512)))
    assert len(table.seats) >= 3


def test_a_table_at_the_edge_of_the_view_is_not_passed_over_for_the_floor():
    table = scan(Rig(1500, 10, aim_mm=(300, 700), resolution=(848, 480), field_of_view_deg=87))
    assert table.camera_to_table[2, 3] == pytest.approx(1500, abs=10)


def test_clutter_and_people_change_nothing():
    rig = Rig(1500, 8)
    things = [
        slab((0, 0), (450, 380, 120)),
        slab((-500, 200), (220, 150, 30)),
        glass((450, -200)),
        Arm((200, -300, 30)),
        Arm((-200, -560, 0)),
        Body((-450, -620, 300), 90, 150),
    ]
    table = scan(rig, things)
    assert table.distance_mm == pytest.approx(scan(rig).distance_mm, abs=3)
    assert extent(rig, table) == pytest.approx([-750, -450, 750, 450], abs=15)


def test_a_constant_offset_and_holes_leave_the_seats_in_place():
    rig, faults = Rig(), Faults(offset_mm=30, holes=0.05)
    surface = surface_of(rig, faults=faults)
    depth_mm = surface.depth_mm.copy()
    depth_mm[170:260, 200:320] = 0  # a shiny patch
    depth_mm[depth_mm > 1500] = 0  # a dark floor
    np.testing.assert_allclose(seats_of(rig, redrawn(surface, depth_mm)), seats_of(rig, scan(rig)), atol=12)


def test_seats_follow_a_round_table():
    rig = Rig(1700, table_mm=(1500, 1500))
    surface = surface_of(rig)
    beyond = np.hypot(*rig.rays) * 1700 > 750
    seats = seats_of(rig, redrawn(surface, np.where(beyond, 2440, surface.depth_mm)))
    assert len(seats) == 4
    assert (np.hypot(*seats.T) < 650).all()
    assert (seats[:, 1] < 0).all()


def test_a_second_table_is_left_out_until_it_is_pointed_at():
    rig = Rig(2000, table_mm=(1000, 700))
    one, other = surface_of(rig), surface_of(replace(rig, aim_mm=(0, -850), table_mm=(1400, 500)))
    surface = replace(one, depth_mm=np.minimum(one.depth_mm, other.depth_mm))
    assert np.ptp(find_tabletop(surface).outline_mm, axis=0) == pytest.approx((1000, 700), abs=20)
    pointed = find_tabletop(surface, rig.pixel_of((0, 850, 0)))
    assert np.ptp(pointed.outline_mm, axis=0) == pytest.approx((1400, 500), abs=20)


@pytest.mark.parametrize(("rotation", "side"), [(90, "left"), (180, "top"), (-90, "right")])
def test_the_players_can_sit_at_any_side_of_the_image(rotation, side):
    rig = Rig(1700, rotation_deg=rotation)
    column, row = np.subtract(rig.pixel_of((0, -400, 0)), (256, 212))
    assert {"left": column < -50, "right": column > 50, "top": row < -50}[side]
    np.testing.assert_allclose(seats_of(rig, scan(rig, side=side)), seats_of(Rig(), scan()), atol=15)


@pytest.mark.parametrize(
    ("rig", "reason"),
    [
        (Rig(3200), "3.2 m from the camera"),
        (Rig(1200, 52, table_mm=(9000, 9000)), "tilted by 52°"),
        (Rig(table_mm=(1500, 240)), "only 1.* by 2.. mm"),
    ],
)
def test_it_says_why_it_sees_no_table(rig, reason):
    with pytest.raises(NoTable, match=reason):
        scan(rig)


@pytest.mark.parametrize("shape", [(424, 512), (3, 2), (1, 1), (40, 700)])
def test_noise_is_no_table(shape):
    frames = list(np.random.default_rng(0).integers(0, 65536, (3, *shape), dtype=np.uint16))
    with pytest.raises(NoTable):
        find_tabletop(measure_surface(Rig().camera, frames))


def test_the_surface_has_the_sensors_noise_and_none_of_a_passing_hand():
    scene = Scene(faults=Faults(noise=2))
    frames = [scene.render([Arm((-600 + 150 * i, -100, 80))] * (i < 8)).image_mm for i in range(16)]
    surface, truth = measure_surface(scene.rig.camera, frames), scene.true_table()
    middle = np.s_[120:300, 80:430]
    assert np.abs(surface.depth_mm - truth.surface_mm)[middle].max() < 8
    assert np.median(surface.noise_mm[middle] / truth.noise_mm[middle]) == pytest.approx(1, abs=0.15)
    assert measure_surface(scene.rig.camera, frames[-1:] * 16).noise_mm.min() >= 0.8


@pytest.mark.parametrize(
    ("rig", "things", "topic", "words"),
    [
        (Rig(aim_mm=(400, 0)), [], "position", "to the players' left"),
        (Rig(aim_mm=(0, -400)), [], "position", "toward the dealer"),
        (Rig(950), [], "size", "larger than the view"),
        (Rig(2000, table_mm=(1000, 700)), [], "size", "Lower the camera"),
        (Rig(1400, rotation_deg=12), [], "rotation", "12° clockwise"),
        (Rig(1200, rotation_deg=90), [], "rotation", "a quarter turn"),
        (Rig(1300, 14), [], "tilt", "14°"),
        (Rig(), [slab((0, 0), (200, 150, 20)), glass((300, 0))], "clutter", "2 things"),
    ],
)
def test_advice_names_what_is_wrong_and_nothing_else(rig, things, topic, words):
    advice = advise(TableGeometry(scan(rig, things)), Scene(rig).render(things).image_mm)
    texts = {item.topic: item.text for item in advice if item.topic != "projector"}
    assert list(texts) == [topic]
    assert words in texts[topic]


def test_advice_names_a_seat_at_which_the_table_gives_no_depth():
    surface = surface_of()
    column, row = np.round(scan().seats[1].pixel).astype(int)
    surface.depth_mm[row - 18 : row + 18, column - 18 : column + 18] = 0
    table = arrange(surface, find_tabletop(surface), Calibration())
    advice = {item.topic: item.text for item in advise(TableGeometry(table), Scene().render().image_mm)}
    assert "no depth at seat 2." in advice["holes"]
