"""What the simulated glove does in `glove-demo`. It ends where it began, so that it can go round again."""

from overhand_nodes.glove.script import (
    MIDDLE,
    Step,
    grab,
    left,
    move,
    point,
    press,
    pull,
    push,
    relax,
    release,
    right,
    rotate,
    wait,
)
from overhand_nodes.physics.performances import chess_move, tune


def tour() -> list[Step]:
    return [
        *wait(1.2), *left(), *_select(), *_tutorial(),
        *right(), *right(), *_select(), *_settings(),
        *left(), *_select(), *_select(), *chess_move(), *tune(), *press("b"), *move(MIDDLE, 0.4), *_leave("a"),
        *right(), *_select(), *_reader(),
        *right(), *_select(), *_wall(), *_photos(), *_watcher(),
        *pull(),
    ]  # fmt: skip


def _select() -> list[Step]:
    return [*point(), *relax(), *wait(0.3)]


def _leave(button: str) -> list[Step]:
    return [*press(button), *wait(0.4)]


def _tutorial() -> list[Step]:
    """It waits for each spoken prompt."""
    return [*wait(4.2), *left(), *wait(3.4), *right(), *wait(3.6), *_select(), *wait(2.6), *_leave("b")]


def _settings() -> list[Step]:
    """Reflections go off, and on again."""
    return [*right(), *_select(), *right(), *_select(), *_select(), *_leave("b"), *_leave("b")]


def _reader() -> list[Step]:
    scroll = [*move((0, -0.3, 0), 0.4), *grab(120), *release(), *move(MIDDLE, 0.4)]
    return [*right(), *pull(), *wait(0.5), *scroll, *right(), *wait(0.6), *left(), *push(), *left(), *_leave("b")]


def _wall() -> list[Step]:
    browse = [*move((-0.25, 0.6, 0)), *move((0.6, 0.2, 0), 1.0), *_select(), *wait(0.9), *move(MIDDLE, 0.4), *left()]
    drag = [*move((0.4, 0, 0.8)), *wait(0.5), *move((-0.4, 0, 0.8), 1.0), *move(MIDDLE), *wait(0.4)]
    return [*browse, *drag, *_leave("a")]


def _photos() -> list[Step]:
    """The pull brings back the set that the wall began with."""
    lift = [*move((-0.7, 0.6, 0)), *point(), *move((0.1, 0.1, 0), 1.0), *rotate(55), *release()]
    return [*lift, *move(MIDDLE, 0.3), *pull(), *_leave("a")]


def _watcher() -> list[Step]:
    places = (-0.3, 0.2, -0.6), (0.9, 0.5, 0), (-0.9, -0.3, 0), (0.25, -0.6, 1), MIDDLE
    return [*(step for place in places for step in (*move(place, 1.1), *wait(0.3))), *_leave("b")]
