"""From a depth frame to the hands in it."""

import math
from collections.abc import Iterator

import numpy as np

from overhand_calibration import seating
from overhand_calibration.geometry import TableGeometry
from overhand_messages import Table
from overhand_nodes.vision import cells, heights, limbs, outline, palm
from overhand_nodes.vision.arrays import Floats, Readings
from overhand_nodes.vision.reading import MOST_HIDDEN, Candidate, read_hands
from overhand_nodes.vision.sighting import Sighting
from overhand_nodes.vision.surface import Surface

HIGHEST_HAND_MM = 450.0
MOST_COVERED_MM2 = 450.0  # of a limb's end; with more, it only passes under another
MOST_BLOCKED_MM = 28.0  # of its front, which is wider than a fingertip; with more, the arm carries on
NEAREST_HEAD_MM, LOWEST_CHEST_MM = 220.0, 190.0  # what sticks out nearer to a head is a shoulder or a chest
UNDER_HEAD_MM = 130.0  # at the table's edge, so is anything this near that has no finger out
TALLEST_OBJECT_MM = 90.0  # at the table's edge, anything taller may be somebody, and never becomes part of the scene
NEAREST_PALMS_MM = 50.0
#: Beyond the table's edge a low hand counts this far out, short of where elbows rest, and a high one not at all.
OUTERMOST_HAND_MM, SHOULDER_MM = 80.0, 330.0
SHORTEST_LOOSE_ARM_MM = 160.0  # in sight, of an arm that reaches no edge; a bottle is shorter
BODY_MM2 = 4500.0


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
        self._sides: list[list[float]] = self._grid.cells.table_sides.tolist()
        self._camera_mm = np.array(self.geometry.position_mm)
        self._bodies_mm = np.array([seating.body_mm(table, seat) for seat in table.seats], float).reshape(-1, 2)
        self._time_s: float | None = None

    def __call__(self, image_mm: Readings, time_s: float) -> list[Sighting]:
        view = self.survey(image_mm, time_s)
        sightings: list[Sighting] = []
        for new in read_hands(view, [each for each in self.candidates if not each.crowded or _stands_free(view, each)]):
            # The palm may turn out to lie far from the limb's end, on a body or an upper arm.
            apart = all(math.dist(new.position_mm, old.position_mm) > NEAREST_PALMS_MM for old in sightings)
            if apart and self._outside_mm(*new.position_mm[:2]) < OUTERMOST_HAND_MM:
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
        occupied = self._occupied.reshape(-1)
        occupied.fill(0)
        for members in self._grid.update(image_mm, surface):
            hands, is_at_edge, is_apart = [], True, cells.outside_mm(grid, members) > OUTERMOST_HAND_MM
            if not is_apart:  # a body that sits back is slow to search
                found = limbs.find_limbs(grid, self._paths, members)
                hands, is_at_edge = list(self._candidates(view, found)), bool(found[:, limbs.ROOTED].any())
            self.candidates += hands
            if hands or is_at_edge:
                least_mm = -math.inf if hands else TALLEST_OBJECT_MM
                cells.occupy(grid, members, least_mm, is_apart, occupied, self._bodies_mm, body_areas_mm2)
        seats = zip(self.geometry.table.seats, body_areas_mm2.tolist(), strict=True)
        self.bodies = [seat.number for seat, area_mm2 in seats if area_mm2 > BODY_MM2]
        elapsed_s = 0.0 if self._time_s is None else max(time_s - self._time_s, 0.0)
        surface.learn(image_mm, self._occupied, grid.stride, elapsed_s)
        self._time_s = time_s
        return view

    def _outside_mm(self, x: float, y: float) -> float:
        return -min(a * x + b * y + c for a, b, c in self._sides)

    def _may_end_in_a_hand(self, limb: list[float]) -> bool:
        x, y, z = limb[limbs.HAND_X : limbs.HEIGHT + 1]
        if not limb[limbs.ROOTED] and math.dist((x, y), limb[limbs.ARM_X : limbs.ARM_Y + 1]) < SHORTEST_LOOSE_ARM_MM:
            return False
        outside_mm = self._outside_mm(x, y)
        if limb[limbs.COVERED_MM2] > MOST_COVERED_MM2:
            return False
        if limb[limbs.HEAD_MM] < NEAREST_HEAD_MM and z > LOWEST_CHEST_MM * (0.6 if outside_mm > 0 else 1):
            return False
        return z < HIGHEST_HAND_MM and outside_mm < OUTERMOST_HAND_MM * min(2 * (1 - z / SHOULDER_MM), 1.0)

    def _candidates(self, view: outline.View, found: Floats) -> Iterator[Candidate]:
        for number, limb in enumerate(found):
            if not self._may_end_in_a_hand(limb.tolist()):
                continue
            points, frame = outline.trace(view, self._grid.cells, self._paths.owner, limb, number, len(found) > 1)
            if len(points):
                centre = palm.find_palm(points)
                is_body = self._is_under_a_head(limb) and not palm.has_a_finger_out(centre, points)
                if palm.has_a_hands_size(centre, points) and centre.hidden < MOST_HIDDEN and not is_body:
                    yield Candidate(limb, points, frame, centre, len(found) > 1, self._slant(limb))

    def _is_under_a_head(self, limb: Floats) -> bool:
        x, y = limb[limbs.HAND_X], limb[limbs.HAND_Y]
        return bool(limb[limbs.HEAD_MM] < UNDER_HEAD_MM and self._outside_mm(x, y) > -OUTERMOST_HAND_MM)

    def _slant(self, limb: Floats) -> float:
        x, y, z = (limb[limbs.HAND_X : limbs.HEIGHT + 1] - self._camera_mm).tolist()
        return float(max((x * limb[limbs.AHEAD_X] + y * limb[limbs.AHEAD_Y]) / -z, 0.0))


def _stands_free(view: outline.View, hand: Candidate) -> bool:
    """A path that has climbed from one arm to another may end anywhere on it, so its sides must be free too."""
    ways = ((0.0, 1.0), (1.0, 0.0), (-1.0, 0.0)) if hand.limb[limbs.CLIMBED] else ((0.0, 1.0),)
    return all(heights.blocked_mm(view, hand.frame, hand.outline, hand.palm, *way) < MOST_BLOCKED_MM for way in ways)
