"""The blackjack table as the players see it."""
