"""Whose hand is it?"""

import math
from collections.abc import Sequence

from overhand_messages.table import Seat, Table

#: A player's shoulders are about this far behind the seat's gesture area, and this wide.
BODY_BEHIND_MM = 380.0
SHOULDER_WIDTH_MM = 380.0
_FARTHEST_SHOULDER_MM = 450.0
_LONGEST_REACH_MM = 900.0
_SHORTEST_ARM_MM = 30.0
_PALM_WEIGHT = 0.25


def seat_at(table: Table, point_mm: Sequence[float], within_mm: float = math.inf) -> int | None:
    """The number of the seat whose centre is nearest to a point, if that is within `within_mm`."""
    distances = {seat.number: math.dist(seat.position_mm, point_mm[:2]) for seat in table.seats}
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest is not None and distances[nearest] <= within_mm else None


def seat_of_arm(table: Table, palm_mm: Sequence[float], arm_mm: Sequence[float]) -> int | None:
    """The seat that an arm comes from, given its palm and a point as far up the arm as can be seen.

    An arm that points back at no player, as one from the dealer's side does, has no seat.
    """
    length_mm = math.dist(palm_mm[:2], arm_mm[:2])
    if length_mm < _SHORTEST_ARM_MM:
        return seat_at(table, palm_mm, _FARTHEST_SHOULDER_MM)
    back_x, back_y = (arm_mm[0] - palm_mm[0]) / length_mm, (arm_mm[1] - palm_mm[1]) / length_mm
    costs = {}
    for seat in table.seats:
        body_x, body_y = body_mm(table, seat)
        along_mm = (body_x - palm_mm[0]) * back_x + (body_y - palm_mm[1]) * back_y
        along_mm = min(max(along_mm, 0.0), _LONGEST_REACH_MM)
        miss_mm = math.dist((body_x, body_y), (palm_mm[0] + along_mm * back_x, palm_mm[1] + along_mm * back_y))
        if miss_mm <= _FARTHEST_SHOULDER_MM and along_mm > 0:
            # An arm may come from either shoulder, so between neighbours the hand's own place decides.
            off_shoulders_mm = max(miss_mm - SHOULDER_WIDTH_MM / 2, 0.0)
            costs[seat.number] = off_shoulders_mm + _PALM_WEIGHT * math.dist(seat.position_mm, palm_mm[:2])
    return min(costs, key=costs.__getitem__, default=None)


def body_mm(table: Table, seat: Seat) -> tuple[float, float]:
    """Where the seat's player is expected: behind the seat, between its axis and square to the table's edge."""
    (x, y), (dealer_x, dealer_y) = seat.position_mm, table.dealer_mm
    turn = math.atan2(x - dealer_x, dealer_y - y) / 2
    return x + BODY_BEHIND_MM * math.sin(turn), y - BODY_BEHIND_MM * math.cos(turn)
