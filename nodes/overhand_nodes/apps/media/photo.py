"""A picture as the scenes know it, which needs no decoder."""

from pathlib import Path
from typing import NamedTuple


class Photo(NamedTuple):
    path: str
    aspect: float

    @property
    def name(self) -> str:
        return Path(self.path).name

    def fitted(self, width: float, height: float) -> tuple[float, float]:
        """Its width and height when it is as large as fits."""
        return min(width, height * self.aspect), min(height, width / self.aspect)
