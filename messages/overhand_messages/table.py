"""The table, in its own frame: millimetres, x to the players' right, y toward the dealer, z up from the surface."""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from overhand import Delivery, Message
from overhand_messages.depth import Camera
from overhand_messages.units import Pixel, Vec2

Side = Literal["bottom", "right", "top", "left"]
ProjectorState = Literal["missing", "good", "stale"]


class Corrections(Struct, frozen=True, forbid_unknown_fields=True):
    """The user's changes to what the scanner finds. They are relative to it, so they follow a moved table."""

    surface_pixel: Pixel | None = None  # the surface seen here is the table
    side: Side = "bottom"  # of the image, at which the players sit
    turn_deg: float = 0.0  # of the row of seats, anticlockwise
    trim_mm: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # the left, near, right and far edges, inward
    seats: int | None = None
    seat_radius_mm: float | None = None
    seat_shifts_mm: tuple[Vec2, ...] = ()  # from seat 1 onward
    dealer_shift_mm: Vec2 = (0.0, 0.0)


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
    #: Convex polygons, anticlockwise from above: the table, and the part of it that is seen and lit.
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
    projector: ProjectorState = "missing"
    projection_error_mm: float | None = None  # as measured when it was calibrated by touch
    corrections: Corrections = Corrections()
    in_setup: bool = False  # while the set-up screen is open, hands make no gestures
    warning: str = ""  # for the players to see
    scan: int = 0  # counts the scans of this run


class TableChange(Message):
    """Asks the scanner to change the table and to store the result. What is None stays as it is."""

    always_optional = True
    rescan: bool = False
    corrections: Corrections | None = None
    #: Where the picture's corners fall on the table, clockwise from its top left, and how well that was measured.
    picture_mm: list[Vec2] | None = None
    error_mm: float | None = None
    in_setup: bool | None = None


class ScanStatus(Message):
    """What the scanner is doing, for a screen to show while there is no table or something is amiss."""

    delivery = Delivery.LATCHED
    scanning: bool = False
    problem: str = ""  # a sentence, such as why no table is seen or why a change was refused
