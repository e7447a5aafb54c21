"""The engine and the strategy against figures from independent calculators."""

import csv
import json

import pytest

from overhand_nodes.blackjack.strategy import basic_strategy
from tests.nodes.blackjack.exact import CARDS, DECK, RANKS, Enumeration, dealer_chances, left_without, replay

MOVES = {"H": "hit", "S": "stand", "P": "split", "D": "double"}


def rows(reference_data, name):
    with (reference_data / "blackjack" / name).open() as file:
        return list(csv.DictReader(file))


def test_dealer_totals(reference_data):
    chances = {up: dealer_chances(up, left_without([up])) for up in RANKS}
    table = rows(reference_data, "dealer_totals.csv")
    assert {row["up"] for row in table} == {*RANKS, "any"}
    for row in table:
        up = row.pop("up")
        weights = dict(zip(RANKS, DECK / 52, strict=True)) if up == "any" else {up: 1}
        for result, expected in row.items():
            found = sum(weight * chances[rank].get(result, 0) for rank, weight in weights.items())
            assert found == pytest.approx(float(expected), abs=1e-9), (up, result)


def test_every_opening_deal_and_the_house_edge(reference_data):
    table, enumerations, expectation = rows(reference_data, "two_card_ev.csv"), {up: Enumeration(up) for up in RANKS}, 0
    assert len(table) == 550
    for row in table:
        deal, enumeration = (row["card1"], row["card2"], row["up"]), enumerations[row["up"]]
        game = replay(deal)
        if game.turn:
            values = {action: enumeration.of_action(deal, deal, action) for action in game.legal()}
            assert values.keys() == {action for action in MOVES.values() if row[action]}
            choice = basic_strategy(game.hands[1][0].cards, game.dealer.cards[0], game.legal())
        else:  # a blackjack, which stands by itself
            values, choice = {"stand": enumeration.value(deal, deal)}, "stand"
        assert values == pytest.approx({action: float(row[action]) for action in values}, abs=1e-9), deal
        assert choice == MOVES[row["action"][0]], deal
        expectation += float(row["probability"]) * values[choice]
    summary = json.loads((reference_data / "blackjack" / "summary.json").read_text())
    assert expectation == pytest.approx(summary["player_ev"], abs=1e-9)


def test_strategy_table(reference_data):
    for row in rows(reference_data, "strategy.csv"):
        kind, worth, legal = row.pop("hand"), row.pop("value"), ["hit", "stand"]
        if kind == "pair":
            ranks, legal = [worth, worth], [*legal, "split"]
        elif kind == "soft":
            ranks = ["A", str(int(worth) - 11)]
        else:
            ranks = ["10", str(int(worth) - 10)] if int(worth) > 11 else ["2", str(int(worth) - 2)]
        cards = [CARDS[rank] for rank in ranks]
        for up, entry in row.items():
            assert basic_strategy(cards, CARDS[up], [*legal, "double"]) == MOVES[entry[0]], (kind, worth, up)
            assert basic_strategy(cards, CARDS[up], legal) == MOVES[entry[-1].upper()], (kind, worth, up)
