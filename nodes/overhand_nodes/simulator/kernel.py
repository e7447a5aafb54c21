"""Compiling the simulator's inner loops."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile with numba on first use, and keep the result on disk."""
    return cast(Function, numba.njit(cache=True, fastmath=True, error_model="numpy")(function))
