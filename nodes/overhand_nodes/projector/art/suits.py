"""The four pips."""

from overhand_messages.game import Suit
from overhand_messages.units import Vec2
from overhand_nodes.projector.art.canvas import BLACK, RED, Canvas, Ink, mirrored, rounded


def _ball(x: float, y: float) -> list[Vec2]:
    return rounded(
        [(x + dx, y + dy) for dx, dy in mirrored([(0.105, -0.25), (0.25, -0.105), (0.25, 0.105), (0.105, 0.25)])]
    )


_HEART = rounded(
    mirrored([(0, -0.24), (0, -0.24), (0.07, -0.5), (0.42, -0.52), (0.53, -0.12), (0.17, 0.22), (0, 0.5), (0, 0.5)])
)
_STEM = mirrored([(0.03, 0.0), (0.05, 0.28), (0.1, 0.42), (0.19, 0.5)])
#: Polygons one unit tall, about their middle.
OUTLINES: dict[Suit, list[list[Vec2]]] = {
    "hearts": [_HEART],
    "diamonds": [mirrored([(0, -0.53), (0.18, -0.245), (0.4, 0), (0.18, 0.245), (0, 0.53)])],
    "spades": [[(x * 0.94, -y * 0.84 - 0.1) for x, y in _HEART], _STEM],
    "clubs": [_ball(0, -0.27), _ball(-0.25, 0.1), _ball(0.25, 0.1), [(0, -0.2), (0.2, 0.1), (-0.2, 0.1)], _STEM],
}


def suit_ink(suit: Suit) -> Ink:
    return RED if suit in ("hearts", "diamonds") else BLACK


def pip(canvas: Canvas, suit: Suit, at: Vec2, height_mm: float, ink: Ink | None = None) -> None:
    for outline in OUTLINES[suit]:
        canvas.polygon([(at[0] + x * height_mm, at[1] + y * height_mm) for x, y in outline], ink or suit_ink(suit))
