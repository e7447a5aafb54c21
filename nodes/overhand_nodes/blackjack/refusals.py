"""Why an action is refused, in the words that the table shows."""

from typing import Literal

Reason = Literal[
    "paused",
    "round_in_play",
    "bet_first",
    "already_bet",
    "not_your_turn",
    "below_minimum",
    "above_maximum",
    "not_enough_chips",
    "double_after_hit",
    "double_after_split",
    "split_after_hit",
    "not_a_pair",
    "no_more_splits",
    "no_splits",
]

#: A mistimed gesture is often no more than a restless hand, so these are shown but never spoken.
MISTIMED: dict[Reason, str] = {
    "paused": "The table is paused",
    "round_in_play": "Bet in the next round",
    "bet_first": "Place a bet first",
    "already_bet": "Your bet is placed",
    "not_your_turn": "Wait for your turn",
}
#: Each of these has a spoken prompt of the same name.
FORBIDDEN: dict[Reason, str] = {
    "below_minimum": "The minimum bet is {min_bet}",
    "above_maximum": "The maximum bet is {max_bet}",
    "not_enough_chips": "Not enough chips",
    "double_after_hit": "Double on two cards only",
    "double_after_split": "No double after a split",
    "split_after_hit": "Split two cards only",
    "not_a_pair": "Split needs a pair",
    "no_more_splits": "No more splits",
    "no_splits": "No splits at this table",
}
