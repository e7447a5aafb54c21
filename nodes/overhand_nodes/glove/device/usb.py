"""Gloves over raw USB HID, which needs no driver."""

import itertools
import logging
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from overhand import Fatal
from overhand.errors import missing_extra
from overhand_messages.glove import Glove
from overhand_nodes.glove.device.readings import SILENCE_S, ReportReadings
from overhand_nodes.glove.device.reports import Shape, Tower

VENDOR, PRODUCT = 0x0D7F, 0x0100
_DATA_USAGE_PAGE, _DATA_INTERFACE = 0x8C, 1  # the other function is a mouse
_MOUSE, _TOWER, _SHAPE = (5, 2), (6, 6), (12, 62)  # feature reports' ids and lengths
_MOUSE_OFF = 0xFF
_TRIES = 5
_RESCAN_S = 1.0

TRY_THE_DEMO = "To try it without a glove, run `overhand launch glove-demo`."
NO_GLOVE = f"no P5 glove found. Plug the glove into its tower, and the tower into a USB port. {TRY_THE_DEMO}"
_UDEV_RULE = f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{VENDOR:04x}", ATTR{{idProduct}}=="{PRODUCT:04x}", TAG+="uaccess"'
CANNOT_OPEN = (
    f"Put the line `{_UDEV_RULE}` in /etc/udev/rules.d/70-p5-glove.rules, and plug it in again."
    if sys.platform == "linux"
    else "Close any other program that uses it, and plug it in again."
)


def hidapi() -> Any:
    try:
        import hid
    except ImportError:
        raise Fatal(f"{missing_extra('Finding a P5 glove', 'glove')} {TRY_THE_DEMO}") from None
    if not hasattr(hid, "device"):
        raise Fatal("the package `hid` is installed in place of `hidapi`. Uninstall it, and install `hidapi`.")
    return hid


def find_gloves() -> list[bytes]:
    """The paths of the gloves' data functions. Where libusb gives no usage page, the interface tells."""
    entries = hidapi().enumerate(VENDOR, PRODUCT)
    by_usage = {entry["path"] for entry in entries if entry["usage_page"] == _DATA_USAGE_PAGE}
    return sorted(by_usage or {entry["path"] for entry in entries if entry["interface_number"] == _DATA_INTERFACE})


class UsbGlove:
    """An open glove, with its mouse mode off. Whatever goes wrong with it raises OSError."""

    def __init__(self, path: bytes, number: int, *, unwarp: bool = False) -> None:
        self._device = hidapi().device()
        self._device.open_path(path)
        try:
            shape, tower = Shape.decode(self._feature(*_SHAPE)), Tower.decode(self._feature(*_TOWER))
            self._mouse_mode = self._feature(*_MOUSE)
            if self._device.send_feature_report([_MOUSE[0], _MOUSE_OFF]) < 0:
                raise OSError("it would not leave mouse mode")
        except OSError:
            self._device.close()
            raise
        self.stream = ReportReadings(number, shape, tower, unwarp=unwarp)
        self._heard_s = time.monotonic()

    def read(self, timeout_ms: int) -> Glove | None:
        glove = self.stream.decode(bytes(self._device.read(64, timeout_ms)))
        if glove or time.monotonic() - self._heard_s > SILENCE_S:
            self._heard_s = time.monotonic()
            return glove or self.stream.unseen()
        return None

    def close(self) -> None:
        with suppress(OSError):  # it may be unplugged
            self._device.send_feature_report(list(self._mouse_mode))
        self._device.close()

    def _feature(self, report: int, length: int) -> bytes:
        for _ in range(_TRIES):
            with suppress(OSError):  # the glove stalls now and then
                if len(data := bytes(self._device.get_feature_report(report, length))) >= length:
                    return data[:length]
            time.sleep(0.02)
        raise OSError(f"it does not answer for feature report {report}")


class UsbGloves:
    """Every glove that is plugged in, now or later. A newcomer takes the lowest free number."""

    def __init__(self, log: logging.Logger, *, unwarp: bool) -> None:
        self._log, self._unwarp = log, unwarp
        self._open: dict[bytes, UsbGlove] = {}
        self._unplugged: dict[int, Glove] = {}
        error = self._open_new()
        if not self._open:
            raise Fatal(f"a P5 glove is plugged in, but would not open ({error}). {CANNOT_OPEN}" if error else NO_GLOVE)
        if error:
            log.warning(f"another P5 glove would not open ({error}). {CANNOT_OPEN}")

    def readings(self) -> Generator[Glove | None, None, None]:
        scanned_s = reminded_s = time.monotonic()
        while True:
            for path, glove in list(self._open.items()):
                try:
                    yield glove.read(timeout_ms=20 if len(self._open) == 1 else 2)
                except OSError:
                    self._log.warning(f"glove {glove.stream.last.id} was unplugged; waiting for it")
                    self._open.pop(path).close()
                    self._unplugged[glove.stream.last.id] = glove.stream.unseen()
            if not self._open:
                time.sleep(SILENCE_S)
            if time.monotonic() - reminded_s >= SILENCE_S:  # an unplugged glove goes on saying that it is unseen
                reminded_s = time.monotonic()
                yield from list(self._unplugged.values())
            if time.monotonic() - scanned_s > _RESCAN_S:
                scanned_s = time.monotonic()
                self._open_new()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _open_new(self) -> OSError | None:
        failure = None
        for path in find_gloves():
            if path in self._open:
                continue
            taken = {glove.stream.last.id for glove in self._open.values()}
            number = next(number for number in itertools.count() if number not in taken)
            try:
                self._open[path] = glove = UsbGlove(path, number, unwarp=self._unwarp)
                self._unplugged.pop(number, None)
                self._log.info(f"glove {number} is a {glove.stream.last.side} hand")
            except OSError as error:
                failure = error
        return failure
