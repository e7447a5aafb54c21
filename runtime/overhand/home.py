"""The user's files: calibration, bankrolls and settings, side by side in one folder."""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from overhand.errors import Fatal

MAX_SNAPSHOT_BYTES = 256 * 2**20

S = TypeVar("S", bound=msgspec.Struct)


def user_home() -> Path:
    """Where real runs keep their files. Nodes use `context.home`, which is a scratch folder in demos and replays."""
    return Path(os.environ.get("OVERHAND_HOME") or platformdirs.user_data_dir("overhand", appauthor=False)).absolute()


def load(path: Path, kind: type[S], version: int) -> S | None:
    """Read what `save` wrote, or None if there is no such file. A damaged one is reported and left as it is."""
    try:
        content = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict)
        if (found := content.pop("version", None)) != version:
            raise Fatal(f"{path} has format version {found!r}, and this overhand reads version {version}")
        return msgspec.convert(content, kind, str_keys=True)
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise Fatal(f"{path} is damaged ({error}). It was left as it is; repair it or move it away.") from None


def save(path: Path, value: msgspec.Struct, version: int) -> None:
    """Store a struct as JSON with its format version, all at once or not at all."""
    content = {"version": version} | msgspec.to_builtins(value)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(msgspec.json.format(msgspec.json.encode(content)))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _is_stored_file(name: str) -> bool:
    """Only overhand's own kinds of file travel in a recording, and only by a plain name."""
    return re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,80}\.(json|sqlite|sqlite-wal|sqlite-journal)", name) is not None


def snapshot(home: Path) -> dict[str, bytes]:
    """The stored files as they are now, for a recording to keep."""
    files = [path for path in sorted(home.glob("*")) if _is_stored_file(path.name) and path.is_file()]
    if sum(path.stat().st_size for path in files) > MAX_SNAPSHOT_BYTES:
        raise Fatal(f"the files in {home} are larger than the 256 MiB that a recording holds")
    return {path.name: path.read_bytes() for path in files}


def restore(files: Mapping[str, bytes], home: Path) -> None:
    """Lay a snapshot out in a scratch folder."""
    home.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if _is_stored_file(name):
            (home / name).write_bytes(content)
