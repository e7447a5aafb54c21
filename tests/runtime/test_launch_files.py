import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand import UserError
from overhand.plan import Options, plan_launch


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **options):
        (tmp_path / "g.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return plan_launch("g.yaml", Options(**options)).graph

    return load


ON_CHAIN = "include: chain.yaml\nnodes:\n"
MISTAKES = {
    "unknown key": ("include: chain.yaml\nnodse: {}", 2, "did you mean 'nodes'"),
    "unknown node key": (ON_CHAIN + "  scale:\n    parms: {}", 4, "did you mean 'params'"),
    "repeated key": (ON_CHAIN + "  scale: {}\n  scale: {}", 4, "g.yaml:3"),
    "repeated parameter": (ON_CHAIN + "  scale:\n    params:\n      factor: 1\n      factor: 2", 6, "repeated"),
    "unknown type": (ON_CHAIN + "  scale: {use: convexty}", 3, "did you mean 'convexity'"),
    "unknown class": (ON_CHAIN + "  scale: {use: 'toys.py:Scael'}", 3, "did you mean 'Scale'"),
    "missing file": (ON_CHAIN + "  scale: {use: 'toy.py:Scale'}", 3, "did you mean 'toys.py'"),
    "unknown parameter": (ON_CHAIN + "  scale:\n    params:\n      factr: 2", 5, "did you mean 'factor'"),
    "wrong value": (ON_CHAIN + "  scale: {params: {factor: much}}", 3, "Expected `float`"),
    "not finite": (ON_CHAIN + "  scale: {params: {factor: nan}}", 3, "finite"),
    "out of range": (ON_CHAIN + "  scale: {params: {limit: -1}}", 3, ">= 0"),
    "zero rate": (ON_CHAIN + "  camera: {params: {hz: 0}}", 3, "above zero"),
    "wrong choice": (ON_CHAIN + "  scale: {params: {mode: rol}}", 3, "did you mean 'roll'"),
    "wrong restart": (ON_CHAIN + "  scale: {restart: nevr}", 3, "did you mean 'never'"),
    "unknown port": (ON_CHAIN + "  scale: {remap: {count: x}}", 3, "did you mean 'counts'"),
    "mismatched type": (ON_CHAIN + "  scale:\n    remap: {counts: frames}", 4, "has it as Frame"),
    "two types on a topic": (ON_CHAIN + "  sum: {remap: {total: frames}}", 3, "remap one of them"),
    "unpublished input": (ON_CHAIN + "  scale: {remap: {counts: cuonts}}", 3, "did you mean 'counts'"),
    "misspelt override": (ON_CHAIN + "  scael: {params: {factor: 2}}", 3, "did you mean 'scale'"),
    "misspelt removal": (ON_CHAIN + "  summ: null", 3, "did you mean 'sum'"),
    "defined twice": ("include:\n  - chain.yaml\n  - chain.yaml", 3, "two includes define 'camera'"),
    "unknown include": ("include: dmeo", 1, "did you mean 'demo'"),
    "includes itself": ("include: g.yaml", 1, "includes itself"),
    "type without use": (ON_CHAIN + "  scale: toys.py:Negate", 3, "`scale: {use: toys.py:Negate}`"),
    "nodes as a list": ("nodes:\n  - scale", 1, "not a list"),
    "wrong tag": (ON_CHAIN + "  scale: {params: {factor: !!bool x}}", 3, "tag"),
    "no such address": ("include: chain.yaml\nhosts: {far: '300.1.1.1:7447'}", 2, "IP address"),
    "no such port": ("include: chain.yaml\nhosts: {far: '127.0.0.1:70000'}", 2, "IP address"),
    "values that clash": ("include: demo\nnodes:\n  game:\n    params:\n      min_bet: 500", 5, "below min_bet"),
    "no such window": ("include: glove\nnodes:\n  apps: {params: {window: scren}}", 3, "did you mean 'screen'"),
    "tab": (ON_CHAIN + "\tscale: {}", 3, "tab"),
    "empty": ("", 1, "no nodes"),
}


@pytest.mark.parametrize(("text", "line", "hint"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_its_line_and_a_hint(load, text, line, hint):
    with pytest.raises(UserError) as error:
        load(text)
    assert str(error.value).startswith(f"g.yaml:{line}: ")
    assert hint in str(error.value)


@pytest.mark.parametrize("command", ["check", "launch", "graph"])
def test_all_mistakes_are_told_at_once_with_status_2(overhand, graph, command):
    done = overhand(command, graph("scale: {params: {factr: 2}}", "sum: {params: {step: x}}"), status=2)
    assert "graph.yaml:3" in done.stderr and "graph.yaml:4" in done.stderr


def test_overrides_merge_and_options_win(load):
    text = ON_CHAIN + "  scale: {params: {factor: 2, limit: 3}}\n  sum: null"
    nodes = load(text, set=["scale.factor=5", "scale.label=a: b # c"]).nodes
    assert list(nodes) == ["camera", "scale"]
    assert nodes["scale"].spec.params == {"limit": 3, "factor": 5, "label": "a: b # c"}


def test_an_entry_whose_lines_are_commented_out_removes_nothing(load):
    assert "sum" in load(ON_CHAIN + "  sum:\n    # params: {step: 2}").nodes
    assert "sum" not in load(ON_CHAIN + "  sum: ~").nodes


def test_node_files_in_two_folders_each_import_their_own_neighbours(load, tmp_path):
    text = "nodes:\n"
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "beside.py").write_text(f"WORD = {folder!r}")
        (tmp_path / folder / "n.py").write_text(
            "import beside, overhand\nclass N(overhand.Node): word: str = beside.WORD"
        )
        text += f"  {folder}: {{use: {folder}/n.py:N}}\n"
    assert [node.build().word for node in load(text).nodes.values()] == ["a", "b"]
    (tmp_path / "a/beside.py").write_text("WORD = 'edited'")
    assert [node.build().word for node in load(text).nodes.values()] == ["edited", "b"]


def test_a_file_that_several_nodes_name_is_executed_once(load, tmp_path, capsys):
    (tmp_path / "n.py").write_text("from overhand import Node\nprint('executed')\nclass A(Node): ...\nclass B(A): ...")
    load("nodes: {a: {use: 'n.py:A'}, again: {use: 'n.py:A'}, b: {use: 'n.py:B'}}")
    assert capsys.readouterr().out == "executed\n"


@pytest.mark.parametrize("node", ["apps", "physics", "p5"])
def test_a_window_is_named_as_any_node_is(load, node):
    assert load("include: glove-demo", set=[f"{node}.window=Screen"]).nodes[node].spec.params["window"] == "screen"
    with pytest.raises(UserError, match=f"unknown node for {node}.window: 'projector'"):
        load("include: glove-demo", set=[f"{node}.window=projector"])


def test_a_window_may_be_one_that_is_left_out(load, tmp_path):
    text = "include: demo\nnodes: {projector: null, depth: {params: {window: projector}}}"
    (tmp_path / "blind.yaml").write_text(text)
    (tmp_path / "wall.yaml").write_text(
        "include: demo\nnodes: {wall: {use: projector}, depth: {params: {window: wall}}}"
    )
    assert load(text).nodes["depth"].spec.params["window"] == "projector"
    assert load("include: blind.yaml").nodes["depth"].spec.params["window"] == "projector"
    assert load("include: wall.yaml\nnodes: {wall: null}").nodes["depth"].spec.params["window"] == "wall"


def test_an_empty_option_is_empty_text_only_for_a_text_parameter(load):
    assert load("include: demo", set=["depth.window="]).nodes["depth"].spec.params["window"] == ""
    params = load("include: chain.yaml", set=["scale.label=", "scale.log_to="]).nodes["scale"].spec.params
    assert params == {"label": "", "log_to": None}
    with pytest.raises(UserError, match="Expected `float`"):
        load("include: chain.yaml", set=["scale.factor="])


def test_another_type_drops_only_the_inherited_parameters_that_it_lacks(load):
    text = ON_CHAIN + "  scale: {params: {factor: 2}}"
    assert load(text, use=["scale=toys.py:Negate"]).nodes["scale"].spec.params == {}
    with pytest.raises(UserError, match=r"--set scale\.factor=3: unknown parameter"):
        load(text, use=["scale=toys.py:Negate"], set=["scale.factor=3"])


def test_values_are_read_as_their_declared_type(load):
    graph = load(ON_CHAIN + "  scale: {params: {mode: off, factor: 1e-3, limit: 010, label: 1.10}}")
    assert graph.nodes["scale"].spec.params == {"mode": "off", "factor": 0.001, "limit": 10, "label": "1.10"}


def test_paths_are_relative_to_the_file_that_holds_them(load, tmp_path):
    (tmp_path / "é b").mkdir()
    (tmp_path / "é b/inner.yaml").write_text("include: ../chain.yaml\nnodes: {scale: {params: {log_to: x.csv}}}")
    assert load("include: é b\\inner.yaml").nodes["scale"].spec.params["log_to"] == str(tmp_path / "é b/x.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    clean = load(ON_CHAIN + "  scale: {params: {factor: 2, label: é, log_to: null}}")
    text = "Include: chain.yaml\r\nNODES:\r\n  Scale: {Params: {Factor: 2, label: é, log-to: null}}\r\n"
    assert load(text.encode(encoding)).nodes["scale"].spec == clean.nodes["scale"].spec


def test_a_file_copied_from_a_web_page_reads_the_same(load):
    text = ON_CHAIN + "  scale: {params: {factor: 2, label: 'a, b'}}  # why"
    assert load(text.replace(" ", "\xa0")).nodes["scale"].spec.params == {"factor": 2, "label": "a,\xa0b"}


def test_oversized_files_are_refused(load, tmp_path):
    laughs = "a0: &a0 [1]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    for depth in range(20):
        (tmp_path / f"{depth}.yaml").write_text(f"include: {depth + 1}.yaml")
    for text, cause in [
        (laughs, "aliases"),
        ("a: &a [*a]", "aliases"),
        ("#" * 2**21, "1 MiB"),
        ("[" * 5000, "deep"),
        ("include: 0.yaml", "16 levels"),
    ]:
        with pytest.raises(UserError, match=cause):
            load(text)


WORDS = ["nodes", "include", "use", "params", "remap", "scale", "factor", "chain.yaml", "toys.py:Scale", "null", "1"]
SIGNS = [": ", "\n", "\n  ", "{", "}", "[", "]", ", ", "- ", "&a ", "*a", "<<", "!!set ", "? ", "'", "\0"]


@given(st.lists(st.sampled_from(WORDS + SIGNS), max_size=25))
def test_any_text_is_a_graph_or_a_user_error(load, pieces):
    try:
        assert load(ON_CHAIN + "  " + "".join(pieces)).nodes
    except UserError as error:
        assert ".yaml" in str(error)


def test_graph_draws_mermaid(overhand):
    lines = overhand("graph", "chain.yaml").stdout.splitlines()
    assert lines[0] == "flowchart LR"
    assert '  n1 -->|"scaled"| n2' in lines


def test_a_node_type_is_described_from_its_code(overhand):
    (scale,) = json.loads(overhand("nodes", "toys.py:Scale", "--json").stdout)
    assert scale["parameters"]["factor"] == {"type": "float", "help": "by how much", "default": 1.0}
    assert scale["inputs"] == {"counts": {"type": "Count", "optional": False}}
