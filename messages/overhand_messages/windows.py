"""What windows report."""

from overhand import Message


class Frame(Message):
    """A picture was put on the screen. Its stamp less its origin is the delay from the sensor to the picture."""

    window: str
    answers_input: bool  # false for a picture that only moved an animation on, whose origin is a timer's tick
    drawing_ms: float = 0.0
