"""From a depth frame to the hands in it."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from overhand_calibration import seating
from overhand_calibration.geometry import TableGeometry
from overhand_messages import Table
from overhand_nodes.vision import cells, heights, limbs, outline, palm, peaks
from overhand_nodes.vision.kernels import Floats, Readings
from overhand_nodes.vision.network import trained_network
from overhand_nodes.vision.sighting import Finger, Sighting
from overhand_nodes.vision.surface import Surface

HIGHEST_HAND_MM = 480.0
TALLEST_OBJECT_MM = 90.0  # at the table's edge, anything taller may be somebody, and never becomes part of the scene
MOST_HIDDEN = 0.25  # of a hand's edge; with more it may be an arm that passes out of sight
NEAREST_PALMS_MM = 50.0
BODY_MM2 = 4500.0


class Candidate(NamedTuple):
    """The end of a limb that has a hand's size and stands free."""

    limb: Floats
    outline: Floats
    frame: Floats
    palm: palm.Palm

    def pixels(self, points_mm: Floats) -> Floats:
        """Where points (..., 2) of the limb's frame are in the image."""
        return points_mm @ self.frame[:, :2].T + self.frame[:, 2]


class Detector:
    """Finds the hands in each frame, and keeps the model of the table up to date."""

    def __init__(self, table: Table) -> None:
        self.geometry = TableGeometry(table)
        self.surface = Surface(self.geometry)
        #: The latest frame's candidates, and the seats at which it showed a head or a torso.
        self.candidates: list[Candidate] = []
        self.bodies: list[int] = []
        self._grid = cells.CellGrid(self.geometry)
        self._paths = limbs.Paths.over(self._grid.cells)
        self._occupied = np.zeros(self._grid.shape, np.uint8)
        self._camera_mm = np.array(self.geometry.position_mm)
        self._bodies_mm = np.array([seating.body_mm(table, seat) for seat in table.seats], float).reshape(-1, 2)
        self._time_s: float | None = None

    def __call__(self, image_mm: Readings, time_s: float) -> list[Sighting]:
        view = self.survey(image_mm, time_s)
        sightings: list[Sighting] = []
        for candidate, (rows, likelihoods) in zip(self.candidates, count_fingers(self.candidates), strict=True):
            new = _sighting(view, candidate, rows, likelihoods)
            if all(math.dist(new.position_mm, old.position_mm) > NEAREST_PALMS_MM for old in sightings):
                sightings.append(new)
        return sightings

    def survey(self, image_mm: Readings, time_s: float) -> outline.View:
        """Update `candidates`, `bodies` and the surface."""
        # One layout and one flag for every frame, or numba would compile again in mid-run.
        image_mm = np.ascontiguousarray(image_mm, np.uint16).view()
        image_mm.flags.writeable = False
        surface, grid = self.surface, self._grid.cells
        surface.compare(image_mm)
        view = outline.View(
            image_mm, surface.marks, surface.model.scene_mm, self.geometry.directions, self._camera_mm, surface.drift_mm
        )
        self.candidates, body_areas_mm2 = [], np.zeros(len(self._bodies_mm))
        self._occupied.fill(0)
        for members in self._grid.update(image_mm, surface):
            found = limbs.find_limbs(grid, self._paths, members)
            hands = list(self._candidates(view, found))
            self.candidates += hands
            if len(found):
                least_mm = -math.inf if hands else TALLEST_OBJECT_MM
                cells.occupy(grid, members, least_mm, self._occupied.reshape(-1), self._bodies_mm, body_areas_mm2)
        seats = zip(self.geometry.table.seats, body_areas_mm2.tolist(), strict=True)
        self.bodies = [seat.number for seat, area_mm2 in seats if area_mm2 > BODY_MM2]
        elapsed_s = 0.0 if self._time_s is None else max(time_s - self._time_s, 0.0)
        surface.learn(image_mm, self._occupied, grid.stride, elapsed_s)
        self._time_s = time_s
        return view

    def _candidates(self, view: outline.View, found: Floats) -> Iterator[Candidate]:
        for number, limb in enumerate(found):
            if limb[limbs.HEIGHT] > min(HIGHEST_HAND_MM, 0.6 * self._camera_mm[2]):
                continue
            points, frame = outline.trace(view, self._grid.cells, self._paths.owner, limb, number, len(found) > 1)
            if len(points):
                centre = palm.find_palm(points)
                if palm.SMALLEST_PALM_MM < centre.radius_mm < palm.LARGEST_PALM_MM and centre.hidden < MOST_HIDDEN:
                    yield Candidate(limb, points, frame, centre)


def count_fingers(candidates: list[Candidate]) -> Iterator[tuple[Floats, list[float]]]:
    """For each candidate, a row for each finger and the likelihoods of 0 to 5 of them."""
    if not candidates:
        return
    found = [peaks.find_peaks(candidate.outline, candidate.palm) for candidate in candidates]
    starts = [0, *accumulate(len(tops) for _, tops, _ in found)]
    answers = trained_network()(np.concatenate([features for _, _, features in found]), np.array(starts[:-1], np.int32))
    for number, likelihoods in enumerate(answers.likelihoods.tolist()):
        (points, tops, _), shares = found[number], answers.shares[starts[number] : starts[number + 1]]
        total = likelihoods.index(max(likelihoods))
        yield peaks.place_fingers(points, tops, shares, total, candidates[number].palm), likelihoods


def _sighting(view: outline.View, candidate: Candidate, rows: Floats, likelihoods: list[float]) -> Sighting:
    limb, centre = candidate.limb.tolist(), candidate.palm
    middle, wrist, *tips = heights.locate(view, candidate.frame, centre, rows, limb[limbs.HEIGHT]).tolist()
    ahead_x, ahead_y = limb[limbs.AHEAD_X], limb[limbs.AHEAD_Y]
    found = []
    for (x, y, along_x, along_y, reach), (u, v, *point_mm, gap_mm, slope) in zip(rows.tolist(), tips, strict=True):
        level = 1 / math.hypot(1, slope)
        along_x, along_y = along_x * level, along_y * level
        direction = along_x * ahead_y + along_y * ahead_x, along_y * ahead_y - along_x * ahead_x, -slope * level
        bearing_deg = math.degrees(math.atan2(x - centre.x, y - centre.y) - centre.turn)
        found.append(Finger((u, v), tuple(point_mm), direction, gap_mm, bearing_deg, reach))
    return Sighting(
        pixel=(middle[0], middle[1]),
        position_mm=(middle[2], middle[3], middle[4]),
        wrist_mm=(wrist[2], wrist[3], wrist[4]),
        heading_deg=math.degrees(math.atan2(ahead_x, ahead_y) + centre.turn),
        arm_mm=(limb[limbs.ARM_X], limb[limbs.ARM_Y]),
        arm_is_sure=not limb[limbs.CLIMBED],
        fingers=found,
        likelihoods=likelihoods,
        visible=min(1.2 * (1 - centre.hidden / MOST_HIDDEN), 1.0),
    )
