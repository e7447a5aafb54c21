"""What the table says: a line for the terminal, and a sound."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from overhand_messages.game import CardHand, GameSeat, Notice, Outcome
from overhand_messages.gestures import ActionName
from overhand_messages.sound import Sound
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.cards import short_name
from overhand_nodes.blackjack.engine import Verdict
from overhand_nodes.blackjack.refusals import FORBIDDEN

#: Seats beyond this one have no spoken name.
SPOKEN_SEATS = 8
_OUTCOMES: dict[Outcome, str] = {
    "bust": "is bust and loses {}",
    "lose": "loses {}",
    "push": "pushes",
    "win": "wins {}",
    "blackjack": "wins {} with a blackjack",
}


def describe(hand: CardHand) -> str:
    """Such as `AS 6D (soft 17)`."""
    worth = f"{'soft ' * hand.soft}{hand.total}{', bust' * (hand.outcome == 'bust')}"
    return f"{' '.join(map(short_name, hand.cards))} ({'blackjack' if hand.blackjack else worth})"


def _who(seat: GameSeat) -> str:
    return f"seat {seat.number} ({seat.name})" if seat.name else f"seat {seat.number}"


def _names(seats: Iterable[int]) -> list[str]:
    return [f"seat_{number}" for number in seats if 1 <= number <= SPOKEN_SEATS]


@dataclass
class Commentary:
    write: Callable[[str], None]
    play: Callable[[Sound], None]

    def betting_opens(self, round_number: int) -> None:
        self.write(f"round {round_number}: place your bets")
        self._say("place_your_bets", effect="sweep")

    def betting_closes(self) -> None:
        self._say("no_more_bets")

    def arrival(self, seat: GameSeat) -> None:
        self.write(f"{seat.name} joins at seat {seat.number} with {money.text(seat.bankroll)}")

    def departure(self, seat: GameSeat, *, is_broke: bool) -> None:
        self.write(f"{_who(seat)} {'is out of chips, and ' * is_broke}leaves with {money.text(seat.bankroll)}")
        if is_broke:
            self._tell(seat, "out_of_chips")

    def bet(self, seat: GameSeat, amount: float) -> None:
        self.write(f"{_who(seat)} bets {money.text(amount)}")
        self.play(Sound(effect="chips"))

    def card(self, *, was_last: bool) -> None:
        self.play(Sound(effect="card"))
        if was_last:
            self.write("the shoe is empty: fresh cards are shuffled")
            self.play(Sound(effect="shuffle"))

    def dealt(self, seat: GameSeat, hand: CardHand) -> None:
        if len(hand.cards) == 2:
            self.write(f"{_who(seat)} has {describe(hand)}")

    def dealer(self, hand: CardHand) -> None:
        if hand.finished or len(hand.cards) == 1:
            self.write(f"the dealer has {describe(hand)}")
        if hand.outcome or hand.blackjack:
            self._say("dealer_blackjack" if hand.blackjack else "dealer_busts")

    def turn(self, seat: GameSeat, hand_index: int) -> None:
        self._tell(seat, "next_hand" if hand_index else "your_turn")

    def time_is_up(self, seat: GameSeat) -> None:
        self.write(f"{_who(seat)} is out of time")
        self._tell(seat, "time_is_up")

    def action(self, seat: GameSeat, action: ActionName, hand: CardHand) -> None:
        self.write(f"{_who(seat)} {action}s" + ("" if action == "split" else f": {describe(hand)}"))
        if action != "hit":
            self.play(Sound(effect="tick" if action == "stand" else "chips"))
        if hand.outcome:
            self._tell(seat, "bust")

    def refusal(self, seat: GameSeat, notice: Notice) -> None:
        if notice.reason in FORBIDDEN:
            self.write(f"{_who(seat)} may not {notice.action}: {notice.text.lower()}")
            self._say(notice.reason, effect="refused")

    def settled(self, seat: GameSeat, outcome: Outcome, net: float, bankroll: float) -> None:
        verdict = _OUTCOMES[outcome].format(money.text(abs(net)))
        self.write(f"{_who(seat)} {verdict}; bankroll {money.text(bankroll)}")
        self.play(Sound(effect="payout" if net > 0 else "chips"))

    def settlement_pass(self, verdicts: Sequence[Verdict]) -> None:
        """Seats with the same outcome are named together, so that the voice keeps up with the chips."""
        for outcome in dict.fromkeys(verdict.outcome for verdict in verdicts):
            if outcome != "bust":  # said when it happened
                seats = dict.fromkeys(verdict.seat for verdict in verdicts if verdict.outcome == outcome)
                self._say(*_names(seats), outcome)

    def pause(self, *, is_paused: bool) -> None:
        self._say("paused" if is_paused else "resumed")

    def restart(self) -> None:
        self.write("the round was interrupted: all stakes go back")
        self._say("stakes_returned")

    def _tell(self, seat: GameSeat, prompt: str) -> None:
        self._say(*_names([seat.number]), prompt)

    def _say(self, *prompts: str, effect: str = "") -> None:
        self.play(Sound(effect, [f"{__package__}:{prompt}" for prompt in prompts]))
