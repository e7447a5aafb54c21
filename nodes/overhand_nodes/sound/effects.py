"""Recipes for the bundled effects: shaped noise for cards, and ringing partials for chips and chimes."""

from collections.abc import Callable, Sequence

import numpy as np

from overhand_nodes.sound.wav import RATE_HZ, Wave, peaking_at


def synthesise() -> dict[str, Wave]:
    """Every effect by name, within -1 to 1."""
    rng = np.random.default_rng(0)

    def rustle(seconds: float, centre_hz: float, peak_at: float) -> Wave:
        """A band of noise that swells to a peak, some fraction of the way through, and dies away."""
        count = round(seconds * RATE_HZ)
        octaves_off = np.log2((np.fft.rfftfreq(count, 1 / RATE_HZ) + 1) / centre_hz)
        noise = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * np.exp(-(octaves_off**2)), count)
        envelope = np.interp(np.linspace(0, 1, count), [0, peak_at, 1], [0, 1, 0]) ** 2
        return peaking_at(1, noise * envelope)

    def clink() -> Wave:
        return _ring(rng.uniform(0.93, 1.07) * np.array([2900, 4300, 6100, 7900]), 0.009) * rng.uniform(0.5, 1)

    def scattered(make: Callable[[], Wave], count: int, gap_s: float) -> Wave:
        return _layered([(index * gap_s + rng.uniform(0, gap_s / 2), make()) for index in range(count)])

    return {
        "card": peaking_at(0.35, _layered([(0, rustle(0.15, 3000, 0.6)), (0.12, rustle(0.04, 900, 0.1))])),
        "shuffle": peaking_at(0.35, scattered(lambda: rustle(0.03, 2400, 0.1), 34, 0.02)),
        "sweep": peaking_at(0.2, rustle(0.45, 1900, 0.4)),
        "page": peaking_at(0.3, _layered([(0, rustle(0.25, 2600, 0.7)), (0.2, rustle(0.1, 1200, 0.2))])),
        "chips": peaking_at(0.4, scattered(clink, 3, 0.045)),
        "payout": peaking_at(0.45, scattered(clink, 9, 0.04)),
        "tick": peaking_at(0.25, _ring([880, 1760], 0.012)),
        "select": peaking_at(0.3, _layered([(0, _ring([660, 1320], 0.05)), (0.08, _ring([990, 1980], 0.06))])),
        "refused": peaking_at(0.3, _layered([(0, _ring([294, 588], 0.04)), (0.11, _ring([220, 440], 0.05))])),
    }


def _ring(partials_hz: Sequence[float] | Wave, fade_s: float) -> Wave:
    time_s = np.arange(round(6 * fade_s * RATE_HZ)) / RATE_HZ
    weights = 1 / np.arange(1, len(partials_hz) + 1)
    return np.asarray(np.sin(2 * np.pi * np.outer(time_s, partials_hz)) @ weights * np.exp(-time_s / fade_s))


def _layered(parts: Sequence[tuple[float, Wave]]) -> Wave:
    """Waves added together, each from its own start in seconds."""
    padded = [np.pad(wave, (round(start_s * RATE_HZ), 0)) for start_s, wave in parts]
    length = max(map(len, padded))
    return np.asarray(np.sum([np.pad(wave, (0, length - len(wave))) for wave in padded], axis=0))
