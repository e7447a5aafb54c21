"""Arguments and helpers that several commands share."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
