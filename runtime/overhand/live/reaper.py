"""A tiny process that outlives the launcher, to end whatever a `kill -9` of it leaves behind.

It reads `+PID` and `-PID` lines until its pipe closes. It works even on a node that is stopped or stuck in C code.
"""

import runpy
import shutil
import sys
import time
from pathlib import Path

GRACE_S = 2.0


def main() -> None:
    # Run by path, without the package's imports: this process should stay at a few megabytes.
    end = runpy.run_path(str(Path(__file__).parents[1] / "system.py"))["end_process_group"]
    pids: set[int] = set()
    for line in sys.stdin:
        pids ^= {abs(int(line))}
    deadline = time.monotonic() + GRACE_S
    while pids and time.monotonic() < deadline:
        pids = {pid for pid in pids if end(pid, force=False)}
        time.sleep(0.2)
    for pid in pids:
        end(pid, force=True)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
