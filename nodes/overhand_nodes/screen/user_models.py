"""A folder of the user's models, as chess pieces and as ornaments for the table."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from overhand.errors import UserError
from overhand_messages.physics_layout import BOARD, PIECE_SHAPES, PieceKind
from overhand_nodes.rendering3d.models import SUFFIXES, load_model
from overhand_nodes.rendering3d.transforms import translation
from overhand_nodes.rendering3d.world import Thing

ORNAMENT_MM = 140.0
_BESIDE_MM = BOARD.size_mm[0] / 2 + 130
_PLACES_MM = [(side * _BESIDE_MM, y, 0.0) for y in (200.0, -20.0) for side in (-1, 1)]


@dataclass
class UserModels:
    #: By kind and by whether it is white. None there stands for both sides, and takes their colours.
    pieces: dict[tuple[PieceKind, bool | None], list[Thing]] = field(default_factory=dict)
    ornaments: list[Thing] = field(default_factory=list)


def load_models(folder: Path) -> UserModels:
    paths = [p for p in sorted(folder.glob("*")) if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    if not paths:
        raise UserError(f"`models` must be a folder of {', '.join(SUFFIXES)} files, and {folder} is not")
    models, places = UserModels(), list(_PLACES_MM)
    for path in paths:
        words = set(re.split(r"[-_ ]+", path.stem.lower()))
        is_white = True if "white" in words else False if "black" in words else None
        if kind := next((kind for kind in PIECE_SHAPES if words - {"white", "black"} == {kind}), None):
            models.pieces[kind, is_white] = load_model(path, PIECE_SHAPES[kind].height_mm)
        elif places:
            place = translation(places.pop(0))
            models.ornaments += [replace(part, transform=place) for part in load_model(path, ORNAMENT_MM)]
        else:
            raise UserError(f"the table has room for {len(_PLACES_MM)} ornaments, and {path} would be one more")
    return models
