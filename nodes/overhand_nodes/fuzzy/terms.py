"""Reading what follows `TERM name :=`."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from lark import Token

from overhand_nodes.fuzzy import shapes
from overhand_nodes.fuzzy.formulas import Values, formula
from overhand_nodes.fuzzy.shapes import Shape
from overhand_nodes.fuzzy.syntax import Dialect, FclError, Syntax, look_up

_S_CURVE_POINTS = 7
_LISTS = ("SINGLETONS", "Discrete", "Linear", "Constant")


@dataclass(frozen=True, eq=False)
class Term:
    """A shape, which may depend on the values of variables."""

    name: Token
    at: Callable[[Values], Shape]
    fixed: Shape | None = None  # the shape, if it depends on nothing
    is_crisp: bool = False  # made of singletons


@dataclass(frozen=True)
class Scope:
    dialect: Dialect
    inputs: Sequence[str]
    names: Mapping[str, str]  # of every variable


def read_term(name: Token, body: Syntax, scope: Scope, is_crisp_output: bool) -> Term:
    """A FUNCTION gives a crisp output its value. Otherwise it gives the degree of membership of `x`."""
    if body.data == "function":
        value = formula(body.children[0], {"x": "x", **scope.names}, scope.dialect)
        if is_crisp_output:
            return Term(name, lambda values: shapes.singletons([(value(values), 1.0)]), is_crisp=True)
        return Term(name, lambda values: Shape(lambda x: value({**values, "x": x}), ()))
    first: Any = body.children[0]
    items: list[Any] = body.children
    is_named = isinstance(first, Token) and first.type == "NAME" and len(items) > 1
    groups = [[item] if isinstance(item, Token) else item.children for item in items[is_named:]]
    tokens = [token for group in groups for token in group]
    if is_named:
        kind = look_up(first, {key: key for key in (*_makers(scope.dialect), *_LISTS)}, "a shape")
    elif len(tokens) == 1:
        kind = "Constant"
    elif all(len(group) == 2 for group in groups):
        kind = "Discrete"
    else:
        raise FclError(name.line, f"expected a number, a shape or points (x, degree) for the term {name}")
    parameters = [formula(token, scope.names, scope.dialect) for token in tokens]
    make = _maker(name, kind, len(tokens), scope)

    def at(values: Values) -> Shape:
        numbers = [parameter(values) for parameter in parameters]
        if kind == "Linear":
            factors = [*(values[variable] for variable in scope.inputs), 1.0]
            numbers = [sum(number * factor for number, factor in zip(numbers, factors, strict=False))]
        try:
            return make(*numbers)
        except ValueError as error:
            raise FclError(name.line, f"expected {error} for the term {name}") from None

    is_fixed = kind != "Linear" and all(token.type == "NUMBER" for token in tokens)
    if any(token.type == "NUMBER" and math.isnan(float(token)) for token in tokens):
        raise FclError(name.line, f"expected numbers for the term {name}, not nan")
    return Term(name, at, at({}) if is_fixed else None, kind in ("Constant", "Linear", "SINGLETONS"))


def _makers(dialect: Dialect) -> dict[str, Callable[..., Shape]]:
    """Both have a cosine, with its parameters the other way round."""
    unused = "COSINE" if dialect is Dialect.FUZZYLITE else "Cosine"
    return {name: make for name, make in (shapes.JFUZZYLOGIC | shapes.FUZZYLITE).items() if name != unused}


def _maker(name: Token, kind: str, count: int, scope: Scope) -> Callable[..., Shape]:
    def expect(is_right: bool, what: str) -> None:
        if not is_right:
            raise FclError(name.line, f"expected {what} for the term {name}, not {count} number(s)")

    if kind in ("Constant", "Linear"):
        inputs = len(scope.inputs)
        expect(count == 1 or kind == "Linear", "one number")
        expect(count in (inputs, inputs + 1) or kind == "Constant", "a factor for each input and a constant")
        return lambda value: shapes.singletons([(value, 1.0)])
    if kind in _LISTS:
        expect(count % 2 == 0, "points (x, degree)")
        is_ffll = scope.dialect is Dialect.FFLL
        line = (
            shapes.spline
            if is_ffll and count == 2 * _S_CURVE_POINTS
            else partial(shapes.polyline, peak_at_steps=is_ffll)
        )
        through = shapes.singletons if kind == "SINGLETONS" else line
        return lambda *numbers: through(list(zip(numbers[::2], numbers[1::2], strict=True)))
    make = _makers(scope.dialect)[kind]
    wanted = list(inspect.signature(make).parameters)
    if kind in shapes.FUZZYLITE and count == len(wanted) + 1:
        return lambda *numbers: shapes.scaled(make(*numbers[:-1]), numbers[-1])
    expect(count == len(wanted), f"{kind} {' '.join(wanted)}")
    return make
