"""The node that stands in for a P5."""

from typing import Annotated, Literal

from msgspec import Meta

from overhand import Node, NodeName, Output, Role, every
from overhand_messages.controls import Key
from overhand_messages.glove import BUTTONS, Glove, GloveVolume
from overhand_messages.physics import PhysicsControl
from overhand_nodes.glove.device.readings import ReportReadings
from overhand_nodes.glove.quaternions import from_angles
from overhand_nodes.glove.script import Step
from overhand_nodes.glove.simulator.hardware import SHAPE, TOWER, HandState, Hardware
from overhand_nodes.glove.simulator.performer import Performer
from overhand_nodes.glove.steering import Steering


class SimulatedGlove(Node):
    """A glove with a real one's faults, moved by a script until somebody presses a key."""

    role = Role.SIMULATOR

    #: What it does, again and again: a built-in script, or a list of steps.
    script: Literal["none", "physics", "tour", "blackjack"] | list[Step] = "physics"
    faults: bool = True  # jitter, jumps, hidden LEDs and the bad thumb
    rate_hz: Annotated[float, Meta(ge=10, le=240)] = 45.0  # reports a second
    window: NodeName = "screen"  # the node whose keys it heeds

    glove_raw: Output[Glove]
    glove_truth: Output[Glove]

    def setup(self) -> None:
        self._hardware = Hardware(self.rng, faults=self.faults)
        self._readings = ReportReadings(0, SHAPE, TOWER)
        self._performer, self._steering = Performer(), Steering()
        self._loop = self._steps()
        self._keys_steer = True
        self._last_ns: int | None = None

    def perform(self, steps: list[Step]) -> None:
        """Leave the script, and do these once."""
        self._loop = []
        self._performer.perform(steps)

    def on_keys(self, key: Key) -> None:
        if key.window not in ("", self.window):
            return
        if key.down:
            self.perform([])
        if self._keys_steer:
            self._steering.press(key)

    def on_physics_control(self, control: PhysicsControl) -> None:
        """In the other scenes, the same keys stand for gestures."""
        self._keys_steer = control.running
        if not control.running:
            self._steering.let_go()

    @every(hz="rate_hz")
    def report(self) -> None:
        elapsed_s = 1 / self.rate_hz if self._last_ns is None else (self.origin_ns - self._last_ns) / 1e9
        self._last_ns = self.origin_ns
        hand = self._move(elapsed_s)
        data = self._hardware.report(hand, elapsed_s)
        self.glove_raw.send((data and self._readings.decode(data)) or self._readings.unseen())
        self.glove_truth.send(Glove(*hand))

    def _move(self, elapsed_s: float) -> HandState:
        performer = self._performer
        if self._steering.is_active:
            performer.perform([Step(elapsed_s, *self._steering.steer(performer.cursor, performer.bends, elapsed_s))])
        elif performer.is_done:
            performer.perform(self._loop)
        performer.advance(elapsed_s)
        return HandState(
            GloveVolume().position_mm(performer.cursor),
            from_angles(0, 0, performer.roll_deg),
            performer.bends,
            [button for button in BUTTONS if button in performer.buttons],
        )

    def _steps(self) -> list[Step]:
        match self.script:
            case "tour":
                from overhand_nodes.apps.tour import tour

                return tour()
            case "physics":
                from overhand_nodes.physics.performances import recital

                return recital()
            case "blackjack":
                from overhand_nodes.glove.seat.performance import cautious_player

                return cautious_player()
            case "none":
                return []
        return self.script
