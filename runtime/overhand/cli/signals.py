"""How commands take Ctrl-C and SIGTERM."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from overhand import system

STUCK_S = 2.0


@contextmanager
def on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Take Ctrl-C and SIGTERM as a request to finish. Any more of them are ignored, up to the exit."""
    for number in system.stop_signals():
        signal.signal(number, lambda *_: action())
    try:
        yield
    finally:
        for number in system.stop_signals():
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def patience() -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether to go on. After Ctrl-C, work that does not ask in time is interrupted."""
    deadline_s, timer = math.inf, threading.Timer(STUCK_S + 0.1, system.interrupt_main_thread)

    def on_signal() -> None:
        nonlocal deadline_s
        if time.monotonic() > deadline_s:
            raise KeyboardInterrupt
        if deadline_s == math.inf:
            deadline_s = time.monotonic() + STUCK_S
            timer.start()

    def keep_going() -> bool:
        if deadline_s < math.inf:
            timer.cancel()
        return deadline_s == math.inf

    with on_interrupt(on_signal):
        try:
            yield keep_going
        finally:
            timer.cancel()


def until_interrupted() -> suppress:
    """For commands that watch: Ctrl-C or SIGTERM is their normal end."""
    return suppress(KeyboardInterrupt)
