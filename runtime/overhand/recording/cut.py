"""A stretch of a recording, as a recording that reruns by itself."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from overhand.changes import CHANGES, Change
from overhand.codec import Decoder
from overhand.message import Mark
from overhand.recording.format import Manifest
from overhand.recording.reader import Recording
from overhand.recording.writer import new_recording

#: How long after a frame its last effect may have been sent.
EFFECTS_NS = 2 * 10**9


def marks_in(recording: Recording) -> list[tuple[int, str]]:
    """Each mark's time and note."""
    topics = [
        name for name, topic in recording.topics.items() if topic.type == Mark.__name__ and recording.counts[name]
    ]
    return [(each.stamp_ns, Decoder(Mark)(each.packet()).note) for each in recording.messages(topics)] if topics else []


def manifest_at(recording: Recording, time_ns: int) -> Manifest:
    """The graph as it stood at a time."""
    nodes = dict(recording.manifest.nodes)
    for message in recording.messages({CHANGES.name}, 0, time_ns):
        change = Decoder(Change)(message.packet())
        nodes[change.node] = change.spec
    return msgspec.structs.replace(recording.manifest, nodes=nodes, start_ns=time_ns)


def write_cut(recording: Recording, target: Path, start_ns: int, end_ns: int, show: Callable[[float], None]) -> None:
    """Times are kept, so that 12.4 s means the same in both files."""
    manifest = manifest_at(recording, start_ns)
    manifest.end_ns = min(manifest.end_ns, end_ns)
    with new_recording(target, manifest, recording.home) as writer:
        for topic in recording.topics.values():
            writer.declare(topic)
        for message in recording.latched_before(start_ns):
            writer.write(message)
        for message in recording.messages(None, start_ns, end_ns + EFFECTS_NS):
            if message.origin_ns < end_ns:
                writer.write(message)
                show(message.stamp_ns - start_ns)
