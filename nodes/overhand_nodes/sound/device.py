"""The sound device, through pyglet, which falls back on a silent one if there is none."""

import io
import logging
import time
import wave
from collections import deque
from collections.abc import Sequence
from functools import lru_cache

import pyglet

from overhand_nodes.sound import library, piano, wav

pyglet.options.shadow_window = False  # pyglet.media imports OpenGL, which would otherwise want a display

from pyglet.media import Player, Source, get_audio_driver, load  # noqa: E402
from pyglet.media.codecs.wave import WaveDecoder  # noqa: E402
from pyglet.media.drivers.silent.adaptation import SilentDriver  # noqa: E402
from pyglet.util import DecodeException  # noqa: E402

log = logging.getLogger("overhand.sound")
MAX_VOICES = 16
#: PulseAudio starts a stream only once its buffer has filled, and pyglet asks for one of 0.45 s.
SHORTEST_S = 0.5
#: A device that is unplugged may never report a prompt's end.
OVERDUE_S = 3.0


class Device:
    """Up to `MAX_VOICES` effects and notes at once, and one voice for speech."""

    def __init__(self) -> None:
        self._level = 1.0
        self._effects: deque[tuple[Player, float]] = deque()
        self._speech: tuple[Player, float] | None = None
        self._speech_overdue_s = 0.0

    @property
    def is_present(self) -> bool:
        return not isinstance(get_audio_driver(), SilentDriver)

    @property
    def is_speaking(self) -> bool:
        return bool(self._speech and self._speech[0].source and time.monotonic() < self._speech_overdue_s)

    def set_level(self, level: float) -> None:
        self._level = level
        for player, gain in self._voices():
            player.volume = level * gain

    def play_effect(self, name: str, gain: float) -> None:
        if source := _bundled(name):
            self._mix(source, gain)

    def play_note(self, midi_number: int, gain: float) -> None:
        if midi_number in piano.NOTES:
            self._mix(_note(midi_number), gain)

    def say(self, prompts: Sequence[str], gain: float) -> None:
        if sources := [source for name in prompts if (source := _bundled(name))]:
            if self._speech:
                self._speech[0].delete()
            self._speech = self._start(sources, gain)
            self._speech_overdue_s = time.monotonic() + sum(source.duration for source in sources) + OVERDUE_S

    def pump(self) -> None:
        """Let pyglet move on from the sounds that have ended."""
        pyglet.clock.tick()
        pyglet.app.platform_event_loop.dispatch_posted_events()
        self._effects = deque(voice for voice in self._effects if voice[0].source is not None)

    def close(self) -> None:
        for player, _ in self._voices():
            player.delete()

    def _voices(self) -> list[tuple[Player, float]]:
        return [*self._effects, self._speech] if self._speech else [*self._effects]

    def _mix(self, source: Source, gain: float) -> None:
        if len(self._effects) >= MAX_VOICES:
            self._effects.popleft()[0].delete()
        self._effects.append(self._start([source], gain))

    def _start(self, sources: list[Source], gain: float) -> tuple[Player, float]:
        player = Player()
        player.volume = self._level * gain
        player.queue(sources)
        player.play()
        return player, gain


@lru_cache(maxsize=256)
def _bundled(name: str) -> Source | None:
    if (path := library.find(name)) is None:
        log.warning("there is no sound called %r", name)
        return None
    try:
        return _decode(path.name, path.read_bytes())
    except (wave.Error, DecodeException, EOFError, OSError) as error:
        log.warning("cannot play %s: %s", path, error)
        return None


@lru_cache(maxsize=len(piano.NOTES))
def _note(midi_number: int) -> Source:
    return _decode("note.wav", wav.encode(piano.note(midi_number)))


def _decode(name: str, content: bytes) -> Source:
    return load(name, io.BytesIO(wav.lengthened(content, SHORTEST_S)), streaming=False, decoder=WaveDecoder())
