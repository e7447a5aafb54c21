"""Words that belong to the screen rather than to the table."""

import numpy as np

from overhand_nodes.projector.art.canvas import GOLD, IVORY
from overhand_nodes.projector.art.signs import MUTED
from overhand_nodes.rendering.images import Colour, Rgb
from overhand_nodes.rendering.text import draw_text, font, wrap

SEARCHING_CLOTH = (8, 44, 32)
SETUP_HELP = "F9: set-up"


def keys_help(has_setup: bool) -> str:
    keys = ["V: depth camera's view", "F1: hide help", "F3, F4: volume", "F5: mute", *[SETUP_HELP] * has_setup]
    return "  ·  ".join([*keys, "F11: full screen"])


def searching(size: tuple[int, int], problem: str, has_setup: bool) -> Rgb:
    width, height = size
    picture = np.full((height, width, 3), SEARCHING_CLOTH, np.uint8)
    unit = min(height, width * 9 / 16) / 30
    draw_text(picture, "Looking for the table", (width / 2, height / 2 - 2 * unit), 2.2 * unit, GOLD, "slab", "mm")
    advice = problem or "Keep it clear for a moment."
    for number, line in enumerate(wrap(advice, width * 0.7, unit)):
        draw_text(picture, line, (width / 2, height / 2 + (1 + 1.4 * number) * unit), unit, IVORY, anchor="mm")
    if has_setup:
        draw_text(picture, SETUP_HELP, (width / 2, height - 2 * unit), 0.7 * unit, MUTED, anchor="mm")
    return picture


def line_height(size: tuple[int, int]) -> int:
    return max(round(min(size[1], size[0] * 9 / 16) / 33), 8)


def footer(picture: Rgb, lines: list[tuple[str, Colour]]) -> None:
    """Write along the bottom of a picture."""
    height, width = picture.shape[:2]
    pitch = line_height((width, height))
    for number, (text, colour) in enumerate(reversed(lines)):
        size_px = min(0.68 * pitch, 98 * width / max(font(100).getlength(text), 1))
        draw_text(picture, text, (width / 2, height - (number + 0.62) * pitch), size_px, colour, anchor="mm")
