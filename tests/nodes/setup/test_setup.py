"""The set-up screen and the scanner together, with faultless touches in place of vision's."""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest

from overhand.node import Context
from overhand.testing import Bench
from overhand_calibration import homography
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.projector_fit import TARGETS
from overhand_calibration.stored import load_calibration
from overhand_messages import Hands, Key, Mouse
from overhand_messages.hands import Touch
from overhand_messages.sketch import Display, Text
from overhand_messages.table import Corrections
from overhand_nodes.setup.simulated_projector import SimulatedProjector
from overhand_nodes.simulator.rig import Rig
from overhand_nodes.simulator.scene import Scene

RIG = Rig(1500, 10, 40, 8)
PROJECTOR = SimulatedProjector(2200, (0, 0), 175, 10, 0, mirrored=True)
GRAPH = """
include: calibrate
nodes:
  depth: {use: camera.py:Camera}
  vision: null
  projector: null
  setup: {params: {opens: %s}}
"""
CAMERA = """
from overhand import Node, Output, Role
from overhand_messages import Depth

class Camera(Node):
    role = Role.DEVICE
    depth: Output[Depth]
"""


class Screen:
    def __init__(self, bench):
        self.bench, self.time_s = bench, 0.0

    def send(self, topic, message):
        self.time_s += 1 / 30
        self.bench.send(topic, message, at_s=self.time_s)

    def see(self, rig=RIG, frames=20):
        frame = Scene(rig).render()
        for _ in range(frames):
            self.send("depth", frame)
        return self

    def press(self, *keys, shift=False):
        for key in keys:
            self.send("keys", Key(key, shift=shift))
        return self

    def drag(self, start, end):
        for kind, position in (("press", start), ("move", end), ("release", end)):
            self.send("mouse", Mouse(kind, tuple(map(float, position)), ["left"]))

    def hold(self, *points_mm, seconds=0.9, hands=None):
        pixels = [RIG.pixel_of((*point, 0)) for point in points_mm]
        places = [tuple(TableGeometry(self.table).on_plane(pixel).tolist()) for pixel in pixels]
        touches = [Touch(n, "move", at, (0, 0), hands[n] if hands else n, None) for n, at in enumerate(places)]
        for _ in range(round(seconds * 30)):
            self.send("hands", Hands([], touches))

    def at(self, text):
        return next(shape.at for shape in self.sketch.shapes if isinstance(shape, Text) and shape.text == text)

    def showing(self, point_mm):
        left, top, width, height = self.sketch.image_box
        column, row = RIG.pixel_of((*point_mm, 0))
        return left + width * (column + 0.5) / 512, top + height * (row + 0.5) / 424

    def miss_mm(self, points_mm=((-700, -400), (700, -400), (0, 400))):
        scanned = TableGeometry(self.table).on_plane([RIG.pixel_of((*point, 0)) for point in points_mm])
        landed = homography.apply(PROJECTOR.picture_to_table, homography.apply(self.table.projection, scanned))
        return np.linalg.norm(landed - points_mm, axis=1).max()

    @property
    def sketch(self):
        return self.bench.node("setup").sketch.latest

    @property
    def table(self):
        return self.bench.node("scanner").table.latest

    @property
    def words(self):
        return " ".join(shape.text for shape in self.sketch.shapes if isinstance(shape, Text))


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(opens="always"):
            graph = tmp_path / "graph.yaml"
            graph.write_text(GRAPH % opens)
            (tmp_path / "camera.py").write_text(CAMERA)
            return Screen(stack.enter_context(Bench.of_graph(str(graph), Context(0, tmp_path))))

        yield start


def test_it_opens_by_itself_only_at_the_first_attended_launch(start):
    def launch(attended):
        screen = start("first")
        screen.send("display", Display(1280, 720, attended))
        return screen.see()

    assert not launch(attended=False).sketch.shown
    first = launch(attended=True)
    assert (first.sketch.shown, first.table.in_setup) == (True, True)
    first.press("escape")
    assert (first.sketch.shown, first.table.in_setup) == (False, False)
    second = launch(attended=True)
    assert not second.sketch.shown
    assert second.press("f9").sketch.shown


def test_with_no_table_it_shows_the_depth_and_the_reason(start):
    screen = start().see(Rig(3200)).press("enter", "c", "tab", "s")
    assert "3.2 m from the camera" in screen.words
    assert screen.sketch.image.any()


def test_seats_dealer_and_edges_go_where_they_are_dragged(start):
    screen = start().see()
    screen.drag(screen.showing((-750, 0)), screen.showing((-600, 30)))
    screen.drag(screen.at("2"), screen.showing((0, 0)))  # the panel's button comes later among the shapes
    screen.drag(screen.at("D"), screen.showing((200, 300)))
    assert screen.table.corrections.trim_mm == pytest.approx((150, 0, 0, 0), abs=8)
    assert RIG.point_at(screen.table.seats[1].pixel) == pytest.approx((0, 0), abs=5)
    assert RIG.point_at(screen.table.dealer_pixel) == pytest.approx((200, 300), abs=5)
    screen.drag(screen.at("1"), (1.5, 2))
    assert (np.abs(RIG.point_at(screen.table.seats[0].pixel)) < (650, 350)).all()


