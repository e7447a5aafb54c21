"""Scripted `hands` messages with only the basic fields, as anybody's vision node would send them."""

import math
from dataclasses import dataclass, field

import numpy as np

from overhand_messages import Camera, Hand, Hands, Seat, Table, Tip

DEALER = (0.0, 330.0)
SEATS = {1: (520.0, -160.0), 2: (175.0, -240.0), 3: (-175.0, -240.0), 4: (-520.0, -160.0)}
AWAY = (0, -500, 170)
#: Each fingertip's bearing from the palm in degrees, its distance, and its height about the palm.
POSES = {
    "fist": [],
    "open": [(-70, 80, 0), (-20, 105, 0), (0, 112, 0), (18, 105, 0), (40, 90, 0)],
    "slack": [(-20, 75, -55), (0, 80, -58), (18, 75, -55), (40, 65, -45)],
    "point": [(0, 105, 0)],
    "point with thumb": [(0, 105, 0), (-75, 78, 0)],
    "point with knuckle": [(0, 105, 0), (30, 58, 0)],
    "thumb": [(-75, 78, 0)],
    "steep": [(0, 80, -75)],
    "knuckles": [(-30, 60, 0), (-10, 64, 0), (10, 62, 0), (30, 58, 0)],
    "tight knuckles": [(-30, 50, -50), (-10, 54, -50), (10, 52, -50), (30, 48, -50)],
    "drooping": [(0, 75, -36)],
    "raised": [(0, 100, -5)],
    "vee": [(-13, 105, 0), (13, 110, 0)],
    "two together": [(-4, 105, 0), (4, 110, 0)],
    "three": [(-20, 105, 0), (0, 112, 0), (18, 105, 0)],
    "tap": [(0, 100, -35)],
    "two tap": [(-10, 100, -35), (10, 103, -35)],
}
#: The palm's height at which a tapping finger is on the table.
DOWN = 47


def table(height_mm=1500.0):
    empty = np.zeros((424, 512), np.float32)
    pose = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, height_mm], [0, 0, 0, 1]], float)
    seats = [Seat(number, (0, 0), place, 150.0) for number, place in SEATS.items()]
    return Table(height_mm, (0, 0), DEALER, seats, [], [], Camera(365, 365, 256, 212), pose, empty, empty)


@dataclass
class Mime:
    """One hand's script. Places are (to the right, toward the dealer, up) from the seat."""

    seat: int = 2
    id: int = 1
    fps: float = 30
    pace: float = 1
    noise_mm: float = 1
    seed: int = 0
    frames: list = field(default_factory=list)

    def __post_init__(self):
        self._place, self._pose, self._rng = np.array(AWAY, float), "open", np.random.default_rng(self.seed)

    def enter(self, pose, place=(0, 0, 100), turn_deg=0):
        return self.move(0.6, place, pose, turn_deg)

    def leave(self):
        return self.move(0.6, AWAY).hide(0.3)

    def hide(self, seconds):
        self.frames += [None] * round(seconds * self.fps)
        return self

    def hold(self, seconds, pose=None, turn_deg=0):
        return self.move(seconds, self._place, pose, turn_deg)

    def tap(self, contact_s=0.07):
        x, y, z = self._place
        return self.move(0.16, (x, y, DOWN)).hold(contact_s).move(0.16, (x, y, z))

    def move(self, seconds, place, pose=None, turn_deg=0):
        self._pose = pose or self._pose
        count = round(seconds * self.pace * self.fps)
        for t in np.arange(1, count + 1) / max(count, 1):
            palm = self._place + (np.array(place) - self._place) * t**3 * (10 - 15 * t + 6 * t * t)
            tips = []
            for bearing, length, height in POSES[self._pose]:
                angle = math.radians(bearing + turn_deg)
                offset = np.array([length * math.sin(angle), length * math.cos(angle), height])
                tips.append(Tip((0, 0), self._on_table(palm + offset)))
            self.frames.append(Hand(self.id, self.seat, (0, 0), self._on_table(palm), len(tips), tips))
        self._place = np.array(place, float)
        return self

    def _on_table(self, point):
        right, ahead, up = (point + self._rng.normal(0, self.noise_mm, 3)).tolist()
        x, y = SEATS[self.seat]
        axis = math.atan2(DEALER[0] - x, DEALER[1] - y)
        sin, cos = math.sin(axis), math.cos(axis)
        return (x + right * cos + ahead * sin, y - right * sin + ahead * cos, up)


def messages(*mimes):
    """Each frame's time and message."""
    for frame in range(max(len(mime.frames) for mime in mimes)):
        hands = [mime.frames[frame] for mime in mimes if frame < len(mime.frames) and mime.frames[frame]]
        yield frame / mimes[0].fps, Hands(hands)
