"""Filters for glove readings, and the node that chains them."""
