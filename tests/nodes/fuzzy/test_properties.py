"""Whatever the text, the result is a controller that evaluates or an error with a line."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overhand_nodes.fuzzy import FclError, parse_fcl, shapes
from tests.nodes.fuzzy.samples import FFLL, FUZZYLITE, IEC

SAMPLES = [re.findall(r"-?\d+(?:\.\d+)?|\w+|\s+|\S", text) for text in (IEC, FUZZYLITE, FFLL)]
NUMBERS = ["0", "-1", "0.5", "7", "1e308", "-1e308", "1e-320", "inf", "-inf", "nan", "heat", "light"]
WORDS = sorted({word for sample in SAMPLES for word in sample} | {*shapes.FUZZYLITE, *shapes.JFUZZYLOGIC, "", "COA"})
floats = st.floats(allow_nan=False)


def survives(text, value):
    try:
        controller = parse_fcl(text)
        results = controller(dict.fromkeys(controller.inputs, value))
    except FclError as error:
        assert 1 <= error.line <= text.count("\n") + 1
        assert "expected" in error.problem
    else:
        assert tuple(results) == controller.outputs
        assert all(type(result) is float for result in results.values())


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=False), floats)
def test_damaged_files(sample, random, value):
    words = list(sample)
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(words))
        words[index] = random.choice(NUMBERS if words[index][-1:].isdigit() else WORDS)
    survives("".join(words), value)


@settings(max_examples=400)
@given(
    st.sampled_from([*shapes.FUZZYLITE, *shapes.JFUZZYLOGIC, "Discrete", "SINGLETONS", "Linear", ""]),
    st.lists(st.sampled_from(NUMBERS[:-1]), min_size=2, max_size=4),
    st.sampled_from(["COG", "COA", "MM", "LM", "COGS"]),
    floats,
)
def test_any_shape_with_any_numbers(kind, numbers, method, value):
    shape = " ".join([kind, *numbers])
    survives(IEC.replace("(20, 0) (30, 1)", shape), value)
    text = IEC.replace("TRIAN 60 80 100", shape).replace("GAUSS 20 5", shape).replace(": COG;", f": {method};")
    survives(text, value)
    survives(text.replace("RANGE := (0..100);", ""), 25)


@given(st.text(max_size=60), st.integers(0, len(IEC)))
def test_any_text(text, cut):
    survives(IEC[:cut] + text, 0)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 100), min_size=3, max_size=3, unique=True).map(sorted), st.floats(0, 40))
def test_the_centroid_is_that_of_a_fine_grid(corners, heat):
    text = IEC.replace("TRIAN 60 80 100", "TRIAN {} {} {}".format(*corners)).replace(
        "(10, 1) (20, 0)", "(0, 1) (41, 0)"
    )
    xs = np.linspace(0, 100, 200_001)
    fast = np.minimum(np.interp(xs, corners, [0, 1, 0]), 0.5 * np.interp(heat, [20, 30], [0, 1]))
    heights = np.maximum(fast, np.minimum(np.exp(-((xs - 20) ** 2) / 50), 1 - heat / 41))
    assert parse_fcl(text)({"heat": heat})["fan"] == pytest.approx(np.average(xs, weights=heights), abs=0.03)
