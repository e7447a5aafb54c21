"""From the conclusions of the rules that fired to one number, or None if they come to nothing."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.fuzzy.formulas import Values
from overhand_nodes.fuzzy.operators import for_floats
from overhand_nodes.fuzzy.rules import Conclusion
from overhand_nodes.fuzzy.shapes import Shape
from overhand_nodes.fuzzy.syntax import Dialect, FclError
from overhand_nodes.fuzzy.terms import Term
from overhand_nodes.fuzzy.variables import Variable

Floats = NDArray[np.float64]
Fired = list[tuple[Conclusion, float]]
Defuzzifier = Callable[[Fired, Values], float | None]

_CENTROID_CELLS, _FINE_CELLS, _CELLS_BETWEEN_KNOTS = 500, 10_000, 40


def defuzzifier(output: Variable, dialect: Dialect) -> Defuzzifier:
    terms = output.terms.values()
    if output.method in ("average", "sum") or all(term.is_crisp for term in terms):
        return _Crisp(output, dialect)
    for term in terms:
        if term.is_crisp:
            raise FclError(term.name.line, f"expected a shape for {term.name}, like the other terms of {output.name}")
    if all(term.fixed for term in terms):
        return _Area(output, {term: term.at({}) for term in terms}, dialect)
    return lambda fired, values: _Area(output, {term: term.at(values) for term in terms}, dialect)(fired, values)


class _Crisp:
    """For singletons, and for the methods of Takagi and Sugeno and of Tsukamoto."""

    def __init__(self, output: Variable, dialect: Dialect) -> None:
        self._output, self._dialect = output, dialect
        for term in output.terms.values():
            if not (term.is_crisp or (term.fixed and term.fixed.inverse) or dialect is Dialect.FUZZYLITE):
                raise FclError(term.name.line, f"expected a singleton for {term.name}, or else METHOD : COG")

    def __call__(self, fired: Fired, values: Values) -> float | None:
        weights: dict[float, float] = {}
        for conclusion, degree in fired:
            shape = conclusion.term.fixed or conclusion.term.at(values)
            for x, height in shape.spikes or [(self._tsukamoto(shape, degree), 1.0)]:
                if self._dialect is Dialect.FUZZYLITE:  # where every rule counts, whatever ACCU says
                    weights[x] = weights.get(x, 0.0) + degree
                else:
                    activated = for_floats(conclusion.activation)(degree, height)
                    weights[x] = for_floats(conclusion.accumulation)(weights.get(x, 0.0), activated)
        total, method = sum(weights.values()), self._output.method
        if not total > 0:
            return None
        if method in ("average", "centroid", "sum"):
            return sum(x * weight for x, weight in weights.items()) / (1 if method == "sum" else total)
        if self._dialect is Dialect.FFLL:
            return max(weights, key=weights.__getitem__)
        xs, heights = np.array(sorted(weights.items())).T
        return _locate(method, xs, np.ones(len(xs)), heights)

    def _tsukamoto(self, shape: Shape, degree: float) -> float:
        x = (shape.inverse or shape.degree)(min(degree, 1.0))
        return self._output.range[x > 0] if math.isinf(x) and self._output.range else x


class _Area:
    """For Mamdani's method. The cells end at the terms' knots, so a narrow term is measured as well as a wide one."""

    def __init__(self, output: Variable, shapes: Mapping[Term, Shape], dialect: Dialect) -> None:
        self._method, self._dialect = output.method, dialect
        xs, widths = _cells(output, [knot for shape in shapes.values() for knot in shape.knots])
        self._xs, self._widths, self._moments = xs, widths, np.stack([widths, widths * xs])
        self._sampled = cache(lambda term: np.fromiter(map(shapes[term].degree, xs.tolist()), float))

    def __call__(self, fired: Fired, values: Values) -> float | None:
        if self._dialect is Dialect.FFLL and self._method == "middle":  # of the most active term alone
            heights = self._sampled(max(fired, key=lambda firing: firing[1])[0].term)
        else:
            heights = self._accumulate(fired)
        if self._method == "centroid":
            area, moment = self._moments.dot(heights).tolist()
            return moment / area if area > 0 else None
        if not heights.max() > 0:
            return None
        if self._dialect is Dialect.FUZZYLITE and self._method == "middle":  # of the first plateau alone
            is_top = _is_top(heights)
            heights = heights * (np.cumsum(np.diff(is_top, prepend=False)) == 1)
        return _locate(self._method, self._xs, self._widths, heights)

    def _accumulate(self, fired: Fired) -> Any:
        strongest: dict[tuple[int, object], tuple[Conclusion, float]] = {}
        for index, (conclusion, degree) in enumerate(fired):  # under MAX, only a term's strongest rule matters
            key = (conclusion.slot, conclusion.activation) if conclusion.accumulation is np.maximum else (index, None)
            if key not in strongest or strongest[key][1] < degree:
                strongest[key] = conclusion, degree
        heights = None
        for conclusion, degree in strongest.values():
            activated = conclusion.activation(self._sampled(conclusion.term), degree)
            accumulate = np.add if self._dialect is Dialect.FFLL else conclusion.accumulation  # overlaps count twice
            heights = activated if heights is None else accumulate(heights, activated)
        return heights


def _cells(output: Variable, knots: Sequence[float]) -> tuple[Floats, Floats]:
    """Their middles and widths. The knots are among them, with next to no width, so that no peak is missed."""
    finite = [knot for knot in knots if math.isfinite(knot)]
    low, high = output.range or (-math.inf, math.inf)
    low, high = low if low > -math.inf else min(finite, default=0), high if high < math.inf else max(finite, default=0)
    is_one_point = low == high and 0 < len(finite) == len(knots)
    if not (0 < high - low < 1e150 or is_one_point):
        raise FclError(output.name.line, f"expected a finite RANGE for {output.name}")
    stops = sorted({low, high, *(knot for knot in finite if low < knot < high)})
    cells = _CENTROID_CELLS if output.method == "centroid" else _FINE_CELLS
    fewest = min(_CELLS_BETWEEN_KNOTS, 1 + _FINE_CELLS // len(stops))
    pieces = [np.linspace(a, b, 1 + max(fewest, int(cells * (b - a) / (high - low)))) for a, b in pairwise(stops)]
    edges = np.concatenate([[low], *pieces, [high]])
    return edges[:-1] + np.diff(edges) / 2, np.maximum(np.diff(edges), 1e-15 * (high - low or 1))


def _is_top(heights: Floats) -> NDArray[np.bool_]:
    return heights >= float(heights.max()) * (1 - 1e-9)


def _locate(method: str, xs: Floats, widths: Floats, heights: Floats) -> float:
    if method == "bisector":
        areas = np.cumsum(widths * heights)
        return float(xs[np.searchsorted(areas, areas[-1] / 2).clip(max=len(xs) - 1)])
    top = _is_top(heights)
    if not top.any():
        return math.nan
    return float(np.average(xs[top], weights=widths[top]) if method == "middle" else xs[top][-(method == "rightmost")])
