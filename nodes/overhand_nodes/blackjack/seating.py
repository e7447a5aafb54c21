"""Who sits where: arrivals, departures and the operator's changes. The ledger learns of each before the table does."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

from overhand.errors import UserError
from overhand_messages.game import Game, GameSeat, Notice, TableCommand
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.commentary import Commentary
from overhand_nodes.blackjack.house import House
from overhand_nodes.blackjack.ledger import Ledger, Player

MAX_NAME_LENGTH = 20
MAX_WAITING_COMMANDS = 32


@dataclass
class Seating:
    game: Game
    ledger: Ledger
    commentary: Commentary

    def lay_out(self, numbers: Collection[int]) -> None:
        """Follow the table's seats. One that has gone stays until its round ends, and its player's chips are kept."""
        seats = {seat.number: seat for seat in self.game.seats if seat.hands or seat.number in numbers}
        for number in set(numbers) - seats.keys():
            seats[number] = GameSeat(number)
            _fill(seats[number], self.ledger.occupant(number))
        self.game.seats = [seats[number] for number in sorted(seats)]

    def welcome(self, seat: GameSeat, bankroll: float) -> None:
        number = self.game.next_player
        self.game.next_player += 1
        self._place(Player(number, f"Player {number}", seat.number, bankroll))
        self.commentary.arrival(seat)

    def take_attendance(self, allowed_rounds: int) -> None:
        """Between rounds: free the seats at which nobody has been seen for too long."""
        for seat in self.game.seats:
            seat.absent_rounds = 0 if seat.seen or seat.player is None else seat.absent_rounds + 1
            seat.seen = False
            if seat.absent_rounds >= allowed_rounds:
                self._see_off(seat, is_broke=False)

    def dismiss_the_broke(self, now_ns: int) -> None:
        """Before the bets: free the seats of those who cannot afford one."""
        for seat in self.game.seats:
            if seat.player is not None and seat.bankroll < self.game.rules.min_bet:
                self._see_off(seat, is_broke=True)
                seat.notice = Notice("out_of_chips", "Out of chips: bet to start afresh", now_ns)

    def obey(self, command: TableCommand, house: House) -> str:
        """Carry out an operator's command about a seat, and say what was done. A `UserError` says why not."""
        seat = self._seat(command.seat)
        if command.command == "seat":
            return self._bring_back(command.player, seat, house)
        player = self._player_at(seat)
        if command.command == "name":
            seat.name = _clean_name(command.name)
            self.ledger.save(replace(player, name=seat.name))
            return f"{player.name} at seat {seat.number} is now {seat.name}"
        other = self._seat(command.to_seat) if command.command == "move" else seat
        if command.command == "move" and other is seat:
            raise UserError(f"{player.name} is at seat {seat.number} already")
        amount = house.starting_bankroll if command.amount is None else command.amount
        if not (0 <= amount <= money.MAX_CHIPS and money.is_whole_hundredths(amount)):
            raise UserError(f"a bankroll is from 0 to {money.MAX_CHIPS}, with at most two decimals")
        if seat.hands or other.hands:
            if len(self.game.waiting) >= MAX_WAITING_COMMANDS:
                raise UserError(f"{MAX_WAITING_COMMANDS} commands are already waiting for this round to end")
            self.game.waiting.append(command)
            return f"stakes are on the table: the {command.command} will be done when this round ends"
        if command.command == "reset":
            self._place(replace(player, bankroll=amount))
            return f"{player.name} at seat {seat.number} now has {money.text(amount)}"
        if command.command == "leave":
            self._place(replace(player, seat=None))
            return f"{player.name} (player {player.id}) leaves seat {seat.number} with {money.text(player.bankroll)}"
        return self._move(player, seat, other)

    def _see_off(self, seat: GameSeat, *, is_broke: bool) -> None:
        self.commentary.departure(seat, is_broke=is_broke)
        self._place(replace(self._player_at(seat), seat=None))

    def _move(self, player: Player, seat: GameSeat, to: GameSeat) -> str:
        displaced = [replace(self._player_at(to), seat=seat.number)] if to.player is not None else []
        self._place(replace(player, seat=to.number), *displaced)
        return ", and ".join(f"{s.name} moves to seat {s.number}" for s in (to, seat) if s.player is not None)

    def _bring_back(self, player_id: int, seat: GameSeat, house: House) -> str:
        player = self.ledger.player(player_id) if 0 < player_id < self.game.next_player else None
        if player is None:
            raise UserError(f"there is no player {player_id}; `overhand table players` lists them")
        if player.seat is not None and self.game.seat(player.seat):
            raise UserError(f"{player.name} is at seat {player.seat}; use `overhand table move`")
        if seat.player is not None:
            raise UserError(f"seat {seat.number} is taken by {seat.name}")
        bankroll = player.bankroll if player.bankroll >= house.rules.min_bet else house.starting_bankroll
        self._place(replace(player, seat=seat.number, bankroll=bankroll))
        return f"{player.name} is back, at seat {seat.number} with {money.text(bankroll)}"

    def _place(self, *players: Player) -> None:
        """Only for players with nothing at stake."""
        self.ledger.save(*players)
        for seat in self.game.seats:
            if any(player.seat == seat.number or player.id == seat.player for player in players):
                _fill(seat, self.ledger.occupant(seat.number))

    def _seat(self, number: int) -> GameSeat:
        if not self.game.seats:
            raise UserError("the table has not been found yet, so it has no seats")
        if (seat := self.game.seat(number)) is None:
            raise UserError(f"there is no seat {number}; the last is seat {self.game.seats[-1].number}")
        return seat

    def _player_at(self, seat: GameSeat) -> Player:
        if (player := self.ledger.occupant(seat.number)) is None:
            raise UserError(f"nobody plays at seat {seat.number}; a first bet takes the seat")
        return player


def _fill(seat: GameSeat, player: Player | None) -> None:
    seat.player, seat.name, seat.bankroll = (player.id, player.name, player.bankroll) if player else (None, "", 0.0)
    seat.absent_rounds = 0


def _clean_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise UserError(f"a name has 1 to {MAX_NAME_LENGTH} printable characters")
    return name
