"""Taking things out of a recording: `cut` and `export`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Protocol

from typer import Option

from overhand import names, plugins
from overhand.cli import options as shared
from overhand.cli.replay import choose_window
from overhand.errors import UserError

if TYPE_CHECKING:
    from overhand.message import Topic
    from overhand.recording.format import Stored


class Exporter(Protocol):
    """A module or object registered under the entry-point group `overhand.exporters`."""

    ENDING: str  # of the files that it writes; empty for a folder

    def choose_topics(self, topics: list[Topic]) -> list[Topic]: ...

    def write(self, messages: Iterable[Stored], topics: list[Topic], target: Path) -> None: ...


def cut(
    file: shared.RecordingPath,
    output: Annotated[Path, Option("--output", "-o", help="The recording to write.")],
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    mark: Annotated[int | None, Option(min=1, metavar="N", help="The seconds round the Nth mark.")] = None,
    before: Annotated[float, Option(metavar="S", help="How long before the mark.")] = 20,
    after: Annotated[float, Option(metavar="S", help="How long after the mark.")] = 5,
    force: shared.Force = False,
) -> None:
    """Write a time window, or the seconds round a mark, as a small recording that reruns by itself."""
    from overhand.recording.cut import marks_in, write_cut
    from overhand.recording.reader import Recording
    from overhand.recording.writer import check_target

    if (mark is None) == (start is None and end is None):
        raise UserError("say what to cut: either --start and --end, in seconds, or --mark N")
    with Recording(file) as recording:
        if mark:
            marks = marks_in(recording)
            if mark > len(marks):
                raise UserError(f"there is no mark {mark}: {file} has {len(marks)}")
            start = max(marks[mark - 1][0] - shared.to_ns(before, "--before"), 0) / 1e9
            end = (marks[mark - 1][0] + shared.to_ns(after, "--after") + 1000) / 1e9
        start_ns, end_ns = choose_window(recording, start, end)
        last_ns = min(end_ns, recording.end_ns)
        check_target(output, force, [file])
        with shared.progress("cutting", last_ns - start_ns) as show:
            write_cut(recording, output, start_ns, end_ns, show)
    print(f"{output}: {start_ns / 1e9:.1f} to {last_ns / 1e9:.1f} s, {output.stat().st_size / 1e6:.1f} MB")


def export(
    file: shared.RecordingPath,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for PNGs, a .csv, or a .mcap for ROS 2.")],
    format_: Annotated[
        str | None, Option("--format", help="png, csv or ros2. [default: by the output's ending]")
    ] = None,
    topics: Annotated[str | None, Option("--topics", "--topic", metavar="A,B", help="Only these topics.")] = None,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    force: shared.Force = False,
) -> None:
    """Write a recording in another tool's format."""
    from overhand.recording.reader import Recording
    from overhand.recording.writer import check_target, new_file

    exporters: dict[str, Exporter] = plugins.load_all("exporters")
    by_ending = {each.ENDING: name for name, each in exporters.items()}
    if not (format_ or output.suffix.lower() in by_ending):
        raise UserError(f"no format ends in '{output.suffix}'; add --format, with one of {', '.join(exporters)}")
    exporter = exporters[names.choose(format_ or by_ending[output.suffix.lower()], exporters, "format")]
    with Recording(file) as recording:
        start_ns, end_ns = choose_window(recording, start, end)
        named = [names.choose(name, recording.topics, "topic") for name in shared.comma_list(topics)]
        used = [name for name in recording.topics if recording.counts[name]]
        chosen = exporter.choose_topics([recording.topics[name] for name in named or used])
        if exporter.ENDING:
            check_target(output, force, [file])
        elif output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise UserError(f"{output} exists and is not an empty folder; choose another name")
        elif output.exists():
            output.rmdir()
        with shared.progress("exporting", min(end_ns, recording.end_ns) - start_ns) as show, new_file(output) as draft:

            def messages() -> Iterator[Stored]:
                for message in recording.messages({each.name for each in chosen}, start_ns if start else 0, end_ns):
                    show(message.stamp_ns - start_ns)
                    yield message

            exporter.write(messages(), chosen, draft)
    print(f"{output}: {', '.join(each.name for each in chosen)}")
