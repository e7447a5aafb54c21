"""One evaluation of a fuzzy controller, beside pyfuzzylite with the same rules and its default resolution."""

import json
import subprocess
import timeit

import numpy as np

from benchmarks.common import peer_python
from overhand_nodes.fuzzy import parse_fcl

#: Inputs, and terms of each: the handshake's size of controller, and one with 25 rules.
SIZES = {"1_input_5_rules": (1, 5), "2_inputs_25_rules": (2, 5)}
PEER = """
import json, sys, timeit
import fuzzylite

text, rows = json.load(sys.stdin)
engine = fuzzylite.FllImporter().from_string(text)

def evaluate(row):
    for variable in engine.input_variables:
        variable.value = row[variable.name]
    engine.process()
    return engine.output_variables[0].value.item()

seconds = min(timeit.repeat(lambda: [evaluate(row) for row in rows], number=1, repeat=5))
print(json.dumps([seconds, [evaluate(row) for row in rows]]))
"""


def _both_languages(names: list[str], count: int) -> tuple[str, str]:
    """One controller, as FCL and as pyfuzzylite's FLL."""
    terms = [(f"t{i}", f"Triangle {i - 1} {i} {i + 1}") for i in range(count)]
    rules = [
        f"if {' and '.join(map('{} is t{}'.format, names, cell))} then y is t{sum(cell) % count}"
        for cell in np.ndindex(*[count] * len(names))
    ]
    fcl_terms = f"RANGE := (-1 .. {count});" + "".join(f"TERM {name} := {shape};" for name, shape in terms)
    fcl = [
        "FUNCTION_BLOCK",
        f"VAR_INPUT {''.join(f'{name} : REAL;' for name in names)} END_VAR VAR_OUTPUT y : REAL; END_VAR",
        *(f"FUZZIFY {name} {fcl_terms} END_FUZZIFY" for name in names),
        f"DEFUZZIFY y {fcl_terms} METHOD : COG; ACCU : MAX; END_DEFUZZIFY RULEBLOCK AND : MIN; ACT : MIN;",
        *(f"RULE {number} : {rule}" for number, rule in enumerate(rules)),
        "END_RULEBLOCK END_FUNCTION_BLOCK",
    ]
    fll_terms = f"range: -1 {count}\n" + "\n".join(f"term: {name} {shape}" for name, shape in terms)
    fll = [
        "Engine: peer",
        *(f"InputVariable: {name}\n{fll_terms}" for name in names),
        f"OutputVariable: y\n{fll_terms}\naggregation: Maximum\ndefuzzifier: Centroid",
        "RuleBlock:\nconjunction: Minimum\nimplication: Minimum\nactivation: General",
        *(f"rule: {rule}" for rule in rules),
    ]
    return "\n".join(fcl), "\n".join(fll)


def _compare(inputs: int, count: int) -> dict:
    names = [f"x{i}" for i in range(inputs)]
    fcl, fll = _both_languages(names, count)
    values = np.random.default_rng(0).uniform(0, count - 1, (200, inputs)).tolist()
    rows, controller = [dict(zip(names, row, strict=True)) for row in values], parse_fcl(fcl)
    command = [peer_python("pyfuzzylite", "pyfuzzylite==8.0.6"), "-c", PEER]
    done = subprocess.run(command, input=json.dumps([fll, rows]), stdout=subprocess.PIPE, text=True, check=True)
    peer_s, expected = json.loads(done.stdout)
    ours_s = min(timeit.repeat(lambda: [controller(row) for row in rows], number=1, repeat=5))
    worst = max(abs(controller(row)["y"] - value) for row, value in zip(rows, expected, strict=True))
    return {
        "ours_us": round(ours_s / len(rows) * 1e6, 1),
        "pyfuzzylite_us": round(peer_s / len(rows) * 1e6, 1),
        "times_as_fast": round(peer_s / ours_s, 1),
        "worst_difference_share_of_range": float(f"{worst / (count + 1):.1e}"),
    }


def run(arguments: list[str]) -> dict:
    return {name: _compare(*size) for name, size in SIZES.items()}
