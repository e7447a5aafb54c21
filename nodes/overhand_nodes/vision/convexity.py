"""The baseline vision node."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from overhand_messages import Table
from overhand_nodes.vision.base import Finder, VisionNode


class Convexity(VisionNode):
    """Count fingers by the convexity defects of a thresholded blob, after T. Brestič (2016). The baseline."""

    #: Whatever is higher over the table than this is a hand.
    threshold_mm: Annotated[float, Meta(gt=0)] = 7.0

    def setup(self) -> None:
        super().setup()
        from overhand_nodes.vision.defects import DefectFinder

        self._finder_type, self._threshold_mm = DefectFinder, self.threshold_mm

    def make_finder(self, table: Table, ids: Iterator[int]) -> Finder:
        return self._finder_type(table, ids, self._threshold_mm)
