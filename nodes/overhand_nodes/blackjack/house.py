"""How a table is run, beyond the rules of the cards. The node's parameters of the same names explain each field."""

from msgspec import Struct

from overhand_messages.game import Rules


class House(Struct, frozen=True):
    rules: Rules
    starting_bankroll: float
    turn_s: float
    betting_s: float
    absent_rounds: int
    idle_round_s: float
    coach: bool
    card_s: float
    settle_s: float
    results_s: float
    notice_s: float
    max_gap_s: float
