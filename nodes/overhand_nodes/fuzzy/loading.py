"""Reading FCL files."""

from os import PathLike
from pathlib import Path
from typing import Any

from overhand.errors import UserError
from overhand_nodes.fuzzy.controller import FuzzyController
from overhand_nodes.fuzzy.syntax import Dialect, FclError, parse
from overhand_nodes.fuzzy.variables import dialect_of

MAX_CHARACTERS = 1_000_000


def load_fcl(path: str | PathLike[str], *, block: str | None = None, dialect: str | None = None) -> FuzzyController:
    """A file's first function block, or the one named. By default its dialect is told from how it is written."""
    try:
        with Path(path).open(
            encoding="utf-8-sig", errors="replace"
        ) as file:  # old files' comments are in any code page
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    try:
        return parse_fcl(text, block=block, dialect=dialect)
    except FclError as error:
        raise FclError(error.line, error.problem, str(path)) from None


def parse_fcl(text: str, *, block: str | None = None, dialect: str | None = None) -> FuzzyController:
    """As `load_fcl`, from text."""
    if len(text) > MAX_CHARACTERS:
        raise FclError(1, f"expected at most {MAX_CHARACTERS:,} characters")
    blocks: list[Any] = parse(text).children
    names = [tree.children[0][len("FUNCTION_BLOCK") :].strip() or tree.children[1] or "" for tree in blocks]
    if block is not None and block not in names:
        raise FclError(1, f"expected a function block named {block}, but there is only {', '.join(names)}")
    tree = blocks[0 if block is None else names.index(block)]
    return FuzzyController(tree, Dialect(dialect) if dialect else dialect_of(tree))
