import json
import logging
import shutil
from dataclasses import replace

import numpy as np
import pytest

from overhand.errors import Fatal
from overhand_calibration import homography, polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.stored import check_calibration, load_calibration
from overhand_messages import Depth
from overhand_messages.game import CardHand, Game, GameSeat
from overhand_messages.table import Corrections, TableChange
from overhand_nodes.scanner.node import Scanner
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm, Body, Build
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.simulator.sensor import Faults
from overhand_nodes.simulator.things import slab
from tests.calibration.scenes import seats_of, truly

RIG = Rig(1500)
SLID = replace(RIG, aim_mm=(60, 0))
PICTURE = [(-700.0, 400.0), (700.0, 420.0), (720.0, -430.0), (-710.0, -400.0)]
PLAYERS = [thing for x in (-520, -180, 180, 520) for thing in (Arm((x, -220, 25)), Body((x, -640, 300), 90, 200))]


class Table:
    """A scanner under a camera."""

    def __init__(self, bench):
        self.bench, self.time_s = bench(Scanner), 0.0

    def see(self, rig=RIG, things=(), seconds=1.0, faults=None, fps=20):
        scene = Scene(rig, faults)
        frames = [scene.render(things) for _ in range(5)]
        return self.feed([frames[index % 5] for index in range(round(seconds * fps))], fps)

    def feed(self, frames, fps=30):
        for frame in frames:
            self.time_s += 1 / fps
            self.bench.send("depth", frame, at_s=self.time_s)
        return self

    def change(self, **fields):
        self.bench.send("table_changes", TableChange(**fields))
        return self

    @property
    def tables(self):
        return self.bench.sent("table")

    @property
    def latest(self):
        return self.tables[-1]


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def chairs(rig):
    """Furniture that stays where it is in the room, wherever the table is."""
    x, y = rig.aim_mm
    return [slab((x + 1000, y + 700), (500, 500, 200)), slab((x - 900, y + 750), (500, 400, 200))]


def test_a_scene_that_never_keeps_still_is_scanned_by_the_45th_frame(bench):
    scene = Scene(RIG)
    table = Table(bench).feed(scene.render([Arm((-600 + 27 * frame, -100, 150))]) for frame in range(45))
    assert [len(each.seats) for each in table.tables] == [4]


@pytest.mark.parametrize("reading", [0, 60], ids=["zeros", "covered"])
def test_a_blind_start_gives_one_warning_and_then_a_table(bench, caplog, reading):
    table = Table(bench).feed([Depth(np.full((424, 512), reading, np.uint16), RIG.camera)] * 90)
    assert "lens is covered" in table.bench.sent("scan_status")[-1].problem
    assert table.see().latest.distance_mm == pytest.approx(1500, abs=6)
    assert len(warnings(caplog)) == 1
    assert not table.bench.sent("scan_status")[-1].problem


def test_a_covered_lens_leaves_the_table_as_it_was(bench):
    table = Table(bench).see().feed([Depth(np.zeros((424, 512), np.uint16), RIG.camera)] * 150).see(seconds=4)
    assert len(table.tables) == 1


def test_with_no_table_it_says_why_once_and_keeps_looking(bench, caplog):
    table = Table(bench).see(Rig(3200), seconds=4)
    assert not table.tables
    assert len(table.see(seconds=4).latest.seats) == 4
    assert [text.split(",")[0] for text in warnings(caplog)] == [
        "No table is seen: the surface in view is 3.2 m from the camera"
    ]


def test_a_new_resolution_is_scanned_and_keeps_the_calibration(bench):
    small = replace(RIG, resolution=(320, 264))
    table = Table(bench).see().change(picture_mm=PICTURE).see(small)
    assert (table.latest.surface_mm.shape, table.latest.projector) == ((264, 320), "good")
    np.testing.assert_allclose(seats_of(small, table.latest), seats_of(RIG, table.tables[1]), atol=12)


@pytest.mark.parametrize(
    "moved",
    [
        replace(RIG, aim_mm=(20, 0)),
        replace(RIG, aim_mm=(0, 200)),
        replace(RIG, rotation_deg=3),
        replace(RIG, tilt_deg=2),
        replace(RIG, height_mm=1470),
        replace(RIG, height_mm=1300),
        replace(RIG, height_mm=1700),
    ],
)
def test_a_move_is_scanned_again_with_the_players_there_and_the_corrections_kept(bench, moved):
    table = Table(bench).see().change(corrections=Corrections(seats=3, dealer_shift_mm=(100.0, 0.0)))
    before = seats_of(RIG, table.latest)
    after = table.see(moved, PLAYERS, seconds=6).latest
    assert [each.scan for each in table.tables] == [1, 1, 2]
    np.testing.assert_allclose(seats_of(moved, after), before, atol=15)
    assert moved.point_at(after.dealer_pixel)[0] == pytest.approx(100, abs=15)
    geometry = TableGeometry(after)
    assert np.abs(geometry.background_mm - geometry.plane_mm)[geometry.on_table].mean() < 1.5, (
        "no arm is in the surface"
    )


