"""Reading blocking devices for a node."""

import queue
import socket
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from overhand.live.member import Member

DEVICE_QUEUE = 64


class Devices:
    """The threads that wait on blocking devices, so that the main one never does."""

    def __init__(self, member: Member, now_ns: Callable[[], int]) -> None:
        self._now_ns = now_ns
        self._queue: queue.Queue[tuple[Callable[[Any], None], Any, int]] = queue.Queue(DEVICE_QUEUE)
        self._threads: list[threading.Thread] = []
        self._closing = threading.Event()
        self._drops = member.tally.drops
        self._bell, self._clapper = socket.socketpair()
        member.watch(self._bell.fileno(), self._silence)

    def open(self, devices: list[tuple[Generator[Any, None, None], Callable[[Any], None]]]) -> None:
        self._closing = threading.Event()
        for device in devices:
            self._threads.append(threading.Thread(target=self._read, args=(*device, self._closing), daemon=True))
            self._threads[-1].start()

    def readings(self) -> list[tuple[Callable[[Any], None], Any, int]]:
        return [self._queue.get() for _ in range(self._queue.qsize())] if self._threads else []

    def close(self) -> None:
        self._closing.set()
        while self._threads:
            self._threads.pop().join(1.0)

    def _silence(self) -> None:
        self._bell.recv(4096)

    def _read(self, readings: Generator[Any, None, None], handler: Callable[[Any], None], end: threading.Event) -> None:
        try:
            with closing(readings):
                for reading in readings:
                    if end.is_set():
                        return
                    if reading is not None and self._queue.full():
                        self._drops["device"] += 1
                    elif reading is not None:
                        self._hand_over(handler, reading)
        except Exception as error:
            self._hand_over(_raise, error)

    def _hand_over(self, handler: Callable[[Any], None], reading: Any) -> None:
        self._queue.put((handler, reading, self._now_ns()))
        self._clapper.send(b"!")


def _raise(error: Exception) -> None:
    raise error
