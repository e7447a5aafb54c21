"""The `blackjack` node."""

import copy
from typing import Annotated

import msgspec
from msgspec import Meta

from overhand import Node, Output, UserError
from overhand_messages.game import Game, RoundResult, Rules, TableCommand, TableReply
from overhand_messages.gestures import Action, BetLimits, Seats
from overhand_messages.sound import Sound
from overhand_nodes.blackjack import money, succession
from overhand_nodes.blackjack.commentary import Commentary
from overhand_nodes.blackjack.dealer import Dealer
from overhand_nodes.blackjack.house import House
from overhand_nodes.blackjack.ledger import DEFAULT_NAME, Ledger, ledger_path

Chips = Annotated[float, Meta(gt=0, le=money.MAX_CHIPS)]
Odds = Annotated[float, Meta(gt=0, le=100)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Pause = Annotated[float, Meta(ge=0, le=60)]
USUAL = Rules()


class Blackjack(Node):
    """Deal blackjack, and keep each player's bankroll. A rule that is changed during a round applies from the next."""

    min_bet: Chips = USUAL.min_bet  # the smallest bet
    max_bet: Chips = USUAL.max_bet  # the largest bet, before any double or split
    starting_bankroll: Chips = 1000.0  # what a new player gets
    decks: Annotated[int, Meta(ge=1, le=8)] = USUAL.decks  # in each fresh shoe
    blackjack_pays: Odds = USUAL.blackjack_pays  # times the stake: 1.5 is 3:2, and 1.2 is 6:5
    win_pays: Odds = USUAL.win_pays  # times the stake, for any other win
    dealer_stands_on: Annotated[int, Meta(ge=12, le=20)] = USUAL.dealer_stands_on  # the dealer draws to this or more
    dealer_hits_soft: bool = USUAL.dealer_hits_soft  # whether the dealer draws to a soft `dealer_stands_on`
    dealer_blackjack_takes_all: bool = USUAL.dealer_blackjack_takes_all  # doubled and split stakes as well as the bet
    double_after_hit: bool = USUAL.double_after_hit  # allow a double on more than two cards
    double_after_split: bool = USUAL.double_after_split  # allow a double on a split hand
    split_by_value: bool = USUAL.split_by_value  # a 10 and a king are a pair
    max_splits: Annotated[int, Meta(ge=0, le=3)] = USUAL.max_splits  # for a seat in one round
    split_aces_get_one_card: bool = USUAL.split_aces_get_one_card  # and then they stand
    blackjack_after_split: bool = USUAL.blackjack_after_split  # a split hand's two-card 21 is a blackjack
    turn_s: Seconds = 20.0  # for each decision; then the hand stands
    betting_s: Seconds = 10.0  # from the first bet until betting closes
    absent_rounds: Annotated[int, Meta(ge=1)] = 3  # a seat is vacated when nobody is seen there for this many rounds
    idle_round_s: Seconds = 60.0  # while nobody bets, this long counts as a round of absence
    coach: bool = False  # show basic strategy's advice to the seat on turn
    card_s: Pause = 0.35  # between cards in the opening deal; the dealer's own come at half that pace
    settle_s: Pause = 0.8  # for each hand in the settlement
    results_s: Pause = 2.0  # the results stay on the table this long
    notice_s: Seconds = 3.0  # a refusal stays on the table this long
    max_gap_s: Seconds = 0.5  # a gap between frames counts as no more than this
    #: The ledger's file in the home folder, without `.sqlite`. Each table that shares a home needs its own.
    ledger: Annotated[str, Meta(pattern=r"^[a-z0-9_][a-z0-9_-]{0,60}\Z")] = DEFAULT_NAME

    game: Output[Game]
    rounds: Output[RoundResult]
    bet_limits: Output[BetLimits]
    table_replies: Output[TableReply]
    sound: Output[Sound]

    def check_parameters(self) -> None:
        for name in ("min_bet", "max_bet", "starting_bankroll", "blackjack_pays", "win_pays"):
            if not money.is_whole_hundredths(getattr(self, name)):
                raise UserError(f"{name} may have at most two decimals, so that money is never rounded")
        for name in ("max_bet", "starting_bankroll"):
            if (chips := getattr(self, name)) < self.min_bet:
                raise UserError(f"{name} ({money.text(chips)}) is below min_bet ({money.text(self.min_bet)})")

    def setup(self) -> None:
        self._house = self._read_parameters()
        self._ledger = Ledger(ledger_path(self.context.home, self.ledger), durable=not self.context.scratch)
        self._commentary = Commentary(self.log.info, self.sound.send)
        self._dealer: Dealer | None = None
        self._shown = b""
        self._limits = BetLimits(self.min_bet, self.max_bet)
        self.bet_limits.send(self._limits)
        self.game.send(succession.new_game(self._ledger, self._house.rules))

    def resume(self, *, crashed: bool) -> None:
        if self.game.latest is None or not (crashed or self.game.latest.seats):
            return
        last = copy.deepcopy(self.game.latest)
        self._limits = self.bet_limits.latest or self._limits
        self._ledger.claim()
        dealer = self._hire(last)
        if not crashed and self.context.scratch:
            succession.catch_up(self._ledger, last, dealer.cards)
        elif crashed or not succession.agrees(self._ledger, last, dealer.cards):
            self._recover(last)
            return
        self._shown = msgspec.msgpack.encode(last)

    def retune(self, parameter: str) -> None:
        if parameter == "ledger":
            raise UserError("the ledger cannot be changed while the table is running")
        self._house = self._read_parameters()
        if self._dealer:
            self._dealer.house, self._shown = self._house, b""

    def teardown(self) -> None:
        self._ledger.close()

    def on_seats(self, message: Seats) -> None:
        dealer = self._on_duty()
        dealer.watch(message.seats, self.origin_ns)
        self._show(dealer)

    def on_actions(self, message: Action) -> None:
        dealer = self._on_duty()
        dealer.hear(message, self.origin_ns)
        self._show(dealer)

    def on_table_commands(self, message: TableCommand) -> None:
        dealer = self._on_duty()
        done, text = dealer.obey(message)
        self._show(dealer)
        self.table_replies.send(TableReply(message.id, done, text))

    def _read_parameters(self) -> House:
        rules = Rules(**{name: getattr(self, name) for name in Rules.__struct_fields__})
        return House(rules, **{name: getattr(self, name) for name in House.__struct_fields__[1:]})

    def _on_duty(self) -> Dealer:
        """The ledger is not claimed in `setup`, since in a swap that runs while the predecessor is still dealing."""
        if self._dealer:
            return self._dealer
        self._ledger.claim()
        dealer = self._hire(succession.new_game(self._ledger, self._house.rules))
        dealer.open_betting()
        return dealer

    def _hire(self, game: Game) -> Dealer:
        self._dealer = Dealer(
            game, self._house, self._ledger, self._commentary, self.rounds.send, seed=self.seed, now_ns=self.origin_ns
        )
        return self._dealer

    def _recover(self, last: Game) -> None:
        announced = self.rounds.latest.round if self.rounds.latest else last.round - 1
        for _, result in self._ledger.rounds(first=announced + 1):
            self.rounds.send(result)
        dealer = self._hire(succession.after_crash(last, self._ledger, self._house.rules, self.origin_ns))
        dealer.reopen(last)
        self._show(dealer)

    def _show(self, dealer: Dealer) -> None:
        game = dealer.game
        if msgspec.msgpack.encode(game) == self._shown:
            return
        dealer.offer_choices()
        self._shown = msgspec.msgpack.encode(game)
        if (limits := BetLimits(game.rules.min_bet, game.rules.max_bet)) != self._limits:
            self._limits = limits
            self.bet_limits.send(limits)
        self.game.send(game)
