"""YAML as people type it, with the line of every value kept for error messages."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from overhand import names
from overhand.errors import UserError

MAX_BYTES = 2**20
MAX_VALUES = 100_000  # once aliases are expanded
MAX_DEPTH = 32
#: Text copied from a web page has these for spaces. They are kept in quotes and between words.
_NO_BREAK_SPACE = re.compile(r"""("[^"\n]*"|'[^'\n]*')|(?<!\w)\xa0|\xa0(?!\w)""")


class _Loader(yaml.SafeLoader):
    """Reads numbers as people mean them: 010 is ten, 1e-3 is a number, and 1:30 or a date is text."""

    def __init__(self, content: bytes | str) -> None:
        super().__init__(content)
        self.buffer = _NO_BREAK_SPACE.sub(lambda found: found[1] or " ", self.buffer)

    def construct_number(self, node: yaml.ScalarNode) -> Any:
        text = node.value.replace("_", "")
        if re.fullmatch(r"[-+]?\d{1,100}", text):
            return int(text)
        if re.fullmatch(r"0x[0-9a-fA-F]{1,100}", text):
            return int(text, 16)
        return float(text) if re.fullmatch(_DECIMAL, text) else node.value

    def compose_node(self, parent: Any, index: Any) -> Any:
        if len(self.marks) + len(self.states) > 4 * MAX_DEPTH:
            raise yaml.MarkedYAMLError(problem=f"nested more than {MAX_DEPTH} deep", problem_mark=self.get_mark())
        return super().compose_node(parent, index)


_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"
_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(f"^{_DECIMAL}$"), list("-+.0123456789"))
for _kind in ("int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _Loader.construct_number)


@dataclass(frozen=True)
class Value:
    """A piece of YAML, and where it was written."""

    node: yaml.Node
    source: str  # a file, or a command-line option
    folder: Path  # what its paths are relative to
    line: int | None = None

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    @property
    def is_null(self) -> bool:
        return bool(self.node.tag == "tag:yaml.org,2002:null")

    @property
    def is_empty_option(self) -> bool:
        """Whether it is an empty word on the command line, where the shell has taken the quotes of `''`."""
        return self.line is None and self.is_null and not self.node.value

    def error(self, problem: object) -> UserError:
        return UserError(f"{self.place}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this value's place to any user error raised inside."""
        try:
            yield
        except UserError as error:
            raise self.error(error) from None

    def data(self) -> Any:
        """As plain Python values."""
        try:
            return _Loader("").construct_document(self.node)
        except (yaml.YAMLError, ValueError, KeyError) as error:
            raise self.error(getattr(error, "problem", f"{error} does not fit its `!!` tag")) from None

    def spelling(self) -> Any:
        """As `data`, but with every scalar left as the text that was typed."""
        if isinstance(self.node, yaml.MappingNode):
            return {key: value.spelling() for key, value in self.entries("the value").items()}
        if isinstance(self.node, yaml.SequenceNode):
            return [item.spelling() for item in self.items()]
        return None if self.is_null else self.node.value

    def text(self, what: str) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or self.is_null:
            raise self.error(f"{what} must be a single name")
        return str(self.node.value).strip()

    def items(self) -> list["Value"]:
        """The items of a list; a single value counts as a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [self._part(item, item) for item in self.node.value]
        return [] if self.is_null else [self]

    def entries(self, what: str, keys: Iterable[str] | None = None) -> dict[str, "Value"]:
        """The entries of a mapping, refusing repeated keys, and unknown ones if `keys` lists them."""
        if self.is_null:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            cure = "not a list" if isinstance(self.node, yaml.SequenceNode) else "with a space after each colon"
            raise self.error(f"{what} must be a mapping of `key: value`, {cure}")
        merged: dict[str, Value] = {}
        found: dict[str, Value] = {}
        spelt: dict[str, Value] = {}
        for key_node, value_node in self.node.value:
            value = self._part(value_node, key_node)
            if key_node.tag == "tag:yaml.org,2002:merge":
                for other in value.items():
                    merged = other.entries(what, keys) | merged
                continue
            key = self._part(key_node, key_node).text(f"a key of {what}")
            if keys is not None:
                with value.blamed():
                    key = names.choose(key, keys, f"key in {what}:")
            if (first := spelt.setdefault(names.fold(key), value)) is not value:
                raise value.error(f"'{key}' is repeated in {what}; it is also at {first.place}. Keep one of them")
            found[key] = value
        return merged | found

    def _part(self, node: yaml.Node, at: yaml.Node) -> "Value":
        return Value(node, self.source, self.folder, self.line and at.start_mark.line + 1)


def read_yaml(path: Path) -> Value:
    """Read a file in UTF-8 or UTF-16."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of 1 MiB")
    return _parse(content, str(path), path.parent, first_line=1)


def parse_option(text: str, option: str, folder: Path) -> Value:
    """Read a value that was given on the command line."""
    return _parse(text, option, folder, first_line=None)


def _parse(content: bytes | str, source: str, folder: Path, first_line: int | None) -> Value:
    try:
        root = yaml.compose(content, _Loader) or yaml.ScalarNode("tag:yaml.org,2002:null", "")
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"{source}:{mark.line + 1}" if mark and first_line else source
        problem = "a tab is not allowed here; use spaces" if "'\\t'" in str(error.problem) else error.problem
        began = error.context_mark
        context = f" ({error.context}, from line {began.line + 1})" if began and first_line else ""
        raise UserError(f"{place}: not valid YAML: {problem}{context}") from None
    except yaml.YAMLError:
        raise UserError(f"{source} is not text in UTF-8; save it with that encoding") from None
    value = Value(root, source, folder, first_line)
    _check_size(value)
    return value


def _check_size(value: Value) -> None:
    """A few aliases can stand for billions of values, or for a loop."""
    pending, count = [(value.node, 0)], 0
    while pending:
        node, depth = pending.pop()
        if isinstance(node, yaml.CollectionNode):
            parts = [part for item in node.value for part in (item if isinstance(item, tuple) else (item,))]
            pending += [(part, depth + 1) for part in parts]
            count += len(parts)
        if count > MAX_VALUES or depth > MAX_DEPTH:
            raise value.error(f"with its aliases this has over {MAX_VALUES:,} values or is over {MAX_DEPTH} deep")