def test_an_edge_that_people_hid_is_found_when_they_leave(bench):
    rig = replace(RIG, aim_mm=(0, -300))
    table = Table(bench).see(rig, PLAYERS).see(rig, seconds=4)
    hidden, whole = (np.ptp(each.outline_mm, axis=0)[1] for each in table.tables)
    assert hidden < 870 < whole


def test_a_tilt_is_noticed_on_a_table_that_fills_the_view(bench):
    rig = Rig(table_mm=(5000, 5000))
    assert Table(bench).see(rig).see(replace(rig, tilt_deg=1), seconds=4).latest.scan == 2


def test_a_move_waits_for_the_end_of_the_round(bench):
    table = Table(bench).see()
    table.bench.send("game", Game(phase="betting", seats=[GameSeat(1, hands=[CardHand()])]))
    table.see(SLID, seconds=4).bench.send("game", Game(phase="playing"))
    assert len(table.see(SLID, seconds=2).tables) == 1
    table.bench.send("game", Game(phase="results"))
    assert len(table.see(SLID).tables) == 2


@pytest.mark.parametrize(
    "things",
    [
        PLAYERS,
        [Arm((x, -560, 0), poses.FLAT, build=Build(dark=True, sleeve="wide")) for x in range(-700, 701, 200)],
        [Arm((x, -520, 0), poses.FLAT, 0) for x in range(-600, 701, 300)],
        [Body((0, -150, 900), 90, 200)],
        [slab((0, 0), (1300, 800, 150))],
    ],
    ids=["players", "hands beside the edge", "forearms along the edge", "a head under the lens", "a coat"],
)
def test_people_and_drift_are_no_move(bench, things):
    table = Table(bench).see().see(things=things, seconds=5, faults=Faults(offset_mm=3 + 8))
    assert len(table.tables) == 1


def test_what_is_taken_off_the_table_is_no_move(bench):
    assert len(Table(bench).see(things=[slab((0, 0), (700, 500, 80))]).see(seconds=4).tables) == 1


def test_a_successor_keeps_the_table_and_can_still_change_it(bench):
    first = Table(bench).see().change(corrections=Corrections(seats=2)).latest
    table = Table(bench)
    table.bench.node().table.latest = first
    table.bench.node().resume(crashed=True)
    assert not table.see(things=PLAYERS, seconds=3).tables
    assert (
        table.change(corrections=Corrections(seats=2, seat_radius_mm=100)).latest.seats[0].pixel == first.seats[0].pixel
    )


def test_the_calibration_is_there_at_the_next_start(bench, tmp_path):
    assert check_calibration(tmp_path).state == "missing"
    first = Table(bench).see().change(picture_mm=PICTURE, error_mm=1.5).change(corrections=Corrections(side="top"))
    again = Table(bench).see(things=PLAYERS[:2], faults=Faults(offset_mm=10)).latest
    assert (again.projector, again.projection_error_mm, again.corrections.side) == ("good", 1.5, "top")
    corners = homography.apply(homography.invert(again.projection), homography.PICTURE_CORNERS)
    np.testing.assert_allclose(truly(RIG, again, corners), truly(RIG, first.tables[0], PICTURE), atol=0.5)
    assert check_calibration(tmp_path).state == "good"


@pytest.mark.parametrize(
    "picture", [polygons.rectangle(-750, -450, 150, 450), polygons.rectangle(-600, -200, 560, 450)]
)
def test_the_seats_keep_to_a_picture_that_covers_60_percent(bench, picture):
    table = Table(bench).see().change(picture_mm=polygons.as_corners(picture)).latest
    assert len(table.seats) >= 3
    assert polygons.margin_mm(picture, [seat.position_mm for seat in table.seats]).min() >= 100
    assert polygons.margin_mm(picture, table.dealer_mm) >= 50


@pytest.mark.parametrize(
    "picture",
    [
        [(float("nan"), 0.0), *PICTURE[1:]],
        [(float("inf"), 0.0), *PICTURE[1:]],
        [PICTURE[index] for index in (0, 2, 1, 3)],
        [(0.0, 0.0)] * 4,
        PICTURE[:3],
        [(x + 3000, y) for x, y in PICTURE],
    ],
    ids=["nan", "infinite", "crossed", "a point", "three corners", "off the table"],
)
def test_a_bad_fit_is_never_saved(bench, tmp_path, picture):
    table = Table(bench).see().change(picture_mm=PICTURE)
    stored = (tmp_path / "calibration.json").read_bytes()
    assert len(table.change(picture_mm=picture).tables) == 2
    assert "was not made" in table.bench.sent("scan_status")[-1].problem
    assert (tmp_path / "calibration.json").read_bytes() == stored


