"""What differs between Linux, macOS and Windows. The reaper imports this, so it stays light."""

import os
import signal
import stat
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
#: How often a process that runs for long gives back memory.
TIDY_S = 5.0


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def default_transport() -> str:
    """Windows has no usable `ipc://`. OVERHAND_TRANSPORT=tcp forces its transport elsewhere, to test it."""
    return "tcp" if sys.platform == "win32" or os.environ.get("OVERHAND_TRANSPORT") == "tcp" else "ipc"


def runs_folder() -> Path:
    """Where this user's running graphs are listed. Nobody else can open it."""
    chosen = os.environ.get("OVERHAND_RUNS")
    if sys.platform == "win32":
        folder = Path(chosen or Path(os.environ["LOCALAPPDATA"], "overhand", "runs"))
        folder.mkdir(parents=True, exist_ok=True)
    else:
        folder = Path(chosen or f"/tmp/overhand-{os.getuid()}")  # a socket's path must stay under about 100 bytes
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
        if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o077:
            raise PermissionError(f"{folder} must be a folder that only you can open; remove it or set OVERHAND_RUNS")
    return folder


def own_process_group() -> dict[str, Any]:
    """Popen's options for a child that the terminal's Ctrl-C does not reach: the launcher stops it in its turn."""
    if sys.platform == "win32":
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        options = {"start_new_session": True}
    return options


def give_way() -> None:
    """Keep this thread, and those that it starts, from interrupting others when it wakes. Its share is unchanged."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def give_back_memory() -> None:
    """glibc keeps what a program has freed, unless asked."""
    _call_glibc("malloc_trim", 0)


def give_back_large_blocks() -> None:
    """Once glibc has seen a picture freed, it keeps every later block of that size for itself, unless told a limit."""
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 2**19)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 2**23)


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)


def stop_signals() -> list[signal.Signals]:
    if sys.platform == "win32":
        more = [signal.SIGBREAK]
    else:
        more = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]  # as under nohup
    return [signal.SIGINT, signal.SIGTERM, *more]


def interrupt_main_thread() -> None:
    """From another thread: a Ctrl-C that also ends a blocking call."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def read_terminal_meekly() -> None:
    """In a background job, make this thread's reads of the terminal fail. Otherwise they would stop the process."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])


def end_process_group(pid: int, *, force: bool) -> bool:
    """Ask, or force, a process and its children to end. Returns whether there was anything to end."""
    with suppress(OSError):
        if sys.platform == "win32":
            command = ["taskkill", "/T", "/PID", str(pid), *(["/F"] if force else [])]
            return subprocess.run(command, capture_output=True).returncode != 128  # 128: no such process
        else:  # noqa: RET505 - the type checker follows the platform only through if and else
            os.killpg(pid, signal.SIGKILL if force else signal.SIGTERM)
            return True
    return False
