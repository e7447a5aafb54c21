"""The `trial_log` node."""

import csv
import itertools
import time
from pathlib import Path
from typing import TextIO

from overhand import Node
from overhand.errors import UserError
from overhand.node import Role
from overhand.spreadsheet import as_text
from overhand_messages.gestures import Trial
from overhand_nodes.practice.outcome import result_of

COLUMNS = ("participant", "seat", "trial", "prompt", "result", "time_s", "recognised", "prompted_at_s", "reasons")


class TrialLog(Node):
    """Write a practice session's trials to a new CSV file, a row as each one ends."""

    role = Role.OUTPUT

    folder: Path | None = None  # by default `practice`, among the user's files

    def setup(self) -> None:
        folder = self.folder or self.context.home / "practice"
        try:
            self._path, self._file = _create_in(folder)
        except OSError as error:
            raise UserError(f"cannot write a log in {folder}: {error.strerror}") from None
        self._writer = csv.writer(self._file)
        self._writer.writerow(COLUMNS)
        self._rows = 0

    def on_trials(self, message: Trial) -> None:
        self._writer.writerow(
            (
                as_text(message.participant),
                message.seat,
                message.number,
                message.prompt,
                result_of(message.prompt, message.actions),
                message.time_s,
                " ".join(message.actions),
                round(message.start_ns / 1e9, 3),
                as_text("; ".join(message.reasons)),
            )
        )
        self._file.flush()
        self._rows += 1

    def teardown(self) -> None:
        self._file.close()
        if not self._rows:
            self._path.unlink(missing_ok=True)
        elif self.folder or not self.context.scratch:
            self.log.info("the trials are in %s", self._path)
        else:
            self.log.info("a demo or a replay keeps its log only with --set %s.folder=FOLDER", self.node_name)


def _create_in(folder: Path) -> tuple[Path, TextIO]:
    """A file named for the present moment, and never one that exists. The byte order mark tells Excel its encoding."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = time.strftime("practice-%Y-%m-%d-%H%M%S")
    for count in itertools.count(1):
        path = folder / (f"{stem}.csv" if count == 1 else f"{stem}-{count}.csv")
        try:
            return path, path.open("x", encoding="utf-8-sig", newline="")
        except FileExistsError:
            continue
    raise AssertionError
