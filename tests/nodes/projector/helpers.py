"""Tables and games to draw."""

from itertools import count

import numpy as np

from overhand_calibration import layout, polygons
from overhand_messages.depth import Camera
from overhand_messages.game import Card, CardHand, Countdown, Game, GameSeat, Notice, ShoeState, Stake, Turn
from overhand_messages.gestures import Seats, SeatState
from overhand_messages.table import Seat, Table

SUITS = ["hearts", "spades", "diamonds", "clubs"]
_ids = count(1)


def make_table(width_mm=1500, depth_mm=850, seats=None, area=None, **fields):
    """With the seats where the scanner would put them."""
    if area is None:
        area = polygons.rectangle(-width_mm / 2, -depth_mm / 2, width_mm / 2, depth_mm / 2)
    found = layout.lay_out(area, area, area, seats)
    places = [Seat(n, (0, 0), tuple(at), found.radius_mm) for n, at in enumerate(found.seats_mm.tolist(), 1)]
    corners, blank = polygons.as_corners(area), np.zeros((2, 2), np.float32)
    dealer, camera = tuple(found.dealer_mm.tolist()), Camera(365, 365, 256, 212)
    return Table(1300, (0, 0), dealer, places, corners, corners, camera, np.eye(4), blank, blank, **fields)


def hand(ranks, total, *amounts, last_deg=0.0, **fields):
    cards = [Card(number := next(_ids), rank, SUITS[number % 4]) for rank in ranks.split()]
    if last_deg:
        cards[-1] = Card(cards[-1].id, cards[-1].rank, cards[-1].suit, last_deg)
    stakes = [
        Stake(next(_ids), kind, amount) for kind, amount in zip(("bet", "double", "payout"), amounts, strict=False)
    ]
    return CardHand(cards, total, stakes=stakes, **fields)


def crowded_game(seats=4):
    """The most that a table usually has to show, with every hint, the coach and a refusal at the seat on turn."""
    hands = [
        [hand("A 2 A 3 2 4 A 5", 19, 100)],
        [hand("8 8", 16, 99), hand("8 2 3 A K", 24, 99, outcome="bust")],
        [hand("A Q", 21, 100, last_deg=45), hand("A 9", 20, 100, last_deg=45, soft=True)],
        [hand("6 5 J", 21, 100, 100, 200, last_deg=90, outcome="win", net=200)],
    ]
    names = ["", "Žofie", "Maximiliana von Hohenberg", ""]
    players = [GameSeat(n + 1, n + 1, names[n], 1000 + 437.5 * n, hands[n]) for n in range(seats)]
    on_turn = players[min(1, seats - 1)]
    on_turn.legal, on_turn.advice = ["hit", "stand", "double", "split"], "stand"
    on_turn.notice = Notice("not_a_pair", "Only two cards of equal value can be split", 0, "split")
    turn, countdown = Turn(on_turn.number), Countdown(20, 15_000_000_000)
    return Game(1, "playing", players, hand("10", 10), turn, countdown, shoe=ShoeState(52, 20, 10))


def nobody(seats=4):
    return Seats([SeatState(number, False) for number in range(1, seats + 1)])
