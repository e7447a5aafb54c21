"""Commands that read launch files and node types: `check`, `graph`, `nodes` and `schema`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from overhand.cli import options as shared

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
        kind = shared.short_type(node.spec.use).replace('"', "#quot;").replace("<", "#lt;")
        label = f'"{node.name}"' if kind == node.name else f'"{node.name}<br>{kind}"'
        print(f"  n{number}[{label}]" if node.spec.role.value == "pure" else f"  n{number}([{label}])")
    for sender, source in enumerate(nodes):
        for reader, target in enumerate(nodes):
            reads = {topic.name for topic in target.inputs.values()}
            if topics := [topic.name for topic in source.outputs.values() if topic.name in reads]:
                print(f'  n{sender} -->|"{", ".join(topics)}"| n{reader}')


def _load(name: str, uses: list[str] | None, sets: list[str] | None) -> Graph:
    from overhand.graph.launch_file import read_launch_file
    from overhand.graph.resolve import apply_options, resolve
    from overhand.graph.wiring import check_wiring

    drafts = read_launch_file(name)
    apply_options(drafts, uses or (), sets or ())
    loaded = resolve(drafts)
    check_wiring(loaded)
    return loaded
