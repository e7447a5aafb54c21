"""The default vision node."""

from collections.abc import Iterator

from overhand_messages import Table
from overhand_nodes.vision.base import Finder, VisionNode


class Vision(VisionNode):
    """Find hands, their fingertips and their touches. There is nothing to tune."""

    def setup(self) -> None:
        super().setup()
        from overhand_nodes.vision.tracker import Tracker
        from overhand_nodes.vision.warm_up import warm_up

        self._tracker_type = Tracker
        warm_up(self.log)

    def make_finder(self, table: Table, ids: Iterator[int]) -> Finder:
        return self._tracker_type(table, ids)
