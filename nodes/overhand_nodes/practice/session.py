"""A practice session: which gesture is asked for when, and what came of it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from overhand_messages.gestures import ACTION_OF, Action, Attempt, Prompt, PromptName, Trial
from overhand_nodes.practice.outcome import result_of

INSTRUCTIONS: dict[PromptName, str] = {
    "bet": "Hold your hand open, then close it",
    "tap": "Tap the table",
    "draw": "Draw your open hand toward you",
    "sweep": "Sweep your open hand sideways",
    "point": "Point one finger at the dealer",
    "vee": "Point a V at the dealer",
    "nothing": "No gesture: reach in, rest, and withdraw",
}
FINISHED = "Finished"
WAITING = Prompt(None, None, "Put a hand over a seat to begin")
#: Time to settle before the first prompt.
READY_S = 3.0
#: A longer wait between two frames means that the camera was away.
AWAY_NS = 500_000_000


def shuffled_prompts(prompts: Sequence[PromptName], repeats: int, rng: Generator) -> list[PromptName]:
    """Blocks that hold each prompt once, so that learning and tiring touch all gestures alike."""
    return [prompts[index] for _ in range(repeats) for index in rng.permutation(len(prompts))]


@dataclass
class _Asked:
    name: PromptName
    start_ns: int
    closes_ns: int  # when the result is shown
    actions: list[tuple[int, Action]] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)


class Session:
    """Time passes by `advance`. `prompt` is what to show."""

    def __init__(self, participant: str, order: Sequence[PromptName], answer_s: float, rest_s: float) -> None:
        self._participant, self._total = participant, len(order)
        self._remaining = deque(order)
        self._answer_ns, self._rest_ns = round(answer_s * 1e9), round(rest_s * 1e9)
        self._asked: _Asked | None = None
        self._right = self._first = 0
        #: When the next prompt is due, or the session ends.
        self._due_ns: int | None = None
        self._seen_ns: int | None = None
        self.seat: int | None = None
        self.prompt = WAITING
        self.is_over = False

    def begin(self, seat: int, now_ns: int, done: int = 0) -> None:
        """Start at a seat, leaving out the prompts that are `done` already."""
        self._remaining = deque(list(self._remaining)[done:])
        self._first, self._seen_ns = done, now_ns
        self.seat, self._due_ns = seat, now_ns + round(READY_S * 1e9)
        self.prompt = Prompt(seat, None, "Get ready. Do each gesture once, then take your hand away")

    def hear(self, event: Action | Attempt, now_ns: int) -> None:
        self._wait_for_camera(now_ns)
        if not self._asked or event.seat != self.seat:
            return
        if isinstance(event, Attempt):
            self._asked.reasons.append(f"{event.gesture}: {event.reason}")
        else:
            self._asked.actions.append((now_ns, event))
            self._asked.closes_ns = min(self._asked.closes_ns, now_ns)
            self._due_ns = self._asked.closes_ns + self._rest_ns

    def advance(self, now_ns: int) -> Trial | None:
        """The trial that ends now, if any. Each lasts until the next begins, so that no action goes unlabelled."""
        self._wait_for_camera(now_ns)
        if self._due_ns is None or self.seat is None:
            return None
        if now_ns < self._due_ns:
            if self._asked and now_ns >= self._asked.closes_ns:
                self.prompt = self._prompt(self._asked.name, _feedback(self._trial(self._asked, self.seat, now_ns)))
            return None
        trial = self._trial(self._asked, self.seat, now_ns) if self._asked else None
        self._right += bool(trial and result_of(trial.prompt, trial.actions) == "right")
        if self._remaining:
            self._asked = _Asked(self._remaining.popleft(), now_ns, now_ns + self._answer_ns)
            self._due_ns = self._asked.closes_ns + self._rest_ns
            self.prompt = self._prompt(self._asked.name)
        elif trial:
            self._asked, self._due_ns = None, now_ns + 2 * self._rest_ns
            self.prompt = Prompt(self.seat, None, f"{FINISHED}: {self._right} of {self._total - self._first} right")
        else:
            self.is_over = True
        return trial

    def _wait_for_camera(self, now_ns: int) -> None:
        """Time in which nothing could be seen is not held against the participant."""
        if self._seen_ns is not None and self._due_ns is not None and (away_ns := now_ns - self._seen_ns) > AWAY_NS:
            self._due_ns += away_ns
            if self._asked and self._asked.closes_ns > self._seen_ns:
                self._asked.closes_ns += away_ns
        self._seen_ns = now_ns

    @property
    def _number(self) -> int:
        return self._total - len(self._remaining)

    def _prompt(self, name: PromptName, result: str = "") -> Prompt:
        gesture = None if name == "nothing" else name
        text = f"{INSTRUCTIONS[name]} ({self._number}/{self._total})"
        return Prompt(self.seat, gesture and ACTION_OF[gesture], text, result, gesture, self._number)

    def _trial(self, asked: _Asked, seat: int, now_ns: int) -> Trial:
        time_s = round((asked.actions[0][0] - asked.start_ns) / 1e9, 3) if asked.actions else None
        actions = [action.action for _, action in asked.actions]
        return Trial(
            self._number, self._participant, seat, asked.name, asked.start_ns, now_ns, actions, time_s, asked.reasons
        )


def _feedback(trial: Trial) -> str:
    result = result_of(trial.prompt, trial.actions)
    if result == "missed":
        own = [reason for reason in trial.reasons if reason.startswith(f"{trial.prompt}:")]
        return f"Not seen:{own[-1].partition(':')[2]}" if own else "Not seen"
    return "Right" if result == "right" else f"Seen as {', '.join(trial.actions)}"