@pytest.mark.parametrize("fields", [{"seats": 9}, {"trim_mm": (800, 0, 800, 0)}, {"turn_deg": float("nan")}])
def test_an_impossible_correction_is_refused(bench, tmp_path, fields):
    assert len(Table(bench).see().change(corrections=Corrections(**fields)).tables) == 1
    assert load_calibration(tmp_path) is None


def test_the_previous_calibration_is_kept(bench, tmp_path):
    table = Table(bench).see().change(picture_mm=PICTURE)
    first = (tmp_path / "calibration.json").read_bytes()
    table.change(picture_mm=PICTURE[::-1]).change(corrections=Corrections(seats=2))
    assert (tmp_path / "calibration-previous.json").read_bytes() == first


def test_corrections_that_do_not_fit_a_new_table_are_set_aside_and_kept(bench, tmp_path):
    Table(bench).see().change(corrections=Corrections(trim_mm=(400, 0, 400, 0)))
    table = Table(bench).see(replace(RIG, table_mm=(800, 700))).latest
    assert (len(table.seats), "do not fit" in table.warning) == (2, True)
    assert load_calibration(tmp_path).corrections.trim_mm == (400, 0, 400, 0)


@pytest.mark.parametrize(
    ("moved", "reason"),
    [
        (replace(RIG, tilt_deg=2), "tilted by 2.0°"),
        (replace(RIG, height_mm=1550), "50 mm farther"),
        (SLID, "has moved"),
    ],
)
def test_a_moved_camera_makes_the_calibration_stale_until_it_is_back(bench, tmp_path, caplog, moved, reason):
    room = chairs(RIG)
    table = Table(bench).see(things=room).change(picture_mm=PICTURE).see(moved, room, seconds=4)
    assert table.latest.projector == check_calibration(tmp_path).state == "stale"
    assert [reason in text and "overhand launch calibrate" in text for text in warnings(caplog)] == [True]
    assert Table(bench).see(things=room).latest.projector == check_calibration(tmp_path).state == "good"


def test_a_table_slid_in_a_furnished_room_keeps_its_calibration(bench):
    table = Table(bench).see(things=chairs(RIG)).change(picture_mm=PICTURE).see(SLID, chairs(SLID), seconds=4).latest
    assert (table.scan, table.projector) == (2, "good")
    corners = homography.apply(homography.invert(table.projection), homography.PICTURE_CORNERS)
    np.testing.assert_allclose(truly(SLID, table, corners), np.add(PICTURE, (60, 0)), atol=6)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:200],
        lambda text: text.replace('"version": 1', '"version": 2'),
        lambda text: text.replace('"seats": null', '"seats": 0'),
        lambda text: text.replace('"side"', '"sied"'),
        lambda text: text.replace('"error_mm": null', '"error_mm": NaN'),
        lambda text: text.replace('"error_mm": null', '"error_mm": 500'),
    ],
)
def test_a_damaged_file_is_reported_and_left_alone(bench, tmp_path, spoil):
    Table(bench).see().change(picture_mm=PICTURE)
    path = tmp_path / "calibration.json"
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.raises(Fatal, match=r"calibration\.json"):
        Table(bench)
    assert (check_calibration(tmp_path).state, path.read_text()) == ("damaged", spoilt)


def rerun_scanner(overhand, folder):
    overhand("import", folder, "-o", "depth.mcap")
    done = overhand("rerun", "depth.mcap", "--graph", "calibrate", "--only", "scanner", "-o", "table.mcap")
    return done.stdout + done.stderr


@pytest.mark.parametrize(("name", "distance_mm"), [("desk", 762), ("sandbox", 1128), ("display", 1202)])
def test_real_tables(overhand, reference_data, tmp_path, name, distance_mm):
    source, folder = reference_data / "tables" / name, tmp_path / name
    folder.mkdir()
    shutil.copyfile(source / "camera.yaml", folder / "camera.yaml")
    for frame in range(45):
        shutil.copyfile(source / "000000.png", folder / f"{frame:06}.png")
    rerun_scanner(overhand, folder)
    table = json.loads(overhand("dump", "table.mcap", "--topic", "table").stdout)["data"]
    assert table["distance_mm"] == pytest.approx(distance_mm, abs=10)
    assert polygons.margin_mm(table["outline_mm"], [seat["position_mm"] for seat in table["seats"]]).min() >= 100


def test_a_real_room_is_no_table(overhand, reference_data):
    assert "No table is seen: the surface in view is 2.7 m" in rerun_scanner(overhand, reference_data / "kinect2-room")
