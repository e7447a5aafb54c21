"""What never moves: the cloth, the rail, the printing and the dealer's furniture."""

from math import degrees, hypot

import cv2
import numpy as np

from overhand_calibration import polygons
from overhand_messages.game import Rules
from overhand_nodes.projector import sizes, wording
from overhand_nodes.projector.art import furniture, signs
from overhand_nodes.projector.art.canvas import GOLD, IVORY, shadow, text_width_mm
from overhand_nodes.projector.layout import STAKES_AHEAD_MM, Layout, corner_mm
from overhand_nodes.projector.sprites import Arc, Pose, Sprite, Stroke, Tint, tint
from overhand_nodes.projector.view import View
from overhand_nodes.rendering.images import Rgb
from overhand_nodes.rendering.text import Face

CLOTH = (16, 122, 76)
#: Colours by the distance in from the table's edge: padded leather, a brass line, and the rail's shadow on the cloth.
EDGE: list[tuple[float, tuple[float, ...]]] = [
    (0, (0, 0, 0)),
    (1.5, (36, 20, 14)),
    (7, (92, 54, 34)),
    (10.5, (122, 76, 50)),
    (15, (80, 45, 29)),
    (sizes.RAIL_MM - 3.6, (34, 18, 12)),
    (sizes.RAIL_MM - 2.6, (226, 184, 98)),
    (sizes.RAIL_MM - 1, (170, 128, 58)),
    (sizes.RAIL_MM, tuple(0.36 * channel for channel in CLOTH)),
    (sizes.RAIL_MM + 7, tuple(0.76 * channel for channel in CLOTH)),
    (sizes.RAIL_MM + 18, tuple(0.94 * channel for channel in CLOTH)),
    (60, CLOTH),
]
GRID_MM, LEVELS_PER_MM = 5.0, 4
#: The printed arcs' centre lies this far behind the dealer's cards.
ARC_CENTRE_MM = 330.0


def cloth(layout: Layout, view: View) -> Rgb:
    """The whole picture, black beyond the table so that a projector lights nothing else."""
    low, high = layout.area_mm.min(axis=0) - 4 * GRID_MM, layout.area_mm.max(axis=0) + 4 * GRID_MM
    x, y = np.meshgrid(*(np.arange(a, b, GRID_MM, dtype=np.float32) for a, b in zip(low, high, strict=True)))
    to_picture = view.matrix @ [[GRID_MM, 0, low[0]], [0, GRID_MM, low[1]], [0, 0, 1]]
    to_picture = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ to_picture

    depth = _depth_mm(layout, x, y) * np.float32(LEVELS_PER_MM / layout.scale)
    middle, half = (low + high) / 2, (high - low) / 2
    light = 1 - 0.26 * ((x - middle[0]) / half[0]) ** 2 - 0.2 * ((y - middle[1]) / half[1]) ** 2
    depth = cv2.warpPerspective(depth, to_picture, view.size)
    light = cv2.warpPerspective((light * 250).astype(np.uint8), to_picture, view.size)
    grain = np.random.default_rng(0).integers(0, 6, (128, 128), np.uint8)
    light = cv2.add(
        light, np.tile(grain, (view.size[1] // 128 + 1, view.size[0] // 128 + 1))[: view.size[1], : view.size[0]]
    )

    distances, colours = zip(*EDGE, strict=True)
    profile = [np.interp(np.arange(256) / LEVELS_PER_MM, distances, channel) for channel in np.transpose(colours)]
    levels = cv2.convertScaleAbs(np.maximum(depth, 0, out=depth))
    channels = [cv2.multiply(cv2.LUT(levels, colour.astype(np.uint8)), light, scale=1 / 255) for colour in profile]
    return np.asarray(cv2.merge(channels), np.uint8)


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


def _depth_mm(layout: Layout, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far in from the rounded edge each point lies, up to the corners' radius."""
    radius_mm = corner_mm(layout.area_mm)
    core = polygons.inset(layout.area_mm, radius_mm).astype(np.float32)
    squared = np.full_like(x, np.inf)
    for start, along in zip(core, np.roll(core, -1, axis=0) - core, strict=True):
        dx, dy = x - start[0], y - start[1]
        share = np.clip((dx * along[0] + dy * along[1]) / max(along @ along, 1e-6), 0, 1)
        squared = np.minimum(squared, (dx - share * along[0]) ** 2 + (dy - share * along[1]) ** 2)
    side = np.where(polygons.margin_mm(core, np.dstack([x, y])) > 0, 1, -1)
    return np.asarray(radius_mm + side * np.sqrt(squared), np.float32)


def _rules(layout: Layout, rules: Rules) -> list[Stroke]:
    """As many lines as fit between the dealer's score and the players' cards."""
    centre = layout.dealer_cards.pose.at(0, ARC_CENTRE_MM)
    inner_mm = hypot(90, ARC_CENTRE_MM + 82)
    nearest = [
        part.distance_mm(centre.point)[0] for seat in layout.seats.values() for part in (seat.cards, seat.stakes)
    ]
    room_mm = min(nearest, default=1e3) / layout.scale - inner_mm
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
