"""Looking inside a running graph: `ps` and `topic`."""

from __future__ import annotations

import itertools
import statistics
import sys
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from overhand import names, plugins
from overhand.cli import options as shared
from overhand.cli import signals
from overhand.cli.recordings import print_json, print_packet
from overhand.errors import UserError

if TYPE_CHECKING:
    from overhand.live.protocol import NodeStatus, Session
    from overhand.message import Message

topic = typer.Typer(help="List, watch, time or publish a running graph's topics.")
TopicName = Annotated[str, Argument(metavar="TOPIC")]


def ps(name: shared.Name = None, json: shared.Json = False) -> None:
    """Show a running graph's nodes: state, rates, drops, CPU, memory and latency."""
    import msgspec

    from overhand.live.guest import describe_run

    session = describe_run(name, started=False)
    if json:
        nodes = [msgspec.structs.asdict(node) for node in session.nodes]
        print_json(
            [{key: node[key] for key in node if key != "stats"} | msgspec.to_builtins(node["stats"]) for node in nodes]
        )
        return
    header = [
        "NODE",
        "TYPE",
        "PID",
        "STATE",
        "RESTARTS",
        "IN HZ",
        "OUT HZ",
        "DROPS",
        "CPU %",
        "MB",
        "OWN MS",
        "LATENCY MS",
    ]
    shared.print_table(header, [_row(node) for node in session.nodes])
    print("\nOWN is a handler's median time. LATENCY runs from the sensor to the handler's end: median / 99%.")
    if session.recording:
        print(f"Recording {session.recording}")


def _row(node: NodeStatus) -> list[object]:
    stats = node.stats
    return [
        node.name,
        plugins.short_type(node.use),
        node.pid,
        node.state,
        node.restarts,
        f"{sum(stats.in_hz.values()):.0f}",
        f"{sum(stats.out_hz.values()):.0f}",
        sum(stats.drops.values()),
        f"{stats.cpu_percent:.0f}",
        f"{stats.memory_mb:.0f}",
        "-" if stats.handler_ms is None else f"{stats.handler_ms:.2f}",
        "-" if stats.latency_ms is None else f"{stats.latency_ms:.1f} / {stats.latency_p99_ms:.1f}",
    ]


@topic.command("list")
def list_(name: shared.Name = None, json: shared.Json = False) -> None:
    """List the topics, with their types, rates, publishers and subscribers."""
    from overhand.live.guest import describe_run
    from overhand.live.run import find_run

    session = describe_run(name)
    rows: list[dict[str, Any]] = [
        {
            "topic": each.name,
            "type": each.type,
            "delivery": each.delivery.value,
            "hz": sum(node.stats.out_hz.get(each.name, 0) for node in session.nodes)
            or max(node.stats.in_hz.get(each.name, 0) for node in session.nodes),
            "from": [outlet.source for outlet in session.outlets if each.name in {t.name for t in outlet.topics}],
            "to": [node.name for node in session.nodes if each.name in node.inputs],
        }
        for each in sorted(session.topics.values(), key=lambda each: each.name)
    ]
    if json:
        # What a client with no overhand needs, to connect by itself.
        for row in rows:
            carriers = [outlet for outlet in session.outlets if row["topic"] in {each.name for each in outlet.topics}]
            row |= {"addresses": [outlet.address for outlet in carriers], "keys": find_run(name).keys}
        print_json(rows)
    else:
        cells = [[", ".join(cell) if isinstance(cell, list) else cell for cell in row.values()] for row in rows]
        shared.print_table(["TOPIC", "TYPE", "DELIVERY", "HZ", "FROM", "TO"], cells)


@topic.command()
def echo(
    topic: TopicName,
    count: Annotated[int | None, Option("--count", "-n", min=1, help="Stop after this many.")] = None,
    duration: shared.Duration = None,
    name: shared.Name = None,
) -> None:
    """Print a topic's messages as JSON lines."""
    from overhand.live.guest import describe_run, listen

    chosen = _choose(topic, describe_run(name))
    with signals.until_interrupted():
        for packet in itertools.islice(listen(name, [chosen], duration), count):
            print_packet(packet)
            sys.stdout.flush()


@topic.command()
def hz(topic: TopicName, duration: shared.Duration = None, name: shared.Name = None) -> None:
    """Print a topic's rate, jitter and latency each second."""
    from overhand.live.guest import describe_run, guest

    chosen = _choose(topic, describe_run(name))
    with signals.until_interrupted(), guest(name, "listener", subscribes=[chosen]) as member:
        member.join()
        member.poll(0)  # what was latched says nothing of the rate
        headers = []
        for second in itertools.count(1):
            deadline_s = time.monotonic() + 1
            while member.is_running and time.monotonic() < deadline_s:
                headers += [packet.header for packet in member.poll(0.05)]
            gaps_ms = [(b.stamp_ns - a.stamp_ns) / 1e6 for a, b in itertools.pairwise(headers)]
            if sum(gaps_ms) > 0:
                latency_ms = statistics.median(header.stamp_ns - header.origin_ns for header in headers) / 1e6
                gaps = f"gaps {min(gaps_ms):.1f} to {max(gaps_ms):.1f} ms"
                print(f"{1000 / statistics.mean(gaps_ms):.1f} Hz, {gaps}, sent {latency_ms:.1f} ms after capture")
            else:
                print("no new messages")
            sys.stdout.flush()
            headers = headers[-1:]
            if not member.is_running or (duration is not None and second >= duration):
                return


@topic.command()
def pub(
    topic: TopicName,
    data: Annotated[str, Argument(help="The message's fields, as JSON or YAML: '{seat: 1, action: hit}'.")] = "{}",
    count: Annotated[int, Option("--count", "-n", min=1, max=1_000_000, help="Send it this many times.")] = 1,
    rate: Annotated[float, Option("--hz", min=0.001, help="At this rate.")] = 10,
    name: shared.Name = None,
) -> None:
    """Publish a message, checked against the topic's type."""
    from pathlib import Path

    from overhand.graph.resolve import read_value
    from overhand.interface import Parameter
    from overhand.live.guest import describe_run, publish
    from overhand.yaml_file import parse_option

    types: dict[str, type[Message]] = {}
    for node in describe_run(name).graph.nodes.values():
        types |= {node.topic(port): kind for port, kind in node.interface.outputs.items()}
        types |= {node.topic(port): declared.type for port, declared in node.interface.inputs.items()}
    chosen = names.choose(topic, types, "topic")
    value = parse_option(data, f"topic pub {chosen}", Path())
    value.entries(f"a {types[chosen].__name__}", types[chosen].__struct_encode_fields__)
    if not (message := read_value(chosen, Parameter(types[chosen], None), value)):
        raise UserError("give the message's fields, as in '{seat: 1, action: hit}'")
    with signals.until_interrupted():
        publish(name, chosen, *[message] * count, hz=rate)


def _choose(topic: str, session: Session) -> str:
    return names.choose(topic, {*session.topics, *(name for node in session.nodes for name in node.inputs)}, "topic")
