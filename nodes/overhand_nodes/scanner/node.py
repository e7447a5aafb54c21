"""The scanner node."""

from overhand import Node, Output
from overhand_messages import Depth, Table


class Scanner(Node):
    """Find the table in the first frames, and lay out the seats and the dealer."""

    table: Output[Table]

    def setup(self) -> None:
        import overhand_calibration.arrangement  # noqa: F401

        self._frames: list[Depth] = []

    def on_depth(self, message: Depth) -> None:
        from overhand_calibration.arrangement import arrange
        from overhand_calibration.stored import Calibration
        from overhand_calibration.surface import measure_surface
        from overhand_calibration.tabletop import NoTable, find_tabletop

        if self.table.latest or not message.image_mm.any():
            return
        self._frames.append(message)
        if len(self._frames) == 16:
            surface = measure_surface(message.camera, [frame.image_mm for frame in self._frames])
            self._frames = []
            try:
                self.table.send(arrange(surface, find_tabletop(surface), Calibration()))
            except NoTable as reason:
                self.log.warning("No table: %s.", reason)
