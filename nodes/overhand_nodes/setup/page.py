"""What the pages of the set-up screen share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from overhand_calibration.geometry import TableGeometry
from overhand_messages import Depth, Hands, Key, Mouse
from overhand_messages.sketch import Shape, Sketch, Text
from overhand_messages.table import ScanStatus, TableChange
from overhand_messages.units import Vec2

INK, FAINT, PAPER = (236, 240, 244), (146, 156, 168), (16, 20, 26)
AMBER, GREEN, BLUE, RED = (255, 176, 0), (84, 214, 136), (96, 182, 255), (255, 112, 112)
ARROWS: dict[str, Vec2] = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


@dataclass
class Situation:
    """What the set-up screen knows, and how it acts."""

    change: Callable[[TableChange], None]
    say: Callable[[str], None]  # on the terminal
    geometry: TableGeometry | None = None
    depth: Depth | None = None
    status: ScanStatus = field(default_factory=ScanStatus)
    aspect: float = 16 / 9  # of the window
    time_s: float = 0.0


class Page:
    """A handler returns the page to show next: itself, another, or None to leave the set-up screen."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation

    def key(self, key: Key) -> "Page | None":
        return self

    def mouse(self, mouse: Mouse) -> "Page | None":
        return self

    def hands(self, hands: Hands) -> "Page | None":
        return self

    def scanner_answered(self, *, new_scan: bool) -> "Page | None":
        return self

    def sketch(self) -> Sketch:
        raise NotImplementedError


def captions(heading: str, *lines: str, top: float) -> list[Shape]:
    """A heading and some lines, centred."""
    shapes: list[Shape] = [Text(heading, (0.5, top), 0.044, INK, "mm", bold=True)]
    return shapes + [
        Text(line, (0.5, top + 0.02 + 0.042 * row), 0.028, FAINT, "mm") for row, line in enumerate(lines, 1)
    ]
