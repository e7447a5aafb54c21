"""Matching the names that people type against the names that exist."""

from collections.abc import Iterable
from difflib import get_close_matches

from overhand.errors import UserError


def fold(name: str) -> str:
    """A name's spelling, less the letter case and separators on which people differ."""
    return name.strip().casefold().replace("-", "_").replace(" ", "_")


def find(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that was meant, if there is one."""
    valid = list(valid)
    return name if name in valid else next((each for each in valid if fold(each) == fold(name)), None)


def suggest(name: str, valid: Iterable[str]) -> str:
    """A hint that gives the nearest valid name, or all of them if none is near."""
    valid = sorted(valid)
    if nearest := get_close_matches(fold(name), valid, n=1, cutoff=0.55):
        return f"did you mean '{nearest[0]}'?"
    return f"choose from {', '.join(valid)}" if valid else "there are none"


def choose(name: str, valid: Iterable[str], kind: str) -> str:
    """The valid name that was meant, or an error that suggests one."""
    valid = list(valid)
    if (found := find(name, valid)) is None:
        raise UserError(f"unknown {kind} '{name}'; {suggest(name, valid)}")
    return found
