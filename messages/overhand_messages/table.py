"""The table, in its own frame: millimetres, x to the players' right, y toward the dealer, z up from the surface."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from overhand import Delivery, Message
from overhand_messages.depth import Camera
from overhand_messages.units import Pixel, Vec2


class Seat(Struct):
    """A seat's gesture area. Seat 1 is the players' far right; a seat's axis runs from here to the dealer."""

    number: int
    pixel: Pixel
    position_mm: Vec2
    radius_mm: float


class Table(Message):
    """The surface under the camera, and where everyone sits."""

    delivery = Delivery.LATCHED
    distance_mm: float  # of the surface, at the image centre
    dealer_pixel: Pixel
    dealer_mm: Vec2
    seats: list[Seat]
    #: The table's outline, anticlockwise from above, and the corners of the part of it that is seen and lit.
    outline_mm: list[Vec2]
    play_area_mm: list[Vec2]
    camera: Camera
    #: 4x4, from the camera's frame (x right, y down, z forward) to the table's.
    camera_to_table: NDArray[np.float64]
    #: The empty scene's depth at each pixel (0 if unknown), and its noise as a standard deviation.
    surface_mm: NDArray[np.float32]
    noise_mm: NDArray[np.float32]
    #: Homography, row by row, from the table's (x, y) to the projector's picture, where (0, 0) is the top left and
    #: (1, 1) the bottom right. None until the projector is calibrated.
    projection: list[float] | None = None
