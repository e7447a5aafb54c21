import time

import numpy as np
from numpy.typing import NDArray

from overhand import Delivery, Message, Node, Output, Role, every


class Frame(Message):
    delivery = Delivery.NEWEST
    sent_ns: int
    pixels: NDArray[np.uint16]


class Sender(Node):
    role = Role.SIMULATOR
    rows: int = 424
    columns: int = 512
    frames: Output[Frame]

    def setup(self) -> None:
        self._pixels = self.rng.integers(1000, 1008, (self.rows, self.columns), dtype=np.uint16)

    @every(hz=30)
    def shoot(self) -> None:
        self.frames.send(Frame(time.perf_counter_ns(), self._pixels))


class Receiver(Node):
    def setup(self) -> None:
        self._hops_us: list[float] = []

    def on_frames(self, message: Frame) -> None:
        self._hops_us.append((time.perf_counter_ns() - message.sent_ns) / 1000)

    def teardown(self) -> None:
        print("hop_us", self._hops_us)
