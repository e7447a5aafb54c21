"""The ledger: every player and every settled round, in SQLite, in whole units of money."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from overhand.errors import Fatal
from overhand_messages.game import RoundResult, SeatResult
from overhand_nodes.blackjack.money import to_chips, to_units

VERSION = 1
DEFAULT_NAME = "ledger"
#: Long enough for a game that is being swapped out to close the ledger.
HANDOVER_S = 3.0
HANDS_APART = " / "

_SCHEMA = f"""
BEGIN;
CREATE TABLE players (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, seat INTEGER UNIQUE, bankroll INTEGER NOT NULL CHECK (bankroll >= 0));
CREATE TABLE grants (time TEXT DEFAULT CURRENT_TIMESTAMP, player INTEGER NOT NULL, amount INTEGER NOT NULL);
CREATE TABLE rounds (id INTEGER PRIMARY KEY, time TEXT DEFAULT CURRENT_TIMESTAMP, dealer_cards TEXT NOT NULL);
CREATE TABLE results (
    round INTEGER, seat INTEGER, player INTEGER NOT NULL, name TEXT NOT NULL, staked INTEGER NOT NULL,
    net INTEGER NOT NULL, bankroll INTEGER NOT NULL, cards TEXT NOT NULL, outcomes TEXT NOT NULL,
    PRIMARY KEY (round, seat)) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    seat: int | None  # None once they have left
    bankroll: float  # stakes in an unsettled round included: they are not the ledger's concern


def ledger_path(home: Path, name: str) -> Path:
    return home / f"{name}.sqlite"


class Ledger:
    """Anybody may read it. Writing takes a `claim`, which one process holds at a time."""

    def __init__(self, path: Path, *, durable: bool = True) -> None:
        self.path = path
        self._lock: sqlite3.Connection | None = None
        with self._reporting():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path, timeout=HANDOVER_S)
            try:
                self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
                self._check_or_create()
            except BaseException:
                self._db.close()
                raise

    def _check_or_create(self) -> None:
        if (damage := self._one("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(" ".join(damage.split()))
        if not self._one("SELECT count(*) FROM sqlite_master"):
            self._db.execute("PRAGMA journal_mode = WAL")  # so that a reader never holds the game up
            self._db.executescript(_SCHEMA)
        if (version := self._one("PRAGMA user_version")) != VERSION:
            raise Fatal(f"{self.path} has format version {version}, and this overhand reads version {VERSION}")

    def claim(self) -> None:
        """Become the only writer. SQLite's lock on a second file works on every system, and dies with its process."""
        with self._reporting():
            self._lock = sqlite3.connect(self.path.with_suffix(".lock"), timeout=HANDOVER_S)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Fatal(
                f"another table is using {self.path}. Stop that one, or give this one a ledger of its own "
                "with --set game.ledger=NAME."
            ) from None

    def close(self) -> None:
        self._db.close()
        if self._lock:
            self._lock.close()

    def players(self) -> list[Player]:
        return self._players("1")

    def player(self, player_id: int) -> Player | None:
        return next(iter(self._players("id = ?", player_id)), None)

    def occupant(self, seat: int) -> Player | None:
        return next(iter(self._players("seat = ?", seat)), None)

    @property
    def last_player(self) -> int:
        return int(self._one("SELECT coalesce(max(id), 0) FROM players"))

    @property
    def last_round(self) -> int:
        return int(self._one("SELECT coalesce(max(id), 0) FROM rounds"))

    def save(self, *players: Player) -> None:
        """Store these players, all or none. Any change of a bankroll is noted as a grant, so that the books balance."""
        with self._reporting(), self._db as db:
            for player in players:
                before = self.player(player.id)
                units = to_units(player.bankroll)
                if granted := units - (to_units(before.bankroll) if before else 0):
                    db.execute("INSERT INTO grants (player, amount) VALUES (?, ?)", (player.id, granted))
                db.execute("UPDATE players SET seat = NULL WHERE seat = ?", (player.seat,))
                db.execute("REPLACE INTO players VALUES (?, ?, ?, ?)", (player.id, player.name, player.seat, units))

    def commit(self, result: RoundResult) -> None:
        """Settle a round, whole or not at all. A round's number is accepted only once."""
        with self._reporting(), self._db as db:
            dealer_cards = " ".join(result.dealer_cards)
            db.execute("INSERT INTO rounds (id, dealer_cards) VALUES (?, ?)", (result.round, dealer_cards))
            for seat in result.seats:
                staked, net, after = map(to_units, (seat.staked, seat.net, seat.bankroll))
                update = "UPDATE players SET bankroll = ? WHERE id = ? AND bankroll = ?"
                if not db.execute(update, (after, seat.player, after - net)).rowcount:
                    raise sqlite3.IntegrityError(f"player {seat.player}'s bankroll was changed during the round")
                hands = HANDS_APART.join(map(" ".join, seat.cards)), HANDS_APART.join(seat.outcomes)
                row = (result.round, seat.seat, seat.player, seat.name, staked, net, after, *hands)
                db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def forget_after(self, last_round: int) -> None:
        """Only for a replay's copy, which is about to play the later rounds again."""
        with self._reporting(), self._db as db:
            db.execute("DELETE FROM rounds WHERE id > ?", (last_round,))
            db.execute("DELETE FROM results WHERE round > ?", (last_round,))

    def rounds(self, first: int = 0) -> Iterator[tuple[str, RoundResult]]:
        """Each round from `first` on, with its time in UTC."""
        query = """SELECT round, time, dealer_cards, seat, player, net, bankroll, name, staked, cards, outcomes
                   FROM results JOIN rounds ON id = round WHERE round >= ? ORDER BY round, seat"""
        with self._reporting():
            for (number, time, dealer_cards), rows in groupby(self._db.execute(query, (first,)), lambda row: row[:3]):
                yield time, RoundResult(number, [_seat_result(*row[3:]) for row in rows], dealer_cards.split())

    def _players(self, condition: str, *values: int) -> list[Player]:
        with self._reporting():
            rows = self._db.execute(f"SELECT id, name, seat, bankroll FROM players WHERE {condition}", values)
            return [Player(number, name, seat, to_chips(units)) for number, name, seat, units in rows]

    def _one(self, query: str) -> Any:
        with self._reporting():
            return self._db.execute(query).fetchone()[0]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise Fatal(
                f"the ledger {self.path} cannot be used ({error}). It was left as it is; "
                "if it is damaged, repair it or move it away."
            ) from None


def _seat_result(
    seat: int, player: int, net: int, bankroll: int, name: str, staked: int, cards: str, outcomes: Any
) -> SeatResult:
    hands = [hand.split() for hand in cards.split(HANDS_APART)]
    return SeatResult(
        seat, player, to_chips(net), to_chips(bankroll), name, to_chips(staked), hands, outcomes.split(HANDS_APART)
    )
