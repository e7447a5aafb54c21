"""Fuzzy AND, OR and hedges, by every name that the dialects give them. Each norm takes floats or arrays."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

Norm = Callable[[Any, Any], Any]
Hedge = Callable[[float], float]


def _dual(norm: Norm) -> Norm:
    """By De Morgan's law."""
    return lambda a, b: 1 - norm(1 - a, 1 - b)


def _bounded(a: Any, b: Any) -> Any:
    return np.maximum(a + b - 1, 0)


def _drastic(a: Any, b: Any) -> Any:
    return np.minimum(a, b) * (np.maximum(a, b) == 1)


def _nilpotent(a: Any, b: Any) -> Any:
    return np.minimum(a, b) * (a + b > 1)


def _einstein(a: Any, b: Any) -> Any:
    return a * b / (1 + (1 - a) * (1 - b))


def _hamacher(a: Any, b: Any) -> Any:
    return a * b / np.maximum(a + b - a * b, 1e-300)


def _probabilistic_sum(a: Any, b: Any) -> Any:
    return a + b - a * b


def _bounded_sum(a: Any, b: Any) -> Any:
    return np.minimum(a + b, 1)


def _named(*rows: tuple[str, Norm]) -> dict[str, Norm]:
    return {name: norm for names, norm in rows for name in names.split()}


AND = _named(
    ("MIN Minimum", np.minimum),
    ("PROD AlgebraicProduct", operator.mul),
    ("BDIF BoundedDifference", _bounded),
    ("DMIN DPROD DrasticProduct", _drastic),
    ("NIPMIN NMIN NilpotentMinimum", _nilpotent),
    ("EPROD EinsteinProduct", _einstein),
    ("HAMACHER HPROD HamacherProduct", _hamacher),
)
OR = _named(
    ("MAX Maximum", np.maximum),
    ("ASUM PROBOR AlgebraicSum", _probabilistic_sum),
    ("BSUM BoundedSum NSUM NormalizedSum", _bounded_sum),  # the engines norm at each step, which bounds the sum
    ("DMAX DSUM DrasticSum", _dual(_drastic)),
    ("NIPMAX NMAX NilpotentMaximum", _dual(_nilpotent)),
    ("EINSTEIN ESUM EinsteinSum", lambda a, b: (a + b) / (1 + a * b)),
    ("HSUM HamacherSum", _dual(_hamacher)),
    ("SUM UnboundedSum", operator.add),
)
#: Where a rule block names only one of AND and OR, jFuzzyLogic takes the other from here.
PAIRS = [
    (AND[conjunction], OR[disjunction])
    for conjunction, disjunction in zip(
        ("MIN", "PROD", "BDIF", "DMIN", "NIPMIN", "HAMACHER"),
        ("MAX", "ASUM", "BSUM", "DMAX", "NIPMAX", "EINSTEIN"),
        strict=True,
    )
]

HEDGES: dict[str, Hedge] = {
    "not": lambda x: 1 - x,
    "very": lambda x: x * x,
    "somewhat": lambda x: math.sqrt(max(x, 0)),
    "extremely": lambda x: 2 * x * x if x <= 0.5 else 1 - 2 * (1 - x) * (1 - x),
    "seldom": lambda x: math.sqrt(max(x, 0) / 2) if x <= 0.5 else 1 - math.sqrt(max(1 - x, 0) / 2),
    "any": lambda x: 1.0,
}


def for_floats(norm: Norm) -> Norm:
    """The same norm, without numpy's cost for a call."""
    return min if norm is np.minimum else max if norm is np.maximum else norm
