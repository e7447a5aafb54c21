"""The kinds of array that vision's modules pass round."""

import numpy as np
from numpy.typing import NDArray

Readings = NDArray[np.uint16]
Image = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Indices = NDArray[np.int32]
Floats = NDArray[np.float64]
