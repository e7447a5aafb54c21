"""How a hand's cards and stakes are spread, so that every card's index can be read."""

from functools import lru_cache
from math import cos, radians, sin

from overhand_messages.units import Vec2
from overhand_nodes.projector.layout import CARDS_DEPTH_MM, STAKES_AHEAD_MM, STAKES_MM, SeatLayout
from overhand_nodes.projector.rectangles import Rectangle
from overhand_nodes.projector.sizes import CARD_MM, CHIP_MM
from overhand_nodes.projector.sprites import Pose

#: The least and the most of a card that the next one leaves bare, beside it and below it.
STEP_MM = (17.0, 30.0)
ROW_STEP_MM = (33.0, 37.0)
BETWEEN_HANDS_MM = 12.0


def hand_areas(seat: SeatLayout, count: int) -> list[Rectangle]:
    """A place for each of a seat's hands, from its right to its left, as they are played."""
    width_mm, depth_mm = seat.cards.size
    pitch_mm = (width_mm + BETWEEN_HANDS_MM) / max(count, 1)
    size = (pitch_mm - BETWEEN_HANDS_MM, CARDS_DEPTH_MM)
    ahead_mm = (CARDS_DEPTH_MM - depth_mm) / 2
    return [Rectangle(seat.cards.pose.at(((count - 1) / 2 - n) * pitch_mm, ahead_mm), size) for n in range(count)]


def fan(area: Rectangle, angles_deg: tuple[float, ...]) -> tuple[list[Pose], float]:
    """The cards' poses, against the area's near side, and how far beyond its middle they reach."""
    places, scale, height_mm = _best_fan(area.size, angles_deg)
    near_mm = -area.size[1] / 2
    poses = [
        area.pose.at(x * scale, near_mm + y * scale, radians(-angle), scale)
        for (x, y), angle in zip(places, angles_deg, strict=True)
    ]
    return poses, near_mm + height_mm * scale


def stacks(seat: SeatLayout, hand: int, hands: int, places: int) -> list[Pose]:
    """Room for a hand's stacks of chips, the first of them in the middle."""
    pitch_mm = (STAKES_MM[0] + BETWEEN_HANDS_MM) / hands
    if hands == 1:
        offsets, scale = [(n + 1) // 2 * (-1) ** n * (CHIP_MM + 11) for n in range(places)], 1.0
    else:
        offsets = [((places - 1) / 2 - n) * (CHIP_MM + 2) for n in range(places)]
        scale = min((pitch_mm - BETWEEN_HANDS_MM) / (places * (CHIP_MM + 2)), 1)
    middle_mm = ((hands - 1) / 2 - hand) * pitch_mm
    return [seat.pose.at(middle_mm + offset * scale, STAKES_AHEAD_MM - 1, 0, scale) for offset in offsets]


@lru_cache(maxsize=256)
def _best_fan(room: Vec2, angles_deg: tuple[float, ...]) -> tuple[list[Vec2], float, float]:
    """As few rows as keep the cards at their largest."""
    fans = [_rows(room, angles_deg, columns) for columns in range(len(angles_deg), 0, -1)]
    return max(fans, key=lambda fan: fan[1], default=([], 1.0, 0.0))


def _rows(room: Vec2, angles_deg: tuple[float, ...], columns: int) -> tuple[list[Vec2], float, float]:
    extents = [_extent(angle) for angle in angles_deg]
    rows = -(-len(extents) // columns)
    step = _share(room[0] - max(width for width, _ in extents), columns, STEP_MM)
    row_step = _share(room[1] - max(height for _, height in extents), rows, ROW_STEP_MM)
    # Each card's top left corner is on a grid, so that a turned card covers no more of an index than a straight one.
    # In the first row, a crosswise card is level with the others' middles.
    corners = [(n % columns * step, n // columns * row_step) for n in range(len(extents))]
    width = max(x + w for (x, _), (w, _) in zip(corners, extents, strict=True))
    height = max(CARD_MM[1], *(y + h for (_, y), (_, h) in zip(corners, extents, strict=True)))
    places = [
        (x + w / 2 - width / 2, height - y - max(h, CARD_MM[1] * (y == 0)) / 2)
        for (x, y), (w, h) in zip(corners, extents, strict=True)
    ]
    return places, round(min(room[0] / width, room[1] / height, 1), 6), height


def _share(spare_mm: float, count: int, limits: Vec2) -> float:
    return min(max(spare_mm / max(count - 1, 1), limits[0]), limits[1])


def _extent(angle_deg: float) -> Vec2:
    c, s = abs(cos(radians(angle_deg))), abs(sin(radians(angle_deg)))
    return c * CARD_MM[0] + s * CARD_MM[1], s * CARD_MM[0] + c * CARD_MM[1]
