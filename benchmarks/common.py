"""What the benchmarks share."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

COMMAND = [sys.executable, "-m", "overhand"]


def median_s(work: Callable[[], object], seconds: float = 1.0) -> float:
    """The median time of a call, over about `seconds` of repeats after one to warm up."""
    work()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def reference_data() -> Path:
    folder = os.environ.get("OVERHAND_REFERENCE_DATA")
    if not folder:
        print('{"skipped": "OVERHAND_REFERENCE_DATA does not name the folder of real recordings"}')
        sys.exit(0)
    return Path(folder)


def peer_python(name: str, *requirements: str) -> Path:
    """The interpreter of an environment that holds a peer, made on first use. Peers are never our dependencies."""
    folder = platformdirs.user_cache_path("overhand", appauthor=False) / "peers" / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    receipt = folder / "requirements.txt"
    if not receipt.exists() or receipt.read_text() != "\n".join(requirements):
        uv = shutil.which("uv") or sys.exit("installing the peer needs uv: pip install uv")
        subprocess.run([uv, "venv", "-q", "--clear", "--python", "3.11", folder], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--python", python, *requirements], check=True)
        receipt.write_text("\n".join(requirements))
    return python


def overhand(*words: object, cwd: Path | str | None = None) -> str:
    """Run the command line, and return what it printed."""
    done = subprocess.run([*COMMAND, *map(str, words)], cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stderr}\noverhand {words[0]} exited with {done.returncode}")
    return done.stdout
