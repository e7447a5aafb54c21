"""The node that calibrates a glove for a user."""

import math
from collections import deque
from typing import Annotated

from msgspec import Meta

from overhand import Finished, Node
from overhand_calibration import glove as calibration
from overhand_messages.glove import Bends, Glove
from overhand_messages.units import Vec3

_PROMPTS = (
    "1/3: face the tower, hold your hand flat, and press button A with your other hand.",
    "2/3: make a fist, and press button A.",
    "3/3: reach as far as is comfortable left, right, up, down, toward the tower and back. Then press button A.",
)
_HOLD_S = 0.3
_SPACING_MM = 5.0  # so that resting counts for no more than passing by
_MOST_POSITIONS = 50_000


class GloveCalibrator(Node):
    """Ask for a flat hand, a fist and a sweep of the working volume, and save them under the user's name."""

    user: calibration.User = "default"  # the name to save it under
    glove: Annotated[int, Meta(ge=0)] = 0  # which glove

    def setup(self) -> None:
        self._old = calibration.load_glove_calibration(self.context.home, self.user) or calibration.GloveCalibration()
        self._recent: deque[tuple[int, Bends]] = deque()
        self._positions_mm: deque[Vec3] = deque(maxlen=_MOST_POSITIONS)
        self._flat: list[Bends] = []
        self._ask(0)

    def on_glove(self, glove: Glove) -> None:
        if glove.id != self.glove:
            return
        self._recent.append((self.origin_ns, glove.bends))
        while self._recent[0][0] < self.origin_ns - _HOLD_S * 1e9:
            self._recent.popleft()
        if glove.tracked and (
            not self._positions_mm or math.dist(self._positions_mm[-1], glove.position_mm) >= _SPACING_MM
        ):
            self._positions_mm.append(glove.position_mm)
        if "a" in glove.pressed:
            try:
                self._finish_step(glove)
            except ValueError as error:
                self.log.warning(f"{error}. Try again.")
                self._ask(2 if self._step == 2 else 0)

    def _finish_step(self, glove: Glove) -> None:
        bends = [bends for _, bends in self._recent]
        if self._step == 0:
            self._flat = bends
        elif self._step == 1:
            self._range = calibration.fit_bends(self._flat, bends)
        else:
            volume = calibration.fit_volume([*self._positions_mm, glove.position_mm])
            result = calibration.GloveCalibration(volume, self._old.bends | {glove.side: self._range})
            calibration.save_glove_calibration(self.context.home, self.user, result)
            if self.context.scratch:
                raise Finished("calibrated. This was a rehearsal, so nothing is kept.")
            raise Finished(f"calibrated. Use it with `overhand launch glove --set p5.user={self.user}`.")
        self._ask(self._step + 1)

    def _ask(self, step: int) -> None:
        self._step = step
        self._positions_mm.clear()
        self.log.info(_PROMPTS[step])
