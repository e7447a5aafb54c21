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


def peaking_at(peak: float, samples: Wave) -> Wave:
    return np.asarray(samples * peak / np.abs(samples).max())
