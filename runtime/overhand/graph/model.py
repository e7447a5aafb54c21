"""A graph whose node types are known and whose parameters are checked."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec

from overhand.errors import UserError
from overhand.interface import Interface, interface_of
from overhand.message import Topic
from overhand.node import Node, Role
from overhand.plugins import file_of, load_node_class
from overhand.schema import describe

Restart = Literal["on-failure", "never"]


class NodeSpec(msgspec.Struct, omit_defaults=True):
    """A node's entry in a launch file, as plain data for other processes and for recordings."""

    use: str
    params: dict[str, Any] = {}
    remap: dict[str, str] = {}
    restart: Restart = "on-failure"
    timeout_s: float = 8.0  # silent for longer, the node counts as hung
    host: str | None = None
    role: Role = Role.PURE  # so that a rerun can leave a node out without loading it


@dataclass(frozen=True)
class GraphNode:
    name: str
    spec: NodeSpec
    place: str = ""  # where the user defined it
    remap_places: dict[str, str] = field(default_factory=dict)
    #: A node file's text when the graph was checked. Edits take effect at a swap, and never at a restart.
    source: bytes | None = None
    node_class: type[Node] | None = None  # for a class that `spec.use` cannot name, as in a test

    @cached_property
    def interface(self) -> Interface:
        return interface_of(self.node_class or load_node_class(self.spec.use, self.source))

    def build(self) -> Node:
        """An instance with its parameters, which it has checked, and nothing else."""
        node, given = self.interface.node_class(), self.spec.params
        for name, parameter in self.interface.parameters.items():
            setattr(node, name, parameter.convert(given[name], strict=False) if name in given else parameter.initial())
        node.node_name = self.name
        try:
            node.check_parameters()
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"{type(error).__name__}: {error}") from None
        return node

    @property
    def folder(self) -> Path | None:
        """That of its file, unless it is an installed type."""
        return file.parent if (file := file_of(self.spec.use)) else None

    def topic(self, port: str) -> str:
        return self.spec.remap.get(port, port)

    @property
    def inputs(self) -> dict[str, Topic]:
        return {port: describe(self.topic(port), each.type) for port, each in self.interface.inputs.items()}

    @property
    def outputs(self) -> dict[str, Topic]:
        return {port: describe(self.topic(port), each) for port, each in self.interface.outputs.items()}


@dataclass(frozen=True)
class Graph:
    name: str
    nodes: dict[str, GraphNode]
    hosts: dict[str, str] = field(default_factory=dict)  # name: address
    node_names: list[str] = field(default_factory=list)  # as written, with those that are left out of this run

    @property
    def published(self) -> dict[str, Topic]:
        return {topic.name: topic for node in self.nodes.values() for topic in node.outputs.values()}

    @property
    def subscribed(self) -> set[str]:
        return {topic.name for node in self.nodes.values() for topic in node.inputs.values()}

    @property
    def is_simulated(self) -> bool:
        return any(node.spec.role is Role.SIMULATOR for node in self.nodes.values())

    def without(self, *roles: Role) -> "Graph":
        kept = {name: node for name, node in self.nodes.items() if node.spec.role not in roles}
        return Graph(self.name, kept, self.hosts, self.node_names)

    def on_host(self, host: str | None, wanted: bool = True) -> "Graph":
        """The nodes that are placed on a host, or with `wanted` false, the others."""
        kept = {name: node for name, node in self.nodes.items() if (node.spec.host == host) == wanted}
        return Graph(self.name, kept, self.hosts, self.node_names)

    def in_flow_order(self) -> list[GraphNode]:
        """Sources first, then each node after those that feed it, as far as loops allow."""
        writes = {name: {topic.name for topic in node.outputs.values()} for name, node in self.nodes.items()}
        rank = {Role.DEVICE: 0, Role.SIMULATOR: 0, Role.PURE: 1, Role.WINDOW: 2, Role.OUTPUT: 2}
        waiting, order = list(self.nodes.values()), []

        def unmet(node: GraphNode) -> tuple[int, int]:
            reads = {topic.name for topic in node.inputs.values()}
            feeders = [other for other in waiting if other is not node and reads & writes[other.name]]
            return rank[node.spec.role], sum(other.spec.role is node.spec.role for other in feeders)

        while waiting:
            order.append(min(waiting, key=unmet))
            waiting.remove(order[-1])
        return order
