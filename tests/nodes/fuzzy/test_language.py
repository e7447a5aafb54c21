"""The language's features, each with a value worked out by hand."""

import math

import pytest

from overhand.errors import UserError
from overhand_nodes.fuzzy import FclError, load_fcl, parse_fcl
from tests.nodes.fuzzy.samples import FFLL, FUZZYLITE, IEC

RAMPS = "TERM high := (0, 0) (1, 1);"


def strength(condition, settings="", end=";", **inputs):
    """A rule's degree, read through a weighted sum. Each input's term `high` is the input itself."""
    fuzzify = "".join(f"FUZZIFY {name} {RAMPS} END_FUZZIFY\n" for name in inputs)
    return parse_fcl(f"""FUNCTION_BLOCK
        VAR_INPUT {"".join(f"{name} : REAL;" for name in inputs)} END_VAR VAR_OUTPUT y : REAL; END_VAR {fuzzify}
        DEFUZZIFY y TERM one := 1; METHOD : COGSS; DEFAULT := 0; END_DEFUZZIFY
        RULEBLOCK {settings} RULE 1 : IF {condition} THEN y IS one{end}
        END_RULEBLOCK END_FUNCTION_BLOCK""")(inputs)["y"]


def degree(shape, x, end=";"):
    return parse_fcl(f"""FUNCTION_BLOCK
        VAR_INPUT x : REAL; w : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR FUZZIFY x TERM t := {shape}; END_FUZZIFY
        DEFUZZIFY y TERM one := 1; METHOD : COGSS; DEFAULT := 0; END_DEFUZZIFY
        RULEBLOCK RULE 1 : IF x IS t THEN y IS one{end} END_RULEBLOCK END_FUNCTION_BLOCK""")({"x": x, "w": 4})["y"]


def output(terms, method, settings="ACCU : MAX;", end=";", a=0.5, b=0.25):
    return parse_fcl(f"""FUNCTION_BLOCK
        VAR_INPUT a : REAL; b : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR
        FUZZIFY a {RAMPS} END_FUZZIFY FUZZIFY b {RAMPS} END_FUZZIFY
        DEFUZZIFY y TERM p := {terms[0]}; TERM q := {terms[1]}; METHOD : {method}; END_DEFUZZIFY
        RULEBLOCK {settings} RULE 1 : IF a IS high THEN y IS p{end} RULE 2 : IF b IS high THEN y IS q{end}
        END_RULEBLOCK END_FUNCTION_BLOCK""")({"a": a, "b": b})["y"]


@pytest.mark.parametrize(
    ("shape", "x", "expected"),
    [
        ("(0, 1) (4, 0.2)", -3, 1),
        ("(0, 1) (4, 0.2)", 9, 0.2),
        ("(0, 0) (w, 1)", 1, 0.25),
        ("TRIAN 0 0 4", 0, 1),
        ("TRAPE 0 1 2 6", 5, 0.25),
        ("GAUSS 1 2", 3, math.exp(-0.5)),
        ("GAUSS2 1 2 3 1", 5, math.exp(-2)),
        ("GBELL 2 1 5", 9, 0.2),
        ("SIGM 2 1", 1 + math.log(3) / 2, 0.75),
        ("DSIGM 100 0 100 5", 5, 0.5),
        ("COSINE 2 10", 11, 0.5),
        ("SINGLETONS (1, 0.3) (2, 0.6)", 2, 0.6),
        ("3", 3, 1),
        ("FUNCTION 2 ^ -1 * log(x) - (w % 4)", 10, 0.5),
        ("Triangle (0.0, 2.0, 4.0)", 1, 0.5),
        ("Triangle 0 2 4 0.5", 2, 0.5),
        ("Trapezoid -inf -inf 1 3", -50, 1),
        ("Rectangle 1 2", 2, 1),
        ("Binary 1 -inf", 0, 1),
        ("Ramp 4 0", 1, 0.75),
        ("SShape 0 4", 1, 0.125),
        ("ZShape 0 4", 1, 0.875),
        ("PiShape 0 1 2 6", 5, 0.125),
        ("Concave 1 2", 0, 1 / 3),
        ("Cosine 10 4", 11, 0.5),
        ("Spike 1 10", 2, math.exp(-1)),
        ("Bell 5 2 1", 9, 0.2),
        ("Sigmoid 1 -2", 1 + math.log(3) / 2, 0.25),
        ("SigmoidProduct 0 100 -100 5", 5, 0.5),
        ("SemiEllipse 0 10", 8, 0.8),
        ("Arc 0 5", 2, 0.8),
    ],
)
def test_shapes(shape, x, expected):
    is_fuzzylite = shape[1:2].islower()
    assert degree(shape, x, "" if is_fuzzylite else ";") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("word", "method", "expected"),
    [
        ("AND", "MIN", 0.5),
        ("AND", "PROD", 0.4),
        ("AND", "BDIF", 0.3),
        ("AND", "DMIN", 0),
        ("AND", "NIPMIN", 0.5),
        ("AND", "EPROD", 0.4 / 1.1),
        ("AND", "HAMACHER", 0.4 / 0.9),
        ("OR", "MAX", 0.8),
        ("OR", "ASUM", 0.9),
        ("OR", "BSUM", 1),
        ("OR", "DMAX", 1),
        ("OR", "NIPMAX", 1),
        ("OR", "EINSTEIN", 1.3 / 1.4),
        ("OR", "HSUM", 0.5 / 0.6),
    ],
)
def test_operators(word, method, expected):
    assert strength(f"a IS high {word} b IS high", f"{word} : {method};", a=0.5, b=0.8) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a IS very high", 0.64),
        ("a IS NOT very high", 0.36),
        ("a IS very NOT high", 0.04),
        ("a IS somewhat high", 0.8**0.5),
        ("a IS extremely high", 0.92),
        ("a IS seldom high", 1 - 0.1**0.5),
        ("a IS any", 1),
        ("NOT (a IS high AND (a IS very high))", 0.36),
    ],
)
def test_hedges(condition, expected):
    assert strength(condition, a=0.8) == pytest.approx(expected)


