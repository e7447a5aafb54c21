"""Importing a user's node file as its own process would, although one process may hold many of them."""

import hashlib
import importlib
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from overhand.errors import UserError

#: The folders that were put on the path for node files.
_folders: list[Path] = []


def import_file(path: Path, source: bytes, *, afresh: bool = False) -> ModuleType:
    """Each text of a file is imported once, or with `afresh` again, together with the files beside it."""
    name = f"overhand_file_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    if name in sys.modules and not afresh:
        return sys.modules[name]
    before = _set_aside_neighbours() | ({name: sys.modules[name]} if name in sys.modules else {})
    _search(path.parent)
    module = sys.modules[name] = ModuleType(name)  # registered first, so that its annotations can be resolved
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        sys.modules.update(before)
        lines = [step.lineno for step in traceback.extract_tb(error.__traceback__) if step.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise UserError(f"{path}:{line} cannot be imported: {type(error).__name__}: {error}") from None
    sys.modules.update(before | sys.modules)  # those that were not imported anew
    return module


def _set_aside_neighbours() -> dict[str, ModuleType]:
    """Take out the modules that came from beside node files: they may have been edited, or have namesakes."""

    def is_neighbour(name: str) -> bool:
        root, file = name.partition(".")[0], getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        starts = tuple(f"{folder}{os.sep}{root}{end}" for folder in _folders for end in (".py", os.sep))
        return file.endswith(".py") and file.startswith(starts)

    return {name: sys.modules.pop(name) for name in list(filter(is_neighbour, list(sys.modules)))}


def _search(folder: Path) -> None:
    """Look in a folder after the installed packages, and before any other node file's."""
    if folder in _folders or str(folder) not in sys.path[1:]:  # the first may be the working folder
        _folders[:] = dict.fromkeys([folder, *_folders])
        sys.path[:] = [*(entry for entry in sys.path if Path(entry) not in _folders), *map(str, _folders)]
    importlib.invalidate_caches()
