"""Moving a hand by the keyboard."""

from overhand_messages.controls import Key
from overhand_messages.glove import BENT, Bends
from overhand_messages.units import Vec3

#: For each key, what it changes (the cursor's x, y or z, or the closing) and in which direction.
_KEYS = {"left": (0, -1), "right": (0, 1), "b": (1, 1), "v": (1, -1), "up": (2, 1), "down": (2, -1)}
_KEYS |= {"c": (3, 1), "x": (3, -1)}
_SPEED_HZ = (0.6, 0.6, 0.5, 0.5)  # reaches, or whole closings, a second
_PINCHED = 0.6  # the index closes this far before the other fingers begin to


class Steering:
    """Arrows move the hand in the plane, B and V raise and lower it, C and X close and open it."""

    def __init__(self) -> None:
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # so that a press between two steps still counts

    @property
    def is_active(self) -> bool:
        return bool(self._held or self._tapped)

    def press(self, key: Key) -> None:
        if key.down and key.key in _KEYS:
            self._held.add(key.key)
            self._tapped.add(key.key)
        else:
            self._held.discard(key.key)

    def let_go(self) -> None:
        self._held, self._tapped = set(), set()

    def steer(self, cursor: Vec3, bends: Bends, elapsed_s: float) -> tuple[Vec3, Bends]:
        values, keys = [*cursor, bends[1] / BENT], self._held | self._tapped
        self._tapped = set()
        for key in sorted(keys):
            part, sign = _KEYS[key]
            values[part] += sign * _SPEED_HZ[part] * elapsed_s
        x, y, z, closing = (max(-1.0, min(1.0, value)) for value in values)
        if keys & {"c", "x"}:
            index, others = BENT * max(0.0, closing), BENT * max(0.0, closing - _PINCHED) / (1 - _PINCHED)
            bends = (index, index, others, others, others)
        return (x, y, z), bends
