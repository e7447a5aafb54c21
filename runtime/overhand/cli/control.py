"""Acting on a running graph: `swap`, `param`, `record`, `play` and `mark`."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from overhand import names
from overhand.cli import options as shared
from overhand.cli import signals
from overhand.cli.recordings import print_json
from overhand.errors import Fatal, Finished, UserError

param = typer.Typer(help="Read or change a running node's parameters.")
_TAKES_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


def swap(
    node: Annotated[str, Argument(help="The node to replace.")],
    use: Annotated[str, Argument(metavar="TYPE", help="A registered name or file.py:Class.")],
    set_: Annotated[
        list[str] | None, Option("--set", metavar="PARAM=VALUE", help="A parameter of the new node.")
    ] = None,
    shadow: Annotated[bool, Option("--shadow", help="Run it beside the live node, and report disagreements.")] = False,
    duration: shared.Duration = None,
    json: shared.Json = False,
    name: shared.Name = None,
) -> None:
    """Replace a node while the graph runs."""
    from overhand.cli.compare import follow_shadow
    from overhand.live.guest import ask
    from overhand.live.protocol import Swap
    from overhand.live.supervisor import SETUP_S

    request = Swap(node, use, [option.removeprefix(f"{node}.") for option in set_ or ()], str(Path.cwd()), shadow)
    if not shadow and (json or duration is not None):
        raise UserError("--duration and --json go with --shadow")
    if shadow:
        follow_shadow(name, request, duration, as_json=json)
    else:
        began_s = time.monotonic()
        ask(name, request, int, SETUP_S + 30)
        print(f"'{node}' is now {use} ({time.monotonic() - began_s:.1f} s)")


@param.command()
def get(
    node: Annotated[str, Argument(metavar="NODE[.PARAM]")],
    parameter: Annotated[str | None, Argument(hidden=True)] = None,
    name: shared.Name = None,
) -> None:
    """Print a parameter's value, or all of a node's, as JSON."""
    from overhand.live.guest import describe_run

    manifest = describe_run(name).manifest
    node, _, dotted = node.partition(".")
    node = names.choose(node, manifest.nodes, "node")
    values = manifest.defaults[node] | manifest.nodes[node].params
    wanted = parameter or dotted
    print_json(values[names.choose(wanted, values, f"parameter of '{node}':")] if wanted else values)


@param.command("set", context_settings=_TAKES_NEGATIVE_NUMBERS)
def set_(words: Annotated[list[str], Argument(metavar="NODE.PARAM VALUE")], name: shared.Name = None) -> None:
    """Change a parameter. `NODE.PARAM=VALUE` and `NODE PARAM VALUE` work too."""
    from overhand.live.guest import ask
    from overhand.live.protocol import Tune

    *path, value = words[0].split("=", 1) if len(words) == 1 else words
    parts = ".".join(path).split(".")
    if len(parts) != 2:
        raise UserError("write it as NODE.PARAM VALUE, as in: overhand param set game.min_bet 5")
    accepted = ask(name, Tune(parts[0], parts[1], value, str(Path.cwd())), Any)
    print(f"{'.'.join(parts)} is now ", end="", flush=True)
    print_json(accepted)


def record(
    file: Annotated[Path, Argument(help="The recording to write.")],
    topics: shared.Topics = None,
    duration: shared.Duration = None,
    name: shared.Name = None,
    force: shared.Force = False,
) -> None:
    """Record a graph that is already running, until Ctrl-C."""
    from overhand import home
    from overhand.changes import CHANGES
    from overhand.live.guest import describe_run, guest
    from overhand.live.protocol import Settle
    from overhand.live.recorder import Tape
    from overhand.recording.format import Stored
    from overhand.recording.writer import Writer, check_target

    session = describe_run(name)
    check_target(file, force, also_written=[Path(session.recording_path) if session.recording_path else None])
    duration_ns = 10**18 if duration is None else shared.to_ns(duration, "--duration")
    known = session.topics
    kept = [names.choose(topic, known, "topic for --topics:") for topic in shared.comma_list(topics)] or None
    with signals.patience() as go_on, guest(name, "record", (), kept and [*kept, CHANGES.name]) as member:
        session = member.join()
        manifest, deadline_ns = session.manifest, time.monotonic_ns() + duration_ns
        manifest.start_ns = last_ns = session.now_ns
        tape = Tape(Writer(file, manifest, home.snapshot(Path(session.home)), force=force), kept)
        try:
            while member.is_running and go_on() and not tape.trouble:
                messages = [Stored.of(packet) for packet in member.poll(0.1)]
                last_ns = max([last_ns, *(message.origin_ns for message in messages)])
                tape.write(messages, member.topics)
                if time.monotonic_ns() > deadline_ns:
                    break
            with suppress(Finished):  # what the last inputs caused belongs in the recording too
                progress = [(source, topic, seq + 1) for (source, topic), (seq, _) in member.tally.seen.items()]
                member.ask(Settle(progress), Any)
                tape.write(
                    [Stored.of(each) for each in member.poll(0.05) if each.header.origin_ns <= last_ns], member.topics
                )
        finally:
            tape.close()
    if tape.trouble:
        raise typer.Exit(1)


def play(
    file: shared.RecordingPath,
    topics: shared.Topics = None,
    rate: shared.Rate = 1.0,
    loop: shared.Loop = False,
    start: shared.StartAt = None,
    end: shared.EndAt = None,
    paused: shared.Paused = False,
    name: shared.Name = None,
) -> None:
    """Play a recording into a graph that is already running: by default, the topics that it reads and lacks."""
    from overhand.cli.replay import choose_playback
    from overhand.graph.wiring import check_wiring
    from overhand.live.guest import describe_run, guest
    from overhand.live.player import Player
    from overhand.recording.feed import Feed
    from overhand.recording.reader import Recording

    with Recording(file) as recording:
        playback = choose_playback(recording, rate, loop, start, end, paused)
        session = describe_run(name)
        graph = session.graph
        lacking = [topic for topic in recording.topics if topic in graph.subscribed and topic not in session.topics]
        chosen = [names.choose(topic, recording.topics, "topic") for topic in shared.comma_list(topics)] or lacking
        if not chosen:
            raise UserError(
                f"the graph already has a publisher for all that it reads from {file}. Name topics with --topics, "
                "or replace its devices with `overhand launch GRAPH --play FILE`"
            )
        if not session.is_scratch:
            raise UserError("that graph plays for the real bankrolls; use `overhand launch GRAPH --play FILE`")
        played = {topic: recording.topics[topic] for topic in chosen}
        check_wiring(graph, [*played.values(), *session.topics.values()], str(file))
        with guest(name, "play", played.values()) as member, signals.on_interrupt(member.stop):
            Player(Feed(recording, played), playback).run(member, lambda: None)


def mark(note: Annotated[str, Argument(help="What went wrong.")] = "", name: shared.Name = None) -> None:
    """Mark this moment and save the last minute, in the folder where the graph was launched. F8 does the same."""
    from overhand.live.guest import describe_run, publish
    from overhand.message import Mark

    before, deadline_s = describe_run(name).last_mark, time.monotonic() + 30
    publish(name, "marks", Mark(note))
    while (outcome := describe_run(name).last_mark) == before and time.monotonic() < deadline_s:
        time.sleep(0.1)
    if not outcome.startswith("marked") or outcome == before:
        raise Fatal(outcome if outcome != before else "the mark was not saved in time")
    print(outcome)
