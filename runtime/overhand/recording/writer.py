"""Writing a recording."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from mcap.writer import Writer as McapWriter

from overhand.errors import Fatal, UserError
from overhand.message import Topic
from overhand.recording.format import HOME_PREFIX, PROFILE, Manifest, Stored

BATCH_BYTES = 2**21
#: Each chunk's index stays in memory until the file is closed. This holds a depth camera's frames between two flushes.
CHUNK_BYTES = 2**21


def check_target(
    path: Path, force: bool, sources: Iterable[Path] = (), also_written: Iterable[Path | None] = ()
) -> None:
    """Refuse, before any work is done, an output file that cannot or must not be written."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise UserError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and any(path.samefile(source) for source in sources):
        raise UserError(f"{path} is also the input; choose another name for the output")
    if any(other and other.resolve() == path.resolve() for other in also_written):
        raise UserError(f"{path} is written twice at once; choose another name")
    if path.exists() and not force:
        raise UserError(f"{path} exists; choose another name, or add --force to replace it")


class Writer:
    """Appends to a file as it goes, so that what was flushed survives a crash."""

    def __init__(
        self, path: Path, manifest: Manifest, home: Mapping[str, bytes], *, force: bool = False, is_live: bool = True
    ) -> None:
        #: Whether the file is wanted even if the run is cut short, and so is worth flushing.
        self.is_live, self.path = is_live, path
        try:
            self._file = path.open("wb" if force else "xb")
        except OSError as error:
            raise UserError(f"cannot write {path}: {error.strerror}") from None
        self._channels: dict[str, int] = {}
        self._batch: list[tuple[int, Stored]] = []
        self._batch_bytes = 0
        self._pool = ThreadPoolExecutor(1)  # checksums and the disk take time that the caller can use
        self._writing: Future[None] = self._pool.submit(self._add, [])
        self._mcap = McapWriter(self._file, chunk_size=CHUNK_BYTES)
        self._mcap.start(PROFILE, "overhand")
        self._mcap.add_metadata(PROFILE, {"manifest": msgspec.json.encode(manifest).decode()})
        for name, content in home.items():
            self._mcap.add_attachment(0, 0, HOME_PREFIX + name, "application/octet-stream", content)

    def declare(self, topic: Topic) -> None:
        if topic.name not in self._channels:
            self._drain()
            schema = self._mcap.register_schema(topic.type, "jsonschema", topic.schema.encode())
            metadata = {"delivery": topic.delivery.value}
            self._channels[topic.name] = self._mcap.register_channel(topic.name, "msgpack", schema, metadata)

    def write(self, message: Stored) -> None:
        self._batch.append((self._channels[message.topic], message))
        self._batch_bytes += len(message.data) + 200
        if self._batch_bytes > BATCH_BYTES:
            self._hand_over()

    def _hand_over(self) -> None:
        self._writing.result()
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        self._writing = self._pool.submit(self._add, batch)

    def _drain(self) -> None:
        self._hand_over()
        self._writing.result()

    def _add(self, batch: list[tuple[int, Stored]]) -> None:
        for channel, message in batch:
            self._mcap.add_message(channel, message.stamp_ns, message.data, message.origin_ns, message.seq % 2**32)

    @property
    def size(self) -> int:
        return self._file.tell()

    def flush(self) -> None:
        """Put everything so far on the disk itself, where it survives a power cut."""
        self._drain()
        self._mcap.flush()
        with suppress(OSError):  # pipes and devices cannot be synchronised
            os.fsync(self._file.fileno())

    def close(self) -> None:
        """Write the index. Without it, the file still opens."""
        try:
            self._drain()
            self._mcap.finish()
            self._file.flush()
        finally:
            self.abandon()

    def abandon(self) -> None:
        self._pool.shutdown()
        with suppress(OSError):
            self._file.close()


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """The name for a draft of a file or folder beside `path`, which takes its place only once it is complete."""
    draft = path.with_name(f".{secrets.token_hex(4)}.{path.name[-100:]}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise Fatal(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


@contextmanager
def new_recording(path: Path, manifest: Manifest, home: Mapping[str, bytes]) -> Iterator[Writer]:
    """For work that can be done again: if it fails, no half-written file is left and no old one is lost."""
    with new_file(path) as draft:
        writer = Writer(draft, manifest, home, is_live=False)
        try:
            yield writer
            writer.close()
        finally:
            writer.abandon()
