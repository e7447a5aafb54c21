"""What a run prints: each line labelled with the node that it comes from."""

import logging
import sys
import threading
import zlib
from contextlib import suppress
from typing import TextIO

_COLOURS = (32, 33, 34, 35, 36, 92, 94, 95, 96)
_lock = threading.Lock()


def say(label: str, text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    tag = f"[{label}]"
    with _lock, suppress(OSError, ValueError):  # a closed pipe or terminal must not stop the run
        if stream.isatty():
            tag = f"\x1b[{_COLOURS[zlib.crc32(label.encode()) % len(_COLOURS)]}m{tag}\x1b[0m"
        stream.write("".join(f"{tag} {line}\n" for line in text.splitlines() or [""]))
        stream.flush()


class _Handler(logging.Handler):
    def __init__(self, labelled: bool, keep_stdout_clean: bool) -> None:
        super().__init__()
        self._labelled, self._keep_stdout_clean = labelled, keep_stdout_clean

    def emit(self, record: logging.LogRecord) -> None:
        is_trouble = record.levelno >= logging.WARNING
        text = f"{record.levelname.lower()}: {self.format(record)}" if is_trouble else self.format(record)
        stream = sys.stderr if is_trouble or self._keep_stdout_clean else sys.stdout
        if self._labelled:
            _, is_node, node = record.name.partition("overhand.nodes.")
            say(node if is_node else "overhand", text, stream)
        else:
            print(text, file=stream, flush=True)


def _install(handler: _Handler, level: int) -> None:
    logging.basicConfig(handlers=[handler], format="%(message)s", force=True)
    logging.getLogger("overhand").setLevel(level)


def log_labelled(*, quiet: bool = False, keep_stdout_clean: bool = False) -> None:
    _install(_Handler(True, keep_stdout_clean), logging.WARNING if quiet else logging.INFO)


def log_plainly() -> None:
    """In a node's own process, whose lines the launcher labels."""
    _install(_Handler(False, False), logging.INFO)
