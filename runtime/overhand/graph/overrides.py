"""Values that come from no launch file: `--use` and `--set`, and the nodes of a recording or a running graph."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from overhand import names
from overhand.errors import UserError
from overhand.graph.launch_file import Draft, Drafts
from overhand.graph.model import NodeSpec
from overhand.yaml_file import Value, parse_option


class Override(NamedTuple):
    """One `--use NODE=TYPE` or `--set NODE.PARAM=VALUE`, as typed."""

    node: str
    parameter: str  # empty for --use
    text: str

    @classmethod
    def of_use(cls, option: str) -> "Override":
        node, _, use = option.partition("=")
        if not (node and use):
            raise UserError(f"--use {option}: write it as NODE=TYPE, as in vision=convexity")
        return cls(node, "", use)

    @classmethod
    def of_set(cls, option: str) -> "Override":
        target, equals, text = option.partition("=")
        node, _, parameter = target.partition(".")
        if not (node and parameter and equals):
            raise UserError(f"--set {option}: write it as NODE.PARAM=VALUE, as in game.min_bet=5")
        return cls(node, parameter, text)

    def __str__(self) -> str:
        return f"--set {self.node}.{self.parameter}={self.text}" if self.parameter else f"--use {self.node}={self.text}"


def read_overrides(uses: Sequence[str], sets: Sequence[str]) -> list[Override]:
    return [*map(Override.of_use, uses), *map(Override.of_set, sets)]


def apply_options(drafts: Drafts, uses: Sequence[str], sets: Sequence[str], folder: Path = Path()) -> None:
    for each in read_overrides(uses, sets):
        value = option_value(each.text, str(each), folder) if each.parameter else literal(each.text, str(each))
        with value.blamed():
            draft = drafts.nodes[names.choose(each.node, drafts.nodes, "node")]
        if each.parameter:
            draft.set(draft.params, each.parameter, value)
        else:
            draft.change_type(value)


def literal(data: Any, source: str, folder: Path = Path()) -> Value:
    """A value that is not to be read as YAML."""
    return Value(yaml.SafeDumper(None).represent_data(data), source, folder)  # type: ignore[arg-type]


def option_value(text: str, option: str, folder: Path = Path()) -> Value:
    """What follows `=` on the command line: YAML if it is a list, a mapping or quoted, else just as typed."""
    if text.startswith(("[", "{", '"', "'")) or re.fullmatch(r"[\w.+-]*", text):
        return parse_option(text, option, folder)
    return literal(text, option, folder)


def draft_of(spec: NodeSpec, source: str) -> Draft:
    """A node that is already plain data, as a draft that options can still change."""
    settings = {"use": spec.use, "restart": spec.restart, "timeout_s": spec.timeout_s}
    groups: list[dict[str, Any]] = [settings, spec.params, spec.remap]
    values = [{key: literal(value, source) for key, value in group.items()} for group in groups]
    return Draft(values[0]["use"], *values)  # type: ignore[arg-type]
