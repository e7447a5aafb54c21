"""A simulated player, who watches the game and answers it with a hand."""

from collections.abc import Hashable

from overhand_messages.game import Game
from overhand_messages.gestures import Prompt
from overhand_nodes.blackjack.strategy import basic_strategy
from overhand_nodes.simulator import performances
from overhand_nodes.simulator.performer import Performer

REACTION_S = (0.2, 0.45)
PATIENCE_S = 0.5  # after a gesture that the table did not take, before making it again
STUBBORN = 4  # attempts to double or split, before settling for a hit or a stand
BET_HEIGHTS_MM = (65.0, 290.0)


class Player:
    """Bets, plays basic strategy, and repeats a gesture until the table takes it."""

    def __init__(self, seat: int, person: Performer) -> None:
        self.seat, self.person = seat, person
        self._question: Hashable = None
        self._attempts = 0
        self._busy_until_s = 0.0

    def play(self, game: Game, time_s: float) -> None:
        person, question = self.person, self._question_in(game)
        if question != self._question:
            self._question, self._attempts = question, 0
            if person.intents and person.intents[-1].start_s > time_s:  # no need for it any more
                person.begin(time_s)
                self._busy_until_s = time_s
        if question is not None:
            if time_s >= self._busy_until_s + PATIENCE_S * (self._attempts > 0):
                person.begin(time_s)
                person.wait(person.rng.uniform(*REACTION_S))
                person.careful = self._attempts > 0
                if self._attempts >= 2:
                    performances.withdraw(person)
                self._answer(game)
                self._attempts += 1
                self._busy_until_s = person.end_s
        elif time_s >= person.end_s:
            person.begin(time_s)
            self._pass_time(game)

    def practise(self, prompt: Prompt, time_s: float) -> None:
        """Do once what a practice session asks. The player at seat 1 volunteers, by laying a hand on the table."""
        person = self.person
        if time_s < person.end_s:
            return
        person.begin(time_s)
        if prompt.seat is None and self.seat == 1 and person.away:
            performances.rest(person)
        elif prompt.seat == self.seat and prompt.trial and not prompt.result and prompt.trial != self._question:
            self._question = prompt.trial
            person.wait(person.rng.uniform(*REACTION_S))
            (performances.BY_NAME[prompt.gesture] if prompt.gesture else performances.fidget)(person)
        elif prompt.seat is not None and (prompt.seat != self.seat or prompt.result):
            performances.withdraw(person)

    def rehearse(self, time_s: float) -> None:
        """With no game to watch, make one gesture after another."""
        person = self.person
        if time_s >= person.end_s:
            person.begin(time_s)
            person.wait(person.rng.uniform(0.5, 2.0))
            actions = list(performances.GESTURES)
            performances.perform(person, actions[person.rng.integers(len(actions))])
            performances.withdraw(person)

    def _question_in(self, game: Game) -> Hashable:
        """What the table is asking of this seat, if anything."""
        seat = game.seat(self.seat)
        if seat is None or not seat.legal or game.paused or (seat.hands and "bet" in seat.legal):
            return None
        return game.round, game.turn, tuple(len(hand.cards) for hand in seat.hands)

    def _answer(self, game: Game) -> None:
        seat, person = game.seat(self.seat), self.person
        assert seat is not None
        if game.turn is None:
            lowest_mm, highest_mm = BET_HEIGHTS_MM
            short = seat.player is not None and seat.bankroll < game.rules.max_bet
            performances.bet(person, lowest_mm if short else person.rng.uniform(lowest_mm, highest_mm))
        else:
            legal = [action for action in seat.legal if self._attempts < STUBBORN or action in ("hit", "stand")]
            performances.perform(person, basic_strategy(seat.hands[game.turn.hand].cards, game.dealer.cards[0], legal))

    def _pass_time(self, game: Game) -> None:
        person, seat = self.person, game.seat(self.seat)
        if game.turn and game.turn.seat == self.seat and seat and not all(hand.finished for hand in seat.hands):
            return  # a card is on its way
        if game.phase == "playing" and person.rng.random() < 0.3:
            (performances.fidget, performances.rest)[person.rng.integers(2)](person)
        else:
            performances.withdraw(person)
            person.wait(person.rng.uniform(1.0, 3.0))
