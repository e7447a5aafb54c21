"""Importing a user's node file as its own process would, although one process may hold many of them."""

import hashlib
import importlib
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from overhand.errors import UserError


class _Neighbours:
    """The modules beside node files. Two folders may each hold a `helper.py`, so one at a time is in sight."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._known: set[str] = set()
        self._set_aside: dict[Path, dict[str, ModuleType]] = {}
        self._is_on_path = False

    def enter(self, folder: Path | None) -> None:
        if folder is None or folder == self._folder:
            return
        if self._folder:
            self._set_aside[self._folder] = self.take_out()
            if self._is_on_path:
                sys.path[:] = [entry for entry in sys.path if entry != str(self._folder)]
        self._folder, self._known, self._is_on_path = folder, set(sys.modules), str(folder) not in sys.path
        sys.modules.update(self._set_aside.pop(folder, {}))
        if self._is_on_path:
            sys.path.append(str(folder))

    def take_out(self) -> dict[str, ModuleType]:
        def is_neighbour(name: str) -> bool:
            root = f"{self._folder}{os.sep}{name.partition('.')[0]}"
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            return file.endswith(".py") and file.startswith((f"{root}.py", root + os.sep))

        return {name: sys.modules.pop(name) for name in filter(is_neighbour, sys.modules.keys() - self._known)}


neighbours = _Neighbours()


def import_file(path: Path, source: bytes, *, afresh: bool = False) -> ModuleType:
    """Each text of a file is imported once, or with `afresh` again, together with the files beside it."""
    name = f"overhand_file_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    neighbours.enter(path.parent)
    if name in sys.modules and not afresh:
        return sys.modules[name]
    before = neighbours.take_out() | ({name: sys.modules[name]} if name in sys.modules else {})
    importlib.invalidate_caches()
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
