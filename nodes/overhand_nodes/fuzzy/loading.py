"""Reading FCL files, each in the dialect that it is written in."""

from os import PathLike
from pathlib import Path
from typing import Any

from overhand import names
from overhand.errors import UserError
from overhand_nodes.fuzzy import shapes
from overhand_nodes.fuzzy.controller import FuzzyController
from overhand_nodes.fuzzy.syntax import Dialect, FclError, Syntax, branches, parse

MAX_CHARACTERS = 1_000_000


def load_fcl(path: str | PathLike[str], *, block: str | None = None, dialect: str | None = None) -> FuzzyController:
    """A file's first function block, or the one named. By default its dialect is told from how it is written."""
    try:
        # Old files' comments are in any code page.
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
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
    titles = [tree.children[0][len("FUNCTION_BLOCK") :].strip() or tree.children[1] or "" for tree in blocks]
    if block is not None and block not in titles:
        raise FclError(1, f"expected a function block named {block}, but there is only {', '.join(titles)}")
    tree = blocks[0 if block is None else titles.index(block)]
    if not dialect:
        return FuzzyController(tree, _dialect_of(tree))
    return FuzzyController(tree, Dialect(names.choose(dialect, [each.value for each in Dialect], "dialect")))


def _dialect_of(block: Syntax) -> Dialect:
    if any(declaration.children[1] is None for declaration in block.find_data("declaration")):
        return Dialect.FFLL
    named = {shape.children[0] for shape in block.find_data("shape") if len(shape.children) > 1}
    ends = [rule.children[-1] for rule in block.find_data("rule")]
    if named & shapes.FUZZYLITE.keys() - {"Cosine"} or (ends and not any(ends)):
        return Dialect.FUZZYLITE
    defuzzifies_terms = any(branches(section, "term") for section in branches(block, "defuzzify"))
    return Dialect.FFLL if ends and not defuzzifies_terms else Dialect.JFUZZYLOGIC
