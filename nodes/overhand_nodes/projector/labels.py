"""Finding each label a free place near its seat, and moving it when a hand comes to rest on it."""

from collections.abc import Sequence
from math import atan2, dist
from typing import NamedTuple

import numpy as np

from overhand_messages.gestures import SeatState
from overhand_messages.units import Vec2
from overhand_nodes.projector.layout import Layout
from overhand_nodes.projector.rectangles import Points, Rectangle
from overhand_nodes.projector.sprites import Pose

GAP_MM = 5.0
ARM_WIDTH_MM, FINGERS_MM, FOREARM_MM = 110.0, 100.0, 400.0
#: A hand that passes over a label sooner than this, as in a wave, leaves it where it is.
PATIENCE_S = 0.5
#: Hands' places are rounded to this, so that a trembling hand causes no work.
ARM_GRID_MM = 15.0
SHRINKING = (1.0, 0.85, 0.7, 0.55, 0.4)
#: A label would rather shrink by a step than lie this much farther from its wanted place.
SHRINK_COST_MM = 170.0
_GRID = np.mgrid[-330:331:10, -220:481:10].reshape(2, -1).T.astype(float)


class Label(NamedTuple):
    seat: int
    name: str
    size: Vec2
    wanted_mm: Vec2  # to the seat's right, and ahead of it


def arms(layout: Layout, seats: Sequence[SeatState]) -> list[Rectangle]:
    """What the hands cover, each with a forearm that points back at its player."""
    found = []
    for seat in seats:
        for palm in seat.hands_mm if seat.number in layout.seats else ():
            x, y = (round(value / ARM_GRID_MM) * ARM_GRID_MM for value in palm)
            body_x, body_y = layout.seats[seat.number].body_mm
            pose = Pose(x, y, atan2(body_x - x, y - body_y)).at(0, (FINGERS_MM - FOREARM_MM) / 2)
            found.append(Rectangle(pose, (ARM_WIDTH_MM, FINGERS_MM + FOREARM_MM)))
    return found


class Labels:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.places: dict[Label, Rectangle] = {}
        self._wanted: Sequence[Label] = []
        self._arms: list[Rectangle] = []
        self._covered_s: dict[Label, float] = {}  # since when
        self._free: dict[tuple[int, Vec2, float], Points] = {}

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
        due = [label for label, since_s in self._covered_s.items() if time_s - since_s >= PATIENCE_S]
        self._arms = arms
        if labels == self._wanted and not due:
            return False
        self._wanted = labels
        self.places = {label: place for label, place in before.items() if label in labels}
        for label in labels:
            if label in due or label not in self.places:
                self._covered_s.pop(label, None)
                old = self.places.pop(label, None)
                others = list(self.places.values())
                if place := self._find(label, others + arms) or old or self._find(label, others):
                    self.places[label] = place
        self._covered_s = {label: since_s for label, since_s in self._covered_s.items() if label in self.places}
        return self.places != before

    def _find(self, label: Label, taken: list[Rectangle]) -> Rectangle | None:
        seat = self._layout.seats[label.seat].pose
        best, least = None, np.inf
        for step, scale in enumerate(SHRINKING):
            if least <= step * SHRINK_COST_MM:
                break
            shape = Rectangle(seat.at(0, 0, 0, scale), label.size)
            shifts = self._free_shifts(label, shape)
            for other in taken:
                shifts = shifts[~shape.touches(other, GAP_MM, shifts)]
            if len(shifts):
                # Straying from the seat costs too: a label that lies nearer to another seat seems to be that one's.
                away = np.hypot(*(shifts + seat.point - seat.at(*label.wanted_mm).point).T) + np.hypot(*shifts.T)
                costs = (away / seat.scale - np.hypot(*label.wanted_mm)) + step * SHRINK_COST_MM
                if costs.min() < least:
                    best = Rectangle(shape.pose.shifted(*shifts[costs.argmin()].tolist()), label.size)
                    least = costs.min()
        return best

    def _free_shifts(self, label: Label, shape: Rectangle) -> Points:
        key = (label.seat, label.size, shape.pose.scale)
        if key not in self._free:
            shifts = _GRID @ shape.axes * self._layout.scale
            shifts = shifts[shape.is_inside(self._layout.felt_sides, shifts)]
            for seat in self._layout.seats.values():
                shifts = shifts[shape.distance_mm(seat.pose.point, shifts) > seat.ring_mm + GAP_MM]
            for other in self._layout.reserved:
                shifts = shifts[~shape.touches(other, GAP_MM, shifts)]
            self._free[key] = shifts
        return self._free[key]


def _is_covered(place: Rectangle, arms: list[Rectangle]) -> bool:
    near_mm = (FINGERS_MM + FOREARM_MM + ARM_WIDTH_MM + sum(place.size)) / 2
    return any(dist(place.pose.point, arm.pose.point) < near_mm and place.touches(arm)[0] for arm in arms)
