"""Messages to msgpack and raw arrays, and back."""

import math
import typing
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from overhand.array_fields import ArrayFields
from overhand.errors import UserError
from overhand.message import Header, Message, Packet

MAX_MESSAGE_BYTES = 64 * 2**20
ARRAY_KEY = "$array"

M = TypeVar("M", bound=Message)


class BadMessage(UserError):
    """A message is damaged, too large, or not of the type that its reader expects."""


class Layout(msgspec.Struct, gc=False):
    """How to read an array from its raw bytes."""

    dtype: str
    shape: tuple[int, ...]

    @classmethod
    def of(cls, array: NDArray[Any]) -> "Layout":
        return cls(_code_of(array.dtype), array.shape)

    def byte_count(self) -> int:
        """The array's size, checked before anything is allocated for it."""
        return _measure(self.dtype, self.shape)[1]

    def view(self, data: Any) -> NDArray[Any]:
        """A read-only array over a buffer, which other readers may share."""
        dtype, size = _measure(self.dtype, self.shape)
        if len(data) != size:
            raise BadMessage(f"{len(data)} bytes are not an array of {self.dtype} with shape {self.shape}")
        return np.ndarray(self.shape, dtype, memoryview(data).toreadonly())


# Between frames the processor's caches go cold, and each line that is not run again saves microseconds.
@lru_cache(256)
def _measure(code: str, shape: tuple[int, ...]) -> tuple[np.dtype[Any], int]:
    dtype = _number_type(code)
    size = math.prod(max(side, 1) for side in shape) * dtype.itemsize
    if len(shape) > 8 or min(shape, default=0) < 0 or size > MAX_MESSAGE_BYTES:
        raise BadMessage(f"an array of shape {shape} is not allowed; a message holds at most 64 MiB")
    return dtype, size if all(shape) else 0


@cache
def _code_of(dtype: np.dtype[Any]) -> str:
    return _number_type(dtype.str).str


def _number_type(code: str) -> np.dtype[Any]:
    if code[1:] not in {"b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"} or code[0] not in "<|":
        raise BadMessage(f"arrays hold little-endian integers, floats or booleans, not {code!r}")
    return np.dtype(code)


_array_fields = cache(ArrayFields)


def _to_builtin(value: object) -> object:
    """NumPy's values, where they are given for a number, a tuple or a list."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a message cannot hold a {type(value).__name__}")


def encode(topic: str, header: Header, message: Message) -> Packet:
    """The packet for a message. It shares the message's arrays."""
    arrays: list[NDArray[Any]] = []
    message_type: type = type(message)
    fields = _array_fields(message_type)

    def lift(value: object) -> object:
        if not isinstance(value, np.ndarray):
            return _to_builtin(value)
        arrays.append(np.asarray(value, order="C"))
        return {ARRAY_KEY: len(arrays) - 1}

    body = msgspec.msgpack.encode(message, enc_hook=lift if fields.exist else _to_builtin)
    if len(arrays) > fields.required and len(arrays) > fields.count_own(message):  # some may stand for tuples or lists
        data = decode_plain(Packet(topic, header, body, arrays))
        arrays.clear()
        body = msgspec.msgpack.encode(fields.replace(data, lift), enc_hook=_to_builtin)
    size = len(body)
    for array in arrays:
        _code_of(array.dtype)
        size += array.nbytes
    if size > MAX_MESSAGE_BYTES:
        raise BadMessage(f"a message on '{topic}' is larger than the limit of 64 MiB")
    return Packet(topic, header, body, arrays)


class Decoder(Generic[M]):
    """Reads packets as one message type."""

    def __init__(self, message_type: type[M]) -> None:
        self._name = message_type.__name__
        self._decode = msgspec.msgpack.Decoder(message_type, dec_hook=self._lower).decode
        self._arrays: list[NDArray[Any]] = []

    def __call__(self, packet: Packet) -> M:
        self._arrays = packet.arrays
        try:
            return self._decode(packet.body)
        except (ValueError, RecursionError) as error:
            raise BadMessage(f"{_name(packet)} is not a valid {self._name}: {error}") from None

    def _lower(self, annotation: Any, value: Any) -> NDArray[Any]:
        array = _array_at(value, self._arrays)
        if array is None:
            raise TypeError("Expected an array")
        wanted = element_type(annotation)
        if wanted and not issubclass(array.dtype.type, wanted):
            raise TypeError(f"Expected an array of {wanted.__name__}, got {array.dtype}")
        return array


@cache
def element_type(annotation: Any) -> type[np.generic] | None:
    """The `np.uint16` of `NDArray[np.uint16]`, if the annotation names one."""
    if isinstance(annotation, type) and issubclass(annotation, np.generic):
        return annotation
    return next(filter(None, map(element_type, typing.get_args(annotation))), None)


def _name(packet: Packet) -> str:
    return f"a message from '{packet.header.source}' on '{packet.topic}'"


def _array_at(value: Any, arrays: list[NDArray[Any]]) -> NDArray[Any] | None:
    index = value.get(ARRAY_KEY) if isinstance(value, dict) else None
    return arrays[index] if isinstance(index, int) and 0 <= index < len(arrays) else None


def decode_plain(packet: Packet) -> Any:
    """A packet as dictionaries, lists and arrays, for tools that do not know its type."""

    def restore(value: Any) -> Any:
        if isinstance(value, list):
            return [restore(item) for item in value]
        if not isinstance(value, dict):
            return value
        array = _array_at(value, packet.arrays)
        return {key: restore(item) for key, item in value.items()} if array is None else array

    try:
        data = msgspec.msgpack.decode(packet.body)
        return restore(data) if packet.arrays else data
    except (ValueError, TypeError, RecursionError) as error:
        raise BadMessage(f"{_name(packet)} is damaged: {error}") from None
