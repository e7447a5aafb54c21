"""Makes the bundled WAV files. They are committed, so this is needed only for a new prompt or effect.

    python -m overhand_nodes.sound.make [--voice VOICE.onnx] [--piper PATH] [FOLDER ...]

Each folder's `phrases.yaml` maps names to words, and a WAV is made for each name that has none. With no folder, it
covers every `sounds` folder in overhand, and the effects.
"""

import argparse
import subprocess
import tempfile
import wave
from pathlib import Path

import numpy as np
import yaml

from overhand_nodes.sound import effects, library, wav

PHRASES = "phrases.yaml"
SPEECH_RATE_HZ = 16_000
SPEECH_PEAK = 0.7
#: Ends quieter than this fraction of the peak are cut, but for a margin, so that prompts join into sentences.
SILENCE = 0.015
MARGIN_S = 0.04


def speak(words: str, voice: Path | None, piper: str) -> wav.Wave:
    """In a Piper voice, or else in eSpeak NG's. Both are run as programs: overhand depends on neither."""
    with tempfile.TemporaryDirectory() as folder:
        spoken = str(Path(folder, "spoken.wav"))
        command = [piper, "-m", str(voice), "-f", spoken] if voice else ["espeak-ng", "--stdin", "-w", spoken]
        subprocess.run(command, input=words.encode(), check=True)
        with wave.open(spoken) as file:
            rate_hz, samples = file.getframerate(), np.frombuffer(file.readframes(file.getnframes()), "<i2")
    resampled = np.fft.irfft(np.fft.rfft(samples), len(samples) * SPEECH_RATE_HZ // rate_hz)
    speech = wav.peaking_at(SPEECH_PEAK, resampled)
    loud = np.flatnonzero(np.abs(speech) > SILENCE * SPEECH_PEAK)
    return np.pad(speech[loud[0] : loud[-1] + 1], round(MARGIN_S * SPEECH_RATE_HZ))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--voice", type=Path, help="a Piper voice; without one, espeak-ng speaks")
    parser.add_argument("--piper", default="piper", help="the Piper program")
    options = parser.parse_args()
    here = Path(__file__).parent
    folders = options.folders or [path.parent for path in sorted(here.parent.glob(f"*/{library.FOLDER}/{PHRASES}"))]
    for folder in folders:
        # The base loader keeps a name or phrase such as `no` as text.
        for name, words in yaml.load((folder / PHRASES).read_bytes(), yaml.BaseLoader).items():
            if not (path := folder / f"{name}.wav").exists():
                path.write_bytes(wav.encode(speak(words, options.voice, options.piper), SPEECH_RATE_HZ))
                print(path)
    if not options.folders:
        for name, samples in effects.synthesise().items():
            (here / library.FOLDER / f"{name}.wav").write_bytes(wav.encode(samples))


if __name__ == "__main__":
    main()
