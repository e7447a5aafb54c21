"""The shapes that a hand makes."""

from dataclasses import dataclass

import numpy as np

Four = tuple[float, float, float, float]
FINGERS = ("thumb", "index", "middle", "ring", "little")


@dataclass(frozen=True)
class Pose:
    """Joint angles in degrees. The groups of four run from the index to the little finger."""

    knuckles: Four  # flexion at the base
    curls: Four  # flexion at the middle joint, which the last joint follows
    spreads: Four  # toward the little finger's side; at 0 the fingers lie together
    thumb: tuple[float, float, float]  # spread from the index, opposition under the palm, and flexion

    @property
    def angles(self) -> tuple[float, ...]:
        return (*self.knuckles, *self.curls, *self.spreads, *self.thumb)

    @classmethod
    def of(cls, angles: list[float]) -> "Pose":
        a = angles
        return cls(
            (a[0], a[1], a[2], a[3]), (a[4], a[5], a[6], a[7]), (a[8], a[9], a[10], a[11]), (a[12], a[13], a[14])
        )

    @property
    def extended(self) -> tuple[bool, ...]:
        """Which digits stand out, from the thumb to the little finger."""
        spread, opposition, flexion = self.thumb
        fingers = (knuckle + curl < 75 for knuckle, curl in zip(self.knuckles, self.curls, strict=True))
        return (spread - flexion > 25 and opposition < 35, *fingers)

    def sloppy(self, rng: np.random.Generator, amount: float = 1.0) -> "Pose":
        """The same sign as somebody else would make it: at 1, straight fingers sag and folded ones loosen by ~10°."""
        straight = np.array(self.extended[1:])
        slack = np.where(straight, 1.0, -1.0) * np.minimum(abs(rng.normal(0, 1, (2, 4)) + rng.normal(0, 1)), 2.2)
        bends = np.array([self.knuckles, self.curls]) + 6 * amount * slack
        spreads = np.array(self.spreads) * (1 + amount * rng.uniform(-0.25, 0.25)) + rng.uniform(-1.5, 1.5, 4) * amount
        thumb = np.array(self.thumb) + amount * rng.uniform(-7, 7, 3)
        return Pose.of(np.concatenate([bends.ravel(), spreads, thumb]).tolist())


THUMB_OUT, THUMB_BESIDE, THUMB_TUCKED = (52.0, 10.0, 0.0), (27.0, 14.0, 17.0), (24.0, 36.0, 42.0)


def _showing(thumb: tuple[float, float, float], **spreads: float) -> Pose:
    """The named fingers straight, at the given spreads, and the others folded."""
    knuckles = [4.0 if finger in spreads else 72.0 for finger in FINGERS[1:]]
    curls = [4.0 if finger in spreads else 100.0 for finger in FINGERS[1:]]
    return Pose.of([*knuckles, *curls, *(spreads.get(finger, 0.0) for finger in FINGERS[1:]), *thumb])


FIST = _showing(THUMB_TUCKED)
POINT = _showing(THUMB_TUCKED, index=-2)
V = _showing(THUMB_TUCKED, index=-15, middle=12)
OPEN = _showing(THUMB_OUT, index=-15, middle=-1, ring=14, little=33)
FLAT = _showing(THUMB_BESIDE, index=0, middle=0, ring=0, little=0)
FLAT_THUMB_OUT = _showing(THUMB_OUT, index=0, middle=0, ring=0, little=0)
RELAXED = Pose((18, 22, 25, 26), (24, 28, 30, 30), (-4, 0, 4, 10), (34, 20, 14))
GRIP = Pose((30, 34, 36, 36), (48, 50, 50, 46), (-2, 0, 2, 5), (38, 50, 18))
TAP = Pose((24, 66, 70, 70), (14, 100, 100, 100), (-2, 0, 0, 0), (26, 26, 36))
TAP_TWO = Pose((24, 24, 68, 70), (12, 16, 100, 100), (-1, 1, 0, 0), (26, 26, 36))
TAP_ALL = Pose((18, 18, 18, 18), (14, 20, 16, 8), (-4, 0, 4, 9), (36, 10, 10))
#: The poses in which people tap, each with a pitch at which only its extended fingers reach the table.
TAPS = ((TAP, -22.0), (TAP_TWO, -22.0), (POINT, -42.0), (TAP_ALL, -8.0))

#: The ways in which people show each number, the commonest first.
COUNTS: dict[int, tuple[Pose, ...]] = {
    0: (FIST, _showing((28.0, 22.0, 30.0))),
    1: (POINT, _showing(THUMB_OUT), _showing(THUMB_TUCKED, little=18)),
    2: (V, _showing(THUMB_OUT, index=-3), _showing(THUMB_OUT, little=28), _showing(THUMB_TUCKED, index=-6, little=16)),
    3: (
        _showing(THUMB_TUCKED, index=-17, middle=0, ring=17),
        _showing(THUMB_OUT, index=-13, middle=11),
        _showing(THUMB_TUCKED, middle=-6, ring=11, little=31),
        _showing(THUMB_OUT, index=-6, little=20),
    ),
    4: (_showing(THUMB_TUCKED, index=-15, middle=-1, ring=14, little=33),),
    5: (OPEN,),
}
