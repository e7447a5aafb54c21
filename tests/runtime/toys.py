"""Small nodes with which the runtime is tested. Launch files name them as `toys.py:Class`."""

import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from overhand import Delivery, Fatal, Message, Node, NodeName, Output, Role, UserError, every, only_while, optional


class Frame(Message):
    delivery = Delivery.NEWEST
    number: int
    pixels: NDArray[np.uint16]


class Count(Message):
    number: int
    value: float = 0.0


class Total(Message):
    delivery = Delivery.LATCHED
    total: float


class Camera(Node):
    """Sends frames from one buffer, which it keeps changing."""

    role = Role.SIMULATOR
    hz: float = 30
    rows: int = 8
    frames: Output[Frame]
    counts: Output[Count]
    setting: Output[Total]

    def setup(self):
        self._number, self._buffer = 0, np.zeros((self.rows, 512), np.uint16)
        self.setting.send(Total(7))

    @every(hz="hz")
    def shoot(self):
        self._buffer[:] = self._number
        self.frames.send(Frame(self._number, self._buffer))
        self._buffer[:] = 9999
        self.counts.send(Count(self._number, self.rng.random()))
        self._number += 1


class Scale(Node):
    """Multiplies each count."""

    factor: float = 1.0  # by how much
    mode: Literal["off", "roll", "all"] = "off"
    limit: Annotated[int, Meta(ge=0)] = 0
    label: str = ""
    log_to: Path | None = None
    scaled: Output[Count]

    def on_counts(self, message: Count):
        self.scaled.send(Count(message.number, message.value * self.factor))


class Keyed(Scale):
    window: NodeName = "screen"


class Negate(Node):
    scaled: Output[Count]

    def on_counts(self, message: Count):
        self.scaled.send(Count(message.number, -message.value))


class Sum(Node):
    """Reads its parameter only in `setup`, and carries its total over a swap."""

    step: float = 1.0
    total: Output[Total]
    ticks: Output[Count]

    def setup(self):
        if self.step < 0:
            raise UserError("the step cannot be negative")
        np.int64(round(self.step))  # overflows for a huge step
        self._step, self._total = self.step, 0.0

    def resume(self, *, crashed):
        self._total = self.total.latest.total if self.total.latest else 0.0

    def on_scaled(self, message: Count):
        self._total += self._step
        self.total.send(Total(self._total))

    @every(hz=3)
    def tick(self):
        self.ticks.send(Count(round(self._total), self.rng.random()))


class Watch(Node):
    delay_s: float = 0.0
    seen: Output[Count]

    def on_frames(self, message: Frame):
        time.sleep(self.delay_s)
        self.seen.send(Count(message.number, float(message.pixels.max())))

    @optional
    def on_setting(self, message: Total):
        self.log.info("setting is %g", message.total)


class SlowStarter(Watch):
    """Takes a second over its first frame, and writes down that frame's time."""

    def on_frames(self, message: Frame):
        if not (note := Path(__file__).with_name("first_frame_s")).exists():
            note.write_text(str(self.origin_ns / 1e9))
            time.sleep(1)
        super().on_frames(message)


class Glance(Node):
    looking: bool = False
    seen: Output[Count]

    @only_while("looking")
    def on_frames(self, message: Frame):
        self.seen.send(Count(message.number))

    def on_counts(self, message: Count):
        time.sleep(0.1 * (message.number % 30 == 0 and not self.looking))  # long enough to miss frames


class EdgeGlance(Glance):
    role = Role.OUTPUT


class Blink(Glance):
    def on_counts(self, message: Count):
        self.looking = message.number % 10 < 5


class Burst(Node):
    """Sends many messages on two topics at once."""

    role = Role.SIMULATOR
    counts: Output[Count]
    counts_too: Output[Count]

    @every(hz=0.001)
    def go(self):
        for number in range(3000):
            (self.counts if number % 3 else self.counts_too).send(Count(number))


class Merge(Node):
    merged: Output[Count]

    def on_counts(self, message: Count):
        self.merged.send(message)

    def on_counts_too(self, message: Count):
        self.merged.send(message)


class Faulty(Node):
    fault: Literal["crash", "hang", "fatal", "setup", "stubborn"] = "crash"
    scaled: Output[Count]

    def setup(self):
        if self.fault == "setup":
            raise RuntimeError("broken from the start")
        if self.fault == "stubborn":
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])

    def on_counts(self, message: Count):
        if self.fault == "crash":
            raise ZeroDivisionError("a fault of the node's")
        if self.fault == "fatal":
            raise Fatal("no camera found")
        if self.fault == "hang":
            self.log.info("hanging")
            time.sleep(600)

    def teardown(self):
        if self.fault == "stubborn":
            time.sleep(600)


class Device(Node):
    role = Role.DEVICE
    counts: Output[Count]

    def setup(self):
        self.read_device(self._readings(), lambda number: self.counts.send(Count(number)))

    def _readings(self):
        try:
            for number in range(10**6):
                time.sleep(0.02)
                yield number
        finally:
            print("device closed")


class Diary(Node):
    """Counts its launches in the home folder."""

    launches: Output[Total]

    def setup(self):
        path = self.context.home / "diary.json"
        count = int(path.read_text()) if path.exists() else 0
        path.parent.mkdir(exist_ok=True)
        path.write_text(str(count + 1))
        self.launches.send(Total(count))
