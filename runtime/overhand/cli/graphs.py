"""Commands that read launch files and node types: `check`, `graph`, `nodes` and `schema`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from overhand import plugins
from overhand.cli import options as shared
from overhand.cli.recordings import print_json

if TYPE_CHECKING:
    from overhand.graph.model import Graph


def check(graph: shared.GraphName, use: shared.Use = None, set_: shared.Set = None) -> None:
    """Check a graph's node types, parameters and wiring, without running it."""
    checked = _load(graph, use, set_)
    print(f"{graph} is fine: {len(checked.nodes)} nodes, {len(checked.published)} topics")


def graph(graph: shared.GraphName, use: shared.Use = None, set_: shared.Set = None) -> None:
    """Draw a graph, as Mermaid."""
    nodes = _load(graph, use, set_).in_flow_order()
    print("flowchart LR")
    for number, node in enumerate(nodes):
        kind = plugins.short_type(node.spec.use).replace('"', "#quot;").replace("<", "#lt;")
        label = f'"{node.name}"' if kind == node.name else f'"{node.name}<br>{kind}"'
        print(f"  n{number}[{label}]" if node.spec.role.value == "pure" else f"  n{number}([{label}])")
    for sender, source in enumerate(nodes):
        for reader, target in enumerate(nodes):
            reads = {topic.name for topic in target.inputs.values()}
            if topics := [topic.name for topic in source.outputs.values() if topic.name in reads]:
                print(f'  n{sender} -->|"{", ".join(topics)}"| n{reader}')


def nodes(
    use: Annotated[str | None, Argument(metavar="[TYPE]", help="Show this type's parameters too.")] = None,
    json: shared.Json = False,
) -> None:
    """List the node types with their ports, or describe one with its parameters."""
    from overhand.catalog import describe_type

    uses = [plugins.locate(use, Path())] if use else sorted(plugins.registered("nodes"))
    described = [describe_type(each) for each in uses]
    if json:
        print_json(described)
        return
    for each in described:
        print(f"{each['use']} ({each['role']}): {each['help']}")
        reads = [f"{name}{'?' * port['optional']}: {port['type']}" for name, port in each["inputs"].items()]
        writes = [f"{name}: {port['type']}" for name, port in each["outputs"].items()]
        for label, parts in (("reads", reads), ("writes", writes), ("params", [] if use else each["parameters"])):
            if parts:
                print(f"  {label:7}{', '.join(parts)}")
        print()
        if use and each["parameters"]:
            rows = [
                [name, p["type"], p.get("default", "(required)"), p["help"]] for name, p in each["parameters"].items()
            ]
            shared.print_table(["PARAMETER", "TYPE", "DEFAULT", ""], rows)


def schema() -> None:
    """Print a JSON Schema for launch files, for editors to complete and check them."""
    from overhand.catalog import launch_schema

    print_json(launch_schema())


def _load(name: str, uses: list[str] | None, sets: list[str] | None) -> Graph:
    from overhand.graph.resolve import load_graph
    from overhand.graph.wiring import check_wiring

    loaded = load_graph(name, uses or (), sets or ())
    check_wiring(loaded)
    return loaded
