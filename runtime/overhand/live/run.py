"""A running graph's private folder, its clock, and how its sockets are reached."""

import itertools
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec
import psutil
import zmq

from overhand import names, system
from overhand.errors import Fatal, UserError

_socket_numbers = itertools.count()


class Clock(msgspec.Struct, frozen=True):
    """The run's clock. `perf_counter_ns` is shared by a machine's processes, and is fine-grained on Windows too."""

    zero_ns: int

    @classmethod
    def starting_at(cls, time_ns: int) -> "Clock":
        return cls(time.perf_counter_ns() - time_ns)

    def now_ns(self) -> int:
        return time.perf_counter_ns() - self.zero_ns


class Run(msgspec.Struct):
    """What a process needs in order to join a graph. It is kept as `run.json` in a folder only its user can open."""

    name: str
    folder: str
    pid: int
    #: With TCP, any local user can reach a port, so both ends must hold this CURVE key pair. None with `ipc://`.
    keys: tuple[str, str] | None
    control: str = ""  # the launcher's address

    @classmethod
    def create(cls, name: str) -> "Run":
        public, secret = zmq.curve_keypair() if system.default_transport() == "tcp" else (b"", b"")
        folder = tempfile.mkdtemp(prefix="", dir=_runs_folder())
        return cls(name, folder, os.getpid(), (public.decode(), secret.decode()) if public else None)

    def announce(self) -> None:
        draft = Path(self.folder, "draft.json")
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(Path(self.folder, "run.json"))

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def is_alive(self) -> bool:
        try:
            return Path(self.folder).exists() and psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


def _runs_folder() -> Path:
    try:
        return system.runs_folder()
    except OSError as error:
        raise Fatal(str(error)) from None


def running() -> list[Run]:
    """This user's running graphs."""
    runs = []
    for card in _runs_folder().glob("*/run.json"):
        try:
            runs.append(msgspec.json.decode(card.read_bytes(), type=Run))
        except (OSError, ValueError):
            continue  # it has just ended
    return sorted((run for run in runs if run.is_alive), key=lambda run: run.name)


def find_run(name: str | None) -> Run:
    runs = {run.name: run for run in running()}
    if not runs:
        raise UserError("no graph is running; start one, as with `overhand launch demo`")
    if name is None and len(runs) > 1:
        raise UserError(f"several graphs are running; pick one with --name: {', '.join(runs)}")
    return runs[names.choose(name, runs, "running graph") if name else next(iter(runs))]


def guard(context: zmq.Context[Any], allowed: Iterable[str]) -> Any:
    """Admit only these public keys to a context's CURVE servers. Encryption alone would let anyone in."""
    from zmq.auth.thread import ThreadAuthenticator

    keys = {key.encode() for key in allowed}
    authenticator = ThreadAuthenticator(context, log=logging.Logger("quiet", logging.ERROR))
    authenticator.start()
    authenticator.configure_curve_callback(credentials_provider=SimpleNamespace(callback=lambda _, key: key in keys))
    return authenticator


class Sockets:
    """Makes the sockets of one member of a run."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.context = zmq.Context()
        self.context.setsockopt(zmq.LINGER, 0)
        self._guard = guard(self.context, run.keys[:1]) if run.keys else None

    def bind(self, socket: zmq.Socket[bytes]) -> str:
        """Listen on a new private address, and return it."""
        if self._run.keys:
            socket.curve_publickey, socket.curve_secretkey = (key.encode() for key in self._run.keys)
            socket.curve_server = True
            return f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}"
        address = f"ipc://{self._run.folder}/{os.getpid()}.{next(_socket_numbers)}"
        socket.bind(address)
        return address

    def connect(self, socket: zmq.Socket[bytes], address: str) -> None:
        if self._run.keys:
            socket.curve_publickey, socket.curve_secretkey = (key.encode() for key in self._run.keys)
            socket.curve_serverkey = self._run.keys[0].encode()
        socket.connect(address)

    def close(self) -> None:
        if self._guard:
            self._guard.stop()
        self.context.destroy()
