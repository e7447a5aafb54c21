"""The space over a seat that stands for the glove's working volume, when a bare hand plays the glove."""

from overhand_messages.units import Vec3

#: Half its size: across, ahead and up.
REACH_MM = (220.0, 220.0, 130.0)
#: The palm's height at its floor.
LOWEST_MM = 40.0


def cursor_of(palm_mm: Vec3, reach_mm: Vec3 = REACH_MM, lowest_mm: float = LOWEST_MM) -> Vec3:
    """For a palm that is to the right of the seat's centre, ahead of it, and over the table."""
    return palm_mm[0] / reach_mm[0], (palm_mm[2] - lowest_mm) / reach_mm[2] - 1, palm_mm[1] / reach_mm[1]


def palm_mm(cursor: Vec3) -> Vec3:
    """The inverse of `cursor_of`."""
    return cursor[0] * REACH_MM[0], cursor[2] * REACH_MM[1], (cursor[1] + 1) * REACH_MM[2] + LOWEST_MM
