"""The node that filters glove readings."""

import math
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from overhand import Node, Output
from overhand_messages.glove import Glove, GloveSettings, GloveVolume
from overhand_nodes.glove.filters.stages import Average, Deadband, Delta, Stage, repair_thumb

FilterName = Literal["average", "deadband", "kalman", "delta", "thumb"]
_FURTHEST_MM = 1e5


class GloveFilter(Node):
    """Steady each glove's readings with a chain of filters."""

    filters: tuple[FilterName, ...] = ("kalman", "delta", "thumb")  # in the order applied
    average_s: Annotated[float, Meta(ge=0, le=5)] = 0.12  # the window of `average`
    deadband_mm: Annotated[float, Meta(ge=0)] = 7.0  # the radius of `deadband`
    coast_s: Annotated[float, Meta(ge=0.05, le=0.5)] = 0.2  # how long `kalman` carries on without a position
    delta_mm_s: Annotated[float, Meta(gt=0)] = 800.0  # the speed that `delta` allows at the table
    delta_growth_hz: Annotated[float, Meta(ge=0)] = 10.0  # and the mm/s that each millimetre of height adds

    glove: Output[Glove]

    def setup(self) -> None:
        self._settings, self._volume = GloveSettings(), GloveVolume()
        self._chains = {0: self._new_chain()}
        self._last_ns: dict[int, int] = {}

    def on_glove_raw(self, glove: Glove) -> None:
        if glove.id not in self._chains:
            self._chains[glove.id] = self._new_chain()
        elapsed_s = max(0, self.origin_ns - self._last_ns.get(glove.id, self.origin_ns)) / 1e9
        self._last_ns[glove.id] = self.origin_ns
        # A driver that has seen nothing yet says zero. The comparisons also fail for NaN.
        if not 0 < math.hypot(*glove.position_mm) < _FURTHEST_MM:
            glove = replace(glove, position_mm=(0.0, 0.0, 0.0), tracked=False)
        for stage in self._chains[glove.id]:
            glove = stage(glove, elapsed_s)
        self.glove.send(glove)

    def on_glove_settings(self, settings: GloveSettings) -> None:
        self._settings = settings

    def on_glove_volume(self, volume: GloveVolume) -> None:
        self._volume = volume

    def _new_chain(self) -> list[Stage]:
        return [self._new_stage(name) for name in self.filters]

    def _new_stage(self, name: FilterName) -> Stage:
        match name:
            case "average":
                return Average(self.average_s)
            case "deadband":
                return Deadband(self.deadband_mm)
            case "kalman":
                from overhand_nodes.glove.filters.kalman import Kalman

                return Kalman(self.coast_s)
            case "delta":
                return Delta(self._limit_mm_s)
            case "thumb":
                return repair_thumb

    def _limit_mm_s(self, y_mm: float) -> float:
        if not self._settings.delta_filter:
            return 1e12
        table_mm = self._volume.centre_mm[1] - self._volume.reach_mm[1]
        return self.delta_mm_s + self.delta_growth_hz * max(0.0, y_mm - table_mm)
