"""The driver's structures, under its own names. They hold no pointers, so are the same in 32 and 64 bits."""

from __future__ import annotations

from ctypes import Structure, c_char, c_double, c_float, c_int8, c_int16, c_int32, c_int64, c_uint8, c_uint32
from typing import Any

_VECTOR = c_float * 3
_MATRIX = _VECTOR * 3  # [row][column], for row vectors


def _each(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class P5State(Structure):
    _fields_ = (
        *_each(c_float, "x y z RelativeX RelativeY RelativeZ RelativeAvgX RelativeAvgY RelativeAvgZ"),
        *_each(_VECTOR, "FilterPos Velocity Acceleration"),
        ("RotMat", _MATRIX),
        *_each(c_float, "pitch yaw roll"),
        ("FilterRotMat", _MATRIX),
        *_each(c_float, "FilterPitch FilterYaw FilterRoll"),
        *_each(_VECTOR, "AngularVelocity AngularAcceleration"),
        ("Visible", c_int32),  # says only that a report came lately
        ("finger", c_uint8 * 5),  # thumb first
        ("FingerAbsolute", c_int16 * 5),
        *_each(c_float * 5, "FingerVelocity FingerAcceleration"),
        ("button", c_uint8 * 4),
        *_each(_VECTOR * 10, "LedPos LedVelocity"),
        ("LedGeometricAccuracy", c_float * 10),
        ("LedVisible", c_uint8 * 10),
        *_each(c_int32, "TrackedLed VisibleLedCount"),
        ("VisibleLedNumber", c_int8 * 4),
        ("VisibleLedRaw", c_int32 * 3 * 4),
        *_each(c_float * 4, "VisibleLedV1Angle VisibleLedV2Angle VisibleLedHAngle"),
        ("VisibleLedPos", _VECTOR * 4),
        ("TimeStamp", c_double),
        ("FrameRate", c_float),
        ("_padding", c_uint32),  # spelt out, since not every 32-bit system aligns the next field
        ("Frame", c_int64),  # also advances while the glove is silent
    )


class P5Info(Structure):
    _fields_ = (
        *_each(c_char * 52, "VendorID ProductID Version"),
        *_each(c_char * 256, "ProductString ManufacturerString SerialNumString"),
        *_each(c_int32, "DeviceID MajorRevisionNumber MinorRevisionNumber GloveType"),  # type 1 is a left hand
        ("ActualLedPos", _VECTOR * 10),
        ("LEDDistances", c_float * 10 * 10),
        *_each(c_float, "Head1_VAngle Head_HAngle Head2_VAngle Head2_HAngle HeadSeparation"),
        ("ACAdapterStatus", c_uint32),
        *_each(c_int32 * 5, "FingerStraight FingerBent"),
        *_each(c_uint32, "DeviceHandle ThreadId ThreadHandle ThreadStatus"),
    )


class P5Data(Structure):
    """The original driver's structure. Its position is relative unless the driver is told otherwise."""

    _fields_ = (
        *_each(c_char * 50, "VendorID ProductID Version"),
        *_each(c_char * 255, "ProductString ManufacturerString SerialNumString"),
        *_each(c_int32, "m_nDeviceID m_nMajorRevisionNumber m_nMinorRevisionNumber m_nGloveType"),
        *_each(c_float, "m_fx m_fy m_fz m_fyaw m_fpitch m_froll"),
        ("m_byBendSensor_Data", c_uint8 * 5),
        ("m_byButtons", c_uint8 * 4),
        ("m_fRotMat", _MATRIX),
    )


class Record(Structure):
    """What the stream carries for each new state. This one is ours, not the driver's."""

    _fields_ = (("glove", c_int32), ("GloveType", c_int32), ("state", P5State))
