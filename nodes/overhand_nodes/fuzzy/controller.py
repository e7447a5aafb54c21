"""One function block, ready to evaluate."""

import math
from collections.abc import Mapping

from overhand.errors import UserError
from overhand_nodes.fuzzy.defuzzifiers import Fired, defuzzifier
from overhand_nodes.fuzzy.operators import for_floats
from overhand_nodes.fuzzy.rules import RuleReader, hedged
from overhand_nodes.fuzzy.syntax import Dialect, Syntax, branches
from overhand_nodes.fuzzy.variables import Variable, read_variables


class FuzzyController:
    """Call it with a value for each of its `inputs`, and it returns one for each of its `outputs`."""

    def __init__(self, block: Syntax, dialect: Dialect) -> None:
        variables = read_variables(block, dialect)
        self.dialect = dialect
        self._inputs = [(name, variable) for name, variable in variables.items() if variable.is_input]
        self._outputs = [
            (name, variable, defuzzifier(variable, dialect))
            for name, variable in variables.items()
            if not variable.is_input
        ]
        self.inputs = tuple(name for name, _ in self._inputs)
        self.outputs = tuple(name for name, _, _ in self._outputs)
        self._input_terms = [
            (name, term, term.fixed and term.fixed.degree)
            for name, variable in self._inputs
            for term in variable.terms.values()
        ]
        output_terms = [term for _, variable, _ in self._outputs for term in variable.terms.values()]
        terms = [term for _, term, _ in self._input_terms] + output_terms
        slots = {term: slot for slot, term in enumerate(terms)}
        readers = [RuleReader(section, variables, slots, dialect) for section in branches(block, "rule_block")]
        self._rules = [rule for reader in readers for rule in reader.rules()]
        self._nothing_concluded = [0.0] * len(output_terms)
        self._last: dict[str, float] = {}

    def __call__(self, inputs: Mapping[str, float]) -> dict[str, float]:
        values = self._read(inputs)
        degrees = [(fixed or term.at(values).degree)(values[name]) for name, term, fixed in self._input_terms]
        degrees += self._nothing_concluded
        fired: dict[Variable, Fired] = {}
        for rule in self._rules:
            if (strength := rule.condition(degrees)) > 0:
                for conclusion, weight, hedges in rule.conclusions:
                    degree = hedged(strength * weight, hedges) if hedges else strength * weight
                    if degree > 0:
                        fired.setdefault(conclusion.output, []).append((conclusion, degree))
                        before = degrees[conclusion.slot]
                        degrees[conclusion.slot] = (
                            for_floats(conclusion.accumulation)(before, degree) if before else degree
                        )
        results = {}
        for name, output, defuzzify in self._outputs:
            value = defuzzify(fired[output], values) if output in fired else None
            if value is None or not math.isfinite(value):
                value = self._last.get(name, output.default)
            elif output.keeps_last:
                self._last[name] = value
            results[name] = values[name] = _clamped(float(value), output) if output.is_clamped else float(value)
        return results

    def _read(self, inputs: Mapping[str, float]) -> dict[str, float]:
        values = {}
        for name, variable in self._inputs:
            try:
                value = float(inputs[name])
            except (KeyError, TypeError, ValueError):
                value = math.nan
            if value != value:
                raise UserError(f"expected a number for each of {', '.join(self.inputs)}, but {name} has none")
            values[name] = _clamped(value, variable) if variable.is_clamped else value
        return values


def _clamped(value: float, variable: Variable) -> float:
    return min(max(value, variable.range[0]), variable.range[1]) if variable.range else value
