"""Ways to set up a round, and to sit at the node's table."""

import dataclasses
from collections import defaultdict
from itertools import count

from overhand import Context
from overhand.codec import Decoder, encode
from overhand.graph.model import GraphNode, NodeSpec
from overhand.interface import interface_of
from overhand.message import Header
from overhand.runner import Runner
from overhand_messages.game import Card, Game, Rules, TableCommand
from overhand_messages.gestures import Action, Seats, SeatState
from overhand_nodes.blackjack.engine import Round
from overhand_nodes.blackjack.node import Blackjack
from overhand_nodes.blackjack.strategy import basic_strategy

DECODERS = {topic: Decoder(kind) for topic, kind in interface_of(Blackjack).outputs.items()}
FRAME_S = 0.1
BRISK = {"card_s": 0, "settle_s": 0, "results_s": 0}


def stacked(ranks, bets=(10,), **rules):
    """A round with these cards to come, dealt up to the first decision."""
    ids, cards = count(1), iter(ranks.split())
    game = Round(Rules(**rules), lambda: Card(next(ids), next(cards), "spades"), new_id=ids.__next__)
    for seat, bet in enumerate(bets, 1):
        game.bet(seat, bet)
    return play(game)


def play(game, *actions):
    for action in (None, *actions):
        if action:
            game.act(action)
        while not (game.turn or game.is_over):
            game.deal()
    return game


def basic(game, seat):
    if "bet" in seat.legal:
        return Action(seat.number, "bet", game.rules.min_bet)
    return Action(seat.number, basic_strategy(seat.hands[game.turn.hand].cards, game.dealer.cards[0], seat.legal))


class Table:
    """The game node, with the gesture node's stream played by hand. The node can be replaced, as in a live run."""

    def __init__(self, home, present=(1, 2), seats=4, seed=0, scratch=True, **params):
        self.context, self.params = Context(seed, home, scratch), params
        self.present, self.seats, self.now_ns = set(present), seats, 0
        self.packets, self.on_sent = defaultdict(list), None
        self.runner = self._set_up()
        self.runner.start()
        self.frame()

    def _set_up(self):
        placed = GraphNode("game", NodeSpec("blackjack", self.params), node_class=Blackjack)
        runner = Runner(placed, self.context, self.publish, lambda: self.now_ns)
        runner.setup()
        return runner

    def publish(self, packet):
        self.packets[packet.topic].append(packet)
        if self.on_sent:
            self.on_sent(packet)

    def replace_node(self, crashed=False, home=None):
        self.context = dataclasses.replace(self.context, home=home or self.context.home)
        old, self.runner = self.runner, self._set_up()
        old.node.teardown()
        self.runner.start(self.now_ns + 1, [sent[-1] for sent in self.packets.values()], crashed=crashed)

    def close(self):
        self.runner.node.teardown()

    def sent(self, topic, first=0):
        return list(map(DECODERS[topic], self.packets.get(topic, [])[first:]))

    @property
    def game(self) -> Game:
        return self.sent("game", -1)[0]

    @property
    def rounds(self):
        return self.sent("rounds")

    def send(self, topic, message):
        self.runner.deliver(encode(topic, Header("test", 0, self.now_ns, self.now_ns), message))

    def frame(self, *actions, after_s=FRAME_S):
        self.now_ns += round(after_s * 1e9)
        for action in actions:
            self.send("actions", action)
        self.send("seats", Seats([SeatState(number, number in self.present) for number in range(1, self.seats + 1)]))

    def act(self, seat, action, amount=0.0):
        """Returns the reason if it is refused."""
        self.frame(Action(seat, action, amount))
        notice = self.game.seat(seat).notice
        return notice and notice.reason

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.frame()

    def command(self, command, **fields):
        self.send("table_commands", TableCommand(command, **fields))
        return self.sent("table_replies", -1)[0]

    def step(self, choose=basic):
        game = self.game
        self.frame(*(choose(game, seat) for seat in game.seats if seat.legal and seat.number in self.present))

    def play_until(self, condition, choose=basic):
        for _ in range(20_000):
            if condition(self.game):
                return self.game
            self.step(choose)
        raise AssertionError(f"the table is stuck at {self.game}")

    def play_rounds(self, rounds, choose=basic):
        last = self.game.round + rounds
        return self.play_until(lambda game: game.round == last, choose)


def on_turn(seat):
    return lambda game: "stand" in game.seat(seat).legal


def reckless(rng):
    """Any amount and any action, legal or not, with a taste for splits."""

    def choose(game, seat):
        if "bet" in seat.legal:
            return Action(seat.number, "bet", rng.choice([10, 10, round(rng.uniform(5, 105), 2)]))
        return Action(
            seat.number, "split" if "split" in seat.legal else rng.choice(["hit", "stand", "double", "split"])
        )

    return choose
