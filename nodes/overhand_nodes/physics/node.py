"""The node that runs the physics scene."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from overhand import Node, NodeName, Output, every
from overhand_messages.controls import Key
from overhand_messages.glove import Glove, GloveSettings, GloveVolume
from overhand_messages.physics import PhysicsControl, PhysicsNotice, PhysicsState, Poses
from overhand_messages.sound import Sound
from overhand_messages.units import Vec3
from overhand_nodes.glove.script import MIDDLE, RELAXED
from overhand_nodes.glove.steering import Steering
from overhand_nodes.physics.agenda import Agenda
from overhand_nodes.physics.installation import HOW_TO_INSTALL, has_pybullet
from overhand_nodes.physics.reach import Aim, aim_palm, scene_mm

if TYPE_CHECKING:
    from overhand_nodes.physics.world import World

_LONGEST_STEP_S = 0.1  # after a longer stall the scene loses time, rather than fall further behind
_GLOVE_GONE_S = 0.3
#: How long after its origin a key, and a change of scene, takes effect. The second passes while the picture fades.
_KEY_DELAY_NS, _CONTROL_DELAY_NS = 80_000_000, 200_000_000
_STATE_EVERY_NS = 100_000_000


class Physics(Node):
    """A chess set and a piano, under a force-limited hand that follows the glove, or the keys if there is none."""

    glove: Annotated[int, Meta(ge=0)] = 0  # which glove moves the hand
    gain: Annotated[float, Meta(gt=0, le=3)] = 1.0  # at 1, the working volume covers the board and the piano's keys
    offset_mm: Vec3 = (0.0, 0.0, 0.0)  # added to the hand's place: to the right, away from the user, and up
    window: NodeName = "screen"  # the node whose keys it heeds

    poses: Output[Poses]
    physics_state: Output[PhysicsState]
    sound: Output[Sound]
    physics_notice: Output[PhysicsNotice]

    def setup(self) -> None:
        self._settings, self._volume, self._steering = GloveSettings(), GloveVolume(), Steering()
        self._reading, self._cursor, self._bends = Glove((0.0, 0.0, 0.0)), MIDDLE, RELAXED
        self._running, self._agenda = False, Agenda()
        self._agenda.add(_CONTROL_DELAY_NS, lambda: self._obey(PhysicsControl(running=True)))  # unless somebody objects
        self._stepped_ns = self._tracked_ns = self._heard_ns = 0  # a glove has a moment to turn up
        self._stated_ns = -_STATE_EVERY_NS
        self._world: World | None = None
        if has_pybullet():
            self._reset()

    def resume(self, *, crashed: bool) -> None:
        """The game carries on, and a piece in the hand stays there."""
        self._stepped_ns = self._tracked_ns = self._heard_ns = self.origin_ns
        if self._world and (state := self.physics_state.latest):
            self._cursor, self._bends = state.cursor, state.bends
            self._reading = Glove((0.0, 0.0, 0.0), side=state.side)
            self._reset()
            self._world.restore(state.pieces, state.palm)

    def retune(self, parameter: str) -> None:
        """Every parameter takes effect at the next step, with the pieces where they are."""

    def teardown(self) -> None:
        if self._world:
            self._world.close()

    def on_glove(self, glove: Glove) -> None:
        if glove.id != self.glove:
            return
        self._heard_ns = self.origin_ns
        self._agenda.run_until(self.origin_ns)
        if glove.tracked:
            self._reading, self._tracked_ns = glove, self.origin_ns
            self._cursor, self._bends = self._volume.cursor(glove.position_mm), glove.bends
        if "b" in glove.pressed and self._running and self._world:
            self._reset()
        self._step()

    def on_keys(self, key: Key) -> None:
        if key.window in ("", self.window):
            self._agenda.add(self.origin_ns + _KEY_DELAY_NS, lambda: self._press(key))

    def on_physics_control(self, control: PhysicsControl) -> None:
        self._agenda.add(self.origin_ns + _CONTROL_DELAY_NS, lambda: self._obey(control))

    def on_glove_settings(self, settings: GloveSettings) -> None:
        self._settings = settings

    def on_glove_volume(self, volume: GloveVolume) -> None:
        self._volume = volume

    @every(hz=60)
    def keep_going(self) -> None:
        """Readings step the scene, so that a rerun takes the same steps as a live run. Without them, this does."""
        if not self._world:
            self._explain()
        if self.origin_ns - self._heard_ns >= _GLOVE_GONE_S * 1e9:
            self._agenda.run_until(self.origin_ns)
            self._step()

    def _press(self, key: Key) -> None:
        if self._running and self._world:
            self._steering.press(key)
            if key.down and key.key == "r":
                self._reset()

    def _obey(self, control: PhysicsControl) -> None:
        self._running = control.running
        if not control.running:
            self._steering.let_go()

    def _is_tracked(self) -> bool:
        return self.origin_ns - self._tracked_ns < _GLOVE_GONE_S * 1e9

    def _step(self) -> None:
        elapsed_s = min((self.origin_ns - self._stepped_ns) / 1e9, _LONGEST_STEP_S)
        self._stepped_ns = max(self._stepped_ns, self.origin_ns)
        if not self._world or not self._running or elapsed_s <= 0:
            return
        if self._steering.is_active:
            steered = self._steering.steer(self._cursor, self._bends, elapsed_s)
            if not self._is_tracked():
                self._cursor, self._bends = steered
        for note in self._world.advance(elapsed_s, self._aim(), self._bends, self._reading.side):
            self.sound.send(Sound(note=note))
        self.poses.send(poses := self._world.poses(tracked=self._is_tracked()))
        if self.origin_ns - self._stated_ns >= _STATE_EVERY_NS:
            self._stated_ns, bends = self.origin_ns, self._world.driven_bends
            self.physics_state.send(PhysicsState(poses.pieces, poses.hand[0], self._cursor, bends, poses.side))

    def _aim(self) -> Aim:
        pinch_mm = scene_mm(self._cursor, self.gain, self.offset_mm)
        return aim_palm(pinch_mm, self._reading.orientation, self._settings.rotation, self._reading.side)

    def _reset(self) -> None:
        from overhand_nodes.physics.world import World

        self.teardown()
        self._world = World(self._aim(), self._bends, self._reading.side)

    def _explain(self) -> None:
        if not self.physics_notice.latest:
            self.log.warning(HOW_TO_INSTALL)
            self.physics_notice.send(PhysicsNotice(HOW_TO_INSTALL))
