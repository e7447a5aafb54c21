"""The queue in which spoken prompts wait their turn."""

from collections import deque

MAX_WAITING = 3


class SpeechQueue:
    """Short on purpose: a prompt that comes late describes a table that has moved on."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[float, list[str], float]] = deque(maxlen=MAX_WAITING)

    def add(self, prompts: list[str], gain: float, expires_s: float) -> None:
        """The oldest makes way if the queue is full, and a repeat takes the place of its twin."""
        self._waiting = deque((each for each in self._waiting if each[1] != prompts), maxlen=MAX_WAITING)
        self._waiting.append((expires_s, prompts, gain))

    def take(self, now_s: float) -> tuple[list[str], float] | None:
        """The next prompts that are still worth saying, and their gain."""
        while self._waiting:
            expires_s, prompts, gain = self._waiting.popleft()
            if now_s <= expires_s:
                return prompts, gain
        return None

    def clear(self) -> None:
        self._waiting.clear()
