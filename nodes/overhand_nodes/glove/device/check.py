"""Whether a glove is ready for use, for `overhand doctor`."""

import time
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from overhand import Fatal
from overhand_calibration.glove import glove_users, load_glove_calibration
from overhand_nodes.glove.device.usb import CANNOT_OPEN, NO_GLOVE, UsbGlove, find_gloves

_LISTEN_S = 0.5


class Finding(NamedTuple):
    state: Literal["ok", "absent", "warning", "fault"]
    text: str


def check_gloves(home: Path) -> list[Finding]:
    """Open each glove for a moment, over USB. The DLL is never loaded merely to look."""
    try:
        paths = find_gloves()
    except Fatal as error:
        return [Finding("absent", str(error)), *_check_calibrations(home)]
    findings = [_check_glove(path, number) for number, path in enumerate(paths)]
    return (findings or [Finding("absent", NO_GLOVE)]) + _check_calibrations(home)


def _check_glove(path: bytes, number: int) -> Finding:
    try:
        with closing(UsbGlove(path, number)) as glove:
            deadline_s = time.monotonic() + _LISTEN_S
            while not glove.stream.last.tracked and time.monotonic() < deadline_s:
                glove.read(timeout_ms=20)
    except OSError as error:
        return Finding("fault", f"glove {number} would not open ({error}). {CANNOT_OPEN}")
    name = f"glove {number}, a {glove.stream.last.side} hand"
    if glove.stream.last.tracked:
        return Finding("ok", f"{name}, is tracked")
    return Finding("warning", f"{name}, is not seen. Switch it on with button D, and hold it in front of the tower.")


def _check_calibrations(home: Path) -> list[Finding]:
    findings = []
    for user in glove_users(home):
        try:
            load_glove_calibration(home, user)
            findings.append(Finding("ok", f"the glove is calibrated for '{user}'"))
        except Fatal as error:
            findings.append(Finding("fault", str(error)))
    return findings
