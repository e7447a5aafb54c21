"""Writes docs/reference.md from the code: `uv run python scripts/write_reference.py`."""

import inspect
import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from overhand import plugins
from overhand.catalog import describe_type
from overhand.cli import build_app
from overhand.graph.launch_file import built_in_graphs, read_launch_file
from overhand.interface import interface_of

PAGE = Path(__file__).parents[1] / "docs/reference.md"
INTRODUCTION = """\
# Reference

Written from the code by `scripts/write_reference.py`. [Graphs](#graphs), [commands](#commands), [nodes](#nodes), \
[topics](#topics).

The exit status is 0 for success, 1 for a failure while running or a difference found, and 2 for a mistake in the input.
"""


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *([str(cell).replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def graphs() -> Iterator[str]:
    rows = []
    for name, path in sorted(built_in_graphs().items()):
        comments = itertools.takewhile(lambda line: line.startswith("#"), path.read_text(encoding="utf-8").splitlines())
        rows.append([f"`{name}`", " ".join(line.lstrip("# ") for line in comments), code(read_launch_file(name).nodes)])
    yield "## Graphs\n"
    yield table(["Graph", "What it is", "Nodes"], rows)


def commands(command: Any, words: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for name, part in sorted(command.commands.items()):
            yield from commands(part, f"{words} {name}")
        return
    shown = [each for each in command.params if not each.hidden]
    arguments = [
        ("{}" if each.required else "[{}]").format(each.metavar or each.name.upper())
        for each in shown
        if each.param_type_name == "argument"
    ]
    yield f"### `{' '.join([words, *arguments])}`\n"
    yield " ".join(command.help.split()) + "\n"
    if options := [each for each in shown if each.param_type_name == "option"]:
        yield table(
            ["Option", ""],
            ([code(each.opts) + (f" {each.metavar}" if each.metavar else ""), each.help or ""] for each in options),
        )


def nodes() -> Iterator[str]:
    yield "## Nodes\n"
    for use in sorted(plugins.registered("nodes")):
        node = describe_type(use)
        reads = code(name + "?" * port["optional"] for name, port in node["inputs"].items()) or "nothing"
        yield f"### `{use}`\n"
        yield f"{node['help']} Role: {node['role']}. Reads {reads}. Writes {code(node['outputs']) or 'nothing'}.\n"
        if node["parameters"]:
            rows = (
                [
                    f"`{name}`",
                    each["type"],
                    f"`{json.dumps(each['default'])}`" if "default" in each else "required",
                    each["help"],
                ]
                for name, each in node["parameters"].items()
            )
            yield table(["Parameter", "Type", "Default", ""], rows)


def topics() -> Iterator[str]:
    found = defaultdict(set)
    for use in plugins.registered("nodes"):
        interface = interface_of(plugins.load_node_class(use))
        for name, kind in [*interface.outputs.items(), *((name, each.type) for name, each in interface.inputs.items())]:
            found[name].add(kind)
    rows = (
        [
            f"`{name}`",
            f"`{kind.__module__}.{kind.__name__}`",
            kind.delivery.value,
            code(kind.__struct_encode_fields__),
            " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split()),
        ]
        for name in sorted(found)
        for kind in sorted(found[name], key=lambda kind: kind.__name__)
    )
    yield "## Topics\n"
    yield "An input marked `?` above is optional. Each type's module explains its fields.\n"
    yield table(["Topic", "Type", "Delivery", "Fields", ""], rows)


def reference() -> str:
    verbs = commands(typer.main.get_command(build_app()), "overhand")
    return "\n".join([INTRODUCTION, *graphs(), "## Commands\n", *verbs, *nodes(), *topics()])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
