"""The players' hands as the vision node reports them, for a viewer who has a screen and no table."""

from math import dist, radians

from overhand_messages.hands import Hand, Hands, Shape
from overhand_messages.units import Vec2
from overhand_nodes.projector.art import hands as art
from overhand_nodes.projector.art import signs
from overhand_nodes.projector.layout import Layout
from overhand_nodes.projector.sprites import Pose, Sprite, Stroke, tint

SHAPE_BY_FINGERS: list[Shape] = ["fist", "point", "vee", "other", "open", "open"]
#: A drawn hand stays put until the seen one has gone this far, so that sensor noise draws nothing.
SLACK_MM, SLACK_RAD = 4.0, 0.09
BEYOND_FELT_MM = 40.0
SHAPE_DELAY_S, RIPPLE_S = 0.05, 0.4


class Ghost:
    def __init__(self, hand: Hand, angle: float) -> None:
        self.position_mm, self.angle, self.shape = hand.position_mm, angle, _shape(hand)
        self.is_left, self._agreed_s = False, 0.0

    def follow(self, hand: Hand, angle: float, time_s: float) -> None:
        if dist(hand.position_mm, self.position_mm) > SLACK_MM:
            self.position_mm = hand.position_mm
        if abs(angle - self.angle) > SLACK_RAD:
            self.angle += (angle - self.angle) / 2
        if _shape(hand) == self.shape or time_s - self._agreed_s > SHAPE_DELAY_S:
            self.shape, self._agreed_s = _shape(hand), time_s
        if hand.side:
            self.is_left = hand.side == "left"

    def strokes(self) -> list[Stroke]:
        x, y, height_mm = self.position_mm
        height_mm = min(max(height_mm - 25, 0), 400)
        pose = Pose(x, y, self.angle, 0.92 + height_mm / 1600).at(0, -art.GHOST_CENTRE_MM)
        fallen, flip = pose.shifted(2 + height_mm * 0.09, -3 - height_mm * 0.13), -1.0 if self.is_left else 1.0
        return [
            Sprite((art.ghost_shadow, self.shape), fallen.at(0, 0, 0, 3), tint(opacity=0.34), flip),
            Sprite((art.ghost, self.shape), pose, tint(opacity=0.72), flip),
        ]


class Ghosts:
    def __init__(self) -> None:
        self._ghosts: dict[int, Ghost] = {}
        self._ripples: list[tuple[Pose, float]] = []

    def see(self, layout: Layout, seen: Hands, time_s: float) -> None:
        ghosts = {}
        seen_hands = [hand for hand in seen.hands if _is_near_table(layout, hand.position_mm[:2])]
        touches = [
            touch for touch in seen.touches if touch.phase == "down" and _is_near_table(layout, touch.position_mm)
        ]
        for hand in seen_hands:
            angle = _angle(layout, hand)
            ghosts[hand.id] = ghost = self._ghosts.get(hand.id) or Ghost(hand, angle)
            ghost.follow(hand, angle, time_s)
        self._ghosts = ghosts
        self._ripples = [(pose, at_s) for pose, at_s in self._ripples if time_s - at_s < RIPPLE_S]
        self._ripples += [(Pose(*touch.position_mm), time_s) for touch in touches]

    def strokes(self, time_s: float) -> list[Stroke]:
        strokes: list[Stroke] = [
            Sprite((signs.ring, 26.0, 3.0), pose.at(0, 0, 0, 0.4 + age), tint(opacity=1 - age))
            for pose, at_s in self._ripples
            if 0 <= (age := (time_s - at_s) / RIPPLE_S) < 1
        ]
        return strokes + [stroke for ghost in self._ghosts.values() for stroke in ghost.strokes()]


def _is_near_table(layout: Layout, point_mm: Vec2) -> bool:
    return bool((layout.felt_sides @ (*point_mm, 1)).min() > -BEYOND_FELT_MM)


def _shape(hand: Hand) -> Shape:
    return SHAPE_BY_FINGERS[min(max(hand.fingers, 0), 5)] if hand.shape in (None, "other") else hand.shape


def _angle(layout: Layout, hand: Hand) -> float:
    if hand.heading_deg is not None:
        return -radians((hand.heading_deg + 180) % 360 - 180)
    return layout.seats[hand.seat].arm_angle(hand.position_mm[:2]) if hand.seat in layout.seats else 0.0
