"""Finding each label a free place near its seat, and moving it when a hand comes to rest on it."""

from collections.abc import Sequence
from math import dist, radians
from typing import NamedTuple

import numpy as np

from overhand_messages.gestures import SeatState
from overhand_messages.hands import Hands
from overhand_messages.units import Vec2
from overhand_nodes.projector.layout import Layout
from overhand_nodes.projector.rectangles import Points, Rectangle
from overhand_nodes.projector.sprites import Pose

GAP_MM = 5.0
ARM_WIDTH_MM, FINGERS_MM, FOREARM_MM = 110.0, 100.0, 400.0
#: A hand that passes over a label sooner than this, as in a wave, leaves it where it is.
PATIENCE_S = 0.5
#: Hands' places are rounded to this, so that a trembling hand causes no work.
ARM_GRID_MM, ARM_GRID_DEG = 15.0, 10.0
SHRINKING = (1.0, 0.85, 0.7, 0.55, 0.4)
#: Shrinking by a tenth is as bad as lying a tenth of this farther from the wanted place.
SHRINK_COST_MM = 1200.0
#: Labels that were pushed aside come back this long after a hand or another label has gone.
TIDY_AFTER_S, WORTH_MOVING_MM = 1.2, 50.0
_GRID = np.mgrid[-330:331:10, -220:481:10].reshape(2, -1).T.astype(float)


class Label(NamedTuple):
    seat: int
    name: str
    size: Vec2
    wanted_mm: Vec2  # to the seat's right, and ahead of it
    apartness: float = 0.0  # every other seat is at least this many times as far from it as its own


def arms(layout: Layout, seats: Sequence[SeatState], seen: Hands) -> list[Rectangle]:
    """What the hands cover, each with its forearm. Unless its heading is seen, that points back at its player."""
    found = []
    for seat in seats:
        for palm in seat.hands_mm if seat.number in layout.seats else ():
            x, y = (round(value / ARM_GRID_MM) * ARM_GRID_MM for value in palm)
            angle = layout.seats[seat.number].arm_angle((x, y))
            for hand in seen.hands:
                if hand.heading_deg is not None and dist(hand.position_mm[:2], palm) < ARM_WIDTH_MM / 2:
                    angle = -radians(round(hand.heading_deg / ARM_GRID_DEG) * ARM_GRID_DEG)
            pose = Pose(x, y, angle).at(0, (FINGERS_MM - FOREARM_MM) / 2)
            found.append(Rectangle(pose, (ARM_WIDTH_MM, FINGERS_MM + FOREARM_MM)))
    return found


class Labels:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.places: dict[Label, Rectangle] = {}
        self._wanted: Sequence[Label] = []
        self._arms: list[Rectangle] = []
        self._covered_s: dict[Label, float] = {}  # since when
        self._tidy_s = np.inf
        self._free: dict[tuple[int, Vec2, float, float], Points] = {}

    def update(self, labels: Sequence[Label], arms: list[Rectangle], time_s: float) -> bool:
        """Place new labels, earlier ones first, and move covered ones. Say whether anything changed."""
        before = self.places
        if arms != self._arms:
            moved = [arm for arm in arms if arm not in self._arms]
            self._covered_s = {
                label: self._covered_s.get(label, time_s)
                for label, place in before.items()
                if _is_covered(place, arms if label in self._covered_s else moved)
            }
        if len(arms) < len(self._arms) or set(self._wanted) - set(labels):
            self._tidy_s = time_s + TIDY_AFTER_S
        due = [label for label, since_s in self._covered_s.items() if time_s - since_s >= PATIENCE_S]
        self._arms, is_tidying = arms, time_s >= self._tidy_s
        if labels == self._wanted and not due and not is_tidying:
            return False
        self._wanted, self._tidy_s = labels, np.inf if is_tidying else self._tidy_s
        self.places = {label: place for label, place in before.items() if label in labels}
        for label in labels:
            if label in due or label not in self.places or is_tidying:
                self._place(label, is_needed=label in due or label not in self.places)
        self._covered_s = {
            label: since_s
            for label, since_s in self._covered_s.items()
            if label not in due and self.places.get(label) == before[label]
        }
        return self.places != before

    def _place(self, label: Label, is_needed: bool) -> None:
        """A label that need not move does so only for a much better place. One with no place at all is left out."""
        old = self.places.pop(label, None)
        others, limit = list(self.places.values()), np.inf
        if old and not is_needed:
            seat = self._layout.seats[label.seat].pose
            limit = _costs(label, seat, old.pose.scale, np.subtract([old.pose.point], seat.point))[0] - WORTH_MOVING_MM
        if place := self._find(label, others + self._arms, limit) or old or self._find(label, others, limit):
            self.places[label] = place

    def _find(self, label: Label, taken: list[Rectangle], limit: float) -> Rectangle | None:
        seat, best = self._layout.seats[label.seat].pose, None
        for scale in SHRINKING:
            if limit <= (1 - scale) * SHRINK_COST_MM:
                break
            shape = Rectangle(seat.at(0, 0, 0, scale), label.size)
            shifts = self._free_shifts(label, shape)
            shifts = shifts[_costs(label, seat, shape.pose.scale, shifts) < limit]
            for other in taken:
                shifts = shifts[~shape.touches(other, GAP_MM, shifts)] if len(shifts) else shifts
            if len(shifts):
                costs = _costs(label, seat, shape.pose.scale, shifts)
                best, limit = Rectangle(shape.pose.shifted(*shifts[costs.argmin()].tolist()), label.size), costs.min()
        return best

    def _free_shifts(self, label: Label, shape: Rectangle) -> Points:
        key = (label.seat, label.size, label.apartness, shape.pose.scale)
        if key not in self._free:
            shifts = _GRID @ shape.axes * self._layout.scale
            shifts = shifts[shape.is_inside(self._layout.felt_sides, shifts)]
            for seat in self._layout.seats.values():
                shifts = shifts[shape.distance_mm(seat.pose.point, shifts) > seat.ring_mm + GAP_MM]
                if seat.number != label.seat:  # or the label would seem to be that seat's
                    away = shifts + shape.pose.point - seat.pose.point
                    shifts = shifts[np.hypot(*away.T) > label.apartness * np.hypot(*shifts.T)]
            for other in self._layout.reserved:
                shifts = shifts[~shape.touches(other, GAP_MM, shifts)]
            self._free[key] = shifts
        return self._free[key]


def _costs(label: Label, seat: Pose, scale: float, shifts: Points) -> Points:
    """Straying from the seat costs too, since a label that lies nearer to another seat seems to be that one's."""
    wanted = np.subtract(seat.at(*label.wanted_mm).point, seat.point)
    away_mm = np.hypot(*(shifts - wanted).T) + np.maximum(np.hypot(*shifts.T) - np.hypot(*wanted), 0)
    return np.asarray((away_mm + (seat.scale - scale) * SHRINK_COST_MM) / seat.scale)


def _is_covered(place: Rectangle, arms: list[Rectangle]) -> bool:
    near_mm = (FINGERS_MM + FOREARM_MM + ARM_WIDTH_MM + sum(place.size)) / 2
    return any(dist(place.pose.point, arm.pose.point) < near_mm and place.touches(arm)[0] for arm in arms)
