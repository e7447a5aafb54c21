"""Settled rounds as CSV, a row for each seat that played."""

import csv
from collections.abc import Iterable
from typing import IO

from overhand.spreadsheet import as_text
from overhand_messages.game import RoundResult
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.ledger import HANDS_APART

COLUMNS = ["round", "time", "seat", "player", "name", "staked", "net", "bankroll", "outcomes", "cards", "dealer_cards"]


def write_csv(rounds: Iterable[tuple[str, RoundResult]], file: IO[str]) -> None:
    """`rounds` are pairs of a time and a result."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for time, result in rounds:
        for seat in result.seats:
            amounts = map(money.text, (seat.staked, seat.net, seat.bankroll))
            cards = HANDS_APART.join(map(" ".join, seat.cards)), " ".join(result.dealer_cards)
            hands = map(as_text, (HANDS_APART.join(seat.outcomes), *cards))
            writer.writerow([result.round, time, seat.seat, seat.player, as_text(seat.name), *amounts, *hands])