def test_every_value_has_keys(start, tmp_path):
    screen = start().see().press("3", "x", "x", "q", "q", "e", "tab", "up", "up").press("left", shift=True)
    assert load_calibration(tmp_path).corrections == Corrections(
        turn_deg=1, seats=3, seat_radius_mm=170, seat_shifts_mm=((-25, 10), (0, 0), (0, 0))
    )
    assert screen.press("d").see().table.scan == 2
    assert len(screen.table.seats) == 3
    assert screen.press("r", "s").table.corrections == Corrections(side="right")


def test_a_refused_correction_is_explained_and_forgotten(start):
    screen = start().see()
    screen.drag(screen.showing((-750, 0)), screen.showing((700, 0)))
    assert "no room for a seat" in screen.words
    assert screen.press("2").table.corrections == Corrections(seats=2)


def test_touched_targets_calibrate_while_the_other_hand_leans_on_the_table(start):
    screen = start().see().press("enter")
    leaning = [(300, -440), (330, -435)]
    for _ in range(TARGETS):
        target_mm = PROJECTOR.target_mm(screen.sketch)
        screen.hold(target_mm + 50, seconds=0.2)  # a brush on the way
        screen.hold(target_mm, *leaning, hands=[1, 2, 2], seconds=2 if "3 of" in screen.words else 0.9)
    assert "The projector is calibrated It missed fresh targets by 0." in screen.words
    assert "bad touch" not in screen.words
    assert screen.miss_mm() < 1
    assert not screen.press("enter").sketch.shown


def test_a_finger_left_on_a_skipped_target_is_not_taken_for_the_next(start):
    screen = start().see().press("enter")
    first_mm = PROJECTOR.target_mm(screen.sketch)
    screen.hold(seconds=0.1)
    screen.hold(first_mm, seconds=0.2)
    screen.hold(seconds=0.6)
    words = screen.press("space").words
    screen.hold(seconds=0.5)
    screen.hold(first_mm, seconds=2)
    assert screen.words == words


def test_a_slip_onto_the_next_target_does_not_block_it(start):
    screen = start().see().press("enter", "space")
    second_mm = PROJECTOR.target_mm(screen.sketch)
    screen.press("escape", "enter").hold(seconds=0.1)
    screen.hold(second_mm, seconds=2)
    assert "2 of" in screen.words
    screen.hold(seconds=0.5)
    screen.hold(second_mm)
    assert "3 of" in screen.words


def test_a_failed_calibration_leaves_the_last_one(start, tmp_path):
    screen = start().see().press("c", "up", "enter", "escape")
    stored = (tmp_path / "calibration.json").read_bytes()
    rng = np.random.default_rng(1)
    screen.press("enter")
    for _ in range(2 * TARGETS):
        if (target_mm := PROJECTOR.target_mm(screen.sketch)) is None:
            break
        screen.hold(seconds=0.1)
        screen.hold(rng.normal(target_mm, 15))
    assert "Nothing was saved The fit misses by" in screen.words
    assert (tmp_path / "calibration.json").read_bytes() == stored


def test_a_move_during_the_targets_ends_them(start):
    screen = start().see().press("enter").see(replace(RIG, aim_mm=(80, 0)), frames=100)
    assert "Nothing was saved The table or the camera moved" in screen.words


def test_corners_are_dragged_onto_the_table_or_onto_a_finger(start):
    screen = start().see().press("c")
    to_picture = homography.invert(PROJECTOR.picture_to_table)
    screen.press("r", "r", "f")
    for start_at, corner_mm in [((0.15, 0.15), (-750, -450)), ((0.85, 0.15), (750, -450)), ((0.85, 0.85), (750, 450))]:
        screen.drag(start_at, homography.apply(to_picture, corner_mm))
    spot = tuple(homography.apply(to_picture, (-500, 300)).tolist())
    screen.send("mouse", Mouse("press", (0.15, 0.85), ["left"]))
    screen.send("mouse", Mouse("move", spot, ["left"]))
    screen.hold(seconds=0.1)
    screen.hold((-500, 300))
    screen.send("mouse", Mouse("release", spot, ["left"]))
    assert "The projector is calibrated" in screen.press("enter").words
    assert screen.miss_mm() < 8


def test_marks_that_were_never_moved_are_not_saved(start):
    screen = start().see().press("c", "r", "enter")
    assert "first drag the marks" in screen.words
    assert screen.table.projection is None


def test_a_seat_cannot_be_dropped_on_another(start):
    screen = start().see()
    screen.drag(screen.at("1"), screen.at("2"))
    assert "120 mm apart" in screen.words
    assert screen.table.corrections == Corrections()


def test_a_chosen_table_that_slides_away_is_not_exchanged_for_the_floor(start):
    screen = start().see()
    screen.send("mouse", Mouse("press", screen.showing((-690, 0)), ["right"]))
    assert screen.table.corrections.surface_pixel
    assert start().see(replace(RIG, aim_mm=(-200, 0))).table.distance_mm == pytest.approx(
        screen.table.distance_mm, abs=9
    )


def test_crossed_corners_are_not_saved(start):
    screen = start().see().press("c")
    screen.drag((0.15, 0.85), (0.95, 0.5))
    assert "Not saved" in screen.press("enter").words
    assert screen.table.projection is None
