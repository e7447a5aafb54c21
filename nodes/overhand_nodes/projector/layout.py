"""Where everything lies on a table: at true size if there is room, and smaller all round if not."""

from dataclasses import dataclass
from itertools import combinations, product
from math import atan2, dist

import numpy as np

from overhand_calibration import polygons, seating
from overhand_messages.table import Seat, Table
from overhand_messages.units import Vec2
from overhand_nodes.projector import sizes
from overhand_nodes.projector.rectangles import Points, Rectangle
from overhand_nodes.projector.sprites import Pose

#: Along a seat's axis: its stakes, then its cards, then their scores.
STAKES_AHEAD_MM, STAKES_MM = 133.0, (196.0, 58.0)
CARDS_AHEAD_MM, CARDS_DEPTH_MM = 168.0, 126.0
SCORE_ROOM_MM = sizes.SCORE_HEIGHT_MM + 4
DEALER_CARDS_MM = (270.0, 90.0)
GAP_MM = 6.0

SCALES = [round(1 - 0.05 * step, 2) for step in range(15)]
WIDTHS_MM = (260.0, 230.0, 210.0, 196.0)
OUTWARD_SHIFTS_MM = (0.0, 15.0, 28.0, 40.0)


@dataclass(frozen=True)
class SeatLayout:
    number: int
    pose: Pose  # the middle of its ring, facing the dealer
    body_mm: Vec2
    cards: Rectangle  # with the scores beyond them

    @property
    def stakes(self) -> Rectangle:
        return Rectangle(self.pose.at(0, STAKES_AHEAD_MM), STAKES_MM)

    @property
    def ring_mm(self) -> float:
        return sizes.RING_MM * self.pose.scale

    def arm_angle(self, palm_mm: Vec2) -> float:
        """Of an arm that reaches from this seat's player to a point."""
        return atan2(self.body_mm[0] - palm_mm[0], palm_mm[1] - self.body_mm[1])


@dataclass(frozen=True)
class Layout:
    scale: float
    area_mm: Points
    felt_sides: Points  # of the polygon within the rail
    seats: dict[int, SeatLayout]
    rack: Rectangle
    dealer_cards: Rectangle
    dealer_score: Rectangle
    shoe: Rectangle
    discards: Rectangle
    placard: Rectangle | None
    emblem: Rectangle | None

    @property
    def reserved(self) -> list[Rectangle]:
        """The places that labels leave free, the seats' rings aside."""
        dealers = [self.rack, self.dealer_cards, self.dealer_score, self.shoe, self.discards, self.placard, self.emblem]
        return [*filter(None, dealers), *(part for seat in self.seats.values() for part in (seat.cards, seat.stakes))]


def lay_out(table: Table) -> Layout:
    area = np.array(table.play_area_mm)
    for scale in SCALES:
        felt = _felt_sides(area, scale)
        layout = _try_scale(table, area, felt, scale, is_last=scale == SCALES[-1])
        if layout:
            break
    assert layout
    return layout


def corner_mm(area_mm: Points) -> float:
    """The radius of the table's corners."""
    return min(sizes.TABLE_CORNER_MM, float(polygons.margin_mm(area_mm, area_mm.mean(axis=0))) / 3)


def _felt_sides(area: Points, scale: float) -> Points:
    radius_mm = corner_mm(area)
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    inward = np.concatenate([polygons.sides(area)[:, :2], np.column_stack([np.cos(turns), np.sin(turns)])])
    nearest = (polygons.inset(area, radius_mm) @ inward.T).min(axis=0)
    return np.column_stack([inward, radius_mm - nearest - (sizes.RAIL_MM + 3) * scale])


