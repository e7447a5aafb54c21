"""Marble and wood, made from noise."""

from functools import cache

import numpy as np
from PIL import Image

from overhand_messages.physics_layout import BOARD, SQUARE_MM
from overhand_nodes.rendering3d.transforms import Array
from overhand_nodes.rendering3d.world import Texture


def noise(seed: int, size: tuple[int, int], cells: tuple[int, int], octaves: int = 5) -> Array:
    """Smooth, from about -1 to 1, with `cells` swells across and down, and finer ones on them."""
    random, total = np.random.default_rng(seed), np.zeros(size[::-1], np.float32)
    for octave in range(octaves):
        grid = random.uniform(-1, 1, (cells[1] << octave, cells[0] << octave)).astype(np.float32)
        total += np.asarray(Image.fromarray(grid).resize(size, Image.Resampling.BICUBIC)) * 0.55**octave
    return total


@cache
def chessboard() -> Texture:
    """Squares of white and of green marble, each cut from its own part of the slab, in a dark frame with an inlay."""
    side = 768
    along = (np.arange(side) + 0.5 - side / 2) * BOARD.size_mm[0] / side
    x, y = np.meshgrid(along, -along)
    files, ranks = (np.floor(axis / SQUARE_MM).astype(int) for axis in (x, y))
    beyond = np.maximum(np.abs(x), np.abs(y)) - 4 * SQUARE_MM
    is_light = ((files + ranks) % 2 == 1) & (beyond < 0)
    grain = np.where(beyond < 0, (files * 7 + ranks * 13) % 11, 0)
    swirl = 3.2 * noise(1, (side, side), (7, 7)) + (x * np.cos(grain) + y * np.sin(grain)) / 17 + grain
    veins = ((1 - np.abs(np.sin(swirl))) ** 5 * 0.6 + 0.13 * noise(2, (side, side), (16, 16), 4) + 0.1)[..., None]
    light, dark = (238, 233, 222) + veins * (-95, -95, -85), (34, 68, 62) + veins * (95, 105, 100)
    pixels = np.where(is_light[..., None], light, dark * np.where(beyond < 0, 1, 0.62)[..., None])
    pixels[(beyond > 1.5) & (beyond < 4)] = (205, 170, 95)
    return Texture(pixels.clip(0, 255).astype(np.uint8), is_grain=True)


@cache
def wood() -> Texture:
    """Planks of walnut that run along x."""
    size = (512, 768)
    rows = np.arange(size[1])[:, None]
    rings = np.sin(7 * noise(3, size, (2, 9), 3) + rows / 5 + 9 * (rows // 128))
    shade = 1 + 0.055 * rings + 0.06 * noise(4, size, (5, 150), 2) + 0.05 * np.sin(4.0 * (rows // 128))
    shade *= np.where(rows % 128 < 2, 0.86, 1)
    return Texture((shade[..., None] * (136, 92, 60)).clip(0, 255).astype(np.uint8), is_grain=True)
