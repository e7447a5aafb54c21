"""Everything that is written: printed on the felt, or lit up on a dark plate."""

from typing import Literal

from overhand_messages.gestures import ActionName, GestureName
from overhand_messages.units import Vec2
from overhand_nodes.projector.art.canvas import BLACK, CLEAR, GOLD, IVORY, WHITE, Canvas, Ink, text_width_mm
from overhand_nodes.projector.sizes import HINT_MM, NOTICE_MM, PLATE_MM, SCORE_HEIGHT_MM, TAG_MM
from overhand_nodes.rendering.text import Face, wrap

Tone = Literal["plain", "active", "good", "bad"]
#: The same news in ever fewer words.
Captions = tuple[str, ...]
SMALLEST_TEXT_MM = 14.0
PLATE, RIM, MUTED = (12, 26, 24), (74, 106, 94), (190, 208, 198)
TONES: dict[Tone, Ink] = {"plain": IVORY, "active": GOLD, "good": (126, 232, 150), "bad": (255, 138, 122)}
HOW: dict[GestureName, str] = {
    "bet": "lift, close",
    "tap": "tap",
    "draw": "draw back",
    "sweep": "wave",
    "point": "point, hold",
    "vee": "V, hold",
}


def lettering(px_per_mm: float, text: str, size_mm: float, face: Face) -> Canvas:
    """White, to be tinted."""
    canvas = Canvas(px_per_mm, text_width_mm(text, size_mm, face) + size_mm / 3, size_mm * 1.4, supersampling=2)
    canvas.text(text, (0, 0), size_mm, WHITE, face)
    return canvas


def score(px_per_mm: float, total: int, captions: Captions, tone: Tone, max_width_mm: float) -> Canvas:
    """A hand's total in a disc, beside the first caption that fits at a size that can be read."""
    height = SCORE_HEIGHT_MM
    room_mm = max(max_width_mm - height - 9, 1)
    caption = next((text for text in captions if text_width_mm(text, SMALLEST_TEXT_MM) <= room_mm), captions[-1])
    width = min(height + text_width_mm(caption, 18) + 14 * bool(caption), max_width_mm)
    canvas = Canvas(px_per_mm, width, height, supersampling=2)
    canvas.box((0, 0), (width, height), height / 2, PLATE, RIM if tone == "plain" else TONES[tone], 1)
    disc = ((height - width) / 2, 0)
    canvas.disc(disc, height / 2, TONES[tone])
    canvas.text(str(total), disc, 20, BLACK)
    canvas.text(caption, (height / 2 - 2, 0), 18, TONES[tone], max_width_mm=room_mm)
    if tone == "active":  # a shape as well as a colour marks the hand in play
        canvas.box(disc, (height, height), 3, GOLD)
        canvas.text(str(total), disc, 20, BLACK)
    return canvas


def headline(px_per_mm: float, title: str, detail: str, tone: Tone, size: Vec2, level: float | None = None) -> Canvas:
    """Large words on the felt with smaller ones below, and perhaps a gauge filled to a level."""
    canvas = Canvas(px_per_mm, *size, supersampling=2)
    lines, size_mm = _paragraph(detail, (size[0], size[1] - 40), 17)
    y = -(1.18 * size_mm * len(lines) + 14 * (level is not None)) / 2
    canvas.text(title, (0, y), 27, TONES[tone], "slab", size[0])
    if level is not None:
        y += 14
        canvas.box((0, y + 10), (124, 8), 4, PLATE, RIM, 0.8)
        canvas.box((-58 * (1 - level), y + 10), (8 + 116 * level, 8), 4, GOLD)
    for number, line in enumerate(lines):
        canvas.text(line, (0, y + 27 + 1.18 * size_mm * number), size_mm, (214, 230, 218), max_width_mm=size[0])
    return canvas


def name_plate(px_per_mm: float, name: str, bankroll: str) -> Canvas:
    """With room on its left for a stack of chips."""
    canvas = Canvas(px_per_mm, *PLATE_MM, supersampling=2)
    canvas.box((22, 0), (PLATE_MM[0] - 44, PLATE_MM[1] - 4), 8, PLATE, RIM, 1.1)
    room_mm, name = PLATE_MM[0] - 56, " ".join(name.split())[:40]
    while text_width_mm(name, SMALLEST_TEXT_MM) > room_mm:
        name = name[:-2].rstrip() + "…"
    canvas.text(name, (22, -12), 16, MUTED, max_width_mm=room_mm)
    canvas.text(bankroll, (22, 10), 23, GOLD, max_width_mm=room_mm)
    return canvas


def tag(px_per_mm: float, text: str, tone: Tone) -> Canvas:
    canvas = Canvas(px_per_mm, *TAG_MM, supersampling=2)
    canvas.box((0, 0), (min(text_width_mm(text, 19) + 24, TAG_MM[0]), TAG_MM[1]), 15, TONES[tone])
    canvas.text(text, (0, 0), 19, BLACK, max_width_mm=TAG_MM[0] - 14)
    return canvas


def notice(px_per_mm: float, text: str, tone: Tone, size: Vec2 = NOTICE_MM) -> Canvas:
    canvas = _plate(px_per_mm, size, TONES[tone])
    left, room_mm = 18 - size[0] / 2, size[0] - 40
    canvas.disc((left, 0), 11, TONES[tone])
    canvas.text("×" if tone == "bad" else "!", (left, 0), 22, BLACK)
    lines, size_mm = _paragraph(text, (room_mm, size[1] - 5), 18)
    for number, line in enumerate(lines):
        canvas.text(line, (14, (number - (len(lines) - 1) / 2) * size_mm * 1.1), size_mm, IVORY, max_width_mm=room_mm)
    return canvas


def hint(px_per_mm: float, action: ActionName, gesture: GestureName, is_advised: bool) -> Canvas:
    """The plate on which a small hand shows a gesture."""
    canvas = _plate(px_per_mm, HINT_MM, GOLD if is_advised else RIM)
    canvas.text(action.title(), (0, 18), 19, IVORY)
    if is_advised:
        canvas.box((0, 37), (HINT_MM[0], 18), 7, GOLD)
    canvas.text("best play" if is_advised else HOW[gesture], (0, 36), 14.5, BLACK if is_advised else MUTED)
    for side in (-1, 1) if action == "stand" else ():
        canvas.line([(31 * side, -22), (35 * side, -17), (31 * side, -12)], GOLD, 1.8)
    return canvas


def ring(px_per_mm: float, radius_mm: float, width_mm: float) -> Canvas:
    canvas = Canvas(px_per_mm, 2 * radius_mm, 2 * radius_mm)
    canvas.disc((0, 0), radius_mm, CLEAR, WHITE, width_mm)
    return canvas


def _paragraph(text: str, room: Vec2, size_mm: float) -> tuple[list[str], float]:
    """Lines, and the largest size up to the one given at which they fit."""
    while len(lines := wrap(text, room[0], size_mm, "bold")) * size_mm * 1.1 > room[1] and size_mm > 4:
        size_mm -= 1
    return lines, size_mm


def _plate(px_per_mm: float, size: Vec2, rim: Ink) -> Canvas:
    canvas = Canvas(px_per_mm, *size, supersampling=2)
    canvas.box((0, 0), size, 8, PLATE, rim, 1.1)
    return canvas
