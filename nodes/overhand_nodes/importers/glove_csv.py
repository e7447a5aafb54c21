"""Glove logs as CSV, in whichever way a spreadsheet saved them."""

import csv
import itertools
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path

from overhand import UserError
from overhand.recording.importing import ImportOptions, Reading, Source
from overhand_messages.glove import BENT, BUTTONS
from overhand_nodes.glove.device.pose import Pose
from overhand_nodes.glove.device.readings import Readings
from overhand_nodes.glove.quaternions import from_angles

READS = "a glove log: a CSV with the columns t_s, x_mm, y_mm and z_mm"
ENDINGS = (".csv", ".tsv", ".txt")
POSITION = ("x_mm", "y_mm", "z_mm")
ANGLES = ("pitch_deg", "yaw_deg", "roll_deg")
FINGERS = ("thumb", "index", "middle", "ring", "little")
REQUIRED = ("t_s", *POSITION)
NUMERIC = (*REQUIRED, *ANGLES, *FINGERS)
MAX_BYTES = 2**29

_HEADER_WITHIN_LINES = 100
_BLANKS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TIDY = str.maketrans("−", "-", " \u00a0\u202f'’")

Row = dict[str, str]


def open_source(path: Path, options: ImportOptions) -> Source | None:
    if not path.is_file() or path.suffix.lower() not in ENDINGS:
        return None
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than 512 MiB, the most that a glove log may be; split it")
    log = _Log(path)
    return Source(log.readings(), log.count)


class _Log:
    def __init__(self, path: Path) -> None:
        self._path, self.count = path, 0
        self._header_line, self._delimiter, self._names = self._find_header()
        self._decimal_marks: set[str | None] = set()
        for _, row in self._rows():
            self._decimal_marks.update(_decimal_mark(row[name]) for name in NUMERIC if name in row)
            self.count += 1
        self._decimal_marks.discard(None)
        if not self._decimal_marks and self._delimiter == ",":
            self._decimal_marks = {"."}

    def readings(self) -> Iterator[Reading]:
        stream, last_s = Readings(0, "right"), 0.0
        for line, row in self._rows():
            where = f"{self._path}:{line}"
            values = {name: self._number(row[name], f"{where}: {name}") for name in NUMERIC if name in row}
            if (time_s := values["t_s"]) is None:
                raise UserError(f"{where}: t_s is empty")
            if time_s < last_s:
                raise UserError(f"{where}: t_s is {time_s:g}, before {last_s:g}. Times start from 0 and never go back.")
            last_s = time_s
            bends = [
                old if (new := values.get(name)) is None else new
                for name, old in zip(FINGERS, stream.last.bends, strict=True)
            ]
            if not all(0 <= bend <= BENT for bend in bends):
                raise UserError(f"{where}: a finger's bend must be from 0 to {BENT:g}")
            if set(held := row.get("buttons", "").lower()) - {*BUTTONS, ","}:
                raise UserError(f"{where}: buttons is '{held}', and may hold only the letters A to D")
            glove = stream.next(_pose(values), bends, [button for button in BUTTONS if button in held])
            yield Reading("glove_raw", round(time_s * 1e9), glove)
        if not any(stream.last.position_mm):
            raise UserError(f"{self._path} has no row with a position in all of {', '.join(POSITION)}")

    def _lines(self) -> Iterator[str]:
        with self._path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with self._path.open(encoding=encoding, errors="replace") as file:
            yield from file

    def _find_header(self) -> tuple[int, str, list[str]]:
        """The first line that names the columns, under any title."""
        nearest: list[str] = []
        for number, line in enumerate(itertools.islice(self._lines(), _HEADER_WITHIN_LINES), 1):
            for delimiter in ",;\t| ":
                names = list(map(_column_name, line.split(delimiter)))
                if repeated := [name for name in NUMERIC if names.count(name) > 1]:
                    raise UserError(f"{self._path}:{number}: there are two columns called {repeated[0]}")
                if len(found := [name for name in REQUIRED if name in names]) == len(REQUIRED):
                    cells = next(csv.reader([line.strip("\n")], delimiter=delimiter, skipinitialspace=True))
                    return number, delimiter, list(map(_column_name, cells))
                nearest = max(nearest, found, key=len)
        missing = ", ".join(name for name in REQUIRED if name not in nearest)
        raise UserError(f"{self._path} has no column {missing}. A glove log's header is {','.join(REQUIRED)}.")

    def _rows(self) -> Iterator[tuple[int, Row]]:
        lines = itertools.islice(self._lines(), self._header_line, None)
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                line = self._header_line + reader.line_num
                cells = [cell.strip().translate(_TIDY) for cell in cells]
                row = dict(itertools.zip_longest(self._names, cells[: len(self._names)], fillvalue=""))
                if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
                    continue
                if any(cells[len(self._names) :]):
                    raise UserError(f"{self._path}:{line}: there are more cells than the header has columns")
                if _column_name(row["t_s"]) not in ("t_s", "ts", "s"):  # a header again, or a row of units
                    yield line, row
        except csv.Error as error:
            raise UserError(f"{self._path}:{self._header_line + reader.line_num}: {error}") from None

    def _number(self, text: str, where: str) -> float | None:
        if text.lower() in _BLANKS:
            return None
        mark = _decimal_mark(text)
        if _COULD_BE_THOUSANDS.fullmatch(text):
            if len(self._decimal_marks) != 1:
                raise UserError(f"{where} is {text}, which may be thousands or a fraction. Save it with 4 decimals.")
            [mark] = self._decimal_marks
        plain = text.replace(".", "").replace(",", ".") if mark == "," else text.replace(",", "")
        try:
            if math.isfinite(value := float(plain)) and abs(value) < 1e12:
                return value
        except ValueError:
            pass
        raise UserError(f"{where} is '{text[:40]}', which is not a number that a glove could give")


def _column_name(cell: str) -> str:
    """`X (mm)` is `x_mm`."""
    return "_".join(re.findall(r"[a-z0-9]+", cell.lower()))


def _decimal_mark(text: str) -> str | None:
    """The mark that this number shows to be the decimal one, if it shows any."""
    marks = re.findall(r"[.,]", text)
    if not marks or _COULD_BE_THOUSANDS.fullmatch(text):
        return None
    return str(marks[-1])


def _pose(values: dict[str, float | None]) -> Pose | None:
    """None where the glove was not seen: a blank, or the zeros that a driver starts with."""
    x, y, z = (values[name] for name in POSITION)
    if x is None or y is None or z is None or not (x or y or z):
        return None
    return Pose((x, y, z), from_angles(*(values.get(name) or 0.0 for name in ANGLES)), None)
