"""The `practice` node."""

from typing import Annotated

from msgspec import Meta

from overhand import Node, Output, optional
from overhand.errors import Finished, UserError
from overhand_messages.gestures import Action, Attempt, Prompt, PromptName, Seats, Trial
from overhand_nodes.practice.outcome import result_of
from overhand_nodes.practice.session import FINISHED, INSTRUCTIONS, Session, shuffled_prompts


class Practice(Node):
    """Prompt gestures in a seeded order, and label the recording with what was asked and what was recognised."""

    participant: Annotated[str, Meta(max_length=100)] = "anonymous"  # a name or a code, for the log
    seat: Annotated[int, Meta(ge=1)] | None = None  # by default the first at which a hand is seen
    prompts: Annotated[tuple[PromptName, ...], Meta(min_length=1, max_length=100)] = tuple(INSTRUCTIONS)
    repeats: Annotated[int, Meta(ge=1, le=1000)] = 5  # of each prompt
    answer_s: Annotated[float, Meta(ge=1, le=600)] = 6.0  # after this a gesture is missed
    rest_s: Annotated[float, Meta(ge=0.5, le=600)] = 2.5  # between a result and the next prompt

    prompt: Output[Prompt]
    trials: Output[Trial]

    def setup(self) -> None:
        order = shuffled_prompts(self.prompts, self.repeats, self.rng)
        self._session = Session(self.participant, order, self.answer_s, self.rest_s)
        self._seat, self._done = self.seat, 0

    def resume(self, *, crashed: bool) -> None:
        """Ask again for the trial that was cut short."""
        if (shown := self.prompt.latest) and shown.trial:
            self._seat, self._done = self.seat or shown.seat, shown.trial - 1
        elif shown and shown.text.startswith(FINISHED):
            self._session.prompt, self._session.is_over = shown, True

    def on_actions(self, message: Action) -> None:
        self._session.hear(message, self.origin_ns)

    @optional
    def on_attempts(self, message: Attempt) -> None:
        self._session.hear(message, self.origin_ns)

    def on_seats(self, message: Seats) -> None:
        session = self._session
        if session.seat is None and not session.is_over:
            self._look_for_participant(message)
        if trial := session.advance(self.origin_ns):
            self.log.info("%d. %s: %s", trial.number, trial.prompt, result_of(trial.prompt, trial.actions))
            self.trials.send(trial)
        if session.is_over:
            raise Finished(session.prompt.text)
        if session.prompt != self.prompt.latest:
            self.prompt.send(session.prompt)

    def _look_for_participant(self, message: Seats) -> None:
        if self._seat and message.seats and all(state.number != self._seat for state in message.seats):
            raise UserError(f"there is no seat {self._seat}: this table has {len(message.seats)}")
        for state in message.seats:
            if state.in_reach and self._seat in (None, state.number):
                self._session.begin(state.number, self.origin_ns, self._done)
                return
