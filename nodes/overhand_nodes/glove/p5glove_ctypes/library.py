"""The driver's functions, and a safe order in which to call them."""

from __future__ import annotations

import ctypes
import sys
from ctypes import POINTER, c_float, c_int, c_uint32
from pathlib import Path
from typing import Any

from .structures import P5Data, P5Info, P5State

MILLIMETRES = 25.4 / 51.2
_ALL_GLOVES = -1
_BOOL, _FLOAT_OUT = c_uint32, POINTER(c_float)

#: Each function's result, and then its arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "P5_Init": (_BOOL,),
    "P5_Close": (None,),
    "P5_GetCount": (c_int,),
    "P5_GetStatePointer": (POINTER(P5State), c_int),
    "P5_GetInfoPointer": (POINTER(P5Info), c_int),
    "P5_GetDataPointer": (POINTER(P5Data), c_int),
    "P5_GetState": (None, c_int, c_int, POINTER(P5State)),
    "P5_GetInfo": (None, c_int, POINTER(P5Info)),
    "P5_GetData": (None, c_int, POINTER(P5Data)),
    "P5_GetLastError": (_BOOL, POINTER(c_int), POINTER(c_int)),
    "P5_GetMouseState": (_BOOL, c_int),
    "P5_SetMouseState": (None, c_int, _BOOL),
    "P5_RestoreMouse": (None, c_int),
    "P5_SetUnits": (None, c_float),
    "P5_SetForwardZ": (None, c_int),
    "P5_SetFilterMode": (None, c_int),
    "P5_SetFilterAmount": (None, c_int, c_float),
    "P5_SetPrediction": (None, c_int),
    "P5_CalibrateBendSensors": (None, c_int),
    "P5_SaveBendSensors": (None, c_int),
    "P5_GetAbsolutePos": (None, c_int, *[_FLOAT_OUT] * 3),
    "P5_GetRotation": (None, c_int, *[_FLOAT_OUT] * 3),  # yaw first
    "P5_GetFingerBends": (None, c_int, *[_FLOAT_OUT] * 5),
    "P5_GetButtons": (None, c_int, *[_FLOAT_OUT] * 4),
}


class DriverError(Exception):
    """The DLL cannot be used, or finds no glove."""


class Driver:
    """Within `with`, it gives unfiltered, unpredicted millimetres, and the gloves do not act as mice.

    `functions` has the DLL's own, which check neither their arguments nor that it is open.
    """

    def __init__(self, path: Path) -> None:
        self.count = 0
        try:
            if sys.platform == "win32":
                self.functions = ctypes.WinDLL(str(path))
            else:
                self.functions = ctypes.CDLL(str(path))
            for name, (result, *arguments) in SIGNATURES.items():
                function = getattr(self.functions, name)
                function.restype, function.argtypes = result, arguments
        except OSError as error:
            bits = 8 * ctypes.sizeof(ctypes.c_void_p)
            raise DriverError(f"a {bits}-bit Python could not load {path}: {error}") from None
        except AttributeError as error:
            raise DriverError(f"{path} is not the Dual Mode driver, beta 3: {error}") from None

    def __enter__(self) -> Driver:
        if not self.functions.P5_Init():
            raise DriverError("the driver found no P5 glove")
        self.count = self.functions.P5_GetCount()
        self.functions.P5_SetUnits(MILLIMETRES)
        self.functions.P5_SetForwardZ(1)
        self.functions.P5_SetPrediction(0)
        self.functions.P5_SetFilterMode(0)
        self.functions.P5_SetMouseState(_ALL_GLOVES, 0)
        return self

    def __exit__(self, *error: object) -> None:
        self.count = 0
        self.functions.P5_RestoreMouse(_ALL_GLOVES)
        self.functions.P5_Close()

    def info(self, glove: int) -> P5Info:
        info = P5Info()
        self.functions.P5_GetInfo(self._checked(glove), info)
        return info

    def state(self, glove: int) -> P5State:
        """The driver's thread writes while we copy, so a copy counts once the next one is the same."""
        state, again = P5State(), P5State()
        self.functions.P5_GetState(self._checked(glove), 0, again)
        while bytes(state) != bytes(again):
            state, again = again, state
            self.functions.P5_GetState(glove, 0, again)
        return state

    def _checked(self, glove: int) -> int:
        if not 0 <= glove < self.count:
            raise DriverError(f"there is no glove {glove}: {self.count} are open")
        return glove
