"""What windows report, and what they can be asked to show."""

import numpy as np
from numpy.typing import NDArray

from overhand import Delivery, Message


class Frame(Message):
    """A picture was put on the screen. Its stamp less its origin is the delay from the sensor to the picture."""

    window: str
    answers_input: bool  # false for a picture that only moved an animation on, whose origin is a timer's tick
    drawing_ms: float = 0.0


class Picture(Message):
    """An image for a window to show in place of its own, until a message without one."""

    always_optional = True
    delivery = Delivery.NEWEST
    rgb: NDArray[np.uint8] | None = None
