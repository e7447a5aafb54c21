"""The `speaker` node."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from overhand import Node, Role, every
from overhand_messages.controls import Key
from overhand_messages.sound import Sound, Volume
from overhand_nodes.sound.speech import SpeechQueue

if TYPE_CHECKING:
    from overhand_nodes.sound.device import Device

VOLUME_KEYS = {"f3": -0.1, "f4": 0.1}
MUTE_KEY = "f5"
MAX_PROMPTS_IN_ONE = 12


class Speaker(Node):
    """Play effects, piano notes and spoken prompts. In any window, F3 is quieter, F4 louder and F5 mutes."""

    role = Role.OUTPUT

    volume: Annotated[float, Meta(ge=0, le=1)] = 0.8  # from 0 to 1
    muted: bool = False  # no sound at all
    speech: bool = True  # whether prompts are spoken
    max_wait_s: Annotated[float, Meta(ge=0)] = 4.0  # a prompt that cannot start within this long is dropped
    when_headless: bool = False  # whether a run without windows on screen is heard

    def setup(self) -> None:
        self._queue = SpeechQueue()
        self._device: Device | None = None
        if self.context.realtime and (self.when_headless or not self.context.headless):
            from overhand_nodes.sound import device

            if (found := device.Device()).is_present:
                self._device = found
                self._set_level()
            else:
                self.log.info("no sound device was found, so there will be no sound")

    def retune(self, parameter: str) -> None:
        if parameter == "when_headless":
            self.teardown()
            self.setup()
        self._set_level()

    def teardown(self) -> None:
        if self._device:
            self._device.close()

    def on_sound(self, message: Sound) -> None:
        if not self._device or self.muted or not (gain := _fraction(message.gain)):
            return
        if message.effect:
            self._device.play_effect(message.effect, gain)
        if message.note is not None:
            self._device.play_note(message.note, gain)
        if message.speech and self.speech:
            self._queue.add(message.speech[:MAX_PROMPTS_IN_ONE], gain, self.origin_ns / 1e9 + self.max_wait_s)
            self.pump()

    def on_volume(self, message: Volume) -> None:
        self.volume, self.muted = _fraction(message.level), message.muted
        self._set_level()

    def on_keys(self, message: Key) -> None:
        if message.down and message.key == MUTE_KEY:
            self.on_volume(Volume(self.volume, not self.muted))
            self.log.info("muted" if self.muted else "sound is on")
        elif message.down and message.key in VOLUME_KEYS:
            self.on_volume(Volume(round(self.volume + VOLUME_KEYS[message.key], 2)))
            self.log.info("volume %d%%", round(self.volume * 100))

    @every(hz=25)
    def pump(self) -> None:
        if self._device:
            self._device.pump()
            if not self._device.is_speaking and (due := self._queue.take(self.origin_ns / 1e9)):
                self._device.say(*due)

    def _set_level(self) -> None:
        if self.muted:
            self._queue.clear()
        if self._device:
            self._device.set_level(0.0 if self.muted else self.volume)


def _fraction(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0  # NaN too becomes 0
