"""The table's words."""

from fractions import Fraction

from overhand_messages.game import CardHand, Game, GameSeat, Rules
from overhand_nodes.projector.art.signs import Captions, Tone
from overhand_nodes.rendering.text import can_write

PASSES = {"losses": "Collecting losses", "ties": "Returning ties", "wins": "Paying wins"}


def amount(chips: float) -> str:
    return f"{chips:,.6f}".rstrip("0").rstrip(".")


def limits(rules: Rules) -> str:
    return f"{amount(rules.min_bet)} – {amount(rules.max_bet)}"


def payout(rules: Rules) -> str:
    return f"Blackjack pays {_odds(rules.blackjack_pays)}"


def printed_rules(rules: Rules) -> tuple[str, str, str]:
    stands_on = rules.dealer_stands_on
    return (
        payout(rules).upper(),
        f"Dealer must hit soft {stands_on}"
        if rules.dealer_hits_soft
        else f"Dealer must draw to {stands_on - 1} and stand on all {stands_on}s",
        f"OTHER WINS PAY {_odds(rules.win_pays).upper()}",
    )


def name(seat: GameSeat) -> str:
    """A player's number would be mistaken for a seat's, so only a given name is shown."""
    is_given = seat.name not in ("", f"Player {seat.player}")
    return seat.name if is_given and can_write(seat.name, "bold") else f"Seat {seat.number}"


def hand_caption(hand: CardHand, is_active: bool) -> tuple[Captions, Tone]:
    staked = sum(stake.amount for stake in hand.stakes)
    match hand.outcome:
        case "bust" | "lose":
            lost = f"−{amount(-hand.net or staked)}"
            return (f"{hand.outcome.title()} {lost}", lost, "−"), "bad"
        case "win" | "blackjack":
            won = f"+{amount(hand.net)}"
            return (f"{hand.outcome.title()} {won}", won, "+"), "good"
        case "push":
            return ("Push", "="), "plain"
    if hand.blackjack:
        return ("Blackjack!", "!"), "good"
    bet = amount(staked)
    captions = (f"soft · Bet {bet}", f"soft · {bet}", "soft", "") if hand.soft else (f"Bet {bet}", "")
    return captions, "active" if is_active else "plain"


def dealer_caption(game: Game) -> tuple[Captions, Tone]:
    dealer = game.dealer
    state = "Dealer busts" if dealer.total > 21 else "Dealer has blackjack" if dealer.blackjack else "Dealer"
    if game.paused:
        return ("The table is paused",), "active"
    if game.phase == "settling" and game.settlement_pass:
        cause = "Bust · " if dealer.total > 21 else "Blackjack · " if dealer.blackjack else ""
        return (cause + PASSES[game.settlement_pass],), "active"
    return (state,), "active" if game.phase == "dealer" else "plain"


def _odds(ratio: float) -> str:
    odds = Fraction(ratio).limit_denominator(1000)
    return f"{odds.numerator} to {odds.denominator}"
