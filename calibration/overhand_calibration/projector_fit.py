"""Calibrating a projector from touched targets: where to show each, and what the touches say.

Nothing is known at first of where the picture falls, so the first targets lie near its middle. They give a rough map,
by which the next are spread over all that is table, seen and lit. The last ones check the fit and then join it. They go
where it is least certain: to the corners, and most of all beside a target that was skipped or missed.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from overhand_calibration import homography, polygons
from overhand_calibration.layout import pull_inside
from overhand_calibration.lens import Floats

MOST_ERROR_MM = 6.0

_FIRST = np.array([(0.5, 0.5), (0.36, 0.3), (0.64, 0.3), (0.64, 0.7), (0.36, 0.7)])
#: In a square from -1 to 1 whose corners are those of the reachable area.
#: The order spares the user walks round the table.
_SPREAD = [(0, -1), (1, 0), (-1, 0), (-1, 1), (1, 1), (1, -1), (-1, -1)]
_CHECKS = 8
TARGETS = len(_FIRST) + len(_SPREAD) + _CHECKS

_WALK = (1.0, 3.0)  # what a millimetre between targets costs the user: across the table, it means walking round
_CLEAR_OF_SKIPPED_MM, _CLEAR_OF_TOUCHED_MM = 70.0, 35.0

_PICTURE_MARGIN = 0.05
_BAD_TOUCH_MM = 9.0
_BAD_ROUGH_TOUCH_MM = 25.0  # the rough map knows no keystone
_ROUGH_REACH = 0.8  # so it aims only this share of the way to the edge
_FEWEST_FOR_KEYSTONE = 8
_FEWEST_TOUCHES, _FEWEST_CHECKS = 10, 3
_NARROWEST_MM = 200.0


class BadFit(Exception):
    """Says why the touches give no calibration."""


@dataclass(frozen=True)
class Fit:
    picture_mm: Floats  # where the picture's corners fall, clockwise from its top left
    error_mm: float  # the mean miss at fresh targets, before they joined the fit
    rejected: int  # touches


class Survey:
    """Show `target`, then call `touch` or `skip`, until there is no target; then call `result`."""

    def __init__(self, reachable_mm: ArrayLike, seen_mm: ArrayLike) -> None:
        """Targets keep to `reachable_mm`, and the fit must hold over all of `seen_mm` that is lit."""
        self._reachable_mm, self._seen_mm = reachable_mm, seen_mm
        self._skipped: list[Floats] = []
        self._targets: list[Floats] = []
        self._touches_mm: list[Floats] = []
        self._checks_mm: dict[int, float] = {}  # the miss of each checking touch, by its index
        self.done = 0
        #: In the picture, whose top left is (0, 0) and bottom right (1, 1).
        self.target: Floats | None = _FIRST[0]

    def touch(self, point_mm: ArrayLike) -> None:
        assert self.target is not None
        if self.done >= TARGETS - _CHECKS:
            expected_mm = homography.apply(self._map()[0], self.target)
            self._checks_mm[len(self._targets)] = float(np.linalg.norm(expected_mm - np.asarray(point_mm)))
        self._targets.append(self.target)
        self._touches_mm.append(np.asarray(point_mm, dtype=np.float64))
        self._move_on()

    def skip(self) -> None:
        assert self.target is not None
        self._skipped.append(self.target)
        self._move_on()

    def result(self) -> Fit:
        """Raises `BadFit`."""
        if self.done < TARGETS and len(self._targets) >= len(_FIRST) - 1:
            raise BadFit("the first touches do not match the targets, or little of the picture falls on the table")
        if len(self._targets) < _FEWEST_TOUCHES or len(self._checks_mm) < _FEWEST_CHECKS:
            raise BadFit(f"only {len(self._targets)} of {self.done} targets were touched")
        targets, touches_mm = np.array(self._targets), np.array(self._touches_mm)
        to_table, kept = self._map()
        if not _is_sound(to_table):
            raise BadFit("the touches fit no picture that a projector could throw")
        # A check that all the other touches show to be a slip says nothing about the fit, but only one is excused.
        slips = [index for index in self._checks_mm if index not in kept]
        error_mm = float(np.mean([miss_mm for index, miss_mm in self._checks_mm.items() if index not in slips[:1]]))
        error_mm = max(error_mm, float(_misses_mm(to_table, targets, touches_mm)[kept].mean()))
        if not error_mm <= MOST_ERROR_MM:
            raise BadFit(f"the fit misses by {error_mm:.0f} mm, and at most {MOST_ERROR_MM:.0f} will do")
        return Fit(homography.apply(to_table, homography.PICTURE_CORNERS), error_mm, len(targets) - len(kept))

    def _move_on(self) -> None:
        self.done += 1
        self.target = _FIRST[self.done] if self.done < len(_FIRST) else self._next_target()

    def _map(self) -> tuple[Floats, list[int]]:
        """From the picture to the table, and the touches that agree with it."""
        targets, touches_mm = np.array(self._targets), np.array(self._touches_mm)
        if len(targets) < _FEWEST_FOR_KEYSTONE:
            return _fit_robustly(_fit_affine, targets, touches_mm, _BAD_ROUGH_TOUCH_MM, int(len(targets) > 4))
        return _fit_robustly(homography.fit, targets, touches_mm, _BAD_TOUCH_MM, min((len(targets) - 5) // 3, 3))

    def _next_target(self) -> Floats | None:
        if self.done >= TARGETS or len(self._targets) < len(_FIRST) - 1:
            return None
        to_table, kept = self._map()
        if not _is_sound(to_table):
            return None
        area_mm = _lit_part(self._reachable_mm, to_table, _PICTURE_MARGIN)
        if polygons.area_mm2(area_mm) < _NARROWEST_MM**2:
            return None
        if self.done >= TARGETS - _CHECKS:
            return self._next_check(to_table, np.array(self._targets)[kept], area_mm)
        corners_mm = polygons.four_corners(area_mm)
        x, y = (np.array(_SPREAD[self.done - len(_FIRST)]) + 1) / 2
        between_mm = np.array([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y]) @ corners_mm
        middle_mm = corners_mm.mean(axis=0)
        wanted_mm = pull_inside(area_mm, middle_mm, 2 * between_mm - middle_mm)  # a side may bulge between its corners
        if len(self._targets) < _FEWEST_FOR_KEYSTONE:
            wanted_mm = middle_mm + _ROUGH_REACH * (wanted_mm - middle_mm)
        return homography.apply(homography.invert(to_table), wanted_mm)

    def _next_check(self, to_table: Floats, trusted: Floats, area_mm: Floats) -> Floats | None:
        """Plan all the checks that remain, each where it does most for the worst corner, and take the nearest."""
        to_picture = homography.invert(to_table)
        corners = homography.apply(to_picture, _lit_part(self._seen_mm, to_table, 0.0))
        rim_mm = np.linspace(area_mm, np.roll(area_mm, 1, axis=0), 12, endpoint=False).reshape(-1, 2)
        spots_mm = np.concatenate([rim_mm + share * (area_mm.mean(axis=0) - rim_mm) for share in (0, 0.06, 0.12, 0.2)])
        for shunned, clear_mm in ((self._skipped, _CLEAR_OF_SKIPPED_MM), (self._targets, _CLEAR_OF_TOUCHED_MM)):
            for target in shunned:
                spots_mm = spots_mm[np.linalg.norm(spots_mm - homography.apply(to_table, target), axis=1) > clear_mm]
        spots, planned = homography.apply(to_picture, spots_mm), list[int]()
        for _ in range(TARGETS - self.done if len(spots) else 0):
            deviations = homography.deviations(to_table, np.vstack([trusted, spots[planned]]), spots, corners)
            # A high power stands for the worst corner, and still tells two spots apart when two corners tie.
            planned.append(int((deviations**8).sum(axis=1).argmin()))
        way_mm = np.linalg.norm((spots_mm[planned] - self._touches_mm[-1]) * _WALK, axis=1)
        return spots[planned[way_mm.argmin()]] if planned else None


def picture_from_pairs(in_picture: ArrayLike, on_table_mm: ArrayLike) -> Floats:
    """Where the picture's corners fall, given where four of its points do. Raises `BadFit`."""
    to_table = homography.fit(in_picture, on_table_mm)
    if not (_is_sound(to_table) and polygons.is_convex(in_picture) and polygons.is_convex(on_table_mm)):
        raise BadFit("these corners cross, or fit no picture that a projector could throw")
    return homography.apply(to_table, homography.PICTURE_CORNERS)


