"""Clay chips in a casino's colours, each with its value on it."""

from overhand_nodes.projector.art.canvas import BLACK, GOLD, IVORY, Canvas, Ink
from overhand_nodes.projector.sizes import CHIP_MM, CHIP_RISE_MM

#: Value: the clay, and the spots on its edge.
COLOURS: dict[float, tuple[Ink, Ink]] = {
    5000: ((120, 78, 48), IVORY),
    1000: ((236, 170, 40), BLACK),
    500: ((112, 54, 160), IVORY),
    100: ((38, 38, 46), GOLD),
    25: ((30, 156, 84), IVORY),
    5: ((206, 36, 44), IVORY),
    1: ((236, 234, 226), (40, 90, 190)),
    0.5: ((238, 140, 170), IVORY),
}
MAX_STACK = 16


def chips_for(amount: float) -> list[float]:
    """The fewest chips, largest first. Less than the smallest shows as one of those; the label has the exact sum."""
    chips: list[float] = []
    for value in COLOURS:
        count, amount = divmod(amount, value)
        chips += [value] * int(min(count, MAX_STACK))
    return (chips + [0.5] * (amount > 0))[:MAX_STACK]


def shaded(ink: Ink, light: float) -> Ink:
    return tuple(min(round(channel * light), 255) for channel in ink)


def chip(px_per_mm: float, value: float, turn: int) -> Canvas:
    """`turn` shifts the spots, so that those of a stack do not line up."""
    clay, spots = COLOURS[value]
    radius = CHIP_MM / 2
    canvas = Canvas(px_per_mm, CHIP_MM, CHIP_MM + 2 * CHIP_RISE_MM)
    for y, light in ((CHIP_RISE_MM, 0.25), (CHIP_RISE_MM - 0.6, 0.68), (0, 1)):
        canvas.disc((0, y), radius, shaded(clay, light))
        for angle in range(turn * 20, turn * 20 + 360, 60):
            canvas.sector((0, y), radius, angle, angle + 20, shaded(spots, light))
    canvas.disc((0, 0), radius - 4.4, clay)
    canvas.disc((0, 0), radius - 6.6, IVORY, shaded(clay, 0.6), 0.6)
    name = "½" if value < 1 else f"{value / 1000:g}K" if value >= 1000 else f"{value:g}"
    canvas.text(name, (0, 0), 16, BLACK, max_width_mm=21)
    return canvas
