"""How a hand moves from rest to rest."""


def minimum_jerk(share: float) -> float:
    """From 0 to 1, with neither speed nor acceleration at its ends."""
    t = min(max(share, 0.0), 1.0)
    return t**3 * (10 - 15 * t + 6 * t * t)
