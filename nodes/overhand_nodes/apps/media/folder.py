"""Finding files in a user's folder."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

MAX_FILES = 100_000

#: Told of each file that is passed over, and why.
OnSkip = Callable[[Path, str], None]


class BadFile(Exception):
    """Says why a file cannot be shown."""


def reason(error: Exception) -> str:
    """What to tell the user. Decoders meet damage with errors of every type, so callers catch them all."""
    if isinstance(error, BadFile):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "it is damaged, or not what its name says"


def check_size(size_bytes: int, limit_mb: int) -> None:
    if size_bytes > limit_mb * 10**6:
        raise BadFile(f"it holds {size_bytes / 1e6:,.0f} MB, and the limit is {limit_mb} MB")


def find_files(folder: Path, suffixes: Collection[str], on_skip: OnSkip) -> list[str]:
    """Those in a folder and its subfolders, less hidden ones, with `2` before `10` and letter case ignored."""
    found: list[str] = []
    seen = 0
    for parent, folders, names in os.walk(folder, onerror=lambda error: on_skip(Path(error.filename), reason(error))):
        folders[:] = sorted((name for name in folders if not name.startswith((".", "@eaDir"))), key=_natural)
        if (seen := seen + len(names) + 1) > MAX_FILES:
            on_skip(Path(parent), f"only the first {MAX_FILES:,} files are looked at")
            break
        for name in sorted(names, key=_natural):
            if name.startswith(".") or name[name.rfind(".") :].lower() not in suffixes:
                continue
            if re.search("[\ud800-\udfff]", path := parent + os.sep + name):
                on_skip(Path(path.encode(errors="replace").decode()), "its name is not valid text, so rename it")
            else:
                found.append(path)
    return found


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
