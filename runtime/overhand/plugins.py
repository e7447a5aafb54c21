"""Finding node types, commands, importers and checks through entry points, and loading them only when used."""

from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from overhand import names
from overhand.errors import UserError
from overhand.node import Node
from overhand.node_files import import_file


@cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.EntryPoints(entry for each in metadata.distributions() for entry in each.entry_points)


def registered(kind: str) -> dict[str, metadata.EntryPoint]:
    """The entry points of the group `overhand.<kind>`, by name."""
    return {entry.name: entry for entry in _entry_points().select(group=f"overhand.{kind}")}


def load_all(kind: str) -> dict[str, Any]:
    return {name: entry.load() for name, entry in sorted(registered(kind).items())}


def is_file_type(use: str) -> bool:
    """Whether a node type is a `file.py:Class` and not an installed one."""
    return ":" in use or use.lower().endswith(".py")


def split_file_type(use: str) -> tuple[Path, str]:
    """The file and the class of a `file.py:Class`."""
    file, _, class_name = use.rpartition(":")
    return Path(file), class_name.strip()


def file_of(use: str) -> Path | None:
    """The file of a canonical name, unless it is an installed type."""
    return split_file_type(use)[0] if is_file_type(use) else None


def short_type(use: str) -> str:
    """A node type without its file's folder."""
    return use.replace("\\", "/").rpartition("/")[2]


def locate(use: str, folder: Path) -> str:
    """A node type's canonical name: as registered, or with its file's absolute path."""
    if not is_file_type(use):
        return names.choose(use, registered("nodes"), "node type")
    file, class_name = split_file_type(use.replace("\\", "/"))
    if not file.name.lower().endswith(".py"):
        raise UserError(f"'{use}' must name a file and a class in it, as in waves.py:Waves")
    path = (folder / file.expanduser()).resolve()
    if not path.is_file():
        raise UserError(
            f"there is no file {path}; {names.suggest(path.name, (f.name for f in path.parent.glob('*.py')))}"
        )
    return f"{path}:{class_name}"


def read_source(use: str) -> bytes | None:
    """A node file's text as it is now; None for an installed type."""
    try:
        return file.read_bytes() if (file := file_of(use)) else None
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def load_node_class(use: str, source: bytes | None = None, *, afresh: bool = False) -> type[Node]:
    """The class behind a canonical name. `source` stands in for what its file holds now."""
    if is_file_type(use):
        file, class_name = split_file_type(use)
        members = vars(import_file(file, source or read_source(use) or b"", afresh=afresh))
        classes = {name: each for name, each in members.items() if isinstance(each, type) and issubclass(each, Node)}
        classes.pop("Node", None)
        return classes[names.choose(class_name, classes, f"node class in {file.name}:")]
    node_class: type[Node] = registered("nodes")[use].load()
    return node_class
