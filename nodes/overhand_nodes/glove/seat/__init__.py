"""A glove at the blackjack table."""
