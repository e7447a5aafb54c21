"""`python -m benchmarks NAME [OPTIONS]` runs one benchmark and prints its figures as JSON, on the last line."""

import ast
import importlib
import json
import sys
from pathlib import Path

from overhand import names


def summaries() -> dict[str, str]:
    found = {}
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        module = ast.parse(path.read_text(encoding="utf-8"))
        if any(isinstance(part, ast.FunctionDef) and part.name == "run" for part in module.body):
            found[path.stem] = (ast.get_docstring(module) or "").partition("\n")[0]
    return found


def main() -> None:
    known = summaries()
    if len(sys.argv) < 2:
        print("\n".join(f"{name:18} {summary}" for name, summary in known.items()))
    elif name := names.find(sys.argv[1], known):
        print(json.dumps(importlib.import_module(f"benchmarks.{name}").run(sys.argv[2:])))
    else:
        print(f"unknown benchmark '{sys.argv[1]}'; {names.suggest(sys.argv[1], known)}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
