"""From text to a syntax tree, and errors that give their line."""

import enum
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from overhand.errors import UserError

T = TypeVar("T")
Syntax = Tree[Any]

MAX_DEPTH = 100
_DESCRIPTIONS = {
    "$END": "the end of the file",
    "FUNCTION_BLOCK": "FUNCTION_BLOCK",
    "_ASSIGN": ":=",
    "_RANGE": "RANGE :=",
    "_RANGE_COMMENT": "RANGE :=",
    "SETTING": "a setting (NAME : VALUE;)",
    **dict.fromkeys(("NUMBER", "UNSIGNED"), "a number"),
    **dict.fromkeys(("NAME", "WORD"), "a name"),
    **dict.fromkeys(("SIGN", "TIMES", "POWER"), "an operator"),
}


class Dialect(enum.Enum):
    """Whose engine decides what the same words mean."""

    JFUZZYLOGIC = "jfuzzylogic"
    FUZZYLITE = "fuzzylite"
    FFLL = "ffll"


class FclError(UserError):
    """A mistake at a line of an FCL file."""

    def __init__(self, line: int | None, problem: str, source: str = "") -> None:
        self.line, self.problem = line or 1, problem
        super().__init__(f"{source}:{self.line}: {problem}" if source else f"line {self.line}: {problem}")


def parse(text: str) -> Syntax:
    try:
        tree = _parser().parse(text)
    except UnexpectedToken as error:
        found = _DESCRIPTIONS["$END"] if error.token.type == "$END" else repr(error.token.split("\n")[0][:40])
        raise _unexpected(error.line, error.accepts or error.expected, found) from None
    except UnexpectedCharacters as error:
        found = "text that is not UTF-8; save the file as UTF-8" if error.char in "\0\ufffd" else repr(error.char)
        raise _unexpected(error.line, error.allowed, found) from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for parent in level for child in parent.children if isinstance(child, Tree)]
    if level:
        token = next(level[0].iter_subtrees()).children[0]
        raise FclError(getattr(token, "line", 1), f"expected an expression less than {MAX_DEPTH} levels deep")
    return tree


def branches(tree: Syntax, *kinds: str) -> list[Syntax]:
    return [child for child in tree.children if isinstance(child, Tree) and child.data in kinds]


def look_up(name: Token, choices: Mapping[str, T], what: str) -> T:
    """What a name stands for. Letter case matters only between names that differ in nothing else."""
    if name in choices:
        return choices[name]
    alike = [key for key in choices if key.casefold() == name.casefold()]
    if len(alike) != 1:
        raise FclError(name.line, f"expected {what} ({', '.join(list(choices)[:40]) or 'there is none'}), not '{name}'")
    return choices[alike[0]]


@cache
def _parser() -> Lark:
    return Lark.open("fcl.lark", rel_to=__file__, parser="lalr", maybe_placeholders=True)


def _unexpected(line: int, terminals: Iterable[str], found: str) -> FclError:
    def describe(name: str) -> str:
        literal = _DESCRIPTIONS.get(name) or _parser().get_terminal(name).pattern.value
        return literal if literal[0].isalpha() else f"'{literal}'"

    return FclError(line, f"expected {' or '.join(sorted(set(map(describe, terminals))))}, not {found}")
