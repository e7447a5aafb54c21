"""One hand through time: its smoothed place, its settled count, its fingertips and their touches."""

import math
from collections import defaultdict
from collections.abc import Iterator

from overhand_calibration import polygons, seating
from overhand_messages import Hand, Table, Tip
from overhand_messages.hands import Touch
from overhand_nodes.filters import OneEuro
from overhand_nodes.vision.contact import Gap
from overhand_nodes.vision.matching import pair_up
from overhand_nodes.vision.sighting import Finger, Sighting, openness_of, shape_of, thumb_side

CUTOFF_HZ, BETA, SPEED_CUTOFF_HZ = 1.5, 0.05, 3.0  # of the 1€ filter, for millimetres and for degrees
COUNT_MEMORY_S = 0.07
SEAT_MEMORY_S = 3.0
SEAT_PERIOD_S = 0.1
SAME_TIP_MM = 35.0  # from frame to frame, beyond the palm's own movement
ENTRY_MM = 120.0  # a hand that is first seen this near to the table's edge has just come from its owner
SURE_SIDE = 3.0  # sightings of a thumb


def _smoother() -> OneEuro:
    return OneEuro(CUTOFF_HZ, BETA, SPEED_CUTOFF_HZ)


class TipTrack:
    def __init__(self, id: int, finger: Finger) -> None:
        self.id, self.finger = id, finger
        self.gap = Gap(finger.gap_mm, finger.doubt_mm)
        self.touch: Touch | None = None
        self.smooth_x, self.smooth_y = _smoother(), _smoother()


