"""What stands on the dealer's side."""

from overhand_nodes.projector.art import cards
from overhand_nodes.projector.art.canvas import CLEAR, GOLD, IVORY, Canvas, mirrored, rounded
from overhand_nodes.projector.art.chips import COLOURS, shaded
from overhand_nodes.projector.art.suits import OUTLINES, pip
from overhand_nodes.projector.sizes import CHIP_MM, DISCARDS_MM, EMBLEM_MM, PLACARD_MM, RACK_MM, SHOE_MM

LACQUER, HOLLOW, GLEAM, BRASS = (36, 30, 32), (12, 11, 13), (96, 88, 90), (176, 140, 66)
SHOE_STEPS = 13


def shoe(px_per_mm: float, filled_steps: int) -> Canvas:
    """Cards stand on edge behind a sloping face, from which the next one is drawn."""
    width, length = SHOE_MM
    canvas = Canvas(px_per_mm, width, length)
    canvas.box((0, 0), SHOE_MM, 9, LACQUER, GLEAM, 1)
    canvas.box((0, -31), (width - 12, 78), 3, HOLLOW)
    for step in range(filled_steps * 2):
        canvas.box((0, 5 - step * 2.1), (88, 1.7), 0, shaded(IVORY, 0.95 - 0.12 * (step % 2)))
    wedge_y = -1.6 - filled_steps * 4.2
    canvas.box((0, wedge_y), (88, 14), 2, (70, 62, 64), GLEAM)
    canvas.box((0, wedge_y), (56, 5), 2.5, BRASS)
    if filled_steps:
        card = cards.back(px_per_mm)
        card.image = card.image.rotate(90, expand=True)
        canvas.add(card, (0, 40))
    cheek = [(0, 24), (16, 24), (24, 44), (26, 60), (26, 60), (26, 60), (47, 60), (47, 60), (47, 60)]
    canvas.polygon(rounded(mirrored([*cheek, (47, 7), (47, 7), (47, 7)])), (52, 44, 47), BRASS, 0.8)
    return canvas


def discard_tray(px_per_mm: float) -> Canvas:
    canvas = Canvas(px_per_mm, *DISCARDS_MM)
    canvas.box((0, 0), DISCARDS_MM, 7, LACQUER, GLEAM, 1)
    canvas.box((0, 0), (DISCARDS_MM[0] - 10, DISCARDS_MM[1] - 10), 4, (6, 30, 22), BRASS, 0.7)
    canvas.box((0, DISCARDS_MM[1] / 2 - 2), (36, 8), 0, CLEAR)
    return canvas


def rack(px_per_mm: float) -> Canvas:
    """The house's chips, lying on edge in their grooves."""
    canvas = Canvas(px_per_mm, *RACK_MM)
    canvas.box((0, 0), RACK_MM, 6, LACQUER, BRASS, 1)
    for groove, (value, count) in enumerate(((1, 11), (5, 14), (25, 13), (100, 14), (500, 9), (25, 14), (5, 12))):
        x, (clay, spots) = (groove - 3) * 40.2, COLOURS[value]
        canvas.box((x, 0), (CHIP_MM - 1, 49), 2, HOLLOW)
        for place in range(count):
            y = 22.3 - place * 3.4
            for width, light in ((37, 0.55), (31, 0.8), (19, 1.05)):
                canvas.box((x, y), (width, 2.6), 0, shaded(clay, light))
            shift = (place * 7 + groove * 3) % 11 - 5
            for spot in (shift - 9, shift + 9):
                canvas.box((x + spot, y), (5, 2.6), 0, shaded(spots, 1 - abs(spot) / 45))
    return canvas


def emblem(px_per_mm: float) -> Canvas:
    canvas = Canvas(px_per_mm, *EMBLEM_MM)
    canvas.text("overhand", (0, -12), 34, GOLD, "slab", EMBLEM_MM[0])
    for place, suit in enumerate(OUTLINES):
        pip(canvas, suit, (place * 20 - 30, 20), 13, GOLD)
    for side in (-1, 1):
        canvas.line([(46 * side, 20), (76 * side, 20)], GOLD, 1.2)
    return canvas


def placard(px_per_mm: float, limits: str, payout: str) -> Canvas:
    canvas = Canvas(px_per_mm, *PLACARD_MM)
    canvas.box((0, 0), PLACARD_MM, 6, LACQUER, GLEAM, 1)
    canvas.box((0, 0), (PLACARD_MM[0] - 8, PLACARD_MM[1] - 8), 3, (96, 18, 30), BRASS, 0.8)
    canvas.text("B E T S", (0, -22), 13, GOLD)
    canvas.text(limits, (0, -1), 24, IVORY, "slab", PLACARD_MM[0] - 20)
    canvas.text(payout, (0, 21), 14, GOLD, max_width_mm=PLACARD_MM[0] - 16)
    return canvas
