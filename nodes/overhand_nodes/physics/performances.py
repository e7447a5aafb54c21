"""Scripts in which the simulated glove plays chess and the piano."""

from overhand_messages.glove import Bends
from overhand_messages.physics_layout import BOARD_TOP_MM, KEYS, PIECE_SHAPES, PieceKind, square_mm
from overhand_messages.units import Vec3
from overhand_nodes.glove.quaternions import IDENTITY, rotate
from overhand_nodes.glove.script import MIDDLE, RELAXED, Step, press, wait
from overhand_nodes.physics.reach import aim_palm, cursor_at
from overhand_nodes.physics.skeleton import PINCH_OPEN, PINCH_SHUT, index_tip_mm

OPEN_PINCH: Bends = (PINCH_OPEN, PINCH_OPEN, 8, 5, 5)
SHUT_PINCH: Bends = (PINCH_SHUT, PINCH_SHUT, 11, 6, 5)
_STRIKING: Bends = (10, 30, 6, 4, 4)
_CARRY_MM = 165.0  # the pinch's height, with a king's foot clear of another's head
_ODE_TO_JOY = (64, 64, 65, 67, 67, 65, 64, 62, 60, 60, 62, 64, 64, 62, 62)


def _over(square: str, error_mm: Vec3, height_mm: float) -> Vec3:
    x, y = square_mm(square)
    return cursor_at((x + error_mm[0], y + error_mm[1], height_mm + error_mm[2]))


def carry(kind: PieceKind, start: str, end: str, errors_mm: tuple[Vec3, Vec3] = ((0, 0, 0), (0, 0, 0))) -> list[Step]:
    """Pinch a piece by its head, and set it down on another square. The hand stays above that."""
    head_mm = BOARD_TOP_MM + PIECE_SHAPES[kind].height_mm - PIECE_SHAPES[kind].head_radius_mm
    steps = []
    for square, error_mm, before, after in (
        (start, errors_mm[0], OPEN_PINCH, SHUT_PINCH),
        (end, errors_mm[1], SHUT_PINCH, OPEN_PINCH),
    ):
        above, down = _over(square, error_mm, _CARRY_MM), _over(square, error_mm, head_mm)
        steps += [Step(1.0, above, before), Step(0.2), Step(0.8, down), Step(0.1), Step(0.5, bends=after), Step(0.1)]
        steps.append(Step(0.6, above))
    return steps


def strike(note: int) -> list[Step]:
    """Press a key with the index finger, and lift it again."""
    key = next(key for key in KEYS if key.note == note)
    (x, y, z), (_, length, thickness) = key.box
    palm = aim_palm((0.0, 0.0, 0.0), IDENTITY, "off", "right")
    tip = [a + b for a, b in zip(palm.position_mm, rotate(palm.orientation, index_tip_mm(_STRIKING)), strict=True)]
    x, y, top = x - tip[0], y - length / 2 + 25 - tip[1], z + thickness / 2 - tip[2]
    above, down = cursor_at((x, y, top + 45)), cursor_at((x, y, top - 8))
    return [Step(0.3, above, _STRIKING), Step(0.05), Step(0.22, down), Step(0.08), Step(0.2, above)]


def _withdraw() -> list[Step]:
    return [Step(0.9, (MIDDLE[0], 0.15, MIDDLE[2])), Step(0.3, bends=RELAXED)]


def chess_move() -> list[Step]:
    """The king's pawn, two squares."""
    return [*carry("pawn", "e2", "e4"), *_withdraw()]


def melody(notes: tuple[int, ...]) -> list[Step]:
    first = strike(notes[0])[0]
    assert first.cursor
    high = (first.cursor[0], 0.15, first.cursor[2])
    return [
        Step(1.0, high, _STRIKING),
        *(step for note in notes for step in strike(note)),
        Step(0.3, shift=(0, 0.4, 0)),
    ]


def tune() -> list[Step]:
    """The opening of Beethoven's Ode to Joy."""
    return [*melody(_ODE_TO_JOY), *_withdraw()]


def recital() -> list[Step]:
    """Both, and then the scene is reset."""
    return [*wait(0.5), *chess_move(), *tune(), *wait(1.0), *press("b")]
