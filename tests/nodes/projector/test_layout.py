import random
from itertools import combinations
from math import cos, dist, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overhand_calibration import polygons
from overhand_messages.game import Game, GameSeat, Rules
from overhand_messages.gestures import Seats, SeatState
from overhand_messages.hands import Hands
from overhand_nodes.projector import fans, sizes
from overhand_nodes.projector.art import cards, chips, signs
from overhand_nodes.projector.art.canvas import render
from overhand_nodes.projector.labels import arms
from overhand_nodes.projector.layout import lay_out
from overhand_nodes.projector.printing import printing
from overhand_nodes.projector.rectangles import Rectangle
from overhand_nodes.projector.scene import Scene
from overhand_nodes.projector.sprites import Pose
from tests.nodes.blackjack import helpers as blackjack
from tests.nodes.projector.helpers import crowded_game, make_table

TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
TABLES = {
    "four seats": lambda: make_table(1500, 850),
    "three seats": lambda: make_table(1200, 750, 3),
    "two seats": lambda: make_table(900, 700, 2),
    "one seat": lambda: make_table(700, 600, 1),
    "oval": lambda: make_table(area=np.column_stack([700 * np.cos(TURNS), 520 * np.sin(TURNS)])),
}
SIZES = {}


def footprint(thing):
    """Measured from the art itself, less its clear border."""
    if thing.art[0] is cards.face:
        return Rectangle(thing.pose, sizes.CARD_MM)
    if thing.art not in SIZES:
        rows, columns = render(thing.art, 1).shape[:2]
        SIZES[thing.art] = (columns - 3, rows - 3)
    return Rectangle(thing.pose, SIZES[thing.art])


def check(scene, game):
    """Only the cards of one hand, and the chips of one stack or plate, may lie on each other."""
    hands = [game.dealer, *(hand for seat in game.seats for hand in seat.hands)]
    hand_of = {card.id: ("hand", number) for number, hand in enumerate(hands) for card in hand.cards}
    placed = []
    for key, thing in scene.things.items():
        kind = key[0] if isinstance(key, tuple) else key
        if not thing.is_gone and kind not in ("bank", "discards"):
            group = hand_of[key[1]] if kind == "card" else key[:2] if kind == "chip" else key
            placed.append((group, footprint(thing)))
    area = polygons.sides(scene.layout.area_mm)
    for group, shape in placed:
        assert shape.is_inside(area)[0], f"{group} is cut off"
        for seat in scene.layout.seats.values():
            assert shape.distance_mm(seat.pose.point)[0] > seat.ring_mm - 1, f"{group} is in ring {seat.number}"
    for (one, a), (other, b) in combinations(placed, 2):
        if one != other and dist(a.pose.point, b.pose.point) < (sum(a.size) + sum(b.size)) / 2:
            assert not a.touches(b)[0], f"{one} overlaps {other}"
    for label, place in scene.labels.places.items():
        nearest = min(scene.layout.seats.values(), key=lambda seat: dist(seat.pose.point, place.pose.point))
        assert label.name not in ("plate", "notice") or nearest.number == label.seat, f"{label} seems another's"
    names = {(label.seat, label.name) for label in scene.labels.places}
    for seat in game.seats:
        wanted = {*seat.legal} - {"bet"} | {"plate" if seat.player else None, seat.notice and "notice"} - {None}
        assert {(seat.number, name) for name in wanted} <= names


@pytest.mark.parametrize("name", TABLES)
def test_nothing_overlaps_or_is_cut_off_in_random_rounds(name, tmp_path):
    table, rng = TABLES[name](), random.Random(name)
    numbers = [seat.number for seat in table.seats]
    played = blackjack.Table(tmp_path, numbers, len(numbers), rng.getrandbits(32), coach=True, max_splits=3)
    played.play_rounds(20, blackjack.reckless(rng))
    played.close()
    scene = Scene(lay_out(table))
    for step, game in enumerate([*played.sent("game"), crowded_game(len(numbers))]):
        scene.see_game(game, step)
        if step % 5 == 0:
            palms = [(seat.number, tuple(np.add(seat.position_mm, rng.gauss(0, 70)).tolist())) for seat in table.seats]
            scene.see_seats(Seats([SeatState(number, True, [palm]) for number, palm in palms]), 0, step)
        check(scene, game)
    check(scene, game)


