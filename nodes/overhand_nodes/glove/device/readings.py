"""From what a driver knows to `Glove` messages."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from overhand_messages.glove import Button, Glove
from overhand_nodes.glove.device.optics import Unwrapper, locate
from overhand_nodes.glove.device.pose import Pose, fit_pose
from overhand_nodes.glove.device.reports import Shape, Tower, decode

#: Reports stop while the glove is hidden or switched off. After this long it counts as unseen.
SILENCE_S = 0.048


class Readings:
    """One glove's stream: remembers the last pose, and finds the buttons' edges."""

    def __init__(self, number: int, side: Literal["left", "right"]) -> None:
        self.last = Glove((0.0, 0.0, 0.0), tracked=False, leds=0, id=number, side=side)

    def next(self, pose: Pose | None, bends: Sequence[float], buttons: Sequence[Button]) -> Glove:
        # Buttons read as up while the glove is out of view, which must not make one press into two.
        held = sorted({*buttons, *(() if pose else self.last.buttons)})
        thumb, index, middle, ring, little = map(float, bends)
        position_mm, orientation, leds = pose or (self.last.position_mm, self.last.orientation, 0)
        self.last = replace(
            self.last,
            position_mm=position_mm,
            orientation=orientation,
            bends=(thumb, index, middle, ring, little),
            buttons=held,
            pressed=[button for button in held if button not in self.last.buttons],
            tracked=pose is not None,
            leds=leds,
        )
        return self.last

    def unseen(self) -> Glove:
        return self.next(None, self.last.bends, ())


class ReportReadings(Readings):
    """The stream of a glove that sends raw USB reports."""

    def __init__(self, number: int, shape: Shape, tower: Tower, *, unwarp: bool = False) -> None:
        super().__init__(number, shape.side)
        self._shape, self._tower, self._unwarp = shape, tower, unwarp
        self._unwrap = Unwrapper()

    def decode(self, data: bytes) -> Glove | None:
        """None for a report that is no reading."""
        if (report := decode(data)) is None:
            return None
        places = {s.led: locate(self._unwrap(s), self._tower, unwarp=self._unwarp) for s in report.sightings}
        seen = {led: place for led, place in places.items() if place}
        return self.next(fit_pose(seen, self._shape.leds_mm, self.last.orientation), report.bends, report.buttons)
