"""From drafts to a checked graph: node types, parameters and remaps, with every mistake reported at once."""

import enum
import ipaddress
import math
import re
import typing
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec

from overhand import names, plugins
from overhand.errors import UserError
from overhand.graph.launch_file import Draft, Drafts, read_launch_file
from overhand.graph.model import Graph, GraphNode, NodeSpec, Restart
from overhand.graph.overrides import apply_options
from overhand.interface import REQUIRED, Interface, Parameter, interface_of, to_plain
from overhand.yaml_file import Value

_SETTINGS = {"restart": Restart, "timeout_s": Annotated[float, msgspec.Meta(gt=0)], "host": str}


class Problems:
    """Collects a user's mistakes, so that one attempt shows them all."""

    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.found.append(str(error))

    def report(self) -> None:
        if self.found:
            raise UserError("\n".join(dict.fromkeys(self.found)))


@dataclass(frozen=True)
class Scope:
    """What the nodes that are resolved together share."""

    hosts: Collection[str] = ()
    #: What a `NodeName` may be. None in a rerun, where it may be a node that only the recording had.
    nodes: Collection[str] | None = None
    imported: set[Path | None] = field(default_factory=set)  # each node file is executed afresh only once


def load_graph(name: str, uses: Sequence[str] = (), sets: Sequence[str] = ()) -> Graph:
    """A launch file's graph, with `--use` and `--set` applied."""
    drafts = read_launch_file(name)
    apply_options(drafts, uses, sets)
    return resolve(drafts, node_names=drafts.node_names)


def read_hosts(drafts: Drafts) -> dict[str, str]:
    hosts = {name: address.text("a host's address") for name, address in drafts.hosts.items()}
    for name, address in hosts.items():
        if name == "main" or not re.fullmatch(r"\w[\w-]{0,63}", name):
            raise drafts.hosts[name].error(f"'{name}' cannot name a host; use letters and digits, but not 'main'")
        if not _is_address(address):
            raise drafts.hosts[name].error(f"'{address}' must be an IP address and a port, as in 192.168.1.20:7447")
    return hosts


def _is_address(text: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(f"//{text}")
        return bool(parts.port and ipaddress.ip_address(parts.hostname or "")) and text.endswith(f":{parts.port}")
    return False


def resolve(drafts: Drafts, node_names: Collection[str] | None = None) -> Graph:
    problems, nodes = Problems(), {}
    hosts = read_hosts(drafts)
    scope = Scope(hosts, node_names)
    for name, draft in drafts.nodes.items():
        with problems.caught():
            nodes[name] = resolve_node(name, draft, scope)
    problems.report()
    return Graph(drafts.name, nodes, hosts, drafts.node_names)


def resolve_node(name: str, draft: Draft, scope: Scope) -> GraphNode:
    use = draft.settings["use"]
    typed = use.text("'use'")
    with use.blamed():
        canonical = plugins.locate(typed, use.folder)
        file, source = plugins.file_of(canonical), plugins.read_source(canonical)
        interface = interface_of(plugins.load_node_class(canonical, source, afresh=file not in scope.imported))
    scope.imported.add(file)
    spec, problems = NodeSpec(canonical, role=interface.node_class.role), Problems()
    for key in _SETTINGS.keys() & draft.settings.keys():
        with problems.caught():
            setattr(spec, key, read_value(key, Parameter(_SETTINGS[key], None), draft.settings[key]))
    if spec.host is not None:
        with problems.caught(), draft.settings["host"].blamed():
            spec.host = names.choose(spec.host, scope.hosts, "host")
    for key, value in _fitting(draft.params, interface.parameters, draft.carried):
        with problems.caught():
            spec.params.update([read_parameter(name, interface, key, value, scope)])
    ports, places = [*interface.inputs, *interface.outputs], {}
    for key, value in _fitting(draft.remap, ports, draft.carried):
        with problems.caught():
            topic = value.text("a topic")
            with value.blamed():
                port = names.choose(key, ports, f"input or output of '{name}':")
                if not re.fullmatch(r"\w[\w./-]{0,127}", topic):
                    raise UserError(f"'{topic}' cannot name a topic; use letters, digits and '_./-'")
            spec.remap[port], places[port] = topic, value.place
    for key, parameter in interface.parameters.items():
        if parameter.default is REQUIRED and not names.find(key, draft.params):
            problems.found.append(f"{use.place}: '{name}' needs its parameter '{key}'; add `params: {{{key}: ...}}`")
    problems.report()
    node = GraphNode(name, spec, use.place, places, source)
    try:
        node.build()
    except UserError as error:
        named = [value for key, value in draft.params.items() if names.fold(key) in names.fold(str(error))]
        raise [use, *named][-1].error(f"wrong value for '{name}': {error}") from None
    return node


def _fitting(written: dict[str, Value], valid: Iterable[str], carried: set[str]) -> list[tuple[str, Value]]:
    return [(key, value) for key, value in written.items() if key not in carried or names.find(key, valid)]


def read_parameter(node: str, interface: Interface, key: str, value: Value, scope: Scope) -> tuple[str, Any]:
    """A parameter's canonical name and its checked value, as plain data."""
    if key not in interface.parameters and key in vars(interface.node_class) and not key.startswith(("_", "on_")):
        raise value.error(
            f"'{key}' is not a parameter of '{node}'; to make it one, annotate it, as in `{key}: int = 3`"
        )
    with value.blamed():
        key = names.choose(key, interface.parameters, f"parameter of '{node}':")
    checked = read_value(f"{node}.{key}", interface.parameters[key], value)
    if checked and interface.parameters[key].is_node_name and scope.nodes is not None:
        with value.blamed():
            checked = names.choose(checked, scope.nodes, f"node for {node}.{key}:")
    is_rate = key in interface.timers.values()
    if isinstance(checked, float | int) and (not math.isfinite(checked) or (is_rate and checked <= 0)):
        raise value.error(f"wrong value for {node}.{key}: it must be a finite number{' above zero' * is_rate}")
    return key, to_plain(checked)


def read_value(what: str, parameter: Parameter, value: Value) -> Any:
    """The declared type decides how YAML is read, so `off` is a word where a word is wanted."""
    spelling, choices = value.spelling(), _choices(parameter.annotation)
    try:
        return parameter.convert(value.data(), folder=value.folder)
    except msgspec.ValidationError as error:
        complaint = str(error)
    if value.is_empty_option and parameter.is_text:
        spelling = ""
    if isinstance(spelling, str) and choices:
        complaint = f"'{spelling}' is not allowed; {names.suggest(spelling, choices)}"
        spelling = choices.get(names.find(spelling, choices) or "", spelling)
    try:
        return parameter.convert(spelling, strict=False, folder=value.folder)
    except msgspec.ValidationError:
        if not choices and parameter.default is not None and parameter.default is not REQUIRED:
            complaint += f"; the default is {to_plain(parameter.default)!r}"
        raise value.error(f"wrong value for {what}: {complaint}") from None


def _choices(annotation: Any) -> dict[str, Any]:
    """The words that a type allows, and the value of each."""
    if typing.get_origin(annotation) is Literal:
        return {choice: choice for choice in typing.get_args(annotation) if isinstance(choice, str)}
    if isinstance(annotation, type) and issubclass(annotation, enum.Enum):
        return {each.value if isinstance(each.value, str) else each.name.lower(): each.value for each in annotation}
    return {word: value for part in typing.get_args(annotation) for word, value in _choices(part).items()}
