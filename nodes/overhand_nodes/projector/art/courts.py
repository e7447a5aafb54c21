"""The upper halves of the jack, queen and king."""

from overhand_messages.game import Rank, Suit
from overhand_nodes.projector.art.canvas import BLACK, BLUE, IVORY, RED, Canvas, Ink, mirrored, rounded
from overhand_nodes.projector.art.suits import pip

SKIN, BLUSH, OCHRE, STEEL = (252, 222, 190), (240, 160, 140), (236, 178, 48), (190, 202, 216)
SILVER_HAIR, CHESTNUT, GREEN = (226, 226, 232), (128, 70, 36), (22, 112, 84)
#: A robe and its lining.
COSTUMES: dict[Suit, tuple[Ink, Ink]] = {
    "hearts": (RED, BLUE),
    "diamonds": ((214, 72, 30), GREEN),
    "clubs": (GREEN, RED),
    "spades": (BLUE, RED),
}


def court(canvas: Canvas, rank: Rank, suit: Suit) -> None:
    robe, lining = COSTUMES[suit]
    {"J": _jack, "Q": _queen, "K": _king}[rank](canvas, robe, lining)
    canvas.box((0, 0), (42, 3), 0, OCHRE, BLACK)
    for x in (7.5, 12, 16.5):
        canvas.disc((x, 0), 0.7, lining)
        canvas.disc((-x, 0), 0.7, lining)
    canvas.disc((0, -5.2), 3.9, IVORY, BLACK)
    pip(canvas, suit, (0, -5.2), 5)


def _king(canvas: Canvas, robe: Ink, lining: Ink) -> None:
    hair = rounded(mirrored([(6, -31), (9, -26), (8.5, -20), (11.5, -16), (7, -14)]))
    _body(canvas, robe, lining)
    canvas.polygon(mirrored([(6, -17), (15, -14), (12, -9), (5, -10)]), IVORY, BLACK)
    for x, y in ((8.5, -12), (11.5, -12.5), (-8.5, -12), (-11.5, -12.5)):
        canvas.line([(x, y - 0.5), (x, y + 0.5)], BLACK, 0.7)
    canvas.polygon(hair, SILVER_HAIR, BLACK)
    _face(canvas)
    beard = mirrored([(0, -18), (4, -19.5), (6.4, -23), (6.6, -16), (3, -11.5), (0, -9), (0, -9)])
    canvas.polygon(rounded(beard), SILVER_HAIR, BLACK)
    for side in (-1, 1):
        moustache = [(0, -21.4), (2.6 * side, -21.6), (5.6 * side, -18.6), (5.6 * side, -18.6), (0.6 * side, -19.4)]
        canvas.polygon(rounded(moustache), SILVER_HAIR, BLACK)
        canvas.line([(2 * side, -16.5), (1.3 * side, -13)], (130, 130, 140), 0.35)
    canvas.polygon(rounded(mirrored([(5, -37.5), (8, -33), (6, -30)])), lining)
    _crown(canvas, [(0, -38.6), (2.4, -33.4), (4.8, -37.4), (6.2, -33), (9.4, -36.6), (7.4, -29)], robe)
    canvas.polygon([(16.5, -38), (18.1, -34.5), (18.1, -15), (14.9, -15), (14.9, -34.5)], STEEL, BLACK)
    canvas.line([(16.5, -34), (16.5, -16)], (110, 124, 146), 0.35)
    canvas.box((16.5, -14.6), (8, 1.9), 0.9, OCHRE, BLACK)
    _fist(canvas)


def _queen(canvas: Canvas, robe: Ink, lining: Ink) -> None:
    canvas.polygon(rounded(mirrored([(6, -33), (10, -27), (9, -20), (13, -13), (6, -10)])), OCHRE, BLACK)
    _body(canvas, robe, lining)
    canvas.polygon(rounded(mirrored([(2.4, -20), (2.6, -16), (8.5, -14.6), (4, -9.4)])), SKIN, BLACK)
    for x, y in mirrored([(0.9, -12.2), (2.5, -12.8), (3.8, -14)]):
        canvas.disc((x, y), 0.8, IVORY, BLACK, 0.2)
    _face(canvas)
    for side in (-1, 1):
        lock = [(0, -31), (0, -29), (3.6 * side, -27.6), (6 * side, -23), (8.4 * side, -25), (7 * side, -31)]
        canvas.polygon(rounded(lock), OCHRE, BLACK)
        canvas.disc((6.3 * side, -20.4), 0.9, lining)
    canvas.polygon(rounded(mirrored([(0, -19.6), (0.9, -20.1), (2.3, -19.2), (0.9, -18)])), RED)
    _crown(canvas, [(0, -38.2), (2, -34), (4, -36.6), (5, -33.4), (7.8, -35), (6.2, -30.2)], robe)
    canvas.line([(16.5, -10), (16.2, -24)], GREEN, 0.9)
    canvas.polygon(rounded([(16.3, -16), (17.5, -21), (20.5, -22), (20.5, -22), (19.5, -17.5)]), GREEN)
    for x, y in mirrored([(0.01, -2.5), (2.4, -0.8), (1.5, 2)]):
        canvas.disc((16.2 + x, -27 + y), 1.9, RED, BLACK, 0.25)
    canvas.disc((16.2, -27), 1.3, OCHRE, BLACK, 0.25)
    _fist(canvas)