def test_each_dialect_keeps_its_own_precedence_and_defaults():
    mixed = "a IS high OR b IS high AND c IS high"
    assert strength(mixed, a=0.9, b=0.5, c=0.2) == 0.2
    assert strength(mixed, end="", a=0.9, b=0.5, c=0.2) == 0.9
    assert strength("a IS high OR b IS high", "AND : PROD;", a=0.5, b=0.5) == 0.75
    assert strength("a IS high OR b IS high", "AND : PROD;", end="", a=0.5, b=0.5) == 0.5


BLOCKS = "TRAPE 0 0 2 2", "TRAPE 4 4 8 8"


@pytest.mark.parametrize(
    ("terms", "method", "more", "expected"),
    [
        (BLOCKS, "COG", {}, 3.5),
        (BLOCKS, "COA", {"b": 0.5}, 5),
        (BLOCKS, "LM", {}, 0),
        (BLOCKS, "RM", {}, 2),
        (BLOCKS, "MM", {"b": 0.5}, 13 / 3),
        (BLOCKS, "MM", {"b": 0.5, "end": ""}, 1),
        (("TRIAN 0 1 3", "TRIAN 4 5 6"), "MM", {"settings": "ACT : PROD;"}, 1),
        (("TRAPE 0 0 2 2", "TRAPE 0 0 4 4"), "COG", {}, 5 / 3),
        (("TRAPE 0 0 2 2", "TRAPE 0 0 4 4"), "COG", {"settings": ""}, 1.5),
        (("TRIAN 0 0.001 0.002", "TRIAN 999.998 999.999 1000"), "COG", {"b": 0.5}, 500),
        (("TRAPE 0 0 a a", "TRAPE 4 4 8 8"), "COG", {"b": 0}, 0.25),
        (("(2, 1) (2, 1)", "(2, 1) (2, 1)"), "COG", {}, 2),
        (("3", "6"), "COGS", {}, 4),
        (("3", "6"), "RM", {}, 3),
        (("FUNCTION 6 * a", "FUNCTION (b * 20) + 1"), "COGF", {}, 4),
        (("Linear 2 4 1", "Constant 6"), "WeightedAverage", {"end": ""}, 4),
        (("Ramp 0 6", "Ramp 8 0"), "COGS", {"end": ""}, 4),
    ],
)
def test_defuzzification(terms, method, more, expected):
    assert output(terms, method, **more) == pytest.approx(expected, abs=2e-3)


def test_a_weight_holds_for_every_conclusion_and_nc_keeps_the_last_value():
    controller = parse_fcl(IEC)
    assert controller({"heat": 30})["vent"] == pytest.approx(100 * 0.5 / 1.5)
    assert controller({"heat": 30})["fan"] == pytest.approx(80)
    assert controller({"heat": 20})["fan"] == pytest.approx(80)
    assert math.isnan(parse_fcl(IEC)({"heat": 20})["fan"])


def test_fuzzylite_rules_may_read_outputs_and_lock_ranges():
    assert parse_fcl(FUZZYLITE)({"light": 0.25}) == pytest.approx({"lamp": 0.75, "double": 1.5})
    assert parse_fcl(FUZZYLITE)({"light": -5}) == pytest.approx({"lamp": 1, "double": 2})


