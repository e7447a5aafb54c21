"""Other tools' data, through importers that are registered under the entry-point group `overhand.importers`."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from overhand import plugins
from overhand.codec import encode
from overhand.errors import UserError
from overhand.message import Header, Message
from overhand.recording.format import MAX_TIME_NS, Manifest, Stored
from overhand.recording.reader import Recording
from overhand.recording.writer import new_recording
from overhand.schema import describe


class Reading(NamedTuple):
    topic: str
    time_ns: int  # from zero, never going back
    message: Message


@dataclass(frozen=True)
class ImportOptions:
    camera: Path | None = None  # intrinsics, where the source has none
    unit_mm: float | None = None  # millimetres per unit of depth
    topic: str | None = None  # which of the source's topics to read


@dataclass(frozen=True)
class Source:
    readings: Iterable[Reading]
    count: int | None = None


class Importer(Protocol):
    """A module or object with these members."""

    #: What it reads, to complete "overhand imports ...".
    READS: str

    def open_source(self, path: Path, options: ImportOptions) -> Source | None:
        """None if `path` is some other kind of thing."""


def open_source(path: Path, options: ImportOptions) -> Source:
    if not path.exists():
        raise UserError(f"there is no file or folder {path}")
    if _is_recording(path):
        raise UserError(f"{path} is already a recording; `overhand info` and `overhand rerun` read it as it is")
    importers: list[Importer] = list(plugins.load_all("importers").values())
    for importer in importers:
        if source := importer.open_source(path, options):
            return source
    kinds = "".join(f"\n  - {importer.READS}" for importer in importers)
    raise UserError(f"found nothing to import in {path}. overhand imports:{kinds}")


def _is_recording(path: Path) -> bool:
    with suppress(UserError), Recording(path):
        return True
    return False


def write_source(source: Source, target: Path, advance: Callable[[], None]) -> Counter[str]:
    """Write a recording, and return the number of messages on each topic."""
    counts: Counter[str] = Counter()
    with new_recording(target, Manifest(), {}) as writer:
        for topic, time_ns, message in source.readings:
            if not 0 <= time_ns < MAX_TIME_NS:
                raise UserError(
                    f"a time of {time_ns / 1e9:g} s is out of range; times count from the recording's start"
                )
            writer.declare(describe(topic, type(message)))
            writer.write(Stored.of(encode(topic, Header("import", counts[topic], time_ns, time_ns), message)))
            counts[topic] += 1
            advance()
        if not counts:
            raise UserError("the source holds no data")
    return counts
