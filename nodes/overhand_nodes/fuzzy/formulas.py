"""The arithmetic of FUNCTION terms."""

import math
import operator
from collections.abc import Callable, Mapping

from lark import Token

from overhand_nodes.fuzzy.syntax import Dialect, FclError, Syntax, look_up

Values = Mapping[str, float]
Formula = Callable[[Values], float]
Operation = Callable[..., float]

_OF_ONE = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log log10 log1p sqrt fabs floor ceil"
_FUNCTIONS: dict[str, tuple[int, Operation]] = {
    **{name: (1, getattr(math, name)) for name in _OF_ONE.split()},
    **{name: (2, getattr(math, name)) for name in ("pow", "atan2", "fmod")},
    **{name: (2, getattr(operator, name)) for name in ("gt", "ge", "eq", "le", "lt")},
    "neq": (2, operator.ne),
    "min": (2, min),
    "max": (2, max),
    "abs": (1, abs),
    "ln": (1, math.log),
    "round": (1, lambda x: math.copysign(math.floor(abs(x) + 0.5), x)),
}
_OPERATORS: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "^": math.pow,
    "**": math.pow,
}


def formula(tree: Syntax | Token, names: Mapping[str, str], dialect: Dialect) -> Formula:
    """`names` are the variables that it may read. Where the arithmetic is undefined, it gives nan."""
    if isinstance(tree, Token):
        if tree.type == "NAME" and (tree in names or tree.lower() != "pi"):
            name = look_up(tree, names, "a variable")
            return lambda values: values.get(name, math.nan)
        number = math.pi if tree.type == "NAME" else float(tree)
        return lambda values: number
    operation: Operation
    if tree.data == "operation":
        operation, operands = _OPERATORS[tree.children[1]], tree.children[::2]  # type: ignore[index]
    elif tree.data == "negation":
        operation, operands = operator.neg if tree.children[0] == "-" else operator.pos, tree.children[1:]
    else:
        called, *operands = tree.children
        assert isinstance(called, Token)
        count, operation = look_up(called, _FUNCTIONS, "a function")
        if len(operands) != count:
            raise FclError(called.line, f"expected {count} argument(s) for {called}, not {len(operands)}")
        if called.lower() == "log" and dialect is Dialect.JFUZZYLOGIC:
            operation = math.log10
    arguments = [formula(operand, names, dialect) for operand in operands]

    def calculate(values: Values) -> float:
        try:
            return float(operation(*[argument(values) for argument in arguments]))
        except (ArithmeticError, ValueError):
            return math.nan

    return calculate
