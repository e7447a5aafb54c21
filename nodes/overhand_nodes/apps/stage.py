"""Animation. An application says where each item belongs, and the stage glides it there."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from msgspec.structs import replace

from overhand_messages.scene import Item

GLIDE_S = 0.45


@dataclass
class _Actor:
    item: Item  # where it belongs
    offstage: Item | None
    glide_s: float
    values: list[float]
    speeds: list[float]
    is_placed: bool = True


class Stage:
    def __init__(self) -> None:
        self._actors: dict[Hashable, _Actor] = {}

    def place(self, key: Hashable, item: Item, offstage: Item | None = None, glide_s: float = GLIDE_S) -> None:
        """Call it for each frame. A new item enters from `offstage`, and returns there once it is no longer placed."""
        old = self._actors.pop(key, None)
        values = old.values if old else _numbers(offstage or item)
        self._actors[key] = _Actor(item, offstage, glide_s, values, old.speeds if old else [0.0] * len(values))

    def advance(self, seconds: float) -> list[Item]:
        """The items as they are now, in the order placed."""
        items = []
        for key, actor in list(self._actors.items()):
            goal = actor.item if actor.is_placed else actor.offstage
            has_arrived = goal is None or _glide(actor, _numbers(goal), seconds)
            if has_arrived and not actor.is_placed:
                del self._actors[key]
            else:
                items.append(actor.item if has_arrived else _with_numbers(actor.item, actor.values))
            actor.is_placed = False
        return items


def _glide(actor: _Actor, goals: list[float], seconds: float) -> bool:
    """A critically damped spring, which covers 98% of the way in `glide_s`."""
    if actor.values == goals:
        return True
    rate = 6 / actor.glide_s
    decay, has_arrived = math.exp(-rate * seconds), True
    for index, goal in enumerate(goals):
        gap = actor.values[index] - goal
        drive = (actor.speeds[index] + rate * gap) * seconds
        actor.values[index] = goal + (gap + drive) * decay
        actor.speeds[index] = (actor.speeds[index] - rate * drive) * decay
        has_arrived &= abs(gap) < (0.2 if index < 6 else 0.001)
    if has_arrived:
        actor.values, actor.speeds = goals, [0.0] * len(goals)
    return has_arrived


def _numbers(item: Item) -> list[float]:
    return [*item.position_mm, *item.turn_deg, *item.colour, *item.crop, *item.bends, item.scale, item.opacity]


def _with_numbers(item: Item, values: list[float]) -> Item:
    v = tuple(round(value, 4) for value in values)
    moved = replace(item, position_mm=v[0:3], turn_deg=v[3:6], colour=v[6:9], crop=v[9:13], bends=v[13:18])
    return replace(moved, scale=v[18], opacity=v[19])
