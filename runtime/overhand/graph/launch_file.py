"""Launch files and their includes, merged into drafts of nodes. Nothing is imported here."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from overhand import names
from overhand.errors import UserError
from overhand.yaml_file import Value, read_yaml

MAX_INCLUDE_DEPTH = 16
MAX_FILES = 256
MAX_NODES = 256
FILE_KEYS = ("include", "nodes", "hosts")
NODE_KEYS = ("use", "params", "remap", "restart", "timeout_s", "host")


@dataclass
class Draft:
    """A node as the user wrote it, before any check that needs its type."""

    at: Value
    settings: dict[str, Value] = field(default_factory=dict)  # use, restart, timeout_s and host
    params: dict[str, Value] = field(default_factory=dict)
    remap: dict[str, Value] = field(default_factory=dict)
    #: Parameters and remaps written for a type that `use` has since replaced. They apply only if they still fit.
    carried: set[str] = field(default_factory=set)

    def change_type(self, use: Value) -> None:
        self.settings["use"] = use
        self.carried = {*self.params, *self.remap}

    def set(self, group: dict[str, Value], key: str, value: Value) -> None:
        group.pop(names.find(key, group) or key, None)
        group[key] = value
        self.carried.discard(key)


@dataclass
class Drafts:
    name: str
    nodes: dict[str, Draft] = field(default_factory=dict)
    hosts: dict[str, Value] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)  # nodes that a `null` left out

    @property
    def node_names(self) -> list[str]:
        """What a `NodeName` may be: an included file cannot know which nodes will be left out."""
        return [*self.nodes, *sorted(name for name in self.removed if not names.find(name, self.nodes))]


def built_in_graphs() -> dict[str, Path]:
    """The wheel carries the launch folder inside the package; an editable install reads the checkout's."""
    package = Path(__file__).parents[1]
    folder = package / "graphs" if (package / "graphs").is_dir() else package.parents[1] / "launch"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_graph(name: str, folder: Path) -> Path:
    """A built-in graph by name, or a launch file by its path from `folder`."""
    built_in = built_in_graphs()
    if found := names.find(name, built_in):
        return built_in[found]
    path = folder / Path(name.replace("\\", "/")).expanduser()
    if path.is_file():
        return path
    nearby = [file.name for file in path.parent.glob("*.y*ml")]
    hint = names.suggest(path.name, nearby if path.suffix and nearby else [*built_in, *nearby])
    raise UserError(f"'{name}' is neither a built-in graph nor a launch file; {hint}")


def read_launch_file(name: str) -> Drafts:
    return _Reader().read(find_graph(name, Path()), [])


class _Reader:
    def __init__(self) -> None:
        self._files_read = 0

    def read(self, path: Path, parents: list[Path]) -> Drafts:
        self._files_read += 1
        document = read_yaml(path)
        entries = document.entries("a launch file", FILE_KEYS)
        drafts = Drafts(path.stem)
        for include in entries["include"].items() if "include" in entries else []:
            self._include(drafts, include, [*parents, path.resolve()])
        if "hosts" in entries:
            drafts.hosts |= entries["hosts"].entries("'hosts'")
        for name, value in entries["nodes"].entries("'nodes'").items() if "nodes" in entries else []:
            _apply(drafts, name, value)
        if len(drafts.nodes) > MAX_NODES:
            raise document.error(f"a graph has at most {MAX_NODES} nodes")
        if not drafts.nodes and not parents:
            raise document.error("this graph has no nodes; list some under `nodes:`, or add `include: demo`")
        return drafts

    def _include(self, drafts: Drafts, include: Value, parents: list[Path]) -> None:
        name = include.text("an include")
        with include.blamed():
            path = find_graph(name, include.folder)
        if path.resolve() in parents:
            raise include.error(f"'{name}' includes itself; remove this include")
        if len(parents) >= MAX_INCLUDE_DEPTH or self._files_read >= MAX_FILES:
            raise include.error(f"includes are limited to {MAX_INCLUDE_DEPTH} levels and {MAX_FILES} files")
        included = self.read(path, parents)
        if twice := [node for node in included.nodes if names.find(node, drafts.nodes)]:
            earlier = drafts.nodes[names.choose(twice[0], drafts.nodes, "node")]
            raise include.error(
                f"two includes define {', '.join(map(repr, twice))} (as at {earlier.at.place} and "
                f"{included.nodes[twice[0]].at.place}); rename one, or include only one of them"
            )
        drafts.nodes |= included.nodes
        drafts.hosts |= included.hosts
        drafts.removed |= included.removed


def _apply(drafts: Drafts, name: str, value: Value) -> None:
    """Add a node, or override or remove the included one of that name."""
    nodes = drafts.nodes
    if value.is_null and value.node.value:  # an entry whose lines are commented out is null too, but not in words
        with value.blamed():
            name = names.choose(name, nodes, "node to leave out:")
        del nodes[name]
        drafts.removed.add(name)
        return
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise value.error(f"'{name}' cannot name a node; use up to 64 letters, digits, '_' and '-'")
    if isinstance(word := value.node.value, str) and re.fullmatch(r"\w+|\S+\.py:\w+", word):
        raise value.error(f"write `{name}: null` to leave it out, or `{name}: {{use: {word}}}` for that type")
    entries = value.entries(f"node '{name}'", NODE_KEYS)
    included = names.find(name, nodes)
    if included is None and "use" not in entries:
        hint = f", or an included node's name; {names.suggest(name, nodes)}" if nodes else ""
        raise value.error(f"node '{name}' needs a type, as in `use: waves.py:Waves`{hint}")
    draft = nodes.setdefault(included or name, Draft(value))
    if "use" in entries:
        draft.change_type(entries.pop("use"))
    for key, group in (("params", draft.params), ("remap", draft.remap)):
        for item, setting in entries.pop(key).entries(f"'{key}'").items() if key in entries else []:
            draft.set(group, item, setting)
    draft.settings |= entries
