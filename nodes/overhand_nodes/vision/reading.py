"""From the outlines of a frame's hands to their fingers. The networks take all the hands at once."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision import heights, limbs, peaks
from overhand_nodes.vision.arrays import Floats
from overhand_nodes.vision.network import trained_networks
from overhand_nodes.vision.outline import View
from overhand_nodes.vision.palm import Palm
from overhand_nodes.vision.sighting import Finger, Sighting

MOST_HIDDEN = 0.25  # of a hand's edge; with more it may be an arm that passes out of sight
FINGER_SHARE, BUNDLE_SHARE, CROWDING_ODDS = 0.15, 1.5, 0.14


class Candidate(NamedTuple):
    """The end of a limb that has a hand's size and stands free."""

    limb: Floats
    outline: Floats
    frame: Floats
    palm: Palm
    crowded: bool  # whether its blob has other limbs
    slant: float  # how far from behind the camera sees it, as a tangent; 0 from above or from the front

    def pixels(self, points_mm: Floats) -> Floats:
        """Where points (..., 2) of the limb's frame are in the image."""
        return points_mm @ self.frame[:, :2].T + self.frame[:, 2]


def read_hands(view: View, candidates: list[Candidate]) -> list[Sighting]:
    if not candidates:
        return []
    fingers, likelihoods = zip(*_count(candidates), strict=True)
    located = [
        heights.locate(view, each.frame, each.palm, rows, each.limb[limbs.HEIGHT])
        for each, rows in zip(candidates, fingers, strict=True)
    ]
    corrections = iter(trained_networks().tip(np.concatenate([tip_features for _, tip_features in located])).tolist())
    sightings = []
    for each, rows, (places, _), chances in zip(candidates, fingers, located, likelihoods, strict=True):
        limb, (palm, wrist, *tips) = each.limb.tolist(), places.tolist()
        sighting = Sighting(
            pixel=(palm[heights.COLUMN], palm[heights.ROW]),
            position_mm=(palm[heights.AT_X], palm[heights.AT_Y], palm[heights.AT_Z]),
            wrist_mm=(wrist[heights.AT_X], wrist[heights.AT_Y], wrist[heights.AT_Z]),
            heading_deg=math.degrees(math.atan2(limb[limbs.AHEAD_X], limb[limbs.AHEAD_Y]) + each.palm.turn),
            arm_mm=(limb[limbs.ARM_X], limb[limbs.ARM_Y]),
            arm_is_sure=not limb[limbs.CLIMBED],
            fingers=[_finger(each.palm, *tip, next(corrections)) for tip in zip(rows.tolist(), tips, strict=True)],
            likelihoods=chances,
            visible=min(1.2 * (1 - each.palm.hidden / MOST_HIDDEN), 1.0),
        )
        sightings.append(sighting)
    return sightings


def _count(candidates: list[Candidate]) -> Iterator[tuple[Floats, list[float]]]:
    """Each hand's fingers, and the likelihoods of 0 to 5. A hand's mirror image gives a second opinion."""
    hands = [(each.outline, each.palm, each.slant) for each in candidates]
    hands += [(_flipped(outline), _mirrored(palm), slant) for outline, palm, slant in hands]
    points, tops, features = zip(*(peaks.find_peaks(*hand) for hand in hands), strict=True)
    starts = [0, *accumulate(map(len, tops))]
    shares, opinions = trained_networks().count_fingers(np.concatenate(features), np.array(starts[:-1], np.int32))
    agreed = np.sqrt(opinions[: len(candidates)] * opinions[len(candidates) :]) + 1e-9
    for number, odds in enumerate(agreed.tolist()):
        own = shares[starts[number] : starts[number + 1]]
        # More fingers than there are peaks for is believed less, unless some peak looks like a bundle.
        room = sum(5 if share > BUNDLE_SHARE else share > FINGER_SHARE for share in own.tolist())
        odds = [each * (CROWDING_ODDS if total > room else 1) for total, each in enumerate(odds)]
        rows = peaks.place_fingers(points[number], tops[number], own, odds.index(max(odds)), candidates[number].palm)
        yield rows, [each / sum(odds) for each in odds]


def _flipped(outline: Floats) -> Floats:
    flipped = outline[::-1].copy()
    flipped[:, 0] *= -1
    return flipped


def _mirrored(palm: Palm) -> Palm:
    x, y, radius_mm, wrist_x, wrist_y, wrist_radius_mm, turn, hidden = palm
    return Palm(-x, y, radius_mm, -wrist_x, wrist_y, wrist_radius_mm, -turn, hidden)


def _finger(palm: Palm, row: list[float], place: list[float], correction: list[float]) -> Finger:
    column, image_row, x, y, z, toward_x, toward_y, surface_mm = place
    forward, rightward, upward, gap, descent, doubt = correction
    descent = min(max(descent, -1.0), 1.0)
    level = math.sqrt(1 - descent * descent)
    return Finger(
        pixel=(column, image_row),
        position_mm=(
            x + heights.UNIT_MM * (forward * toward_x + rightward * toward_y),
            y + heights.UNIT_MM * (forward * toward_y - rightward * toward_x),
            z + heights.UNIT_MM * upward,
        ),
        direction=(level * toward_x, level * toward_y, -descent),
        gap_mm=z + heights.UNIT_MM * gap - surface_mm,
        doubt_mm=heights.UNIT_MM * doubt,
        bearing_deg=math.degrees(math.atan2(row[peaks.X] - palm.x, row[peaks.Y] - palm.y) - palm.turn),
        reach=row[peaks.TIP_REACH],
    )
