"""Commands that make and read recordings: `import`, `info` and `dump`."""

from __future__ import annotations

import itertools
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Argument, Option

from overhand import names
from overhand.cli import options as shared
from overhand.errors import UserError
from overhand.plain import to_json

if TYPE_CHECKING:
    from overhand.message import Packet


def import_(
    source: Annotated[Path, Argument(help="Depth images, an .npy stack, a ROS bag, or a glove log as CSV.")],
    output: Annotated[Path, Option("--output", "-o", help="The recording to write.")],
    camera: Annotated[Path | None, Option(help="A camera.yaml, if the source has none.")] = None,
    unit_mm: Annotated[float | None, Option(help="Millimetres per unit of depth, if not 1.")] = None,
    topic: Annotated[str | None, Option(help="Which of a bag's depth topics to read.")] = None,
    force: shared.Force = False,
) -> None:
    """Turn other tools' data into a recording."""
    from overhand.recording.importing import ImportOptions, open_source, write_source
    from overhand.recording.writer import check_target

    if unit_mm is not None and not 0 < unit_mm < 1e6:
        raise UserError("--unit-mm must be above zero: 1000 for metres, 0.2 for the TUM sets")
    opened = open_source(source, ImportOptions(camera, unit_mm, topic))
    check_target(output, force, [source])
    with shared.progress("importing", opened.count) as show:
        done = itertools.count(1)
        counts = write_source(opened, output, lambda: show(next(done)))
    print(f"{output}: " + ", ".join(f"{count} messages on '{name}'" for name, count in counts.items()))


def info(file: shared.RecordingPath, json: shared.Json = False) -> None:
    """Say what a recording holds."""
    from overhand.recording.cut import marks_in
    from overhand.recording.reader import Recording

    with Recording(file) as recording:
        manifest, stored, marks = recording.manifest, sorted(recording.home), marks_in(recording)
    duration_s = max(recording.end_ns - manifest.start_ns, 0) / 1e9
    topics = [
        {"topic": name, "type": topic.type, "delivery": topic.delivery.value, "messages": recording.counts[name]}
        for name, topic in recording.topics.items()
    ]
    if json:
        facts = {"duration_s": duration_s, "bytes": recording.size, "complete": recording.is_complete}
        marked = [{"time_s": time_ns / 1e9, "note": note} for time_ns, note in marks]
        print_json(msgspec.to_builtins(manifest) | facts | {"topics": topics, "files": stored, "marks": marked})
        return
    print(f"file      {file}, {recording.size / 1e6:.1f} MB")
    if not recording.is_complete:
        print("          cut short; it reads up to the cut")
    print(f"duration  {duration_s:.2f} s, from {manifest.start_ns / 1e9:.2f} s")
    print(f"graph     {manifest.graph or 'none (imported)'}\nseed      {manifest.seed}")
    for name, spec in manifest.nodes.items():
        print(f"node      {name}: {spec.use}", *(f"{key}={value}" for key, value in spec.params.items()))
    if stored:
        print(f"files     {', '.join(stored)}")
    for number, (time_ns, note) in enumerate(marks, 1):
        print(f"mark {number:<4} {time_ns / 1e9:.1f} s", *([repr(note)] if note else []))
    print()
    rates = [f"{recording.counts[name] / duration_s:.1f}" if duration_s else "" for name in recording.topics]
    rows: list[list[object]] = [[*topic.values(), rate] for topic, rate in zip(topics, rates, strict=True)]
    shared.print_table(["TOPIC", "TYPE", "DELIVERY", "MESSAGES", "HZ"], rows)


def dump(
    file: shared.RecordingPath,
    topic: Annotated[list[str] | None, Option("--topic", "-t", help="Only this topic; or several, as a,b.")] = None,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
) -> None:
    """Print a recording's messages as JSON lines."""
    from overhand.cli.replay import choose_window
    from overhand.recording.reader import Recording

    with Recording(file) as recording:
        start_ns, end_ns = choose_window(recording, start, end)
        wanted = [names.choose(name, recording.topics, "topic") for name in shared.comma_list(",".join(topic or ()))]
        for message in recording.messages(wanted or None, start_ns if start else 0, end_ns):
            print_packet(message.packet())


def print_packet(packet: Packet) -> None:
    from overhand.codec import decode_plain

    header = packet.header
    times = {"seq": header.seq, "stamp_ns": header.stamp_ns, "origin_ns": header.origin_ns}
    print_json({"topic": packet.topic, **times, "data": decode_plain(packet)})


def print_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value) + b"\n")
