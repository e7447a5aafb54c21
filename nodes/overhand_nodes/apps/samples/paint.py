"""Paints the sample pictures: `python -m overhand_nodes.apps.samples.paint`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

#: The top of the sky, the horizon, the sun, the farthest land and the nearest.
LIGHTS = {
    "dawn": ("#3b4a8c", "#ffc9a0", "#fff4d6", "#b98aa5", "#2a2547"),
    "noon": ("#2277cc", "#c8ebf7", "#ffffff", "#7fb0c9", "#1c4d36"),
    "dusk": ("#41175c", "#ff8a3d", "#ffe9a8", "#c4485a", "#23102e"),
    "night": ("#060b26", "#2f5a94", "#eef3ff", "#28487a", "#050a1a"),
    "spring": ("#2f9fae", "#f4f6cf", "#fffdf0", "#a6cf9c", "#1f6b45"),
    "autumn": ("#6f9cb5", "#ffe6b0", "#fffaf0", "#e0a45e", "#6b2414"),
    "winter": ("#5f7fb5", "#f6e3ea", "#ffffff", "#d5dcf0", "#33507d"),
    "haze": ("#d9694f", "#ffdf8e", "#fffbe6", "#eda862", "#7d3324"),
}
#: How jagged the ridges are, how many there are, and the trees on the nearest.
LANDS = {"peaks": (0.6, 5, 0), "lake": (0.5, 3, 0), "forest": (0.4, 5, 46), "hills": (0.18, 6, 4)}


def landscape(land: str, light: str, size: tuple[int, int], seed: int) -> Image.Image:
    random, (width, height) = np.random.default_rng(seed), (2 * size[0], 2 * size[1])
    zenith, horizon, sun, far, near = (np.array(ImageColor.getrgb(colour), float) for colour in LIGHTS[light])
    jaggedness, ridges, trees = LANDS[land]
    y, x = np.mgrid[:height, :width] / height
    pixels = _mix(zenith, horizon, y / 0.55)
    to_sun = np.hypot(x - random.uniform(0.2, 0.8) * width / height, y - random.uniform(0.16, 0.3))
    pixels = _mix(pixels, sun, 0.45 * np.exp(-to_sun * 7) + (to_sun < 0.055))
    if light == "night":
        pixels = _mix(pixels, sun, np.kron(random.random((size[1] // 2, size[0] // 2)) > 0.9975, np.ones((4, 4))) * 0.8)
    shore = 0.64 if land == "lake" else 0.98
    for depth in np.linspace(0, 1, ridges):
        swells = (
            np.interp(x[0], np.linspace(0, x.max(), 3 << n), random.uniform(-1, 1, 3 << n)) * jaggedness**n
            if jaggedness > 0.3
            else np.sin(x[0] * random.uniform(2, 5) * (n + 1) + random.uniform(0, 7)) * jaggedness**n / 2
            for n in range(7)
        )
        crest = 0.42 + depth * (shore - 0.53) + (0.1 - 0.05 * depth) * sum(swells, np.zeros(width))
        slope = _mix(far + (near - far) * depth, horizon, (y - crest) * 1.3 * (1 - depth))
        pixels = _mix(pixels, slope, y > crest)
    if land == "lake":
        rows = np.arange(line := int(shore * height), height)
        ripples = (np.sin(rows / 3 + np.sin(rows / 11) * 4) * (rows - line) / 40).astype(int)
        mirrored = pixels[
            (line - 1.4 * (rows - line)).astype(int)[:, None], (np.arange(width) + ripples[:, None]) % width
        ]
        pixels[line:] = 0.75 * mirrored + 0.15 * zenith
    image = Image.fromarray(pixels.astype(np.uint8))
    for column in random.integers(width, size=trees):
        tall, foot = random.uniform(0.1, 0.24) * height, crest[column] * height + 12
        for tier in np.linspace(0, 0.7, 6):
            reach, base = 0.2 * tall * (1 - tier), foot - tier * tall
            corners = [(column - reach, base), (column + reach, base), (column, base - 0.3 * tall)]
            ImageDraw.Draw(image).polygon(corners, LIGHTS[light][4])
    return image.reduce(2)


def _mix(under: NDArray[np.float64], over: NDArray[np.float64], amount: NDArray[np.generic]) -> NDArray[np.float64]:
    mixed: NDArray[np.float64] = under + (over - under) * np.clip(amount.astype(float), 0, 1)[..., None]
    return mixed


if __name__ == "__main__":
    for number in range(28):
        land, light = list(LANDS)[(number + number // 8) % 4], list(LIGHTS)[number * 3 % 8]
        picture = landscape(land, light, (600, 800) if number % 7 == 5 else (1080, 720), number)
        picture.save(
            Path(__file__).with_name("pictures") / f"{number + 1} {land}, {light}.jpg", quality=80, optimize=True
        )
