"""Membership functions."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

Curve = Callable[[float], float]
Point = tuple[float, float]


@dataclass(frozen=True)
class Shape:
    degree: Curve
    knots: Sequence[float]  # where it bends. Without a RANGE, an output spans its terms' knots
    inverse: Curve | None = None  # of a shape that only rises or only falls, for Tsukamoto's method
    spikes: Sequence[Point] = ()  # of singletons


def polyline(points: Sequence[Point], peak_at_steps: bool = True) -> Shape:
    """It keeps its first and last value beyond its ends. A vertical side has its top's value, or else its left's."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if not all(a <= b for a, b in pairwise(xs)) or not all(0 <= y <= 1 for y in ys):
        raise ValueError("points in rising order, with degrees from 0 to 1")
    on_knot = dict(sorted(points) if peak_at_steps else reversed(points))
    first, last = xs[0], xs[-1]

    def degree(x: float) -> float:
        if x < first:
            return ys[0]
        if x > last:
            return ys[-1]
        if x in on_knot:
            return on_knot[x]
        i = bisect_left(xs, x)
        if xs[i - 1] == -math.inf or xs[i] == math.inf:
            return max(ys[i - 1], ys[i])
        return ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])

    return Shape(degree, xs)


def spline(points: Sequence[Point]) -> Shape:
    """The Catmull-Rom curve through some points."""
    polyline(points)
    padded, t = np.array([points[0], *points, points[-1]]), np.linspace(0, 1, 16, endpoint=False)[:, None]
    weights = t ** np.arange(4) @ np.array([(0, 2, 0, 0), (-1, 0, 1, 0), (2, -5, 4, -1), (-1, 3, -3, 1)]) / 2
    pieces = [
        np.clip(weights @ padded[i : i + 4], (start[0], 0), (end[0], 1))
        for i, (start, end) in enumerate(pairwise(points))
    ]
    xs, ys = np.concatenate([*pieces, padded[-1:]]).T
    return polyline(list(zip(np.maximum.accumulate(xs).tolist(), ys.tolist(), strict=True)))


def singletons(points: Sequence[Point]) -> Shape:
    degrees = dict(points)
    return Shape(lambda x: degrees.get(x, 0.0), list(degrees), spikes=points)


def scaled(shape: Shape, height: float) -> Shape:
    degree, inverse = shape.degree, shape.inverse
    if not 0 < height <= 1:
        raise ValueError("a height above 0 and at most 1")
    return Shape(lambda x: height * degree(x), shape.knots, inverse and (lambda y: inverse(min(y / height, 1))))


def triangle(left: float, top: float, right: float) -> Shape:
    return polyline([(left, 0), (top, 1), (right, 0)])


def trapezoid(left: float, top_left: float, top_right: float, right: float) -> Shape:
    return polyline([(left, 0), (top_left, 1), (top_right, 1), (right, 0)])


def rectangle(start: float, end: float) -> Shape:
    return trapezoid(start, start, end, end)


def binary(start: float, direction: float) -> Shape:
    return rectangle(start, math.inf) if direction > start else rectangle(-math.inf, start)


def _rise(start: float, end: float, ease: Curve, unease: Curve) -> Shape:
    """From 0 at `start` to 1 at `end`, which may lie on either side."""
    span = end - start

    def degree(x: float) -> float:
        return ease(min(max((x - start) / span, 0.0), 1.0)) if span else float(x >= end)

    return Shape(degree, (start, start + span / 2, end), lambda y: start + span * unease(y))


def ramp(start: float, end: float) -> Shape:
    _width(end - start)
    return _rise(start, end, float, float)


def s_shape(start: float, end: float) -> Shape:
    return _rise(
        start,
        end,
        lambda t: 2 * t * t if t <= 0.5 else 1 - 2 * (1 - t) ** 2,
        lambda y: math.sqrt(y / 2) if y <= 0.5 else 1 - math.sqrt((1 - y) / 2),
    )


def z_shape(start: float, end: float) -> Shape:
    return s_shape(end, start) if start != end else binary(start, -math.inf)


def arc(start: float, end: float) -> Shape:
    return _rise(start, end, lambda t: math.sqrt(t * (2 - t)), lambda y: 1 - math.sqrt(1 - y * y))


def pi_shape(left: float, top_left: float, top_right: float, right: float) -> Shape:
    return _product(s_shape(left, top_left), z_shape(top_right, right))


