"""Hands from frame to frame."""

import math
from collections.abc import Iterator
from itertools import count

from overhand_messages import Hands, Table
from overhand_messages.hands import Touch
from overhand_nodes.vision.arrays import Readings
from overhand_nodes.vision.detector import Detector
from overhand_nodes.vision.matching import pair_up
from overhand_nodes.vision.sighting import Sighting
from overhand_nodes.vision.track import Track

LOST_S = 0.8  # for which a hand that is out of sight keeps its id
SAME_HAND_MM = 150.0
WANDER_MM_S = 400.0  # of a hand that is out of sight
LEAST_VISIBLE = 0.5  # of a new hand; what is mostly hidden may be any part of a body
SLIP_MM, SLIP_S = 80.0, 0.5
ARM_WEIGHT = 0.3  # where two hands meet, their arms tell them apart


class Tracker:
    """The whole of the `vision` node, for arrays: `Tracker(table)(image_mm, time_s)` is a `Hands` message."""

    def __init__(self, table: Table, ids: Iterator[int] | None = None) -> None:
        self.detector = Detector(table)
        self._table, self._ids = table, ids or count(1)
        self._tracks: list[Track] = []

    def __call__(self, image_mm: Readings, time_s: float) -> Hands:
        # A blind frame must not teach the model that the table is dark.
        sees = image_mm[::8, ::8].any()
        sightings = self.detector(image_mm, time_s) if sees else []
        for track in self._tracks:
            sightings = _without_slips(track, sightings, time_s)
        costs = [[_cost(track, sighting, time_s) for sighting in sightings] for track in self._tracks]
        pairs = pair_up(costs, SAME_HAND_MM)
        for number in sorted(set(range(len(sightings))) - set(pairs.values())):
            if sightings[number].visible >= LEAST_VISIBLE:
                pairs[len(self._tracks)] = number
                self._tracks.append(Track(self._table, self._ids, sightings[number], time_s))
        hands, touches = [], list[Touch]()
        for number, track in enumerate(self._tracks):
            if number in pairs:
                hands.append(track.update(sightings[pairs[number]], time_s, touches))
            else:
                track.lift(touches)
        self._tracks = [track for track in self._tracks if abs(time_s - track.seen_s) < LOST_S]
        seats = {hand.seat for hand in hands if hand.seat is not None}
        return Hands(hands, touches, sorted(seats.union(self.detector.bodies if sees else ())))


def _without_slips(track: Track, sightings: list[Sighting], time_s: float) -> list[Sighting]:
    """A palm that has leapt up an arm which kept still was taken for a sleeve. The hand is better left unseen."""
    before = track.sighting
    if abs(time_s - track.seen_s) > SLIP_S:
        return sightings
    if any(math.dist(each.position_mm, before.position_mm) < SLIP_MM for each in sightings):
        return sightings
    least_mm = math.dist(before.position_mm[:2], before.arm_mm) - SLIP_MM
    return [
        each
        for each in sightings
        if math.dist(each.arm_mm, before.arm_mm) > SLIP_MM / 2
        or math.dist(each.position_mm[:2], each.arm_mm) > least_mm
    ]


def _cost(track: Track, sighting: Sighting, time_s: float) -> float:
    palms_mm = math.dist(track.expected_mm(time_s), sighting.position_mm)
    arms_mm = min(math.dist(track.sighting.arm_mm, sighting.arm_mm), 300.0)
    return (palms_mm + ARM_WEIGHT * arms_mm) / (1 + WANDER_MM_S * abs(time_s - track.seen_s) / SAME_HAND_MM)
