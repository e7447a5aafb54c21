"""A simple drawing that a node without a window asks one to show, such as the set-up screen.

Positions are in the picture: (0, 0) is its top left and (1, 1) its bottom right. Sizes are shares of its height.
"""

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from overhand import Delivery, Message
from overhand_messages.units import Vec2

Colour = tuple[int, int, int]


class Line(Struct, tag=True):
    points: list[Vec2]
    colour: Colour
    width: float = 0.003  # 0 fills it
    closed: bool = False


class Circle(Struct, tag=True):
    centre: Vec2
    radius: float
    colour: Colour
    width: float = 0.003  # 0 fills it
    share: float = 1.0  # of the whole ring, clockwise from the top


class Text(Struct, tag=True):
    text: str
    at: Vec2
    size: float
    colour: Colour
    anchor: str = "la"  # Pillow's: `la` is the top left, `mm` the middle
    bold: bool = False


Shape = Line | Circle | Text


class Sketch(Message):
    """While `shown`, it takes the place of the window's own picture."""

    always_optional = True
    delivery = Delivery.LATCHED
    shown: bool = False
    fills_screen: bool = False  # the window should cover its screen, as it must for a calibration to hold
    background: Colour = (0, 0, 0)
    image: NDArray[np.uint8] | None = None  # RGB, under the shapes
    image_box: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # left, top, width, height
    shapes: list[Shape] = field(default_factory=list)


class Display(Message):
    """The window that shows sketches."""

    always_optional = True
    delivery = Delivery.LATCHED
    width: int
    height: int
    attended: bool = False  # it is on a real screen, in a run with a real camera