def _lit_part(area_mm: ArrayLike, to_table: Floats, margin: float) -> Floats:
    lit_mm = homography.apply(to_table, polygons.rectangle(margin, margin, 1 - margin, 1 - margin))
    return polygons.clip(area_mm, polygons.sides(polygons.anticlockwise(lit_mm)))


def _is_sound(to_table: Floats) -> bool:
    """Whether the whole picture lands on the table's plane, with its far end at most four times as far as its near."""
    nearness = homography.PICTURE_CORNERS @ to_table[2, :2] + to_table[2, 2]
    if not (np.isfinite(to_table).all() and nearness.min() > nearness.max() / 4):
        return False
    return abs(polygons.area_mm2(homography.apply(to_table, homography.PICTURE_CORNERS))) > _NARROWEST_MM**2


def _fit_affine(sources: Floats, targets: Floats) -> Floats:
    return np.vstack([np.linalg.lstsq(np.column_stack([sources, np.ones(len(sources))]), targets)[0].T, (0, 0, 1)])


def _misses_mm(to_table: Floats, targets: Floats, touches_mm: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(np.linalg.norm(homography.apply(to_table, targets) - touches_mm, axis=1))


def _fit_robustly(
    fit: Callable[[Floats, Floats], Floats], targets: Floats, touches_mm: Floats, bad_mm: float, most_bad: int
) -> tuple[Floats, list[int]]:
    """The fit with the least squared error, where leaving a touch out costs as much as missing it by `bad_mm`."""
    everything = list(range(len(targets)))
    best_cost, best = np.inf, (fit(targets, touches_mm), everything)
    for dropped in range(most_bad + 1):
        if dropped * bad_mm**2 >= best_cost:
            break
        for kept in map(list, itertools.combinations(everything, len(targets) - dropped)):
            to_table = fit(targets[kept], touches_mm[kept])
            cost = float((_misses_mm(to_table, targets[kept], touches_mm[kept]) ** 2).sum()) + dropped * bad_mm**2
            if cost < best_cost:
                best_cost, best = cost, (to_table, kept)
    return best
