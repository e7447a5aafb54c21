"""Blackjack: the rules, the dealer who paces them, the ledger, and the node around them."""
