"""What is printed on the felt, and the dealer's furniture that stands on it."""

from math import degrees, hypot

import numpy as np

from overhand_messages.game import Rules
from overhand_nodes.projector import sizes, wording
from overhand_nodes.projector.art import furniture, signs
from overhand_nodes.projector.art.canvas import GOLD, IVORY, shadow, text_width_mm
from overhand_nodes.projector.fans import ROW_STEP_MM
from overhand_nodes.projector.layout import STAKES_AHEAD_MM, Layout
from overhand_nodes.projector.sprites import Arc, Pose, Sprite, Stroke, Tint, tint
from overhand_nodes.rendering.text import Face

#: The printed arcs' centre lies this far behind the dealer's cards.
ARC_CENTRE_MM = 330.0


def printing(layout: Layout, rules: Rules) -> list[Stroke]:
    strokes = _rules(layout, rules)
    for seat in layout.seats.values():
        strokes.append(Sprite((signs.ring, sizes.SPOT_MM, 1.8), seat.pose.at(0, STAKES_AHEAD_MM), tint(GOLD, 0.8)))
        strokes.append(
            Sprite((signs.lettering, str(seat.number), 24, "slab"), seat.pose.at(0, STAKES_AHEAD_MM), tint(GOLD, 0.6))
        )
    if layout.emblem:
        strokes.append(Sprite((furniture.emblem,), layout.emblem.pose, tint(opacity=0.55)))
    for place, art in (
        (layout.rack, (furniture.rack,)),
        (layout.discards, (furniture.discard_tray,)),
        (layout.placard, (furniture.placard, wording.limits(rules), wording.payout(rules))),
        (layout.shoe, None),
    ):
        if place:
            strokes.append(Sprite((shadow, place.size, 8.0, 4.0), place.pose.shifted(3, -5), tint(opacity=0.6)))
            strokes += [Sprite(art, place.pose)] if art else []
    return strokes


def _rules(layout: Layout, rules: Rules) -> list[Stroke]:
    """As many lines as fit between the dealer's score and the players' cards."""
    centre = layout.dealer_cards.pose.at(0, ARC_CENTRE_MM)
    inner_mm = hypot(90, ARC_CENTRE_MM + 82)
    nearest = [
        part.distance_mm(centre.point)[0] for seat in layout.seats.values() for part in (seat.cards, seat.stakes)
    ]
    room_mm = min(nearest, default=1e3) / layout.scale - inner_mm
    if room_mm < 36 and not layout.placard:  # a second row of cards may cover it, but the payout must stand somewhere
        room_mm = min(room_mm + ROW_STEP_MM[1], 36)
    pays, draws, others = wording.printed_rules(rules)
    strokes: list[Stroke] = []
    radius_mm = inner_mm + max(min(room_mm - 104, 30), 0) / 2
    if room_mm >= 36:
        strokes += _curved(pays, centre, radius_mm + 19, 29, "slab", tint(GOLD, 0.95), 2.5)
    if room_mm >= 64:
        strokes += _curved(draws, centre, radius_mm + 50, 18, "bold", tint(IVORY, 0.8), 0.8)
    if room_mm >= 100:
        half_deg = degrees(205 / radius_mm)
        for line_mm in (radius_mm + 69, radius_mm + 97):
            strokes.append(Arc(centre, line_mm, 1.8, 180 - half_deg, 180 + half_deg, tint(GOLD, 0.7)))
        strokes += _curved(others, centre, radius_mm + 83, 16, "bold", tint(GOLD, 0.8), 5)
    return strokes


def _curved(
    text: str, centre: Pose, radius_mm: float, size_mm: float, face: Face, ink: Tint, space_mm: float
) -> list[Stroke]:
    widths = np.array([text_width_mm(letter, size_mm, face) + space_mm for letter in text])
    turns = (widths.cumsum() - widths / 2 - widths.sum() / 2) / radius_mm
    return [
        Sprite((signs.lettering, letter, size_mm, face), centre.at(0, 0, turn).at(0, -radius_mm), ink)
        for letter, turn in zip(text, turns.tolist(), strict=True)
    ]