def _try_scale(table: Table, area: Points, felt: Points, scale: float, is_last: bool) -> Layout | None:
    """At the last scale the layout is taken whether or not it fits, so that any table shows something."""
    dealer = Pose(*table.dealer_mm, 0, scale)
    lowering = np.column_stack([np.zeros(60), -2.0 * np.arange(60)])
    rack = Rectangle(dealer.at(0, 72), sizes.RACK_MM)
    dealer = dealer.shifted(*lowering[rack.is_inside(felt, lowering).argmax()].tolist())
    rack = Rectangle(dealer.at(0, 72), sizes.RACK_MM)
    cards = Rectangle(dealer.at(0, -9), DEALER_CARDS_MM)
    score = Rectangle(dealer.at(0, -74), (DEALER_CARDS_MM[0], sizes.SCORE_HEIGHT_MM))
    middle = [rack, cards, score]
    for width_mm, shift_mm in product(WIDTHS_MM, OUTWARD_SHIFTS_MM):
        seats = [_seat(table, seat, scale, width_mm, shift_mm) for seat in table.seats]
        if _fits(middle, seats, felt):
            break
    else:
        if not is_last:
            return None
    taken = middle + [part for seat in seats for part in (seat.cards, seat.stakes)]
    furniture: list[Rectangle | None] = []
    for pose, size in (
        (dealer.at(290, 0, -0.9), sizes.SHOE_MM),
        (dealer.at(-262, 14, 0.35), sizes.DISCARDS_MM),
        (dealer.at(-480, 36), sizes.PLACARD_MM),
        (dealer.at(510, 30), sizes.EMBLEM_MM),
    ):
        wanted = Rectangle(pose, size)
        found = _nudge(wanted, [*taken, *filter(None, furniture)], seats, felt)
        furniture.append(found or (wanted if is_last and len(furniture) < 2 else None))
    shoe, discards, placard, emblem = furniture
    if emblem and abs(emblem.pose.y - dealer.at(0, 30).y) > 20:  # an ornament is not worth crowding the table for
        emblem = None
    if not (shoe and discards):
        return None
    return Layout(
        scale, area, felt, {seat.number: seat for seat in seats}, rack, cards, score, shoe, discards, placard, emblem
    )


def _seat(table: Table, seat: Seat, scale: float, width_mm: float, shift_mm: float) -> SeatLayout:
    (x, y), (dealer_x, dealer_y) = seat.position_mm, table.dealer_mm
    pose = Pose(x, y, atan2(x - dealer_x, dealer_y - y), scale)
    depth_mm = CARDS_DEPTH_MM + SCORE_ROOM_MM
    # Moving every seat's cards away from the middle of the table makes room where the axes meet.
    outward_mm = shift_mm * min(max(pose.angle / 0.15, -1), 1)
    cards = Rectangle(pose.at(outward_mm, CARDS_AHEAD_MM + depth_mm / 2), (width_mm, depth_mm))
    return SeatLayout(seat.number, pose, seating.body_mm(table, seat), cards)


def _fits(dealers: list[Rectangle], seats: list[SeatLayout], felt: Points) -> bool:
    groups = [*([seat.cards, seat.stakes] for seat in seats), dealers]
    parts = [part for group in groups for part in group]
    return (
        not any(a.touches(b, GAP_MM)[0] for one, other in combinations(groups, 2) for a, b in product(one, other))
        and all(part.is_inside(felt)[0] for part in parts)
        and all(dist(a.pose.point, b.pose.point) > 2 * a.ring_mm + GAP_MM for a, b in combinations(seats, 2))
        and all(part.distance_mm(seat.pose.point)[0] > seat.ring_mm - 2 for seat in seats for part in parts)
    )


def _nudge(wanted: Rectangle, taken: list[Rectangle], seats: list[SeatLayout], felt: Points) -> Rectangle | None:
    """The free place that is nearest to the wanted one."""
    shifts = np.mgrid[-120:121:8, -120:41:8].reshape(2, -1).T.astype(float)
    shifts = shifts[wanted.is_inside(felt, shifts)]
    for other in taken:
        shifts = shifts[~wanted.touches(other, 2 * GAP_MM, shifts)]
    for seat in seats:
        shifts = shifts[wanted.distance_mm(seat.pose.point, shifts) > seat.ring_mm + GAP_MM]
    if not len(shifts):
        return None
    return Rectangle(wanted.pose.shifted(*shifts[np.hypot(*shifts.T).argmin()].tolist()), wanted.size)
