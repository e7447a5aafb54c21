"""A ctypes binding to Carl Kenner's Dual Mode driver for the P5 glove, `P5DLL.dll`, which the user supplies.

The DLL is 32-bit. So this package needs only the standard library, and any 32-bit Python from 3.9 on can run it:
`python -m p5glove_ctypes P5DLL.dll` streams the gloves' states to its standard output.
"""

from .library import Driver, DriverError
from .structures import P5Data, P5Info, P5State, Record

__all__ = ["Driver", "DriverError", "P5Data", "P5Info", "P5State", "Record"]
