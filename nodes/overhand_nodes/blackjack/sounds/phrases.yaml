# The table's spoken prompts. `python -m overhand_nodes.sound.make` makes a WAV for each that has none.
seat_1: Seat one,
seat_2: Seat two,
seat_3: Seat three,
seat_4: Seat four,
seat_5: Seat five,
seat_6: Seat six,
seat_7: Seat seven,
seat_8: Seat eight,

place_your_bets: Place your bets.
no_more_bets: No more bets.
your_turn: Your turn.
next_hand: Next hand.
time_is_up: Time is up.
dealer_busts: Dealer busts.
dealer_blackjack: Dealer has blackjack.
out_of_chips: Out of chips.
paused: The table is paused.
resumed: Play goes on.
stakes_returned: The round was interrupted. All stakes go back.

# Outcomes
bust: Bust.
lose: You lose.
push: It's a push.
win: You win!
blackjack: Blackjack!

# Refusals
below_minimum: That is below the minimum bet.
above_maximum: That is above the maximum bet.
not_enough_chips: Not enough chips.
double_after_hit: You can only double on two cards.
double_after_split: No doubling after a split.
split_after_hit: You can only split two cards.
not_a_pair: You need a pair to split.
no_more_splits: No more splits.
no_splits: No splits at this table.
