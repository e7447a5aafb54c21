"""Calibrating a projector from touched targets: where to show each, and what the touches say.

Nothing is known at first of where the picture falls, so the first targets lie near its middle. They give a rough map,
by which the next are spread over all that is table, seen and lit. The last ones check the fit.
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
_SPREAD = [(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, -1), (1, 1), (-1, 1)]
_CHECKS = [(-0.85, 0.85), (0.85, 0.85), (0.85, -0.85), (-0.85, -0.85)]  # back the way the user came
TARGETS = len(_FIRST) + len(_SPREAD) + len(_CHECKS)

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

    def __init__(self, reachable_mm: ArrayLike) -> None:
        self._reachable_mm = np.asarray(reachable_mm, dtype=np.float64)
        self._targets: list[Floats] = []
        self._touches_mm: list[Floats] = []
        self._checked: list[int] = []
        self._checked_map: Floats | None = None
        self.done = 0
        #: In the picture, whose top left is (0, 0) and bottom right (1, 1).
        self.target: Floats | None = _FIRST[0]

    def touch(self, point_mm: ArrayLike) -> None:
        assert self.target is not None
        if self._checked_map is not None:
            self._checked.append(len(self._targets))
        self._targets.append(self.target)
        self._touches_mm.append(np.asarray(point_mm, dtype=np.float64))
        self.skip()

    def skip(self) -> None:
        self.done += 1
        self.target = _FIRST[self.done] if self.done < len(_FIRST) else self._next_target()

    def result(self) -> Fit:
        """Raises `BadFit`."""
        if self.done < TARGETS and len(self._targets) >= len(_FIRST) - 1:
            raise BadFit("the first touches do not match the targets, or little of the picture falls on the table")
        if len(self._targets) < _FEWEST_TOUCHES or self._checked_map is None or len(self._checked) < _FEWEST_CHECKS:
            raise BadFit(f"only {len(self._targets)} of {TARGETS} targets were touched")
        targets, touches_mm = np.array(self._targets), np.array(self._touches_mm)
        to_table, kept = self._map()
        if not _is_sound(to_table):
            raise BadFit("the touches fit no picture that a projector could throw")
        # A check that all the other touches show to be a slip says nothing about the fit, but only one is excused.
        misses_mm = _misses_mm(self._checked_map, targets, touches_mm)
        slips = [index for index in self._checked if index not in kept]
        checks = [index for index in self._checked if index not in slips[:1]]
        error_mm = float(misses_mm[checks].mean())
        error_mm = max(error_mm, float(_misses_mm(to_table, targets, touches_mm)[kept].mean()))
        if not error_mm <= MOST_ERROR_MM:
            raise BadFit(f"the fit misses by {error_mm:.0f} mm, and at most {MOST_ERROR_MM:.0f} will do")
        return Fit(homography.apply(to_table, homography.PICTURE_CORNERS), error_mm, len(targets) - len(kept))

    def _map(self) -> tuple[Floats, list[int]]:
        """From the picture to the table, and the touches that agree with it."""
        targets, touches_mm = np.array(self._targets), np.array(self._touches_mm)
        if len(targets) < _FEWEST_FOR_KEYSTONE:
            return _fit_robustly(_fit_affine, targets, touches_mm, _BAD_ROUGH_TOUCH_MM, int(len(targets) > 4))
        return _fit_robustly(homography.fit, targets, touches_mm, _BAD_TOUCH_MM, min((len(targets) - 5) // 3, 3))

    def _next_target(self) -> Floats | None:
        if self.done >= TARGETS or len(self._targets) < len(_FIRST) - 1:
            return None
        index = self.done - len(_FIRST)
        to_table = self._map()[0] if self._checked_map is None else self._checked_map
        if index >= len(_SPREAD):
            self._checked_map = to_table
        if not _is_sound(to_table):
            return None
        inner = polygons.rectangle(_PICTURE_MARGIN, _PICTURE_MARGIN, 1 - _PICTURE_MARGIN, 1 - _PICTURE_MARGIN)
        lit_mm = polygons.anticlockwise(homography.apply(to_table, inner))
        area_mm = polygons.clip(self._reachable_mm, polygons.sides(lit_mm))
        if polygons.area_mm2(area_mm) < _NARROWEST_MM**2:
            return None
        corners_mm = polygons.four_corners(area_mm)
        x, y = (np.array([*_SPREAD, *_CHECKS][index]) + 1) / 2
        wanted_mm = np.array([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y]) @ corners_mm
        middle_mm = corners_mm.mean(axis=0)
        if index < len(_SPREAD):  # a side may bulge beyond the line between its corners
            wanted_mm = pull_inside(area_mm, middle_mm, 2 * wanted_mm - middle_mm)
        if len(self._targets) < _FEWEST_FOR_KEYSTONE:
            wanted_mm = middle_mm + _ROUGH_REACH * (wanted_mm - middle_mm)
        return homography.apply(homography.invert(to_table), wanted_mm)


def picture_from_pairs(in_picture: ArrayLike, on_table_mm: ArrayLike) -> Floats:
    """Where the picture's corners fall, given where four of its points do. Raises `BadFit`."""
    to_table = homography.fit(in_picture, on_table_mm)
    if not (_is_sound(to_table) and polygons.is_convex(in_picture) and polygons.is_convex(on_table_mm)):
        raise BadFit("these corners cross, or fit no picture that a projector could throw")
    return homography.apply(to_table, homography.PICTURE_CORNERS)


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
