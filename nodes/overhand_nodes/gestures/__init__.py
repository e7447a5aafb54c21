"""From hands to blackjack actions: a state machine for each gesture of each hand."""
