import io
import subprocess
import sys
import types
import wave
from pathlib import Path

import numpy as np
import pytest
import yaml

import overhand_nodes.sound
from overhand import Context
from overhand.testing import Bench
from overhand_messages.controls import Key
from overhand_messages.sound import Sound, Volume
from overhand_nodes.sound import effects, library, make, piano, wav
from overhand_nodes.sound.node import Speaker

PROMPT_S = 1.2


class FakeDevice:
    """Notes what it is asked to play. Each prompt takes `PROMPT_S` of the bench's time."""

    is_present = True

    def __init__(self):
        self.played, self.spoken, self.level, self.now_s = [], [], None, lambda: 0

    @property
    def is_speaking(self):
        return bool(self.spoken) and self.now_s() < self.spoken[-1][0] + PROMPT_S

    def say(self, prompts, gain):
        self.spoken.append((self.now_s(), prompts[0]))

    def play_effect(self, what, gain):
        self.played.append((what, self.level * gain))

    def set_level(self, level):
        self.level = level

    def pump(self):
        pass

    play_note, close = play_effect, pump


@pytest.fixture
def device(monkeypatch):
    device = FakeDevice()
    monkeypatch.setattr(overhand_nodes.sound, "device", types.SimpleNamespace(Device=lambda: device), raising=False)
    return device


@pytest.fixture
def speaker(device, tmp_path):
    with Bench.of_node(Speaker, Context(0, tmp_path, realtime=True, headless=False)) as bench:
        device.now_s = lambda: bench.node().origin_ns / 1e9
        yield bench


def test_prompts_wait_their_turn_while_effects_do_not(speaker, device):
    for name in "abb":
        speaker.send("sound", Sound("chips", [name]))
    assert len(device.played) == 3
    speaker.advance(5)
    assert device.spoken == [(0, "a"), (pytest.approx(PROMPT_S, abs=0.05), "b")]


def test_a_flood_of_prompts_never_piles_up(speaker, device):
    for tenth in range(200):
        speaker.send("sound", Sound(speech=[str(tenth)]), at_s=tenth / 10)
    speaker.advance(20)
    assert min(np.diff([at_s for at_s, _ in device.spoken])) >= PROMPT_S - 1e-6
    assert max(at_s - int(tenth) / 10 for at_s, tenth in device.spoken) <= 4
    assert len(device.spoken) > 15


def test_a_prompt_that_has_waited_too_long_is_dropped(speaker, device):
    speaker.node().max_wait_s = 2
    for name in "abc":
        speaker.send("sound", Sound(speech=[name]))
    speaker.advance(10)
    assert [name for _, name in device.spoken] == ["a", "b"]


def test_volume_and_mute(speaker, device):
    speaker.send("volume", Volume(0.5))
    speaker.send("sound", Sound(note=60, gain=0.5))
    speaker.send("keys", Key("f5"))
    speaker.send("sound", Sound("card", ["unheard"]))
    assert device.level == 0
    speaker.send("keys", Key("f4"))
    speaker.send("sound", Sound("chips", gain=1e9))
    speaker.send("sound", Sound("chips", gain=float("nan")))
    speaker.advance(2)
    assert (device.played, device.spoken) == ([(60, 0.25), ("chips", 0.6)], [])


@pytest.mark.parametrize(
    ("realtime", "headless", "present"), [(False, False, True), (True, True, True), (True, False, False)]
)
def test_it_is_silent_where_nobody_could_listen(device, tmp_path, realtime, headless, present):
    device.is_present = present
    with Bench.of_node(Speaker, Context(0, tmp_path, realtime=realtime, headless=headless)) as bench:
        bench.send("sound", Sound("chips", ["a"], 60))
        bench.advance(1)
    assert device.played == device.spoken == []


def test_pyglet_plays_each_kind_of_sound_to_its_end():
    script = """
import time, pyglet
pyglet.options.audio = ("silent",)
from overhand_nodes.sound.device import Device
device = Device()
for note in range(15, 45):
    device.play_note(note, 1)
device.play_effect("chips", 1)
device.play_effect("kazoo", 1)
device.say(["overhand_nodes.blackjack:seat_1", "overhand_nodes.blackjack:bust"], 1)
print(device.is_present, device.is_speaking)
while device.is_speaking:
    device.pump()
    time.sleep(0.02)
device.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "False True\n", "there is no sound called 'kazoo'\n")


@pytest.mark.parametrize("number", [21, 60, 69, 108])
def test_piano_notes_are_in_tune(number):
    samples = piano.note(number)
    strongest_hz = np.abs(np.fft.rfft(samples, 2**19)).argmax() * wav.RATE_HZ / 2**19
    assert 69 + 12 * np.log2(strongest_hz / 440) == pytest.approx(number, abs=0.05)
    assert np.abs(samples[[0, -1]]).max() < 1e-4


@pytest.mark.parametrize(("seconds", "expected"), [(0.1, 0.5), (0.8, 0.8)])
def test_a_short_sound_is_lengthened_with_silence(seconds, expected):
    with wave.open(io.BytesIO(wav.lengthened(wav.encode(np.ones(round(seconds * 1000)), 1000), 0.5))) as file:
        samples = np.frombuffer(file.readframes(10**6), "<i2")
    assert (len(samples), np.count_nonzero(samples)) == (expected * 1000, seconds * 1000)


def test_any_package_can_bundle_sounds_and_none_of_its_code_is_run(tmp_path, monkeypatch):
    folder = tmp_path / "quiz" / "voice" / "sounds"
    folder.mkdir(parents=True)
    (tmp_path / "quiz" / "__init__.py").write_text("raise SystemExit")
    (folder / "hello.wav").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert library.find("quiz.voice:hello") == folder / "hello.wav"
    for name in [
        "quiz:hello",
        "quiz:../voice/sounds/hello",
        str(folder / "hello"),
        "nowhere:hello",
        "os:x",
        "__main__:x",
        "",
    ]:
        assert library.find(name) is None


def test_every_phrase_and_effect_has_its_wav():
    expected = [library.find(name) for name in effects.synthesise()]
    for phrases in Path(overhand_nodes.__file__).parent.glob(f"*/sounds/{make.PHRASES}"):
        expected += [phrases.with_name(f"{name}.wav") for name in yaml.safe_load(phrases.read_text())]
    assert len(expected) > 40
    for path in expected:
        with wave.open(str(path)) as file:
            assert 0.05 < file.getnframes() / file.getframerate() < 8
            assert 5000 < np.abs(np.frombuffer(file.readframes(10**6), "<i2")).max() < 32000
