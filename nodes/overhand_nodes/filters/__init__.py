"""Filters that nodes share."""

from overhand_nodes.filters.one_euro import OneEuro

__all__ = ["OneEuro"]
