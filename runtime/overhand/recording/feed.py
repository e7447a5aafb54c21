"""The part of a recording that a replay feeds into a graph."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from overhand.message import Topic
from overhand.recording.format import Stored
from overhand.recording.reader import Recording

#: How the name begins of a command or script that publishes into a running graph.
PUBLISHER = "publisher"


@dataclass(frozen=True)
class Feed:
    recording: Recording
    topics: Mapping[str, Topic]
    #: Topics that a running node publishes too. Of those, only what was published by hand or by `absent` is fed.
    shared: Collection[str] = ()
    absent: Collection[str] = ()

    def messages(self, start_ns: int, end_ns: int, topics: Collection[str] | None = None) -> Iterator[Stored]:
        wanted = [name for name in self.topics if topics is None or name in topics]
        return filter(self._is_fed, self.recording.messages(wanted, start_ns, end_ns))

    def latched_before(self, time_ns: int) -> list[Stored]:
        return [
            each for each in self.recording.latched_before(time_ns) if each.topic in self.topics and self._is_fed(each)
        ]

    def is_absent(self, source: str) -> bool:
        return source in self.absent or source.startswith(f"{PUBLISHER}-")

    def _is_fed(self, message: Stored) -> bool:
        return message.topic not in self.shared or self.is_absent(message.source)
