"""Watching a scanned table for signs that it, or the camera, has moved."""

from overhand_calibration import movement, polygons
from overhand_calibration.movement import Movement
from overhand_calibration.surface import Surface
from overhand_calibration.tabletop import Tabletop
from overhand_messages import Depth

_LOOK_EVERY_S = 0.5
_PERSISTS_S = 1.4
_AFTER_FALSE_ALARM_S = 10.0


class Watch:
    def __init__(self, surface: Surface, top: Tabletop) -> None:
        self._top = top
        remembered = movement.remember(surface.camera, surface.depth_mm)
        self._lookout = movement.Lookout(remembered, top.pose, top.outline_mm)
        self._next_look_s = self._calm_s = self._doubtful_until_s = 0.0
        self._started = self._suspects = False

    def suspects(self, depth: Depth, time_s: float) -> bool:
        """Whether the signs have lasted long enough to be worth a scan."""
        if time_s >= self._next_look_s:
            self._next_look_s = time_s + _LOOK_EVERY_S
            signs = self._lookout.compare(movement.sample(depth.camera, depth.image_mm))
            if not (self._started and (_is_certain(signs) or (signs and time_s >= self._doubtful_until_s))):
                self._calm_s = time_s
            self._started, self._suspects = True, time_s - self._calm_s >= _PERSISTS_S
        return self._suspects

    def confirms(self, surface: Surface, top: Tabletop, time_s: float) -> bool:
        """Whether a new scan shows a moved table, and not people round the old one."""
        former = self._top
        signs = self._lookout.compare(movement.sample(surface.camera, surface.depth_mm))
        as_large = polygons.area_mm2(top.outline_mm) > polygons.area_mm2(former.outline_mm) / 2
        replaced = top.plane.below_mm > former.plane.below_mm or (as_large and top.flat == former.flat)
        same_plane = abs(top.plane.below_mm - former.plane.below_mm) < 20
        grown = same_plane and top.reaches_beyond(former.pose, former.outline_mm)
        self._calm_s, self._doubtful_until_s, self._suspects = time_s, time_s + _AFTER_FALSE_ALARM_S, False
        return _is_certain(signs) or ((signs.gained or signs.uncovered) and grown) or (signs.hidden and replaced)


def _is_certain(signs: Movement) -> bool:
    return signs.vacated or signs.tilted
