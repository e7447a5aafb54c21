"""The `debug_view` node."""

from collections import deque

from overhand import optional
from overhand_messages.depth import Depth
from overhand_messages.gestures import Action, Attempt, Seats
from overhand_messages.hands import Hands
from overhand_messages.table import Table
from overhand_nodes.rendering.window import Pixels, WindowNode

#: Frames are kept for as long as vision may take to answer.
KEPT_FRAMES = 8


class DebugWindow(WindowNode):
    """Show what vision saw: height over the table, outlines, palms, fingertips, counts and gestures."""

    title = "overhand: debug view"
    width: Pixels = 896
    height: Pixels = 864

    def prepare(self) -> None:
        from overhand_nodes.debug_view.picture import DebugView

        self._view = DebugView()
        self._depths: deque[tuple[int, Depth]] = deque(maxlen=KEPT_FRAMES)
        self._hands: deque[tuple[int, Hands]] = deque(maxlen=KEPT_FRAMES)
        self._table: Table | None = None
        self._seats: Seats | None = None

    @optional
    def on_depth(self, message: Depth) -> None:
        self._depths.append((self.origin_ns, message))
        self.invalidate()

    @optional
    def on_table(self, message: Table) -> None:
        self._table = message
        self.invalidate()

    @optional
    def on_hands(self, message: Hands) -> None:
        self._hands.append((self.origin_ns, message))
        self.invalidate()

    @optional
    def on_seats(self, message: Seats) -> None:
        self._seats = message

    @optional
    def on_actions(self, message: Action) -> None:
        self._view.note(message, self.time_s)

    @optional
    def on_attempts(self, message: Attempt) -> None:
        self._view.note(message, self.time_s)

    def draw(self) -> None:
        """The newest frame whose hands are known, so that the marks lie on the hands that they came from."""
        self.surface.clear()
        if not self._depths:
            from overhand_nodes.debug_view.picture import notice

            self.surface.show_image(notice("Waiting for depth frames. To look at a recording, add --play FILE."))
            return
        hands = dict(self._hands)
        origin_ns, depth = next((pair for pair in reversed(self._depths) if pair[0] in hands), self._depths[-1])
        width = min(*self.surface.size, 1024)
        picture = self._view.render(depth, self._table, hands.get(origin_ns), self._seats, self.time_s, width)
        self.surface.show_image(picture)
