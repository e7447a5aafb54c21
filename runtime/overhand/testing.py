"""Running nodes in a unit test, on a virtual clock."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from overhand import plugins
from overhand.codec import Decoder, encode
from overhand.graph.model import Graph, GraphNode, NodeSpec
from overhand.graph.resolve import load_graph
from overhand.interface import interface_of, to_plain
from overhand.lockstep import Lockstep
from overhand.message import Header, Message, Packet
from overhand.node import Context, Node, Role


class Bench:
    """A node or a graph on the test bench: send it messages, let time pass, and read what it sent."""

    def __init__(self, graph: Graph, context: Context) -> None:
        self.packets: dict[str, list[Packet]] = defaultdict(list)
        self._types = {
            node.topic(port): message_type
            for node in graph.nodes.values()
            for port, message_type in node.interface.outputs.items()
        }
        self._engine = Lockstep(graph, lambda node: context, lambda packet: self.packets[packet.topic].append(packet))
        self._seq = 0

    def __enter__(self) -> "Bench":
        self._engine.set_up()
        self._engine.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._engine.__exit__()

    @classmethod
    def of_node(cls, node_type: type[Node] | str, context: Context, **params: Any) -> "Bench":
        """One node, given by its class, its registered name or `file.py:Class`."""
        if isinstance(node_type, str):
            node_type = plugins.load_node_class(plugins.locate(node_type, Path()))
        if unknown := params.keys() - interface_of(node_type).parameters.keys():
            raise TypeError(f"{node_type.__name__} has no parameter {', '.join(sorted(unknown))}")
        spec = NodeSpec(node_type.__name__, to_plain(params), role=node_type.role)
        return cls(Graph("bench", {"node": GraphNode("node", spec, node_class=node_type)}), context)

    @classmethod
    def of_graph(cls, name: str, context: Context, use: Sequence[str] = (), set: Sequence[str] = ()) -> "Bench":
        """A launch file's nodes, as `launch --lockstep` runs them, less any real device."""
        graph = load_graph(name, use, set).without(Role.DEVICE)
        return cls(graph if context.screenshot or context.video else graph.without(Role.WINDOW), context)

    def node(self, name: str = "node") -> Any:
        return self._engine.runners[name].node

    def send(self, topic: str, message: Message, at_s: float | None = None) -> None:
        """Deliver a message now, or let time pass until `at_s` and deliver it then."""
        time_ns = self._engine.now_ns if at_s is None else round(at_s * 1e9)
        self._engine.feed(encode(topic, Header("bench", self._seq, time_ns, time_ns), message))
        self._engine.run_until(self._engine.now_ns + 2 * self._has_edge_nodes())
        self._seq += 1

    def advance(self, seconds: float) -> None:
        self._engine.run_until(self._engine.now_ns + round(seconds * 1e9))

    def sent(self, topic: str) -> list[Any]:
        """Every message sent on a topic so far."""
        return list(map(Decoder(self._types[topic]), self.packets[topic]))

    def _has_edge_nodes(self) -> bool:
        """Their answers come a nanosecond later."""
        return any(runner.node.role is not Role.PURE for runner in self._engine.runners.values())