def test_a_usual_table_has_everything_at_true_size_and_facing_its_seat():
    table = make_table(1500, 850)
    layout = lay_out(table)
    assert layout.scale == 1
    for seat in table.seats:
        pose = layout.seats[seat.number].pose
        assert dist(pose.at(0, dist(seat.position_mm, table.dealer_mm)).point, table.dealer_mm) < 1e-6
        for hands, angles in ((1, (0,) * 8), (1, (0, 0, 90)), (2, (0,) * 4)):
            poses, _ = fans.fan(fans.hand_areas(layout.seats[seat.number], hands)[0], angles)
            assert {card.scale for card in poses} == {1}


@pytest.mark.parametrize("depth_mm", range(750, 901, 25))
def test_the_felts_rules_keep_clear_of_cards_and_scores_where_the_placard_gives_the_payout(depth_mm):
    layout = lay_out(make_table(1500, depth_mm))
    strokes = [stroke for stroke in printing(layout, Rules()) if getattr(stroke, "art", [None])[0] is signs.lettering]
    letters = [stroke for stroke in strokes if stroke.art[1].isalpha()]
    assert layout.placard
    assert letters or depth_mm < 850
    for letter in letters:
        assert not any(Rectangle(letter.pose, (10, 20)).touches(seat.cards)[0] for seat in layout.seats.values())


@given(st.integers(1, 16), st.sampled_from([0, 45, 90]), st.floats(45, 270))
def test_every_cards_rank_stays_visible_within_the_hands_area(count, last_deg, width_mm):
    area = Rectangle(Pose(0, 0), (width_mm, 126))
    poses, _ = fans.fan(area, (0,) * (count - 1) + (last_deg,))
    for number, pose in enumerate(poses):
        assert (np.abs(Rectangle(pose, sizes.CARD_MM).corners) <= area.half_mm + 0.01).all()
        rank = Rectangle(pose.at(cards.INDEX_X_MM, 33.5), (14, 14))
        assert not any(rank.touches(Rectangle(later, sizes.CARD_MM))[0] for later in poses[number + 1 :])


@settings(max_examples=25)
@given(st.floats(600, 2400), st.floats(500, 1300), st.floats(-0.15, 0.15))
def test_any_table_gets_a_layout_whose_places_are_apart(width_mm, depth_mm, turn):
    corners = polygons.rectangle(-width_mm / 2, -depth_mm / 2, width_mm / 2, depth_mm / 2)
    layout = lay_out(make_table(area=corners @ [[cos(turn), sin(turn)], [-sin(turn), cos(turn)]]))
    assert layout.scale >= 0.5
    assert all(
        place.is_inside(polygons.sides(corners @ [[cos(turn), sin(turn)], [-sin(turn), cos(turn)]]))[0]
        for place in layout.reserved
    )
    assert not any(a.touches(b)[0] for a, b in combinations(layout.reserved, 2))


@pytest.mark.parametrize("seat", [1, 2, 3, 4])
def test_labels_leave_a_resting_hand_but_not_a_passing_one(seat):
    scene = Scene(lay_out(make_table()))
    scene.see_game(crowded_game(), 0)
    home = dict(scene.labels.places)
    plate = next(place for label, place in home.items() if (label.seat, label.name) == (seat, "plate"))
    covering = Seats([SeatState(seat, True, [plate.pose.point])])
    scene.see_seats(covering, 0, 1.0)
    scene.see_seats(covering, 0, 1.3)
    assert scene.labels.places == home
    scene.see_seats(covering, 0, 1.6)
    (arm,) = arms(scene.layout, covering.seats, Hands([]))
    assert scene.labels.places.keys() == home.keys()
    assert not any(place.touches(arm)[0] for place in scene.labels.places.values())


def test_the_outer_seats_bankrolls_mirror_each_other():
    scene = Scene(lay_out(make_table()))
    scene.see_game(Game(seats=[GameSeat(number, number, "", 1000) for number in (1, 4)]), 0)
    right, left = (place.pose for place in scene.labels.places.values())
    assert (left.x, left.y) == pytest.approx((-right.x, right.y), abs=15)


@given(st.integers(1, 800))
def test_a_stakes_chips_add_up_to_it(halves):
    assert sum(chips.chips_for(halves / 2)) == halves / 2
