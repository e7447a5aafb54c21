"""A piano's note, as the sum of a struck string's partials."""

import numpy as np

from overhand_nodes.sound.wav import RATE_HZ, Wave, peaking_at

NOTES = range(21, 109)  # the 88 keys, by MIDI number
LENGTH_S = 1.6
#: A string's stiffness sharpens its higher partials.
INHARMONICITY = 3e-4


def note(midi_number: int) -> Wave:
    """Quiet enough for a chord not to clip."""
    pitch_hz = 440 * 2 ** ((midi_number - 69) / 12)
    time_s = np.arange(round(LENGTH_S * RATE_HZ)) / RATE_HZ
    wave = np.zeros_like(time_s)
    for number in range(1, 9):
        partial_hz = number * pitch_hz * (1 + INHARMONICITY * (number**2 - 1)) ** 0.5
        if partial_hz < RATE_HZ / 2:
            fading = np.exp(-time_s * (1.6 + partial_hz / 450))
            wave += number**-1.3 * fading * np.sin(2 * np.pi * partial_hz * time_s)
    wave *= np.minimum(time_s / 0.004, 1) * np.minimum((LENGTH_S - time_s) / 0.2, 1)  # no click at either end
    return peaking_at(0.3, wave)
