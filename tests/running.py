"""Helpers for tests that act on a graph while it runs."""

import json
import os
import subprocess
import time
from contextlib import suppress

import psutil

from overhand.codec import decode_plain
from overhand.errors import Exit
from overhand.live.guest import describe_run
from overhand.recording.reader import Recording
from tests.conftest import COMMAND


def wait_for(condition, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def fields(path, topic):
    """Each message on a recorded topic, as a dictionary."""
    with Recording(path) as recording:
        return [decode_plain(message.packet()) for message in recording.messages({topic})]


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


class Launched:
    """`overhand launch` in the background, as a context manager that waits until every node runs."""

    def __init__(self, folder, *words, name="test", env=None, prefix=(), **popen):
        self.name, self._log = name, folder / f"{name}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*prefix, *COMMAND, "launch", *map(str, words), "--name", name],
                **{"cwd": folder, "stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | popen,
                env=os.environ | (env or {}),
            )

    def __enter__(self):
        try:
            wait_for(self.is_healthy)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, failure, *_):
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(60) == 0 or failure, self.output
        if failure:
            print(self.output)

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def nodes(self):
        return {node.name: node for node in describe_run(self.name, started=False).nodes}

    def is_healthy(self):
        assert self.process.poll() is None, self.output
        with suppress(Exit):
            return {node.state for node in self.nodes.values()} == {"running"}

    def wait_for_more(self, node, topic, count=10):
        """Until a node has sent some more messages."""
        before = self.nodes[node].stats.sent.get(topic, 0)
        wait_for(lambda: self.nodes[node].stats.sent.get(topic, 0) >= before + count)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
