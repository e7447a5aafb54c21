"""Starting, watching and ending the processes of nodes."""

import asyncio
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TextIO

import msgspec

from overhand import system, terminal
from overhand.live.protocol import Assignment


class Reaper:
    def __init__(self, folder: str) -> None:
        command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("reaper.py")), folder]
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, bufsize=0, **quiet, **system.own_process_group()
        )

    def note(self, pid: int, *, alive: bool) -> None:
        with suppress(OSError, ValueError):
            assert self._process.stdin
            self._process.stdin.write(f"{'+' if alive else '-'}{pid}\n".encode())

    def close(self) -> None:
        self._process.communicate()


class Process:
    """A node's process, with its output passed on under a label."""

    def __init__(self, assignment: Assignment, label: str, reaper: Reaper) -> None:
        self._popen = popen = subprocess.Popen(
            [sys.executable, "-P", "-u", "-X", "utf8", "-m", "overhand.live.host", label],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **system.own_process_group(),
        )
        self.pid = popen.pid
        self.last_errors: deque[str] = deque(maxlen=1)
        self.exited: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._reaper = reaper
        reaper.note(self.pid, alive=True)
        threading.Thread(target=self._attend, args=(assignment, label), daemon=True).start()

    def kill(self) -> None:
        if not self.exited.done():
            system.end_process_group(self.pid, force=True)

    def _attend(self, assignment: Assignment, label: str) -> None:
        popen = self._popen
        assert popen.stdin and popen.stdout and popen.stderr
        streams = [(popen.stdout, sys.stdout), (popen.stderr, sys.stderr)]
        relays = [threading.Thread(target=self._relay, args=(label, *pair), daemon=True) for pair in streams]
        for relay in relays:
            relay.start()
        with suppress(OSError), popen.stdin:
            popen.stdin.write(msgspec.msgpack.encode(assignment))
        status = popen.wait()
        system.end_process_group(self.pid, force=True)  # any children that it left
        self._reaper.note(self.pid, alive=False)
        for relay in relays:
            relay.join(0.5)
        with suppress(RuntimeError):  # the launcher's loop has closed
            self.exited.get_loop().call_soon_threadsafe(self.exited.set_result, status)

    def _relay(self, label: str, pipe: IO[bytes], stream: TextIO) -> None:
        with pipe:
            for line in pipe:
                text = line.decode(errors="replace").rstrip()
                terminal.say(label, text, stream)
                if stream is sys.stderr and text:
                    self.last_errors.append(text)
