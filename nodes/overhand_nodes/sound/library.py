"""Finding bundled sounds by name."""

import re
from importlib.util import find_spec
from pathlib import Path

FOLDER = "sounds"
_NAME = re.compile(r"(?:(?P<package>\w{1,60}(?:\.\w{1,60}){0,8}):)?(?P<sound>[\w-]{1,60})", re.ASCII)


def find(name: str) -> Path | None:
    """`chips` is one of the speaker's own, and `my_game.table:hello` is `sounds/hello.wav` in that package."""
    if not (match := _NAME.fullmatch(name)):
        return None
    top, *inner = (match["package"] or __package__).split(".")
    # Names may come from a stranger's recording. Looking up only the top package runs none of its code.
    try:
        spec = find_spec(top)
    except ValueError:  # such as `__main__`
        return None
    roots = (spec and spec.submodule_search_locations) or []
    candidates = (Path(root, *inner, FOLDER, f"{match['sound']}.wav") for root in roots)
    return next(filter(Path.is_file, candidates), None)
