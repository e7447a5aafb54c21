"""Sounds as arrays, and as WAV files."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

#: Mono samples, from -1 to 1.
Wave = NDArray[np.float64]
#: Of synthesised sounds.
RATE_HZ = 22_050


def encode(samples: Wave, rate_hz: int = RATE_HZ) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate_hz, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return content.getvalue()


def lengthened(content: bytes, at_least_s: float) -> bytes:
    """A WAV file, with silence added at its end if it is shorter than this."""
    result = io.BytesIO()
    with wave.open(io.BytesIO(content)) as source, wave.open(result, "wb") as file:
        form = source.getparams()
        silence = b"\x80" if form.sampwidth == 1 else b"\0"  # 8-bit samples are unsigned
        size = round(at_least_s * form.framerate) * form.nchannels * form.sampwidth
        file.setparams(form)
        file.writeframes(source.readframes(form.nframes).ljust(size, silence))
    return result.getvalue()


def peaking_at(peak: float, samples: Wave) -> Wave:
    return np.asarray(samples * peak / np.abs(samples).max())
