"""The table's words."""

from fractions import Fraction

from overhand_messages.game import CardHand, Game, Rules
from overhand_nodes.projector.art.signs import Tone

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


def hand_caption(hand: CardHand, is_active: bool, is_split: bool) -> tuple[str, Tone]:
    match hand.outcome:
        case "bust" | "lose":
            lost = -hand.net or sum(stake.amount for stake in hand.stakes)
            return f"{hand.outcome.title()} −{amount(lost)}", "bad"
        case "win" | "blackjack":
            return f"{hand.outcome.title()} +{amount(hand.net)}", "good"
        case "push":
            return "Push", "plain"
    if hand.blackjack:
        return "Blackjack!", "good"
    staked = amount(sum(stake.amount for stake in hand.stakes))
    caption = f"Bet {staked}" if not hand.soft else f"soft · {staked}" if is_split else f"soft · Bet {staked}"
    return caption, "active" if is_active else "plain"


def dealer_caption(game: Game) -> tuple[str, Tone]:
    dealer = game.dealer
    state = "Dealer busts" if dealer.total > 21 else "Dealer has blackjack" if dealer.blackjack else "Dealer"
    if game.paused:
        return "Paused", "active"
    if game.phase == "settling" and game.settlement_pass:
        return PASSES[game.settlement_pass], "active"
    return state, "active" if game.phase == "dealer" else "plain"


def _odds(ratio: float) -> str:
    odds = Fraction(ratio).limit_denominator(1000)
    return f"{odds.numerator} to {odds.denominator}"
