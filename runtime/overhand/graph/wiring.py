"""Checking that every input has a publisher, and that the two agree on the message type."""

from collections.abc import Iterable

from overhand import names
from overhand.graph.model import Graph, GraphNode
from overhand.graph.resolve import Problems
from overhand.message import Topic
from overhand.schema import mismatch


def check_wiring(graph: Graph, outside: Iterable[Topic] = (), outside_name: str = "the recording") -> None:
    """Refuse a graph that cannot work. `outside` lists topics that come from elsewhere."""
    offers = [(topic, outside_name, "") for topic in outside]
    for node in graph.nodes.values():
        offers += [(topic, f"'{node.name}'", _place(node, port)) for port, topic in node.outputs.items()]
    problems = Problems()
    for node in graph.nodes.values():
        for port, wanted in node.inputs.items():
            matching = [offer for offer in offers if offer[0].name == wanted.name]
            if not matching and not node.interface.inputs[port].optional:
                problems.found.append(
                    f"{_place(node, port)}: nobody publishes '{wanted.name}', which '{node.name}' needs; "
                    + _cure(port, wanted, [offer[0] for offer in offers])
                )
            for sent, sender, place in matching:
                if reason := mismatch(sent, wanted):
                    problems.found.append(
                        f"{_place(node, port)}: '{node.name}' reads '{wanted.name}' as {wanted.type}, but {sender}"
                        f"{f' ({place})' if place else ''} has it as {sent.type}: {reason}; "
                        + _cure(port, wanted, [offer[0] for offer in offers])
                    )
    first: dict[str, tuple[Topic, str, str]] = {}
    for topic, sender, place in offers:
        other, other_sender, other_place = first.setdefault(topic.name, (topic, sender, place))
        if place and other_place and mismatch(topic, other) and mismatch(other, topic):
            problems.found.append(
                f"{place}: {sender} publishes '{topic.name}' as {topic.type}, but {other_sender} ({other_place}) "
                f"publishes it as {other.type}; remap one of them"
            )
    problems.report()


def _place(node: GraphNode, port: str) -> str:
    return node.remap_places.get(port, node.place)


def _cure(port: str, wanted: Topic, offered: list[Topic]) -> str:
    fitting = {topic.name for topic in offered if not mismatch(topic, wanted)} - {wanted.name}
    if fitting:
        return f"{names.suggest(wanted.name, fitting)} (`remap: {{{port}: TOPIC}}` connects it)"
    others = {topic.name for topic in offered} - {wanted.name}
    hint = names.suggest(wanted.name, others)
    return f"add a node that publishes {wanted.type}" + (f", or {hint}" if hint.endswith("?") else "")
