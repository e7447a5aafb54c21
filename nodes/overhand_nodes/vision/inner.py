"""Compiling the loops that only kernels call."""

from typing import cast

import numba

from overhand_nodes.compiled import Function


def inner(function: Function) -> Function:
    """Like `kernel`, but Python cannot call the result. The glue for that is slow to compile."""
    jit = numba.njit(fastmath=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return cast(Function, jit(function))