def _jack(canvas: Canvas, robe: Ink, lining: Ink) -> None:
    _body(canvas, robe, lining)
    canvas.polygon(rounded(mirrored([(6, -32), (8.6, -27), (8, -21), (10.5, -17.5), (5, -16)])), CHESTNUT, BLACK)
    for x, y in mirrored([(7.4, -15), (4.8, -13.8), (1.7, -13.2)]):
        canvas.disc((x, y), 2.1, IVORY, BLACK, 0.3)
    _face(canvas)
    canvas.line([(-1.7, -19.4), (0, -18.9), (1.7, -19.4)], RED, 0.6)
    canvas.polygon(rounded([(2, -33), (4, -39), (13.5, -38.5), (13.5, -38.5), (9, -34)]), IVORY, BLACK)
    canvas.polygon(rounded([(-7, -29), (-12, -32), (-6, -37.4), (4, -36.4), (10, -32), (7, -29)]), robe, BLACK)
    canvas.box((0, -29.6), (14.6, 2.5), 1, OCHRE, BLACK)
    canvas.disc((4, -31.5), 1.5, lining, BLACK)
    canvas.line([(16.5, -4), (16.5, -30)], CHESTNUT, 1.2)
    canvas.polygon([(16.5, -38), (18.6, -31.5), (16.5, -28), (14.4, -31.5)], STEEL, BLACK)
    canvas.polygon([(17, -27), (20.6, -24.6), (17, -22)], lining, BLACK)
    _fist(canvas)


def _body(canvas: Canvas, robe: Ink, lining: Ink) -> None:
    canvas.polygon(mirrored([(5, -17), (13, -14.6), (18.5, -11), (21, -6), (21, 0)]), robe, BLACK)
    canvas.polygon(mirrored([(8, -15.8), (6, 0)]), lining, BLACK)
    for side in (-1, 1):
        canvas.polygon([(8 * side, -15.8), (10.6 * side, -15.2), (8.6 * side, 0), (6 * side, 0)], OCHRE, BLACK)
        for x, y in ((12.6, -4.4), (17.4, -4.4), (15, -8)):
            diamond = [(x, y - 1.6), (x + 1.2, y), (x, y + 1.6), (x - 1.2, y)]
            canvas.polygon([(x * side, y) for x, y in diamond], OCHRE)


def _face(canvas: Canvas) -> None:
    canvas.polygon(rounded(mirrored([(6, -31), (6.4, -23), (4.6, -17.6), (1.4, -15.6)])), SKIN, BLACK)
    for side in (-1, 1):
        canvas.disc((3.6 * side, -21.8), 1.15, BLUSH)
        canvas.line([(1.4 * side, -26.2), (2.8 * side, -26.7), (4.2 * side, -26.2)], CHESTNUT, 0.4)
        canvas.disc((2.7 * side, -24.7), 0.75, BLACK)
    canvas.line([(0.2, -24.4), (0.8, -21.8), (-0.3, -21.5)], CHESTNUT, 0.35)


def _crown(canvas: Canvas, right_half: list[tuple[float, float]], jewel: Ink) -> None:
    canvas.polygon(mirrored(right_half), OCHRE, BLACK)
    for x, y in mirrored(right_half[0:5:2]):
        canvas.disc((x, y), 0.95, IVORY, BLACK, 0.25)
    for x in (-4, 0, 4):
        canvas.disc((x, right_half[-1][1] - 1.9), 0.95, jewel)


def _fist(canvas: Canvas) -> None:
    canvas.box((16.5, -11), (4.8, 5), 1.8, SKIN, BLACK)
