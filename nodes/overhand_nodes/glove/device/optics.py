"""Between an LED's place and the angles at which the tower's two heads see it."""

from math import atan, cos, radians, tan

from overhand_messages.units import Vec3
from overhand_nodes.glove.device.reports import Sighting, Tower

_COUNTS = 512
_TOP_TILT, _BOTTOM_TILT = radians(-10), radians(17)
NEAREST_MM, FURTHEST_MM = 100.0, 1500.0
WIDEST_COUNTS = 615


def locate(sighting: Sighting, tower: Tower, *, unwarp: bool = False) -> Vec3 | None:
    """Triangulate, or return None if the angles make no sense. `unwarp` applies Kenner's empirical correction."""
    top = atan(sighting.top / _COUNTS) + radians(tower.top_deg) + _TOP_TILT
    bottom = atan(sighting.bottom / _COUNTS) + radians(tower.bottom_deg) + _BOTTOM_TILT
    parallax = tan(bottom) - tan(top)
    if parallax <= 0 or not NEAREST_MM <= (range_mm := tower.separation_mm / parallax) <= FURTHEST_MM:
        return None
    slant = cos(top - _TOP_TILT) / cos(top)
    across = -tan(atan(sighting.horizontal / _COUNTS) + radians(tower.horizontal_deg))
    if not unwarp:
        return range_mm * slant * across, range_mm * tan(bottom), -range_mm
    range_mm -= 10 * (0.063 * (range_mm / 10 - 53) + 0.25) ** 2
    across = 1.1 * (0.2982 * across**3 - 0.2296 * across**2 + 0.7753 * across - 0.03)
    return range_mm * slant * across, range_mm * (tan(bottom) + 0.112), -0.935 * range_mm


def sight(led: int, place_mm: Vec3, tower: Tower) -> Sighting | None:
    """What the tower reads for an LED, or None if it is out of view."""
    x, y, range_mm = place_mm[0], place_mm[1], -place_mm[2]
    if not NEAREST_MM <= range_mm <= FURTHEST_MM:
        return None
    top, bottom = atan((y - tower.separation_mm) / range_mm), atan(y / range_mm)
    angles = (
        top - _TOP_TILT - radians(tower.top_deg),
        bottom - _BOTTOM_TILT - radians(tower.bottom_deg),
        atan(-x * cos(top) / (range_mm * cos(top - _TOP_TILT))) - radians(tower.horizontal_deg),
    )
    if max(map(abs, angles)) > atan(WIDEST_COUNTS / _COUNTS):
        return None
    return Sighting(led, *(round(_COUNTS * tan(angle)) for angle in angles))


class Unwrapper:
    """Angles overflow their ten bits at the edge of the view. Each LED's last angles tell which edge it is."""

    def __init__(self) -> None:
        self._last: dict[int, Sighting] = {}

    def __call__(self, sighting: Sighting) -> Sighting:
        last = self._last.get(sighting.led, sighting)
        angles = map(self._unwrap, sighting[1:], last[1:])
        self._last[sighting.led] = Sighting(sighting.led, *angles)
        return self._last[sighting.led]

    @staticmethod
    def _unwrap(angle: int, last: int) -> int:
        other = angle + (1024 if angle < 0 else -1024)
        return other if abs(other) <= WIDEST_COUNTS and abs(last - angle) >= 670 and abs(last - other) < 512 else angle
