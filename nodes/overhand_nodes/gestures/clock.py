"""The time for which the table has been watched."""

import math

#: A whole tap fits into a longer gap between two frames.
GAP_S = 0.25
#: A hand that is first seen this soon after a break may have been there during it.
FINDING_S = 0.5


class WatchClock:
    """Follows the frames' times, but skips their breaks, so that nothing is forgotten or waited out unseen."""

    def __init__(self) -> None:
        self._offset_s = 0.0
        self._now_s: float | None = None
        self._broken = False
        self._resumed_s = -math.inf

    def note_break(self) -> None:
        """Say that something was missed before the next frame, whatever its time."""
        self._broken = True

    def tick(self, time_s: float) -> float:
        """The watched time of the next frame. One that is older than the last is a break too."""
        now_s = time_s - self._offset_s
        if self._now_s is not None and (self._broken or not 0 <= now_s - self._now_s <= GAP_S):
            self._offset_s = time_s - self._now_s - 1.1 * GAP_S
            self._broken, now_s = True, time_s - self._offset_s
        if self._broken:
            self._broken, self._resumed_s = False, now_s
        self._now_s = now_s
        return now_s

    @property
    def has_just_resumed(self) -> bool:
        return self._now_s is not None and self._now_s - self._resumed_s <= FINDING_S
