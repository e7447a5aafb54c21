"""The node that recognises glove gestures."""

from typing import Annotated

from msgspec import Meta

from overhand import Node, Output
from overhand_messages.glove import Glove, GloveGesture, GloveState, GloveVolume
from overhand_nodes.glove.gestures.recogniser import Recogniser, Thresholds

_Positive = Annotated[float, Meta(gt=0)]


class GloveGestures(Node):
    """Recognise left, right, push, pull, point, rotate, grab and release."""

    glove: Annotated[int, Meta(ge=0)] = 0  # which glove to watch
    border: Annotated[float, Meta(gt=0, lt=1)] = 0.4  # where the side zones begin, as a share of the reach
    gap_mm: _Positive = 70.0  # between a border's `in` and `out` planes
    straight: Annotated[float, Meta(ge=0, le=30)] = 16.0  # a straight finger's greatest bend
    bent: Annotated[float, Meta(gt=30, le=63)] = 42.0  # a bent finger's least
    palm_up_deg: _Positive = 50.0  # how far from palm up a pull may be
    turn_deg: _Positive = 20.0  # the roll that begins a rotate
    drag_mm: _Positive = 30.0  # the rise or fall that begins a grab
    hold_s: Annotated[float, Meta(ge=0)] = 0.1  # how long a zone or a posture must last to count

    glove_gestures: Output[GloveGesture]
    glove_state: Output[GloveState]

    def setup(self) -> None:
        self._recogniser = Recogniser(
            Thresholds(
                self.border,
                self.gap_mm,
                self.straight,
                self.bent,
                self.palm_up_deg,
                self.turn_deg,
                self.drag_mm,
                self.hold_s,
            )
        )

    def on_glove(self, glove: Glove) -> None:
        if glove.id == self.glove:
            gestures, state = self._recogniser.update(glove, self.origin_ns / 1e9)
            for name in gestures:
                self.glove_gestures.send(GloveGesture(name, glove.id))
            self.glove_state.send(state)

    def on_glove_volume(self, volume: GloveVolume) -> None:
        self._recogniser.volume = volume
