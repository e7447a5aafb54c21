"""Where a game starts from: the ledger alone, or a predecessor's last message as well."""

from overhand_messages.game import Game, Rules
from overhand_nodes.blackjack import settlement, shoe
from overhand_nodes.blackjack.engine import Round
from overhand_nodes.blackjack.ledger import Ledger, Player

#: More than the cards and stakes that a game can have shown after its last message to reach the launcher.
UNHEARD_IDS = 1000


def new_game(ledger: Ledger, rules: Rules, shuffle: int = 0) -> Game:
    return Game(
        round=ledger.last_round + 1,
        next_player=ledger.last_player + 1,
        rules=rules,
        shoe=shoe.fresh(rules.decks, shuffle),
    )


def after_crash(last: Game, ledger: Ledger, rules: Rules, now_ns: int) -> Game:
    """A clear table with fresh cards. The ledger never saw an unsettled round's stakes, so they are back already."""
    # `last` may be behind what the players saw. No shuffle so far can have had a number as high as the time.
    game = new_game(ledger, rules, shuffle=last.shoe.shuffle + 1 + now_ns)
    # A replay's ledger may lack the rounds and players from before its start.
    game.round = max(game.round, last.round + last.dealer.finished)
    game.next_player = max(game.next_player, last.next_player)
    game.next_id, game.waiting = last.next_id + UNHEARD_IDS, last.waiting
    game.paused_ns = now_ns if last.paused else None
    return game


def players_of(game: Game, cards: Round) -> list[Player]:
    """The seated players, as the ledger should have them."""
    return [
        Player(seat.player, seat.name, seat.number, settlement.booked(seat, cards))
        for seat in game.seats
        if seat.player is not None
    ]


def agrees(ledger: Ledger, game: Game, cards: Round) -> bool:
    """Whether this ledger is the one that the game was keeping."""
    seated = [player for seat in game.seats if (player := ledger.occupant(seat.number))]
    rounds_settled = game.round - (not cards.is_over)
    return (ledger.last_round, ledger.last_player, seated) == (
        rounds_settled,
        game.next_player - 1,
        players_of(game, cards),
    )


def catch_up(ledger: Ledger, game: Game, cards: Round) -> None:
    """Bring a replay's ledger, which was copied at another moment, into line with the game."""
    ledger.forget_after(game.round - (not cards.is_over))
    gone = [player for seat in game.seats if (player := ledger.occupant(seat.number))]
    ledger.save(*(Player(player.id, player.name, None, player.bankroll) for player in gone), *players_of(game, cards))
