"""Depth frames."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from overhand import Delivery, Message


class Camera(Struct, frozen=True):
    """Intrinsics of the unmirrored image, in pixels, with distortion in OpenCV's convention."""

    fx: float
    fy: float
    cx: float
    cy: float
    k1: float = 0.0
    k2: float = 0.0
    k3: float = 0.0
    p1: float = 0.0
    p2: float = 0.0


class Depth(Message):
    """One frame, unmirrored. A value is the distance along the optical axis, or 0 where there is no reading."""

    delivery = Delivery.NEWEST
    image_mm: NDArray[np.uint16]
    camera: Camera
