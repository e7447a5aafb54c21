import shutil
from pathlib import Path

import pytest

CHAIN = """\
nodes:
  camera: {use: toys.py:Camera}
  scale: {use: toys.py:Scale}
  sum: {use: toys.py:Sum}
"""


@pytest.fixture(autouse=True)
def toys(tmp_path):
    """Puts the toy nodes, and chain.yaml, where the command line runs."""
    shutil.copy(Path(__file__).with_name("toys.py"), tmp_path)
    (tmp_path / "chain.yaml").write_text(CHAIN)


@pytest.fixture
def graph(tmp_path):
    """Writes a launch file with the given nodes, on top of chain.yaml or alone."""

    def write(*nodes, include="chain.yaml", name="graph.yaml"):
        lines = [*([f"include: {include}"] if include else []), "nodes:", *(f"  {node}" for node in nodes)]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return name

    return write


@pytest.fixture(params=["ipc", "tcp"])
def transport(request, monkeypatch):
    """`tcp` is what Windows uses."""
    monkeypatch.setenv("OVERHAND_TRANSPORT", request.param)


@pytest.fixture
def recorded(overhand, tmp_path):
    overhand("launch", "chain.yaml", "--lockstep", "--duration", 4, "--seed", 1, "--record", "run.mcap")
    return tmp_path / "run.mcap"
