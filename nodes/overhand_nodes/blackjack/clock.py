"""The table's time, which passes only while frames arrive and the table is not paused."""

from dataclasses import dataclass

from msgspec.structs import replace

from overhand_messages.game import Countdown, Game


def _to_ns(seconds: float) -> int:
    return round(seconds * 1e9)


@dataclass
class Clock:
    """Keeps the game's deadlines, and puts them off by whatever time should not count."""

    game: Game
    now_ns: int

    def follow(self, frame_ns: int, max_gap_s: float) -> None:
        step_ns, self.now_ns = frame_ns - self.now_ns, frame_ns
        limit_ns = _to_ns(max_gap_s)
        # A small step back is no jump: a successor starts a little ahead of the frames that are on their way.
        if abs(step_ns) > limit_ns and not self.game.paused:
            self._put_off(step_ns - limit_ns if step_ns > 0 else step_ns)

    @property
    def is_due(self) -> bool:
        return not self.game.paused and self.now_ns >= self.game.due_ns

    def has_passed(self, seconds: float, since_ns: int) -> bool:
        return abs(self.now_ns - since_ns) >= _to_ns(seconds)

    def wait(self, seconds: float) -> None:
        self.game.due_ns, self.game.countdown = self.now_ns + _to_ns(seconds), None

    def count_down(self, seconds: float) -> None:
        """Wait, in the players' sight."""
        self.wait(seconds)
        self.game.countdown = Countdown(seconds, self.game.due_ns)

    def pause(self) -> None:
        if not self.game.paused:
            self.game.paused_ns = self.now_ns

    def resume(self) -> None:
        if self.game.paused_ns is not None:
            self._put_off(self.now_ns - self.game.paused_ns)
            self.game.paused_ns = None

    def _put_off(self, by_ns: int) -> None:
        self.game.due_ns += by_ns
        if self.game.countdown:
            self.game.countdown = replace(self.game.countdown, ends_ns=self.game.due_ns)
