"""A live graph for a benchmark to watch."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import COMMAND
from overhand.errors import Exit
from overhand.live.guest import describe_run
from overhand.live.protocol import NodeStatus


class Running:
    """`overhand launch` in the background, from when every node runs until the block ends."""

    def __init__(self, folder: Path | str, *words: object) -> None:
        self.name, self.log = f"benchmark-{os.getpid()}", Path(folder, "launch.log")
        self.began_ns = time.perf_counter_ns()
        with self.log.open("w") as log:
            command = [*COMMAND, "launch", *map(str, words), "--name", self.name]
            self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def __enter__(self) -> "Running":
        while "is running" not in self.log.read_text(encoding="utf-8"):
            self._check()
            time.sleep(0.02)
        #: The run's clock starts when every node is ready.
        self.start_s = (describe_run(self.name).clock.zero_ns - self.began_ns) / 1e9
        return self

    def __exit__(self, *error: object) -> None:
        began_s = time.perf_counter()
        self.process.terminate()
        self.process.wait()
        self.stop_s = time.perf_counter() - began_s

    @property
    def nodes(self) -> dict[str, NodeStatus]:
        return {node.name: node for node in describe_run(self.name).nodes}

    def wait_until_healthy(self) -> None:
        while True:
            self._check()
            with suppress(Exit):
                if all(node.state == "running" for node in self.nodes.values()):
                    return
            time.sleep(0.05)

    def processes(self) -> dict[str, psutil.Process]:
        return {name: psutil.Process(node.pid) for name, node in self.nodes.items()} | {
            "launcher": psutil.Process(self.process.pid)
        }

    def _check(self) -> None:
        if self.process.poll() is not None:
            sys.exit(f"{self.log.read_text(encoding='utf-8')[-4000:]}\nthe graph ended with {self.process.returncode}")
