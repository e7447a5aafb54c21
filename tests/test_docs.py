"""The manual, followed as a reader would."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import jsonschema
import pytest
import typer
import yaml

from overhand.catalog import launch_schema
from overhand.cli import build_app
from overhand.graph.launch_file import built_in_graphs, read_launch_file
from overhand.graph.overrides import apply_options
from overhand.graph.resolve import resolve
from tests.running import Launched

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
#: Pages whose shell blocks need no hardware and no person, and so are run from top to bottom.
TUTORIALS = ["../README", "launch-files", "recording", "nodes", "two-machines"]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_page_works_as_written(name, tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with ExitStack() as stack:
        for language, text in blocks(ROOT / f"docs/{name}.md"):
            if file := re.match(r"# (\S+\.(py|yaml))\n", text):
                (tmp_path / file[1]).write_text(text, encoding="utf-8")
            for line in text.splitlines() if language == "sh" else []:
                if line.endswith(" &"):
                    stack.enter_context(Launched(tmp_path, *shlex.split(line)[2:-1]))
                    continue
                done = subprocess.run(line, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)
                assert done.returncode == ("exits with 1" in line), f"{line}\n{done.stdout}{done.stderr}"
                assert "Traceback" not in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_command_names_real_verbs_options_graphs_and_parameters(page):
    root = typer.main.get_command(build_app())
    lines = [line for _, text in blocks(page) for line in text.replace("\\\n", "").splitlines()]
    spans = re.findall(r"`([^`\n]+)`", page.read_text(encoding="utf-8"))
    for found in filter(None, (re.match(r"(?:.*uv run )?overhand ([a-z].*)", text) for text in lines + spans)):
        command, words = root, found[1].partition("  #")[0].removesuffix("...").split()
        while hasattr(command, "commands") and words:
            assert words[0] in command.commands, found[0]
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts} | {"--help"}
        assert {word for word in words if word.startswith("--")} <= options, found[0]
        if command.name == "launch" and words and re.fullmatch(r"[a-z-]+", words[0]):
            drafts = read_launch_file(words[0])
            uses, sets = (
                re.findall(rf"{option} ([a-z_.]+=[a-z0-9_.-]+)(?: |$)", found[1]) for option in ("--use", "--set")
            )
            apply_options(drafts, uses, sets)
            resolve(drafts, drafts.node_names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}, heading


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/write_reference.py"))
    is_current = script["PAGE"].read_text(encoding="utf-8") == script["reference"]()
    assert is_current, "run scripts/write_reference.py"


def test_the_schema_accepts_the_built_in_graphs_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(launch_schema())))
    for path in built_in_graphs().values():
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    for node in (
        {"usse": "vision"},
        {"use": "blackjack", "params": {"min_bet": "x"}},
        {"use": "blackjack", "params": {"x": 1}},
    ):
        assert not validator.is_valid({"nodes": {"a": node}})
