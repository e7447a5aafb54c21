"""Exact money. Messages carry chips as floats, but all arithmetic is done on whole units.

Bets and odds are whole hundredths, so that every payout is a whole number of ten-thousandths.
"""

from collections.abc import Iterable

UNITS_PER_CHIP = 10_000
#: The largest amount that can be set. Floats hold every unit exactly up to about a hundred times this.
MAX_CHIPS = 1_000_000_000


def to_units(chips: float) -> int:
    return round(chips * UNITS_PER_CHIP)


def to_chips(units: int) -> float:
    return units / UNITS_PER_CHIP


def total(amounts: Iterable[float]) -> float:
    return to_chips(sum(map(to_units, amounts)))


def plus(*amounts: float) -> float:
    return total(amounts)


def times(stake: float, odds: float) -> float:
    return to_chips(to_units(stake) * round(odds * 100) // 100)


def is_whole_hundredths(amount: float) -> bool:
    return round(amount, 2) == amount


def text(chips: float) -> str:
    """Every digit that matters, such as `7.5` or `1000`."""
    return f"{chips:.4f}".rstrip("0").rstrip(".")