class Track:
    def __init__(self, table: Table, ids: Iterator[int], sighting: Sighting, time_s: float) -> None:
        self.id, self.sighting, self.seen_s = next(ids), sighting, time_s
        self._table, self._ids = table, ids
        self._sides: list[list[float]] = polygons.sides(table.outline_mm).tolist()
        self._velocity = 0.0, 0.0
        self._smoothers = [_smoother() for _ in range(4)]
        self._heading_deg = sighting.heading_deg
        self._tips: list[TipTrack] = []
        self._belief, self._weight = [0.0] * 6, 0.0
        self._seat: int | None = None
        self._seat_votes, self._voted_s = defaultdict[int | None, float](float), -math.inf
        self._thumb = 0.0
        x, y, _ = sighting.position_mm
        self._entry_mm = (x, y) if self._inside_mm(x, y) < ENTRY_MM else None

    def expected_mm(self, time_s: float) -> tuple[float, float, float]:
        (x, y, z), ahead_s = self.sighting.position_mm, min(time_s - self.seen_s, 0.15)
        return x + self._velocity[0] * ahead_s, y + self._velocity[1] * ahead_s, z

    def update(self, sighting: Sighting, time_s: float, touches: list[Touch]) -> Hand:
        """The hand as it now is. What its fingertips did is added to `touches`."""
        elapsed_s, (x, y, z), before = time_s - self.seen_s, sighting.position_mm, self.sighting
        moved = x - before.position_mm[0], y - before.position_mm[1], z - before.position_mm[2]
        if elapsed_s > 0:
            self._velocity = (
                (self._velocity[0] + moved[0] / elapsed_s) / 2,
                (self._velocity[1] + moved[1] / elapsed_s) / 2,
            )
        self.sighting, self.seen_s = sighting, time_s
        self._vote_on_seat(time_s)
        trusted = self._believe(sighting, elapsed_s)
        shift = sighting.pixel[0] - before.pixel[0], sighting.pixel[1] - before.pixel[1]
        self._follow_tips(sighting.fingers, moved, shift, elapsed_s, trusted, touches)

        fingers = [tip.finger for tip in self._tips]
        self._thumb = min(max(self._thumb + thumb_side(fingers), -10 * SURE_SIDE), 10 * SURE_SIDE)
        self._heading_deg += math.remainder(sighting.heading_deg - self._heading_deg, 360)
        smooth_x, smooth_y, smooth_z, smooth_heading = self._smoothers
        share = self._belief[len(fingers)] if len(fingers) < 4 else self._belief[4] + self._belief[5]
        return Hand(
            id=self.id,
            seat=self._seat,
            pixel=sighting.pixel,
            position_mm=(smooth_x(x, time_s), smooth_y(y, time_s), smooth_z(z, time_s)),
            fingers=len(fingers),
            tips=[self._tip(tip, time_s, touches) for tip in self._tips],
            shape=shape_of(fingers),
            confidence=min(share / self._weight, 1.0) * sighting.visible,
            openness=openness_of(fingers),
            heading_deg=math.remainder(smooth_heading(self._heading_deg, time_s), 360),
            side=None if abs(self._thumb) < SURE_SIDE else "left" if self._thumb > 0 else "right",
            wrist_mm=sighting.wrist_mm,
        )

    def lift(self, touches: list[Touch]) -> None:
        """End the hand's touches, since it is out of sight."""
        for tip in self._tips:
            _lift(tip, touches)

    def _inside_mm(self, x: float, y: float) -> float:
        return min(a * x + b * y + c for a, b, c in self._sides)

    def _vote_on_seat(self, time_s: float) -> None:
        if time_s - self._voted_s < SEAT_PERIOD_S:
            return
        if self._inside_mm(*self.sighting.position_mm[:2]) < 0:  # off the table it may be an elbow, whose votes mislead
            self._seat_votes.clear()
            self._entry_mm = self.sighting.position_mm[:2]
        sighting, fading = self.sighting, math.exp((self._voted_s - time_s) / SEAT_MEMORY_S)
        for seat in self._seat_votes:
            self._seat_votes[seat] *= fading
        # The more of an arm is seen, the better it tells where it comes from.
        weight = (math.dist(sighting.position_mm[:2], sighting.arm_mm) + 1) * (1.0 if sighting.arm_is_sure else 0.1)
        if not sighting.arm_is_sure:  # among crossed arms this may have become somebody else's hand
            self._entry_mm = None
        # A forearm points at its elbow, which may stick out toward a neighbour, so the way that it came in counts too.
        source_mm = [
            (arm + entry) / 2 for arm, entry in zip(sighting.arm_mm, self._entry_mm or sighting.arm_mm, strict=True)
        ]
        self._seat_votes[seating.seat_of_arm(self._table, sighting.position_mm, source_mm)] += weight
        self._seat, self._voted_s = max(self._seat_votes, key=self._seat_votes.__getitem__), time_s

    def _believe(self, sighting: Sighting, elapsed_s: float) -> bool:
        """Weigh the frame's count with the recent ones', and say whether it prevails."""
        fading, weight = math.exp(-max(elapsed_s, 0.0) / COUNT_MEMORY_S), max(sighting.visible, 0.05)
        self._belief = [
            old * fading + weight * new for old, new in zip(self._belief, sighting.likelihoods, strict=True)
        ]
        self._weight = self._weight * fading + weight
        return self._belief[len(sighting.fingers)] >= self._belief[len(self._tips)]

    def _follow_tips(
        self,
        fingers: list[Finger],
        moved: tuple[float, ...],
        shift: tuple[float, float],
        elapsed_s: float,
        trusted: bool,
        touches: list[Touch],
    ) -> None:
        """If the frame is not trusted, no tip comes or goes: one that it lacks moves with the palm."""
        tips = self._tips
        carried = [(tip.finger.position_mm[0] + moved[0], tip.finger.position_mm[1] + moved[1]) for tip in tips]
        seen = [finger.position_mm[:2] for finger in fingers]
        pairs = pair_up([[math.dist(old, new) for new in seen] for old in carried], SAME_TIP_MM)
        for number, tip in enumerate(tips):
            old = tip.finger
            tip.gap.carry(moved, elapsed_s)
            if number in pairs:
                tip.finger = fingers[pairs[number]]
                tip.gap.measure(tip.finger.gap_mm, tip.finger.doubt_mm)
            elif trusted:
                _lift(tip, touches)
            else:
                old.position_mm = *carried[number], old.position_mm[2] + moved[2]
                old.pixel = old.pixel[0] + shift[0], old.pixel[1] + shift[1]
        if trusted:
            known = {new: tips[old] for old, new in pairs.items()}
            self._tips = [known.get(new) or TipTrack(next(self._ids), finger) for new, finger in enumerate(fingers)]

    def _tip(self, tip: TipTrack, time_s: float, touches: list[Touch]) -> Tip:
        finger = tip.finger
        x, y, z = finger.position_mm
        x, y = tip.smooth_x(x, time_s), tip.smooth_y(y, time_s)
        if tip.gap.is_closed(tip.touch is not None) and self._inside_mm(x, y) > 0:
            id = tip.touch.id if tip.touch else next(self._ids)
            tip.touch = Touch(id, "move" if tip.touch else "down", (x, y), finger.pixel, self.id, self._seat)
            touches.append(tip.touch)
        else:
            _lift(tip, touches)
        return Tip(finger.pixel, (x, y, z), finger.direction, tip.id, tip.touch is not None)


def _lift(tip: TipTrack, touches: list[Touch]) -> None:
    if last := tip.touch:
        touches.append(Touch(last.id, "up", last.position_mm, last.pixel, last.hand, last.seat))
        tip.touch = None
