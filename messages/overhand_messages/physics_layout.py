"""The sizes and places of the physics scene's things, which the simulation and the renderer share."""

from typing import Literal, NamedTuple

from overhand_messages.units import Vec2, Vec3


class Box(NamedTuple):
    centre_mm: Vec3
    size_mm: Vec3


TABLE = Box((0.0, 100.0, -20.0), (1100.0, 900.0, 40.0))

SQUARE_MM = 55.0
BOARD_TOP_MM = 15.0
BOARD = Box((0.0, 0.0, BOARD_TOP_MM / 2), (8 * SQUARE_MM + 40, 8 * SQUARE_MM + 40, BOARD_TOP_MM))

PieceKind = Literal["pawn", "rook", "knight", "bishop", "queen", "king"]


class PieceShape(NamedTuple):
    """A cone under a sphere. The piece's frame is at the middle of its foot, with z up."""

    height_mm: float
    foot_radius_mm: float
    neck_radius_mm: float  # the cone's, at the sphere's centre
    head_radius_mm: float


PIECE_SHAPES: dict[PieceKind, PieceShape] = {
    "pawn": PieceShape(52, 15, 5, 9.5),
    "rook": PieceShape(58, 17, 8, 12),
    "knight": PieceShape(64, 17, 7, 12),
    "bishop": PieceShape(68, 17, 5, 10.5),
    "queen": PieceShape(76, 18, 6, 11.5),
    "king": PieceShape(82, 18, 6, 11.5),
}


class Piece(NamedTuple):
    kind: PieceKind
    white: bool
    square: str  # where it starts, unturned


def square_mm(name: str) -> Vec2:
    """The centre of a square such as `e2`. White sits on the user's side."""
    return ("abcdefgh".index(name[0]) - 3.5) * SQUARE_MM, (int(name[1]) - 4.5) * SQUARE_MM


_BACK_RANK: tuple[PieceKind, ...] = ("rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook")
PIECES = tuple(
    Piece(kind if rank in (1, 8) else "pawn", rank <= 2, f"{file}{rank}")
    for rank in (1, 2, 7, 8)
    for file, kind in zip("abcdefgh", _BACK_RANK, strict=True)
)


class PianoKey(NamedTuple):
    """A box that hangs from a hinge along x. Pressing it turns it about +x, so that its near end dips."""

    note: int  # MIDI
    black: bool
    hinge_mm: Vec3
    box: Box  # at rest, in the scene's frame


KEY_PITCH_MM = 42.0
KEY_TRAVEL_DEG = 4.5
_HINGE_Y_MM, _KEY_TOP_MM = 470.0, 70.0


def _keys() -> tuple[PianoKey, ...]:
    """From middle C to the E a tenth above."""
    keys, whites = [], 0
    for note in range(60, 77):
        black = note % 12 in (1, 3, 6, 8, 10)
        x = (whites - (5 if black else 4.5)) * KEY_PITCH_MM
        size = (24.0, 95.0, 24.0) if black else (KEY_PITCH_MM - 2, 160.0, 14.0)
        top = _KEY_TOP_MM + 20 * black
        box = Box((x, _HINGE_Y_MM - size[1] / 2, top - size[2] / 2), size)
        keys.append(PianoKey(note, black, (x, _HINGE_Y_MM, box.centre_mm[2]), box))
        whites += not black
    return tuple(keys)


KEYS = _keys()
#: The key bed, the back and the two cheeks.
PIANO_CASE = (
    Box((0.0, 390.0, 21.0), (424.0, 170.0, 42.0)),
    Box((0.0, 500.0, 60.0), (464.0, 50.0, 120.0)),
    Box((-222.0, 390.0, 42.0), (20.0, 170.0, 84.0)),
    Box((222.0, 390.0, 42.0), (20.0, 170.0, 84.0)),
)


class Bone(NamedTuple):
    """A capsule from its frame's origin, which is its joint, to `length_mm` along its y. The nail faces its z."""

    name: str
    parent: str  # a bone, or "palm"
    joint_mm: Vec3  # in the parent's frame
    length_mm: float
    radius_mm: float
    splay_deg: float = 0.0  # in the flat hand, its turn about the parent's z


#: A right hand. The palm's frame is at its centre: x to the right, y toward the fingers, z out of the back of the hand.
PALM = Box((0.0, 0.0, 0.0), (82.0, 92.0, 24.0))


def _digit(
    name: str, knuckle_mm: Vec3, lengths_mm: tuple[float, ...], radius_mm: float, splay_deg: float
) -> list[Bone]:
    bones = [Bone(f"{name}1", "palm", knuckle_mm, lengths_mm[0], radius_mm, splay_deg)]
    for number, length_mm in enumerate(lengths_mm[1:], 2):
        last = bones[-1]
        bones.append(Bone(f"{name}{number}", last.name, (0.0, last.length_mm, 0.0), length_mm, last.radius_mm - 0.75))
    return bones


BONES = (
    *_digit("thumb", (-34.0, -18.0, -8.0), (58.0, 36.0), 11.0, 45.0),
    *_digit("index", (-30.0, 46.0, 0.0), (42.0, 25.0, 17.0), 9.5, 4.0),
    *_digit("middle", (-9.5, 48.0, 0.0), (46.0, 28.0, 18.0), 9.5, 0.0),
    *_digit("ring", (11.0, 45.0, 0.0), (43.0, 26.0, 17.0), 9.0, -4.0),
    *_digit("little", (31.0, 40.0, 0.0), (34.0, 20.0, 15.0), 8.25, -10.0),
)
