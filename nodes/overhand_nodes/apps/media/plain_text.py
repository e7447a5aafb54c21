"""Books in plain text."""

import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from overhand_messages.scene import HEADING
from overhand_nodes.apps.media.book import Book, Leaf, paginate, tidy
from overhand_nodes.apps.media.folder import BadFile, check_size

MAX_MB = 20
_FIELD = re.compile(r"^(Title|Author):[ \t]*(\S.*)$", re.MULTILINE | re.IGNORECASE)
_LONGEST_WRAPPED_LINE, _SHORTEST_WRAPPED_LINE = 130, 45


def describe(path: Path) -> Book:
    """Lines such as `Title: ...` and `Author: ...` near the top name it, as in Project Gutenberg's files."""
    fields = {name.lower(): tidy(value) for name, value in reversed(_FIELD.findall(_text(path)[:2000]))}
    return Book(path, fields.get("title", tidy(path.stem)), fields.get("author", ""))


def leaves(path: Path) -> Iterator[Leaf]:
    text = _text(path)
    return paginate(_paragraphs(_FIELD.sub("", text[:2000]) + text[2000:]))


def _text(path: Path) -> str:
    check_size(path.stat().st_size, MAX_MB)
    content = path.read_bytes()
    if not (encoding := chardet.detect(content, max_bytes=len(content) + 1)["encoding"]):
        raise BadFile("it is not text")
    if not (text := content.decode(encoding, "replace")).strip():
        raise BadFile("it is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _paragraphs(text: str) -> Iterator[str]:
    """Lines that were wrapped to fit a page are joined; verse, lists and whole paragraphs on a line stay apart."""
    lines: list[str] = []
    for line in itertools.chain(map(tidy, io.StringIO(text)), [""]):
        if line.startswith("# ") and not lines:
            yield HEADING + line[2:]
            continue
        lines.append(line)
        if not _SHORTEST_WRAPPED_LINE <= len(line) <= _LONGEST_WRAPPED_LINE or len(lines) > 200:
            yield " ".join(lines).strip()
            lines = []
