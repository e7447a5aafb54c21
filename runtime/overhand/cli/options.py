"""Arguments and helpers that several commands share."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from overhand import system
from overhand.errors import UserError

GraphName = Annotated[str, Argument(metavar="GRAPH", help="A built-in graph's name, or a launch file.")]
RecordingPath = Annotated[Path, Argument(metavar="FILE", help="A recording.")]
Use = Annotated[
    list[str] | None, Option("--use", metavar="NODE=TYPE", help="Run another type: a registered name or file.py:Class.")
]
Set = Annotated[list[str] | None, Option("--set", metavar="NODE.PARAM=VALUE", help="Set a parameter.")]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print JSON, for scripts.")]
Name = Annotated[str | None, Option("--name", help="Which graph, if several are running.")]
Seed = Annotated[int | None, Option(min=0, max=2**64 - 1, show_default=False, help="Fix the run's randomness.")]
Topics = Annotated[str | None, Option("--topics", metavar="A,B", help="Only these topics.")]
Duration = Annotated[float | None, Option("--duration", min=0, metavar="S", help="Stop after this many seconds.")]
StartAt = Annotated[float | None, Option("--start", metavar="S", help="Begin at this second of the recording.")]
EndAt = Annotated[float | None, Option("--end", metavar="S", help="End at this second of the recording.")]
Rate = Annotated[float, Option("--rate", help="Play this many times as fast as real time.")]
Loop = Annotated[bool, Option("--loop", help="Play the recording again and again.")]
Paused = Annotated[bool, Option("--paused", help="Start paused: Enter steps, and p then Enter resumes.")]
Screenshot = Annotated[Path | None, Option(metavar="PNG", help="Save the window's last picture.")]
Video = Annotated[Path | None, Option(metavar="FILE", help="Save the window's pictures as .mp4 or .gif.")]


def comma_list(text: str | None) -> list[str]:
    return [name.strip() for name in (text or "").split(",") if name.strip()]


def to_ns(seconds: float, option: str) -> int:
    if not (math.isfinite(seconds) and 0 <= seconds < 1e9):
        raise UserError(f"{option} takes a number of seconds from 0 up, not {seconds:g}")
    return round(seconds * 1e9)


@contextmanager
def on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Take Ctrl-C and SIGTERM as a request to finish. Any more of them are ignored, up to the exit."""
    for number in system.stop_signals():
        signal.signal(number, lambda *_: action())
    try:
        yield
    finally:
        for number in system.stop_signals():
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def interruption() -> Iterator[threading.Event]:
    """An event that Ctrl-C sets."""
    interrupted = threading.Event()
    with on_interrupt(interrupted.set):
        yield interrupted


@contextmanager
def patience(seconds: float) -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether to go on. After Ctrl-C, work that does not ask in time is interrupted."""
    deadline_s, timer = math.inf, threading.Timer(seconds + 0.1, system.interrupt_main_thread)

    def on_signal() -> None:
        nonlocal deadline_s
        if time.monotonic() > deadline_s:
            raise KeyboardInterrupt
        if deadline_s == math.inf:
            deadline_s = time.monotonic() + seconds
            timer.start()

    def keep_going() -> bool:
        if deadline_s < math.inf:
            timer.cancel()
        return deadline_s == math.inf

    with on_interrupt(on_signal):
        try:
            yield keep_going
        finally:
            timer.cancel()


def until_interrupted() -> suppress:
    """For commands that watch: Ctrl-C or SIGTERM is their normal end."""
    return suppress(KeyboardInterrupt)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A progress bar, on a terminal only. Yields the function that says how much is done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def print_table(header: list[str], rows: list[list[object]]) -> None:
    """Plain columns, which read well and also pass through grep."""
    cells = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