def test_ffll_has_short_rules_s_curves_and_inputs_held_to_their_range():
    controller = parse_fcl(FFLL)
    assert controller({"range": -40, "ammo": 100}) == pytest.approx({"mood": 3})
    assert controller({"range": 25, "ammo": 100})["mood"] == pytest.approx(2)
    assert parse_fcl(FFLL.replace("CoG", "MoM"))({"range": 45, "ammo": 100})["mood"] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    RULE 1:", "    (* RULE 1 : No Rule Specified *);\n    RULE 2:"),
        (" REAL", " : REAL"),
        (":=", ": ="),
        (") *)", "); *)"),
        ("RANGE(", "RANGE := ("),
        (") (", "), ("),
        ("END_FUZZIFY", "END_FUZZIFY;"),
        ("DEFUZZIFY valve\n    METHOD: CoG;\nEND_DEFUZZIFY", ""),
    ],
)
def test_ffll_is_read_as_it_saves_its_models_and_as_people_retype_them(old, new):
    assert old in FFLL
    controller = parse_fcl(FFLL.replace(old, new))
    assert controller({"range": -40, "ammo": 100}) == pytest.approx({"mood": 3})
    assert controller({"range": 25, "ammo": 100}) == pytest.approx({"mood": 2})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("heat : REAL;", ""),
        ("fan : REAL;", ""),
        ("END_VAR\nVAR_OUTPUT", ""),
        ("TERM hot", "TERM hot := (0, 0) (1, 1); TERM hot"),
        ("RANGE := (", "RANGE ("),
    ],
)
def test_jfuzzylogic_needs_no_declarations_and_takes_the_last_of_two_terms(old, new):
    assert old in IEC
    assert parse_fcl(IEC.replace(old, new))({"heat": 25}) == pytest.approx({"fan": 80, "vent": 20})


def test_a_block_is_chosen_by_name():
    both = IEC + FUZZYLITE
    assert parse_fcl(both).inputs == ("heat",)
    assert parse_fcl(both, block="lamp of sin(x)/x").inputs == ("light",)
    with pytest.raises(FclError, match="only cooler, lamp"):
        parse_fcl(both, block="oven")


@pytest.mark.parametrize(
    "content",
    [
        IEC.encode("utf-8-sig"),
        IEC.replace("\n", "\r\n").encode(),
        IEC.replace("\n", "\r").encode(),
        IEC.encode("cp1252"),
        IEC.lower().encode(),
        IEC.replace("IS hot", "is HOT").replace("    ", "\u00a0\t").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "cooler.fcl").write_bytes(content)
    assert load_fcl(tmp_path / "cooler.fcl")({"heat": 27}) == parse_fcl(IEC)({"heat": 27})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("heat : REAL;", "heat : REAL", r":3: expected ';', not 'END_VAR'"),
        ("IS hot", "IS hto", r":17: expected a term of heat \(cold, hot\), not 'hto'"),
        ("(20, 0) (30, 1)", "(30, 0) (20, 1)", ":7: expected points in rising order"),
        ("TRIAN 60 80 100", "TRIAN 60 80", ":10: expected TRIAN left top right"),
        ("TRIAN 60 80 100", "GAUSS 60 0", ":10: expected a width"),
        ("COGS", "CGS", r":13: expected a defuzzification method \(COG, "),
        ("THEN fan", "THEN heat", ":17: expected an output"),
        ("END_FUNCTION_BLOCK", "", "END_FUNCTION_BLOCK.*not the end of the file"),
        ("heat IS hot", "(" * 500 + "heat IS hot" + ")" * 500, ":17: .* levels deep"),
        ("cooler", " " * 1_000_000, "at most 1,000,000 characters"),
    ],
    ids=range(10),
)
def test_an_error_gives_its_line_and_what_was_expected(tmp_path, old, new, message):
    (tmp_path / "cooler.fcl").write_text(IEC.replace(old, new), encoding="utf-8")
    with pytest.raises(FclError, match=message):
        load_fcl(tmp_path / "cooler.fcl")


def test_missing_files_and_inputs_and_other_encodings_are_named(tmp_path):
    with pytest.raises(UserError, match="cannot read"):
        load_fcl(tmp_path / "none.fcl")
    for inputs in ({}, {"heat": math.nan}, {"heat": "warm"}):
        with pytest.raises(UserError, match="heat has none"):
            parse_fcl(IEC)(inputs)
    (tmp_path / "wide.fcl").write_text(IEC, encoding="utf-16")
    with pytest.raises(FclError, match="save the file as UTF-8"):
        load_fcl(tmp_path / "wide.fcl")


def test_a_dialect_is_named_in_any_case_and_a_wrong_one_gets_a_hint():
    assert parse_fcl(FUZZYLITE, dialect="FuzzyLite").dialect.value == "fuzzylite"
    with pytest.raises(UserError, match="did you mean 'fuzzylite'"):
        parse_fcl(FUZZYLITE, dialect="fuzzylight")
