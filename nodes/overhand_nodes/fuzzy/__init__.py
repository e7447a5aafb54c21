"""A fuzzy inference engine that reads the Fuzzy Control Language of IEC 61131-7, in three dialects."""

from overhand_nodes.fuzzy.controller import FuzzyController
from overhand_nodes.fuzzy.loading import load_fcl, parse_fcl
from overhand_nodes.fuzzy.syntax import FclError

__all__ = ["FclError", "FuzzyController", "load_fcl", "parse_fcl"]
