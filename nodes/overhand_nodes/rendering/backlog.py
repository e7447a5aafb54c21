"""Lets a slow window catch up, by drawing together the messages that queued during its last picture."""

import math
import time

#: A message that comes this soon after a picture was already waiting.
QUEUED_S = 0.002


class Backlog:
    def __init__(self) -> None:
        self._least_delay_s, self._finished_s, self._drawn_ns = math.inf, -math.inf, -1

    def should_skip(self, origin_ns: int, frame_s: float) -> bool:
        """Whether a message is so late that the next must be waiting behind it."""
        now_s = time.perf_counter()
        delay_s = now_s - origin_ns / 1e9  # plus the two clocks' unknown offset, which cancels below
        self._least_delay_s = min(self._least_delay_s, delay_s)
        is_late = delay_s - self._least_delay_s > frame_s
        return is_late and origin_ns > self._drawn_ns and now_s - self._finished_s < QUEUED_S

    def note_picture(self, origin_ns: int) -> None:
        self._finished_s, self._drawn_ns = time.perf_counter(), origin_ns
