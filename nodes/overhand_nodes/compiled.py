"""Compiling inner loops with numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use, keeping the function's type, and keep the result on disk.

    A kernel calls only kernels of its own module, since numba's cache does not notice a change in another file.
    Its arithmetic may be reordered, and must not rely on NaN or infinity.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


def exact_kernel(function: Function) -> Function:
    """Like `kernel`, with its arithmetic in the order written, so that fresh and cached code give the same bits.

    With reordering allowed, kernels that call each other can round differently on the launch that compiles them.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: Function) -> Function:
    """Like `kernel`, but Python cannot call the result. The glue for that is slow to compile."""
    jit = numba.njit(fastmath=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return cast(Function, jit(function))


def inlined(function: Function) -> Function:
    """Like `inner`, for the body of a loop that has to vectorise."""
    return cast(Function, numba.njit(inline="always", fastmath=True, error_model="numpy")(function))
