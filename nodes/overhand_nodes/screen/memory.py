"""Keeping the screen's memory near what it uses."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def give_back_large_blocks() -> None:
    """Once glibc has seen a picture freed, it keeps every later block of that size for itself, unless told a limit."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_M_MMAP_THRESHOLD, 2**19)
        library.mallopt(_M_TRIM_THRESHOLD, 2**23)
