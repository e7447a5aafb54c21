"""The glove's check, for `overhand doctor`."""

import time
from collections.abc import Iterator
from contextlib import closing

from overhand import Fatal
from overhand.doctor import Finding
from overhand.home import user_home
from overhand_calibration.glove import glove_users, load_glove_calibration
from overhand_nodes.glove.device.usb import CANNOT_OPEN, NO_GLOVE, UsbGlove, find_gloves

_LISTEN_S = 0.5


def check() -> Iterator[Finding]:
    """Open each glove for a moment, over USB. The DLL is never loaded merely to look."""
    try:
        paths = find_gloves()
    except Fatal as error:
        yield Finding("glove", "absent", str(error))
    else:
        if not paths:
            yield Finding("glove", "absent", NO_GLOVE[0].upper() + NO_GLOVE[1:])
        yield from (_check_glove(path, number) for number, path in enumerate(paths))
    for user in glove_users(user_home()):
        try:
            load_glove_calibration(user_home(), user)
            yield Finding("glove", "ok", f"It is calibrated for '{user}'.")
        except Fatal as error:
            yield Finding("glove", "failed", str(error))


def _check_glove(path: bytes, number: int) -> Finding:
    try:
        with closing(UsbGlove(path, number)) as glove:
            deadline_s = time.monotonic() + _LISTEN_S
            while not glove.stream.last.tracked and time.monotonic() < deadline_s:
                glove.read(timeout_ms=20)
    except OSError as error:
        return Finding("glove", "failed", f"Glove {number} would not open ({error}). {CANNOT_OPEN}")
    unseen = "answers, but is not seen. Switch it on with button D, and hold it in front of the tower"
    state = "is tracked" if glove.stream.last.tracked else unseen
    return Finding("glove", "ok", f"Glove {number}, a {glove.stream.last.side} hand, {state}.")
