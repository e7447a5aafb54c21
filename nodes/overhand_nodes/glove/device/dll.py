"""Gloves through Kenner's DLL, which runs in a child process: it is 32-bit, and it can hang or crash."""

import ctypes
import math
import subprocess
import sys
from collections.abc import Generator
from pathlib import Path

from overhand import Fatal, UserError
from overhand_messages.glove import BUTTONS, Glove
from overhand_nodes.glove import p5glove_ctypes
from overhand_nodes.glove.device.pose import Pose
from overhand_nodes.glove.device.readings import Readings
from overhand_nodes.glove.quaternions import from_axes

_CLOSING_S = 4.0
_NEEDS_PYTHON = (
    "The DLL needs a 32-bit Python: install one from python.org, and if the `py` launcher does not find it, "
    "name it with --set p5.python32=PATH."
)


class DllGloves:
    def __init__(self, dll: Path, python32: Path | None) -> None:
        if not dll.is_file():
            raise UserError(f"there is no DLL {dll}")
        needs_another = sys.platform == "win32" and sys.maxsize > 2**32
        python = [str(python32)] if python32 else ["py", "-3-32"] if needs_another else [sys.executable]
        try:
            self._child = subprocess.Popen(
                [*python, "-E", "-S", "-B", "-m", "p5glove_ctypes", str(dll)],
                cwd=Path(p5glove_ctypes.__file__).parents[1],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise Fatal(f"could not start {python[0]} ({error.strerror}). {_NEEDS_PYTHON}") from None
        self._streams: dict[int, Readings] = {}
        if not self._read():
            reason = self._last_words()
            cure = "Plug in its tower, or leave `dll` unset to use plain USB." if "no P5" in reason else _NEEDS_PYTHON
            raise Fatal(f"{reason.rstrip('.')}. {cure}")

    def readings(self) -> Generator[Glove | None, None, None]:
        """The driver has a new frame at least every 48 ms, glove or no glove, so no read waits long."""
        while glove := self._read():
            yield glove
        raise RuntimeError(f"the glove's DLL stopped: {self._last_words()}")

    def close(self) -> None:
        self._last_words()

    def _last_words(self) -> str:
        if self._child.returncode is None:
            try:
                self._errors = self._child.communicate(timeout=_CLOSING_S)[1]
            except subprocess.TimeoutExpired:
                self._child.kill()
                self._errors = self._child.communicate()[1]
        return self._errors.decode(errors="replace").strip() or f"it ended with status {self._child.returncode}"

    def _read(self) -> Glove | None:
        assert self._child.stdout
        data = self._child.stdout.read(ctypes.sizeof(p5glove_ctypes.Record))
        if len(data) < ctypes.sizeof(p5glove_ctypes.Record):
            return None
        record = p5glove_ctypes.Record.from_buffer_copy(data)
        state = record.state
        stream = self._streams.setdefault(record.glove, Readings(record.glove, "left" if record.GloveType else "right"))
        position_mm, pose = (state.x, state.y, state.z), None
        if state.Visible and state.VisibleLedCount >= 1 and 0 < math.hypot(*position_mm) < math.inf:
            turned = state.VisibleLedCount >= 3 and math.isfinite(sum(map(sum, state.RotMat)))
            orientation = from_axes(*state.RotMat) if turned else stream.last.orientation
            pose = Pose(position_mm, orientation, state.VisibleLedCount if turned else min(state.VisibleLedCount, 2))
        return stream.next(pose, state.finger, [name for name, down in zip(BUTTONS, state.button, strict=True) if down])
