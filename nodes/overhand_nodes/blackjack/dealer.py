"""The dealer: takes bets, and leads the table through each round at a pace that people can follow."""

from collections.abc import Callable, Sequence

from overhand.errors import UserError
from overhand_messages.game import Card, CardHand, Game, GameSeat, Notice, RoundResult, TableCommand, Turn
from overhand_messages.gestures import Action, ActionName, SeatState
from overhand_nodes.blackjack import money, settlement, shoe
from overhand_nodes.blackjack.clock import Clock
from overhand_nodes.blackjack.commentary import Commentary
from overhand_nodes.blackjack.engine import PASSES, Round
from overhand_nodes.blackjack.house import House
from overhand_nodes.blackjack.ledger import Ledger
from overhand_nodes.blackjack.refusals import FORBIDDEN, MISTIMED, Reason
from overhand_nodes.blackjack.seating import Seating
from overhand_nodes.blackjack.strategy import basic_strategy


class Dealer:
    """Changes `game`, which is all of the table's state: given that and the seed, another dealer can take over."""

    def __init__(
        self,
        game: Game,
        house: House,
        ledger: Ledger,
        commentary: Commentary,
        announce: Callable[[RoundResult], None],
        *,
        seed: int,
        now_ns: int,
    ) -> None:
        self.game, self.house = game, house
        self._ledger, self._commentary, self._announce, self._seed = ledger, commentary, announce, seed
        self._clock = Clock(game, now_ns)
        self._seating = Seating(game, ledger, commentary)

    @property
    def cards(self) -> Round:
        hands = {seat.number: seat.hands for seat in self.game.seats}
        return Round(self.game.rules, self._draw, hands, self.game.dealer, self._new_id)

    def watch(self, seats: Sequence[SeatState], now_ns: int) -> None:
        """See one frame, and make the next move if it is due."""
        game, clock = self.game, self._clock
        if not seats:  # the table is being scanned, and no time passes
            return
        clock.follow(now_ns, self.house.max_gap_s)
        is_present = {state.number: state.present for state in seats}
        if list(is_present) != [seat.number for seat in game.seats]:
            self._seating.lay_out(is_present)
        for seat in game.seats:
            seat.seen |= is_present.get(seat.number, False)
            if seat.notice and clock.has_passed(self.house.notice_s, seat.notice.at_ns):
                seat.notice = None
        if clock.is_due:
            self._move()
        if game.phase == "betting" and not game.countdown:
            game.rules = self.house.rules
            self._seating.dismiss_the_broke(now_ns)

    def hear(self, action: Action, now_ns: int) -> None:
        """Obey a player, or tell them why not."""
        if (seat := self.game.seat(action.seat)) is None:
            return
        self._clock.follow(now_ns, self.house.max_gap_s)
        seat.seen = True
        amount = round(action.amount, 2)
        if reason := self._objection(seat, action.action, amount):
            self._refuse(seat, action.action, reason)
            return
        seat.notice = None
        if action.action == "bet":
            self._take_bet(seat, amount)
        elif self.game.turn:
            self._play(self.game.turn, action.action)

    def obey(self, command: TableCommand) -> tuple[bool, str]:
        """Carry out an operator's command. Returns whether it was accepted, and a word on it."""
        if command.command in ("pause", "resume"):
            (self._clock.pause if command.command == "pause" else self._clock.resume)()
            self._commentary.pause(is_paused=self.game.paused)
            done, text = True, "the table is paused" if self.game.paused else "play goes on"
        else:
            try:
                done, text = True, self._seating.obey(command, self.house)
            except UserError as error:
                done, text = False, str(error)
        self._commentary.write(text if done else f"cannot {command.command}: {text}")
        return done, text

    def offer_choices(self) -> None:
        """Bring each seat's legal actions, and the coach's advice, up to date."""
        game, cards = self.game, self.cards
        for seat in game.seats:
            seat.legal, seat.advice = [], None
            if self._objection(seat, "bet", game.rules.min_bet) is None:
                seat.legal = ["bet"]
            elif game.turn and self._objection(seat, "stand") is None:
                seat.legal = cards.legal(seat.bankroll)
                if self.house.coach:
                    seat.advice = basic_strategy(cards.hand(game.turn).cards, game.dealer.cards[0], seat.legal)

    def open_betting(self) -> None:
        game = self.game
        game.phase, game.rules = "betting", self.house.rules
        self._clock.wait(self.house.idle_round_s)
        waiting, game.waiting = game.waiting, []
        for command in waiting:
            self.obey(command)
        self._commentary.betting_opens(game.round)

    def reopen(self, interrupted: Game) -> None:
        """Start again after a crash, with a word for each seat whose round was never settled."""
        self._seating.lay_out([seat.number for seat in interrupted.seats])
        was_settled = interrupted.round < self.game.round
        for seat, before in zip(self.game.seats, interrupted.seats, strict=True):
            seat.seen, seat.absent_rounds = before.seen, before.absent_rounds
            if before.hands and not was_settled:
                seat.notice = Notice("stakes_returned", "Round interrupted: stake returned", self._clock.now_ns)
        if any(seat.notice for seat in self.game.seats):
            self._commentary.restart()
        self.open_betting()

    def _objection(self, seat: GameSeat, action: ActionName, amount: float = 0.0) -> Reason | None:
        game = self.game
        if game.paused:
            return "paused"
        if game.phase == "betting":
            if seat.hands:
                return "already_bet" if action == "bet" else "not_your_turn"
            return self._objection_to_bet(seat, amount) if action == "bet" else "bet_first"
        if action == "bet" or not seat.hands:
            return "round_in_play"
        if not (game.turn and game.countdown and game.turn.seat == seat.number):
            return "not_your_turn"
        return self.cards.objection(action, seat.bankroll)

    def _objection_to_bet(self, seat: GameSeat, amount: float) -> Reason | None:
        if not amount >= self.game.rules.min_bet:  # written so as to catch NaN too
            return "below_minimum"
        if amount > self.game.rules.max_bet:
            return "above_maximum"
        chips = self.house.starting_bankroll if seat.player is None else seat.bankroll
        return "not_enough_chips" if amount > chips else None

    def _refuse(self, seat: GameSeat, action: ActionName, reason: Reason) -> None:
        rules = self.game.rules
        text = (FORBIDDEN | MISTIMED)[reason].format(
            min_bet=money.text(rules.min_bet), max_bet=money.text(rules.max_bet)
        )
        seat.notice = Notice(reason, text, self._clock.now_ns, action)
        self._commentary.refusal(seat, seat.notice)

    def _take_bet(self, seat: GameSeat, amount: float) -> None:
        if seat.player is None:
            self._seating.welcome(seat, self.house.starting_bankroll)
        seat.bankroll = money.plus(seat.bankroll, -amount)
        self.cards.bet(seat.number, amount)
        self._commentary.bet(seat, amount)
        if not self.game.countdown:
            self._clock.count_down(self.house.betting_s)
        # A camera above sees little of a player whose hands are in their lap, so last round's players count too.
        present = [s for s in self.game.seats if s.seen or (s.player is not None and not s.absent_rounds)]
        if all(other.hands for other in present):
            self._close_betting()

    def _close_betting(self) -> None:
        self.game.phase = "dealing"
        self._commentary.betting_closes()
        self._clock.wait(2 * self.house.card_s)

    def _move(self) -> None:
        game, cards = self.game, self.cards
        if game.phase == "betting" and game.countdown:
            self._close_betting()
        elif game.phase == "betting":
            self._seating.take_attendance(self.house.absent_rounds)
            self._clock.wait(self.house.idle_round_s)
        elif game.phase == "results":
            self._clear_table()
        elif cards.is_over:
            self._settle_next(cards)
        elif game.turn and game.countdown:
            self._commentary.time_is_up(self._seat(game.turn.seat))
            self._play(game.turn, "stand")
        elif turn := cards.turn:
            if turn != game.turn:
                self._commentary.turn(self._seat(turn.seat), turn.hand)
            game.phase, game.turn = "playing", turn
            self._clock.count_down(self.house.turn_s)
        else:
            self._deal(cards)

    def _deal(self, cards: Round) -> None:
        game, owed = self.game, cards.owed
        if not owed and game.dealer.cards:
            game.phase, game.turn = "dealer", None
        cards.deal()
        self._clock.wait(self.house.card_s * (2 if game.phase == "dealer" else 1))
        if cards.is_over:  # the dealer's last card gives the result away, so the ledger comes first
            result = settlement.result_of(game, cards)
            self._ledger.commit(result)
            self._announce(result)
        if owed:
            self._commentary.dealt(self._seat(owed.seat), cards.hand(owed))
        else:
            self._commentary.dealer(game.dealer)

    def _play(self, turn: Turn, action: ActionName) -> None:
        cards, seat = self.cards, self._seat(turn.seat)
        seat.bankroll = money.plus(seat.bankroll, -cards.cost(action))
        cards.act(action)
        self._commentary.action(seat, action, cards.hand(turn))
        if cards.turn == turn:
            self._clock.count_down(self.house.turn_s)
        else:
            self._clock.wait(self.house.card_s * (1 if action == "stand" else 2))

    def _settle_next(self, cards: Round) -> None:
        game = self.game
        if verdict := settlement.next_verdict(cards):
            seat, this_pass = self._seat(verdict.seat), PASSES[verdict.outcome]
            if this_pass != game.settlement_pass:
                self._commentary.settlement_pass([v for v in cards.verdicts() if PASSES[v.outcome] == this_pass])
            game.phase, game.settlement_pass = "settling", this_pass
            settlement.show(verdict, seat, cards)
            self._commentary.settled(seat, verdict.outcome, verdict.net, settlement.booked(seat, cards))
            self._clock.wait(self.house.settle_s)
        else:
            game.phase, game.settlement_pass = "results", None
            settlement.hand_over_winnings(game)
            self._clock.wait(self.house.results_s)

    def _clear_table(self) -> None:
        game = self.game
        game.round, game.dealer, game.shoe = game.round + 1, CardHand(), shoe.cleared(game.shoe)
        for seat in game.seats:
            seat.hands = []
        self.open_betting()
        self._seating.take_attendance(self.house.absent_rounds)

    def _seat(self, number: int) -> GameSeat:
        return next(seat for seat in self.game.seats if seat.number == number)

    def _draw(self) -> Card:
        before = self.game.shoe
        card, self.game.shoe = shoe.draw(before, self._seed, self._new_id(), self.game.rules.decks)
        self._commentary.card(was_last=before.left == 1)
        return card

    def _new_id(self) -> int:
        self.game.next_id += 1
        return self.game.next_id - 1
