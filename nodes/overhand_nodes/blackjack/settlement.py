"""Settling a round: first in the books, all at once, and then on the felt, hand by hand."""

from overhand_messages.game import CardHand, Game, GameSeat, RoundResult, SeatResult, Stake
from overhand_nodes.blackjack import money
from overhand_nodes.blackjack.cards import short_name
from overhand_nodes.blackjack.engine import Round, Verdict, staked


def booked(seat: GameSeat, cards: Round) -> float:
    """A seat's bankroll as the ledger has it: with the stakes on the felt and, once the round is over, their fate."""
    on_felt = [staked(hand) for hand in seat.hands if hand.stakes_at == "felt"]
    verdicts = cards.verdicts() if cards.is_over else []
    nets = [verdict.net for verdict in verdicts if verdict.seat == seat.number and verdict.hand.stakes_at == "felt"]
    return money.plus(seat.bankroll, *on_felt, *nets)


def result_of(game: Game, cards: Round) -> RoundResult:
    verdicts = {id(verdict.hand): verdict for verdict in cards.verdicts()}
    seats = [
        SeatResult(
            seat=seat.number,
            player=seat.player,
            net=money.total(verdicts[id(hand)].net for hand in seat.hands),
            bankroll=booked(seat, cards),
            name=seat.name,
            staked=money.total(map(staked, seat.hands)),
            cards=[_names(hand) for hand in seat.hands],
            outcomes=[verdicts[id(hand)].outcome for hand in seat.hands],
        )
        for seat in game.seats
        if seat.hands and seat.player is not None
    ]
    return RoundResult(game.round, seats, _names(game.dealer))


def next_verdict(cards: Round) -> Verdict | None:
    """The first that the felt does not show yet."""
    return next((v for v in cards.verdicts() if v.hand.stakes_at == "felt" and not v.hand.net), None)


def show(verdict: Verdict, seat: GameSeat, cards: Round) -> None:
    """Collect a loss, return a tie, or lay a payout beside a win."""
    hand = verdict.hand
    hand.outcome, hand.net = verdict.outcome, verdict.net
    if verdict.net > 0:
        hand.stakes.append(Stake(cards.new_id(), "payout", verdict.net))
    else:
        _clear(hand, seat)


def hand_over_winnings(game: Game) -> None:
    for seat in game.seats:
        for hand in seat.hands:
            if hand.stakes_at == "felt":
                _clear(hand, seat)


def _clear(hand: CardHand, seat: GameSeat) -> None:
    hand.stakes_at = "dealer" if hand.net < 0 else "player"
    seat.bankroll = money.plus(seat.bankroll, staked(hand), hand.net)


def _names(hand: CardHand) -> list[str]:
    return [short_name(card) for card in hand.cards]
