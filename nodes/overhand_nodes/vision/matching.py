"""Telling which of this frame's things are which of the last frame's."""


def pair_up(costs: list[list[float]], limit: float) -> dict[int, int]:
    """A column for each row that can have one below `limit`, the cheapest pairs first."""
    near = [(cost, row, column) for row, line in enumerate(costs) for column, cost in enumerate(line) if cost < limit]
    pairs: dict[int, int] = {}
    for _, row, column in sorted(near):
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs
