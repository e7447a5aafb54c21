"""A function block's variables, with their terms and settings."""

import math
from dataclasses import dataclass, field
from typing import Any

from lark import Token

from overhand_nodes.fuzzy.syntax import Dialect, FclError, Syntax, branches, look_up
from overhand_nodes.fuzzy.terms import Scope, Term, read_term

MAX_TERMS = 1000
_METHODS = {
    "centroid": "COG Centroid",
    "bisector": "COA BIS Bisector",
    "leftmost": "LM SOM SmallestOfMaximum",
    "rightmost": "RM LOM LargestOfMaximum",
    "middle": "MM MOM MeanOfMaximum",
    "average": "COGS COGF WeightedAverage",
    "sum": "COGSS WeightedSum",
}
_METHOD_OF = {name: method for method, names in _METHODS.items() for name in names.split()}


@dataclass(eq=False)
class Variable:
    name: Token
    is_input: bool
    range: tuple[float, float] | None = None
    terms: dict[str, Term] = field(default_factory=dict)
    is_enabled: bool = True
    is_clamped: bool = False  # to its range
    method: str = "centroid"
    accumulation: Token | None = None
    default: float = math.nan
    keeps_last: bool = False  # when no rule fires


def settings_of(section: Syntax, *allowed: str) -> dict[str, list[Token]]:
    """Its lines `NAME : VALUE;`, less those that name nothing."""
    keys = {key: key for key in allowed} | ({"ACCUM": "ACCU"} if "ACCU" in allowed else {})
    lines: list[list[Any]] = [option.children for option in branches(section, "option")]
    settings = {look_up(key, keys, "a setting"): words for key, *words in lines}
    return {key: words for key, words in settings.items() if words and words[0].upper() != "NONE"}


def is_enabled(settings: dict[str, list[Token]]) -> bool:
    return "ENABLED" not in settings or look_up(settings["ENABLED"][0], {"TRUE": True, "FALSE": False}, "a truth")


def read_variables(block: Syntax, dialect: Dialect) -> dict[str, Variable]:
    variables = _declared(block, dialect)
    inputs = [name for name, variable in variables.items() if variable.is_input]
    outputs = [variable for variable in variables.values() if not variable.is_input]
    sections: list[tuple[Variable, Syntax]] = []
    for section in branches(block, "fuzzify", "defuzzify"):
        name: Any = section.children[0]
        if section.data == "fuzzify":
            variable = look_up(name, variables, "a declared variable")
        elif dialect is Dialect.FFLL and len(outputs) == 1:
            variable = outputs[0]  # whatever the section is called
        else:
            variable = look_up(name, {str(output.name): output for output in outputs}, "a declared output")
        _configure(variable, section)
        sections.append((variable, section))
    scope = Scope(dialect, inputs, {name: name for name in variables})
    for variable, section in sections:
        for term in branches(section, "term"):
            name, body = term.children
            if name in variable.terms and dialect is Dialect.FUZZYLITE:
                continue  # its exports from Matlab repeat names, and it takes the first
            if name in variable.terms and dialect is Dialect.FFLL:  # jFuzzyLogic takes the last
                raise FclError(name.line, f"expected a new name for a term of {variable.name}, not {name} again")
            if len(variable.terms) == MAX_TERMS:
                raise FclError(name.line, f"expected at most {MAX_TERMS} terms for {variable.name}")
            variable.terms[str(name)] = read_term(name, body, scope, variable.method in ("average", "sum"))
    return variables


def _declared(block: Syntax, dialect: Dialect) -> dict[str, Variable]:
    variables: dict[str, Variable] = {}
    for section in branches(block, "inputs", "outputs"):
        for declaration in branches(section, "declaration"):
            parts: list[Any] = declaration.children
            name, _, bounds = parts
            if name in variables:
                raise FclError(name.line, f"expected a new name for a variable, not {name} again")
            is_input = section.data == "inputs"
            is_clamped = is_input and dialect is Dialect.FFLL
            variables[str(name)] = Variable(name, is_input, bounds and _range(bounds), is_clamped=is_clamped)
    if dialect is Dialect.JFUZZYLOGIC:
        # A section declares its variable, and whatever is defuzzified is an output.
        for section in branches(block, "fuzzify", "defuzzify"):
            title: Any = section.children[0]
            if title.casefold() not in map(str.casefold, variables):
                variables[str(title)] = Variable(title, is_input=True)
            look_up(title, variables, "a declared variable").is_input &= section.data == "fuzzify"
    return variables


def _range(bounds: Any) -> tuple[float, float]:
    low, high = map(float, bounds.children)
    if not low <= high:
        raise FclError(bounds.children[0].line, f"expected a RANGE from low to high, not {low:g} .. {high:g}")
    return low, high


def _configure(variable: Variable, section: Syntax) -> None:
    settings = settings_of(section, "ENABLED", "LOCK", *(("METHOD", "ACCU") if section.data == "defuzzify" else ()))
    variable.is_enabled = is_enabled(settings)
    if "METHOD" in settings:
        variable.method = look_up(settings["METHOD"][0], _METHOD_OF, "a defuzzification method")
    if "ACCU" in settings:
        variable.accumulation = settings["ACCU"][0]
    for word in settings.get("LOCK", []):
        if look_up(word, {"RANGE": True, "PREVIOUS": False, "VALID": False}, "what to lock"):
            variable.is_clamped = True
        else:
            variable.keeps_last = True
    for bounds in branches(section, "range"):
        variable.range = _range(bounds)
    defaults: list[Any] = [token for default in branches(section, "default") for token in default.children]
    for token in defaults:
        if token.type == "NC":
            variable.keeps_last = True
        else:
            variable.default = float(token)
