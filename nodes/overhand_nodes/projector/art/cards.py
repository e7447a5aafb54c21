"""Poker-sized cards, with the large indices that casinos use."""

from overhand_messages.game import Rank, Suit
from overhand_messages.units import Vec2
from overhand_nodes.projector.art.canvas import CLEAR, GOLD, IVORY, Canvas
from overhand_nodes.projector.art.courts import court
from overhand_nodes.projector.art.suits import pip, suit_ink
from overhand_nodes.projector.sizes import CARD_MM

CORNER_MM = 3.6
EDGE, FRAME, BACK, BACK_LINES = (150, 146, 136), (176, 150, 96), (140, 22, 38), (214, 130, 128)
INDEX_X_MM, PIP_MM, COLUMN_MM, ROW_MM = -22.4, 12.4, 8.2, 25.5

#: In columns and rows from the middle: the pips that repeat upside down, then those that appear once.
_CORNERS: list[Vec2] = [(-1, -1), (1, -1)]
PIPS: dict[str, tuple[list[Vec2], list[Vec2]]] = {
    "2": ([(0, -1)], []),
    "3": ([(0, -1)], [(0, 0)]),
    "4": (_CORNERS, []),
    "5": (_CORNERS, [(0, 0)]),
    "6": (_CORNERS, [(-1, 0), (1, 0)]),
    "7": (_CORNERS, [(-1, 0), (1, 0), (0, -0.5)]),
    "8": ([*_CORNERS, (0, -0.5)], [(-1, 0), (1, 0)]),
    "9": ([*_CORNERS, (-1, -0.4), (1, -0.4)], [(0, 0)]),
    "10": ([*_CORNERS, (-1, -0.3), (1, -0.3), (0, -0.65)], []),
}


def face(px_per_mm: float, rank: Rank, suit: Suit) -> Canvas:
    ink = Canvas(px_per_mm, *CARD_MM)
    if rank in ("J", "Q", "K"):
        ink.box((0, 0), (43, 80), 2, None, FRAME, 0.5)
        ink.box((-23, -27), (18.5, 32), 2, CLEAR)
        ink.box((23, 27), (18.5, 32), 2, CLEAR)
        court(ink, rank, suit)
    doubled, single = PIPS.get(rank, ([], []))
    size_mm = PIP_MM * (0.8 if rank in ("9", "10") else 1)
    for column, row in doubled:
        pip(ink, suit, (column * COLUMN_MM, row * ROW_MM), size_mm)
    _index(ink, rank, suit)
    ink.add_half_turn()
    for column, row in single:
        pip(ink, suit, (column * COLUMN_MM, row * ROW_MM), size_mm)
    if rank == "A":
        ink.disc((0, 0), 19, CLEAR, FRAME, 0.5)
        pip(ink, suit, (0, 0), 26)
    card = _blank(px_per_mm)
    card.add(ink)
    return card


def back(px_per_mm: float) -> Canvas:
    card = _blank(px_per_mm)
    card.box((0, 0), (56, 81), 2, BACK)
    for row in range(-6, 7):
        for column in range(-4, 5):
            if (row + column) % 2 == 0:
                x, y = column * 5.4, row * 5.6
                card.polygon([(x, y - 4.2), (x + 4, y), (x, y + 4.2), (x - 4, y)], BACK, BACK_LINES, 0.5)
    card.disc((0, 0), 13, BACK, GOLD, 1)
    pip(card, "spades", (0, 0), 14, GOLD)
    return card


def _blank(px_per_mm: float) -> Canvas:
    card = Canvas(px_per_mm, *CARD_MM)
    card.box((0, 0), CARD_MM, CORNER_MM, IVORY, EDGE, 0.4)
    return card


def _index(canvas: Canvas, rank: Rank, suit: Suit) -> None:
    if rank == "10":  # set tight, to be as tall as the others in the same narrow strip
        canvas.box((INDEX_X_MM - 5.4, -33.5), (2.7, 14), 0.3, suit_ink(suit))
        canvas.box((INDEX_X_MM + 2.3, -33.5), (9.4, 14.4), 4.5, None, suit_ink(suit), 2.6)
    else:
        canvas.text(rank, (INDEX_X_MM, -33.5), 20, suit_ink(suit), "slab", max_width_mm=14.5)
    pip(canvas, suit, (INDEX_X_MM, -18), 10.5)
