"""Touches as the cursors of TUIO 1.1's /tuio/2Dcur profile."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

from overhand_messages.units import Vec2

PROFILE = "/tuio/2Dcur"
SOURCE = "overhand"
_REDUNDANT = -1  # the frame number of a bundle that only repeats the last


@dataclass(frozen=True)
class Cursor:
    """In the picture's width and height, and seconds."""

    session: int
    position: Vec2
    velocity: Vec2 = (0.0, 0.0)
    acceleration: float = 0.0


class Cursors:
    """Every bundle holds the whole state, so that the next one makes good any that is lost."""

    def __init__(self, first_session: int = 1) -> None:
        self._cursors: dict[int, Cursor] = {}
        self._sessions, self._frames = itertools.count(first_session), itertools.count(1)
        self._time_s = 0.0

    def __len__(self) -> int:
        return len(self._cursors)

    def update(self, positions: Mapping[int, Vec2], time_s: float) -> OscBundle:
        """The next frame, given the position of every touch by its id."""
        elapsed_s, self._time_s = max(time_s - self._time_s, 1e-3), time_s
        self._cursors = {touch: self._moved(touch, position, elapsed_s) for touch, position in positions.items()}
        return self._bundle(next(self._frames))

    def repeat(self) -> OscBundle:
        return self._bundle(_REDUNDANT)

    def _moved(self, touch: int, position: Vec2, elapsed_s: float) -> Cursor:
        if (former := self._cursors.get(touch)) is None:
            return Cursor(next(self._sessions), position)
        velocity = (position[0] - former.position[0]) / elapsed_s, (position[1] - former.position[1]) / elapsed_s
        acceleration = (math.hypot(*velocity) - math.hypot(*former.velocity)) / elapsed_s
        return Cursor(former.session, position, velocity, acceleration)

    def _bundle(self, frame: int) -> OscBundle:
        cursors = self._cursors.values()
        messages: list[list[Any]] = [
            ["source", SOURCE],
            ["alive", *(cursor.session for cursor in cursors)],
            *(["set", each.session, *each.position, *each.velocity, each.acceleration] for each in cursors),
            ["fseq", frame],
        ]
        bundle = OscBundleBuilder(IMMEDIATELY)
        for arguments in messages:
            message = OscMessageBuilder(PROFILE)
            for argument in arguments:
                message.add_arg(argument)
            bundle.add_content(message.build())
        return bundle.build()
