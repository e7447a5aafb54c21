"""Rule blocks, turned into functions of the degrees of membership."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import itemgetter
from typing import Any, NamedTuple

from lark import Token

from overhand_nodes.fuzzy.operators import AND, HEDGES, OR, PAIRS, Hedge, Norm, for_floats
from overhand_nodes.fuzzy.syntax import Dialect, FclError, Syntax, branches, look_up
from overhand_nodes.fuzzy.terms import Term
from overhand_nodes.fuzzy.variables import Variable, is_enabled, settings_of

#: Of each term of each variable. An output's are what the rules have concluded so far.
Degrees = list[float]
Condition = Callable[[Degrees], float]


class Conclusion(NamedTuple):
    output: Variable
    term: Term
    slot: int  # of the term, in the degrees
    activation: Norm
    accumulation: Norm


@dataclass(frozen=True)
class Rule:
    condition: Condition
    #: Each with its weight, and the hedges that its degree goes through.
    conclusions: list[tuple[Conclusion, float, list[Hedge]]]


class RuleReader:
    def __init__(self, block: Syntax, variables: dict[str, Variable], slots: dict[Term, int], dialect: Dialect) -> None:
        self._block, self._variables, self._slots, self._dialect = block, variables, slots, dialect
        self._inputs = [variable for variable in variables.values() if variable.is_input]
        self._outputs = {name: variable for name, variable in variables.items() if not variable.is_input}
        self._settings = settings = settings_of(block, "AND", "OR", "ACT", "ACCU", "ENABLED")
        conjunction, disjunction = self._norm("AND", AND, "MIN"), self._norm("OR", OR, "MAX")
        if dialect is Dialect.JFUZZYLOGIC and ("AND" in settings) != ("OR" in settings):
            given = conjunction if "AND" in settings else disjunction
            conjunction, disjunction = next((pair for pair in PAIRS if given in pair), (conjunction, disjunction))
        self._and, self._or = for_floats(conjunction), for_floats(disjunction)
        self._activation = self._norm("ACT", AND, "MIN")
        self._accumulation = self._norm("ACCU", OR, "SUM" if dialect is Dialect.JFUZZYLOGIC else "MAX")

    def rules(self) -> list[Rule]:
        rules = [self._rule(*rule.children[1:3]) for rule in branches(self._block, "rule")]
        return rules if is_enabled(self._settings) else []

    def _norm(self, key: str, norms: dict[str, Norm], default: str) -> Norm:
        return (
            look_up(self._settings[key][0], norms, f"a method for {key}") if key in self._settings else norms[default]
        )

    def _rule(self, condition: Any, conclusions: Any) -> Rule:
        outcomes, weights = zip(*(conclusion.children for conclusion in conclusions.children), strict=True)
        for weight in filter(None, weights):
            if not 0 <= float(weight) <= 1e6:
                raise FclError(weight.line, f"expected a weight from 0 to a million, not {weight}")
        if not any(weights[:-1]):  # one weight at the end is the whole rule's
            weights = weights[-1:] * len(weights)
        results: list[tuple[Conclusion, float, list[Hedge]]] = []
        hedges: list[Hedge] = []
        for outcome, weight in zip(outcomes, weights, strict=True):
            first, *words = outcome.children
            if not words and len(self._outputs) != 1:
                raise FclError(first.line, f"expected 'output IS term', not '{first}' alone")
            output = look_up(first, self._outputs, "an output") if words else next(iter(self._outputs.values()))
            term = look_up((words or [first])[-1], output.terms, f"a term of {output.name}")
            hedges = hedges + _hedges(words[:-1])  # in fuzzylite, a hedge also holds for the conclusions after it
            own = output.accumulation
            accumulation = look_up(own, OR, "a method for ACCU") if own else self._accumulation
            conclusion = Conclusion(output, term, self._slots[term], self._activation, accumulation)
            if output.is_enabled:
                results.append((conclusion, float(weight or 1), hedges))
        return Rule(self._condition(condition), results)

    def _condition(self, tree: Any, position: int = 0) -> Condition:
        if tree.data == "statement":
            return self._statement(tree.children, position)
        if tree.data == "negated":
            inner = self._condition(tree.children[0], position)
            return lambda degrees: 1 - inner(degrees)
        first, *others = (self._condition(clause, position + i) for i, clause in enumerate(tree.children[::2]))
        steps = [(word.type == "AND", clause) for word, clause in zip(tree.children[1::2], others, strict=True)]
        if self._dialect is Dialect.JFUZZYLOGIC:  # which reads from left to right
            return _chain(first, [(self._and if is_and else self._or, clause) for is_and, clause in steps])
        groups = [[first]]
        for is_and, clause in steps:
            if not is_and:
                groups.append([])
            groups[-1].append(clause)
        first, *others = (_chain(head, [(self._and, clause) for clause in tail]) for head, *tail in groups)
        return _chain(first, [(self._or, clause) for clause in others])

    def _statement(self, words: list[Token], position: int) -> Condition:
        if len(words) > 1:
            variable = look_up(words[0], self._variables, "a declared variable")
        elif self._dialect is Dialect.FFLL and position < len(self._inputs):
            variable = self._inputs[position]
        else:
            raise FclError(words[0].line, f"expected 'variable IS term', not '{words[0]}' alone")
        hedges = _hedges(words[1:-1])
        if words[-1].lower() == "any" and words[-1] not in variable.terms:
            degree: Condition = lambda degrees: 1.0  # noqa: E731
        else:
            degree = itemgetter(self._slots[look_up(words[-1], variable.terms, f"a term of {variable.name}")])
        if not variable.is_enabled:
            return lambda degrees: 0.0
        return (lambda degrees: hedged(degree(degrees), hedges)) if hedges else degree


def hedged(degree: float, hedges: list[Hedge]) -> float:
    return reduce(lambda value, hedge: hedge(value), hedges, degree)


def _hedges(words: list[Token]) -> list[Hedge]:
    """In the order in which they act: the nearest to the term first."""
    return [look_up(word, HEDGES, "a hedge before the term") for word in reversed(words)]


def _chain(first: Condition, steps: list[tuple[Norm, Condition]]) -> Condition:
    def degree(degrees: Degrees) -> float:
        value = first(degrees)
        for norm, clause in steps:
            value = norm(value, clause(degrees))
        return value

    return degree if steps else first
