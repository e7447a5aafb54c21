"""Who interacts with whom. It knows nothing of animation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from overhand_messages.characters import Interaction, InteractionKind, InteractionState

Party = TypeVar("Party")

#: How many of the two must be willing. The asker of anything but a bump is.
WILLING: dict[InteractionKind, int] = {"handshake": 2, "high_five": 2, "pat": 1, "bump": 0}


@dataclass(eq=False)
class Engagement:
    kind: InteractionKind
    asker: int
    partner: int
    asked_s: float
    state: InteractionState = "requested"


class Arbiter(Generic[Party]):
    """Runs interactions between pairs of parties, who are known by their places in `parties`."""

    def __init__(self, parties: Sequence[Party], patience_s: float = 3.0) -> None:
        self.patience_s = patience_s
        self._parties = parties
        self._open: list[Engagement] = []
        self._news: list[Interaction] = []

    def ask(self, kind: InteractionKind, asker: int, partner: int, now_s: float) -> Engagement:
        """Asking somebody for what they have just asked of you is accepting it."""
        if asker == partner:
            raise ValueError("an interaction needs two parties")
        theirs = self.engagement_of(partner)
        if theirs and (theirs.kind, theirs.partner, theirs.state) == (kind, asker, "requested"):
            self.answer(asker, accepts=True)
            return theirs
        engagement = Engagement(kind, asker, partner, now_s)
        if not WILLING[kind]:  # it happens to them, whatever they are doing
            self._note(engagement, "begun")
            self._note(engagement, "done")
        elif theirs or self.engagement_of(asker):
            self._note(engagement, "busy")
        else:
            self._open.append(engagement)
            self._note(engagement, "requested" if WILLING[kind] == 2 else "begun")
        return engagement

    def answer(self, party: int, *, accepts: bool) -> None:
        """Nothing happens unless a request waits for this party."""
        engagement = self.engagement_of(party)
        if engagement and engagement.partner == party and engagement.state == "requested":
            self._note(engagement, "begun" if accepts else "declined")

    def end(self, engagement: Engagement, state: InteractionState = "done") -> None:
        if engagement in self._open:
            self._note(engagement, state)

    def expire(self, now_s: float) -> None:
        for engagement in list(self._open):
            if engagement.state == "requested" and now_s - engagement.asked_s >= self.patience_s:
                self._note(engagement, "expired")

    def engagement_of(self, party: int) -> Engagement | None:
        return next((each for each in self._open if party in (each.asker, each.partner)), None)

    def partner_of(self, party: int) -> Party | None:
        """The other's size, pose and traits, for as long as the two are engaged."""
        engagement = self.engagement_of(party)
        return self._parties[engagement.asker + engagement.partner - party] if engagement else None

    def take_news(self) -> list[Interaction]:
        news, self._news = self._news, []
        return news

    def _note(self, engagement: Engagement, state: InteractionState) -> None:
        engagement.state = state
        if state not in ("requested", "begun") and engagement in self._open:
            self._open.remove(engagement)
        self._news.append(Interaction(engagement.kind, engagement.asker, engagement.partner, state))