def concave(inflection: float, end: float) -> Shape:
    width = _width(end - inflection)
    knots = [end - width * multiple for multiple in (0, 1, 4)]
    return Shape(lambda x: 1 / (1 + max((end - x) / width, 0)), knots, lambda y: end - width * (1 / y - 1))


def _hump(centre: float, width: float, reach: float, profile: Curve) -> Shape:
    """`profile` takes the distance from the centre, in widths, and has all but vanished at `reach`."""
    width = abs(_width(width))
    knots = [centre + width * reach * share for share in (-1, -0.5, 0, 0.5, 1)]
    return Shape(lambda x: profile(abs(x - centre) / width), knots)


def gaussian(mean: float, deviation: float) -> Shape:
    return _hump(mean, deviation, 4, lambda t: math.exp(-t * t / 2))


def gaussian_product(left: float, left_deviation: float, right: float, right_deviation: float) -> Shape:
    rising, falling = gaussian(left, left_deviation), gaussian(right, right_deviation)
    knots = [*rising.knots[:3], *falling.knots[2:]]
    return Shape(lambda x: rising.degree(min(x, left)) * falling.degree(max(x, right)), knots)


def bell(centre: float, width: float, slope: float) -> Shape:
    reach = 999 ** (1 / (2 * max(slope, 0.1)))
    return _hump(centre, width, reach, lambda t: _logistic(-2 * slope * math.log(t)) if t else 1.0)


def cosine(centre: float, width: float) -> Shape:
    return _hump(centre, width / 2, 1, lambda t: (1 + math.cos(math.pi * min(t, 1))) / 2)


def spike(centre: float, width: float) -> Shape:
    return _hump(centre, width, 1, lambda t: math.exp(-10 * t))


def semi_ellipse(start: float, end: float) -> Shape:
    return _hump((start + end) / 2, (end - start) / 2, 1, lambda t: math.sqrt(max(1 - t * t, 0)))


def sigmoid(inflection: float, slope: float) -> Shape:
    knots = [inflection + multiple / _width(slope) for multiple in (-9, -3, 3, 9)]
    return Shape(
        lambda x: _logistic(slope * (x - inflection)),
        knots,
        lambda y: inflection - math.log(1 / y - 1) / slope if y < 1 else math.copysign(math.inf, slope),
    )


def sigmoid_difference(left: float, rising: float, falling: float, right: float) -> Shape:
    a, b = sigmoid(left, rising), sigmoid(right, falling)
    return Shape(lambda x: abs(a.degree(x) - b.degree(x)), [*a.knots, *b.knots])


def sigmoid_product(left: float, rising: float, falling: float, right: float) -> Shape:
    return _product(sigmoid(left, rising), sigmoid(right, falling))


def _product(a: Shape, b: Shape) -> Shape:
    return Shape(lambda x: a.degree(x) * b.degree(x), [*a.knots, *b.knots])


def _logistic(x: float) -> float:
    return 1 / (1 + math.exp(min(-x, 700)))


def _width(width: float) -> float:
    if not 1e-300 < abs(width) < math.inf:
        raise ValueError("a width or slope that is finite and not zero")
    return width


#: In fuzzylite's order of parameters. A further one is the height.
FUZZYLITE: dict[str, Callable[..., Shape]] = {
    "Triangle": triangle,
    "Trapezoid": trapezoid,
    "Rectangle": rectangle,
    "Binary": binary,
    "Ramp": ramp,
    "SShape": s_shape,
    "ZShape": z_shape,
    "PiShape": pi_shape,
    "Arc": arc,
    "Concave": concave,
    "Gaussian": gaussian,
    "GaussianProduct": gaussian_product,
    "Bell": bell,
    "Cosine": cosine,
    "Spike": spike,
    "SemiEllipse": semi_ellipse,
    "Sigmoid": sigmoid,
    "SigmoidDifference": sigmoid_difference,
    "SigmoidProduct": sigmoid_product,
}
JFUZZYLOGIC: dict[str, Callable[..., Shape]] = {
    "TRIAN": triangle,
    "TRAPE": trapezoid,
    "GAUSS": gaussian,
    "GAUSS2": gaussian_product,
    "GBELL": lambda width, slope, centre: bell(centre, width, slope),
    "SIGM": lambda slope, inflection: sigmoid(inflection, slope),
    "DSIGM": lambda rising, left, falling, right: sigmoid_difference(left, rising, falling, right),
    "COSINE": lambda half_width, centre: cosine(centre, 2 * half_width),
}
