"""A topic as CSV: a row for each message, or for each item if the message is a list of things."""

import csv
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from overhand.codec import decode_plain
from overhand.errors import UserError
from overhand.message import Topic
from overhand.plain import to_json
from overhand.recording.format import Stored
from overhand.spreadsheet import as_text

ENDING = ".csv"
MAX_COLUMNS_OF_A_LIST = 16


def choose_topics(topics: list[Topic]) -> list[Topic]:
    if len(topics) != 1:
        raise UserError(f"a CSV file holds one topic; pick it with --topics: {', '.join(each.name for each in topics)}")
    return topics


def write(messages: Iterable[Stored], topics: list[Topic], target: Path) -> None:
    """Rows wait in a scratch file until all the columns are known."""
    columns = dict.fromkeys(["t_s", "seq"])
    with tempfile.TemporaryFile() as waiting:
        for message in messages:
            for row in _rows(msgspec.json.decode(to_json(decode_plain(message.packet())))):
                columns |= dict.fromkeys(row)
                waiting.write(to_json({"t_s": message.origin_ns / 1e9, "seq": message.seq} | row) + b"\n")
        waiting.seek(0)
        with target.open("w", newline="", encoding="utf-8-sig") as file:  # the mark tells Excel that this is UTF-8
            writer = csv.writer(file)
            writer.writerow(map(as_text, columns))
            for row in map(msgspec.json.decode, waiting):
                writer.writerow(as_text(row.get(column)) for column in columns)


def _rows(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    listed = next(
        (key for key, value in data.items() if isinstance(value, list) and value and isinstance(value[0], dict)), ""
    )
    common = dict(_cells({key: value for key, value in data.items() if key != listed}, ""))
    for item in data.get(listed, [{}]):
        yield common | {f"{listed}.{key}" if key in data else key: cell for key, cell in _cells(item, "")}


def _cells(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _cells(part, f"{name}.{key}".lstrip("."))
    elif not isinstance(value, list):
        yield name, value
    elif len(value) <= MAX_COLUMNS_OF_A_LIST and not any(isinstance(part, dict | list) for part in value):
        yield from ((f"{name}.{index}", part) for index, part in enumerate(value))
    else:
        yield name, to_json(value).decode()
