"""What the compiled loops share.

A kernel calls only kernels of its own module: numba's cache does not notice a change in another file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Readings = NDArray[np.uint16]
Image = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Indices = NDArray[np.int32]
Floats = NDArray[np.float64]


def kernel(function: Function) -> Function:
    return cast("Function", njit(cache=True, fastmath=True, error_model="numpy")(function))
