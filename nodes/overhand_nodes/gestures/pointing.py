"""Double and split: one finger, or a V, held toward the dealer."""

import math
from typing import Literal

from overhand_messages.gestures import GestureName
from overhand_nodes.gestures.landing import Landing
from overhand_nodes.gestures.limits import Limits
from overhand_nodes.gestures.machine import Counter, Hold, Machine, Verdict
from overhand_nodes.gestures.sample import CONTACT_MM, FLAT_SLOPE, SURE, Point, Sample, degrees_apart

#: A finger whose upper side is lower than this may be on the table.
CLEAR_MM = 28.0
#: Up to this height, fingertips may be those of a slack hand that lies on the table, so vision must be surer.
RESTING_MM, SURER = 50.0, 0.8
#: Each moment in which the hand seems open takes this many from the hold.
OPEN_PENALTY = 3.0
#: The least angle between a V's tips, seen from the palm's centre: about a finger fits between them.
SPREAD_DEG = 19.0
#: A finger that falls more steeply than this from the palm is poised to tap, or is hanging slack.
STEEPEST = math.tan(math.radians(32))
#: The openness that a straight finger adds. One that adds less, and droops, is the longest of a slack hand.
STRAIGHT = 0.19
#: How far the line from the palm's centre to an index fingertip may lie from the finger's own direction.
SIDE_DEG = 12.0
#: A pose that has been used counts again once the hand has been out of it for this long.
RELEASE_S = 0.3
#: Fingers that dip this near to the table have tapped, though no frame showed the contact.
NEAR_TAP_MM = 40.0
#: A tap that is recognised at all has been by this far into the hold that follows it.
TAP_SEEN_S = 0.15


class Pointing(Machine):
    def __init__(self, limits: Limits, gesture: Literal["point", "vee"]) -> None:
        super().__init__(limits)
        self.gesture = gesture
        self._pose = "one" if gesture == "point" else "two"
        self._hold, self._faulty = Hold(), Hold()
        self._release: Counter | None = None
        self._landing = Landing()
        self._explained = False

    def step(self, sample: Sample) -> Verdict | None:
        posed = sample.pose == self._pose and sample.from_seat_mm <= self.limits.away_mm
        if sample.pose in ("closed", "open"):  # fingers that come out after this were not left out by a tap
            self._landing = Landing()
        self._landing.add(sample)
        if self._release:
            away = sample.from_seat_mm > self.limits.reach_mm
            self._release.count(away or not posed, sample.elapsed_s)
            if self._release.is_full:
                self._release, self._landing = None, Landing()
            return None
        fault = self._fault(sample) if posed else None
        if sample.pose == "open":  # no pointing hand is mistaken for an open one, but a slack hand is for either
            self._hold.held_s = max(self._hold.held_s - OPEN_PENALTY * sample.elapsed_s, 0.0)
        self.progress = min(self._hold.step(posed and not fault, sample) / self.limits.point_hold_s, 1.0)
        low_mm = self._landing.bounce_mm() if self._hold.held_s >= TAP_SEEN_S else None
        if low_mm is not None and low_mm < NEAR_TAP_MM:
            self.interrupt(sample, "tap")
            return Verdict("tap", "no contact was seen") if low_mm > CONTACT_MM else None
        if self.progress == 1:
            return Verdict(self.gesture)
        faulty_s = self._faulty.step(bool(fault), sample)
        self._explained = self._explained and faulty_s > 0
        if fault and faulty_s >= self.limits.point_hold_s and not self._explained:
            self._explained = True
            return Verdict(self.gesture, fault)
        return None

    def interrupt(self, sample: Sample, done: GestureName | None = None) -> None:
        self._hold.reset()
        self._faulty.reset()
        self.progress = 0.0
        # A finger that has tapped or scratched is still stretched out, and must not go on to double.
        if done in (self.gesture, "tap", "draw"):
            self._release = Counter(RELEASE_S)

    def _fault(self, sample: Sample) -> str | None:
        palm, tips = sample.palm_now, sample.aim
        if sample.from_seat_mm > self.limits.reach_mm:
            return f"{sample.from_seat_mm:.0f} mm from the seat"
        if min(tip.z for tip in tips) < CLEAR_MM or any(finger.touching for finger in sample.fingers):
            return "not clear of the table"
        fingers = [finger for finger in sample.fingers if finger.tip in tips]
        if min(finger.slope for finger in fingers) > STEEPEST:
            return "pointing down, not at the dealer"
        is_short = sample.openness is not None and sample.openness < STRAIGHT * len(tips)
        if is_short and min(finger.slope for finger in fingers) > FLAT_SLOPE:
            return "the fingers are bent"
        if sample.confidence < (SURER if min(tip.z for tip in tips) < RESTING_MM else SURE):
            return "the fingers are not seen clearly"
        if self.gesture == "vee" and degrees_apart(*map(palm.bearing_deg, tips)) < SPREAD_DEG:
            return "the fingers are not spread"
        middle = Point(*(sum(values) / len(tips) for values in zip(*tips, strict=True)))
        off_deg = abs(palm.bearing_deg(middle))
        # An index finger leaves the palm at its side, so its line from the centre is off even when its aim is true.
        if self.gesture == "point" and (own_deg := fingers[0].bearing_deg) is not None:
            off_deg = min(off_deg, max(off_deg - SIDE_DEG, abs(own_deg)))
        if off_deg > self.limits.cone_deg:
            return f"{off_deg:.0f}° off the axis"
        return None
