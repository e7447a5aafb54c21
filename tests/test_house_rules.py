"""Rules about the code itself."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from overhand import Node, plugins
from overhand.graph.launch_file import built_in_graphs
from overhand.plan import Options, plan_launch

HEAVY = {"numba", "pyglet", "pybullet", "cv2", "trimesh", "PIL", "rerun", "hid", "pyrealsense2", "lark"}


@pytest.mark.parametrize("name", built_in_graphs())
def test_every_built_in_graph_is_valid(name):
    assert plan_launch(name, Options()).graph.nodes


def test_help_and_checks_load_no_heavy_library():
    script = """
import sys
from overhand import cli, plugins
cli.build_app()
print("numpy" in sys.modules)
for name in plugins.registered("nodes"):
    plugins.load_node_class(name)
from overhand.graph.launch_file import built_in_graphs
from overhand.graph.resolve import load_graph
for name in built_in_graphs():
    load_graph(name)
print(*sys.modules)
"""
    has_numpy, *loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not HEAVY.intersection(loaded)
    assert has_numpy == "False"


def test_no_node_imports_another():
    classes = {plugins.load_node_class(name) for name in plugins.registered("nodes")}
    assert all(issubclass(each, Node) for each in classes)
    node_modules = {each.__module__ for each in classes}
    for path in Path(__file__).parents[1].glob("nodes/**/*.py"):
        for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(statement, ast.ImportFrom):
                imported = {statement.module, *(f"{statement.module}.{each.name}" for each in statement.names)}
                assert not imported & node_modules, f"{path}:{statement.lineno}"
