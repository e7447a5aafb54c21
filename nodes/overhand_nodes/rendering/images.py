"""Names for images, which are arrays of rows from the top down."""

import numpy as np
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]
Rgba = NDArray[np.uint8]
Colour = tuple[int, int, int]
#: Left, top, width and height, in pixels.
Box = tuple[int, int, int, int]
