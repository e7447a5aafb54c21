"""`overhand view`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from overhand import names, system
from overhand.cli import options as shared
from overhand.cli import signals
from overhand.cli.replay import choose_window
from overhand.errors import Fatal, UserError
from overhand.message import Packet, Topic


def view(
    file: Annotated[Path | None, Argument(help="A recording. [default: the running graph]")] = None,
    output: Annotated[
        Path | None, Option("--save", "--output", "-o", help="Save an .rrd file; open no window.")
    ] = None,
    topics: shared.Topics = None,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    duration: shared.Duration = None,
    name: shared.Name = None,
    force: shared.Force = False,
) -> None:
    """Open a recording or a running graph in Rerun."""
    from overhand.recording.writer import check_target, new_file

    wanted = shared.comma_list(topics)
    with ExitStack() as stack:
        messages = _recorded(stack, file, wanted, start, end) if file else _live(name, wanted, duration)
        if output:
            check_target(output, force, [file] if file else [])
        elif not system.has_display():
            raise UserError("there is no display for the viewer; add --save FILE.rrd, and open that where there is one")
        from overhand.viewing import Viewer

        viewer = Viewer()
        if output:
            viewer.stream.save(stack.enter_context(new_file(output)))
        else:
            try:
                viewer.stream.spawn(hide_welcome_screen=True)  # it listens on loopback only
            except RuntimeError as error:
                raise Fatal(f"Rerun's viewer did not start: {error}") from None
        viewer.lay_out()
        with signals.until_interrupted():
            for topic, packet in messages:
                viewer.show(topic, packet)
        viewer.stream.flush()
        viewer.stream.disconnect()


def _recorded(
    stack: ExitStack, file: Path, wanted: list[str], start: float | None, end: float | None
) -> Iterator[tuple[Topic, Packet]]:
    from itertools import chain

    from overhand.recording.format import unpacked
    from overhand.recording.reader import Recording

    recording = stack.enter_context(Recording(file))
    topics = [names.choose(name, recording.topics, "topic") for name in wanted] or list(recording.topics)
    start_ns, end_ns = choose_window(recording, start, end)
    primers = [message for message in recording.latched_before(start_ns) if message.topic in topics]

    def messages() -> Iterator[tuple[Topic, Packet]]:
        with shared.progress("reading", min(end_ns, recording.end_ns) - start_ns) as show:
            for message, packet in unpacked(chain(primers, recording.messages(topics, start_ns, end_ns))):
                show(message.stamp_ns - start_ns)
                yield recording.topics[message.topic], packet

    return messages()


def _live(name: str | None, wanted: list[str], duration_s: float | None) -> Iterator[tuple[Topic, Packet]]:
    from overhand.live.guest import describe_run, listen

    known = describe_run(name).topics
    topics = [names.choose(topic, known, "topic") for topic in wanted] or list(known)
    return ((known[packet.topic], packet) for packet in listen(name, topics, duration_s))
