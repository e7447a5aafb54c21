"""Things travel to wherever the game now has them. A new move replaces the one under way."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from math import cos, dist, pi, sin

from msgspec import Struct, structs

from overhand_nodes.projector.art.canvas import Art
from overhand_nodes.projector.sprites import Pose, Sprite, Stroke, tint

FADE_S = 0.16
SHORTEST_S, SPEED_MM_S = 0.22, 1900.0
#: A thing that goes farther than this leaves the felt on its way.
FLIGHT_MM = 150.0


class Level(IntEnum):
    FELT = 0
    PIECES = 1
    LABELS = 2
    AIR = 3


class Thing(Struct, frozen=True):
    art: Art
    pose: Pose
    level: Level = Level.PIECES
    shadow: Art | None = None
    back: Art | None = None  # a card comes and goes face down
    source: Pose | None = None  # where it comes from; without one, it fades in
    drain: Pose | None = None  # where it goes once the game has no more use for it; without one, it fades out
    delay_s: float = 0.0
    is_gone: bool = False  # it vanishes on reaching its pose


@dataclass
class _Move:
    thing: Thing
    start: Pose
    start_s: float
    is_arrival: bool = False
    shown_s: float = -1e9
    at_rest: list[Stroke] | None = None

    def __post_init__(self) -> None:
        self.length_mm = dist(self.start.point, self.thing.pose.point)
        self.duration_s = SHORTEST_S + self.length_mm / SPEED_MM_S if self.length_mm else FADE_S

    def share(self, time_s: float) -> float:
        return min(max((time_s - self.start_s) / self.duration_s, 0.0), 1.0)

    def pose(self, share: float) -> Pose:
        a, b = self.start, self.thing.pose
        if share == 1:
            return b
        eased = 1 - (1 - share) ** 3 * (1 + 2 * share)  # a quick start and a long glide
        angle = a.angle + ((b.angle - a.angle + pi) % (2 * pi) - pi) * eased
        return Pose(a.x + (b.x - a.x) * eased, a.y + (b.y - a.y) * eased, angle, a.scale + (b.scale - a.scale) * eased)


class Stage:
    def __init__(self) -> None:
        self._moves: dict[Hashable, _Move] = {}

    def set(self, things: Mapping[Hashable, Thing], time_s: float, at_once: bool = False) -> None:
        """Say what should now be on the table. Within a level, later things lie on earlier ones."""
        leaving = {
            key: structs.replace(move.thing, pose=move.thing.drain or move.thing.pose, is_gone=True)
            for key, move in self._moves.items()
            if key not in things and not (move.thing.is_gone and move.share(time_s) == 1)
        }
        moves = {}
        for key, thing in {**leaving, **things}.items():
            move = self._moves.get(key)
            if at_once or (move is None and thing.is_gone):
                move = _Move(thing, thing.pose, -1e9)
            elif move is None or (move.thing.is_gone and not thing.is_gone):
                start_s = time_s + thing.delay_s
                move = _Move(thing, thing.source or thing.pose, start_s, is_arrival=True, shown_s=start_s)
            elif move.thing.is_gone and move.share(time_s) == 1:
                pass
            elif (thing.pose, thing.is_gone) != (move.thing.pose, move.thing.is_gone):
                share = move.share(time_s)
                delay_s = thing.delay_s if thing.is_gone and thing.pose != move.thing.pose else 0
                move = _Move(thing, move.pose(share), time_s + delay_s)
            elif thing != move.thing:
                move.thing, move.at_rest = thing, None
            moves[key] = move
        self._moves = moves

    def is_moving(self, time_s: float) -> bool:
        return any(move.share(time_s) < 1 for move in self._moves.values())

    def strokes(self, time_s: float) -> dict[Level, list[Stroke]]:
        levels: dict[Level, list[Stroke]] = {level: [] for level in Level}
        for move in self._moves.values():
            share = 1.0 if move.at_rest is not None else move.share(time_s)
            if share == 1:
                if move.at_rest is None:
                    move.at_rest = [] if move.thing.is_gone else _strokes(move, 1)
                levels[move.thing.level] += move.at_rest
            elif time_s >= move.shown_s:
                is_flying = move.length_mm > FLIGHT_MM and share > 0 and move.thing.level is Level.PIECES
                levels[Level.AIR if is_flying else move.thing.level] += _strokes(move, share)
        return levels


def _strokes(move: _Move, share: float) -> list[Stroke]:
    thing, pose = move.thing, move.pose(share)
    art, stretch, opacity = thing.art, 1.0, 1.0
    lift = sin(pi * share) if move.length_mm > FLIGHT_MM and share < 1 else 0.0
    if thing.back and (move.is_arrival or thing.is_gone):
        turned = cos(pi * min(max((share - 0.2) / 0.6, 0), 1))
        stretch = max(abs(turned), 0.04)
        art = thing.back if (turned > 0) == move.is_arrival else art
    elif thing.is_gone:
        opacity = min((1 - share) * (5 if move.length_mm else 1), 1)
    elif move.is_arrival and not thing.source:
        opacity = share
    raised = pose.at(0, 0, 0, 1 + 0.14 * lift)
    strokes: list[Stroke] = [Sprite(art, raised, tint(opacity=opacity), stretch)]
    if thing.shadow:
        fall_mm = (1.5 + 16 * lift) * pose.scale
        shade = tint(opacity=opacity * (0.55 - 0.25 * lift))
        strokes.insert(0, Sprite(thing.shadow, pose.shifted(fall_mm * 0.6, -fall_mm), shade, stretch))
    return strokes
