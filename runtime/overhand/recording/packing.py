"""Lossless compression of arrays. Each decodes alone, so that seeking needs no key frames."""

import threading
from typing import Any, Literal

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from overhand.codec import BadMessage, Layout

# Sensor noise has no long repeats worth searching for; the entropy coder does the work.
_FAST = zstandard.ZstdCompressionParameters(
    strategy=zstandard.STRATEGY_FAST, min_match=7, hash_log=6, chain_log=6, search_log=1, window_log=17
)


class _Coders(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(compression_params=_FAST).compress
        self.decompress = zstandard.ZstdDecompressor().decompress
        self._space = np.empty((2, 0), np.int16)

    def workspace(self, size: int) -> NDArray[np.int16]:
        """Two rows, kept between frames: fresh memory costs more in page faults than the arithmetic does."""
        if self._space.shape[1] < size:
            self._space = np.empty((2, size), np.int16)
        return self._space[:, :size]


_coders = _Coders()


class PackedArray(Layout):
    """`delta16` is each value less the one before, zigzagged, as all low bytes then all high bytes, under zstd."""

    codec: Literal["zstd", "delta16"]
    data: memoryview


def pack(array: NDArray[Any]) -> PackedArray:
    if array.dtype != np.uint16 or array.size < 2:
        return PackedArray(array.dtype.str, array.shape, "zstd", memoryview(_coders.compress(array.tobytes())))
    values = array.reshape(-1).view(np.int16)
    steps, spare = _coders.workspace(values.size)
    steps[0] = values[0]
    np.subtract(values[1:], values[:-1], out=steps[1:])
    signs = np.right_shift(steps, 15, out=spare)
    steps += steps
    steps ^= signs
    planes = spare.view(np.uint8).reshape(2, -1)
    np.copyto(planes[0], steps, casting="unsafe")
    steps >>= 8
    np.copyto(planes[1], steps, casting="unsafe")
    return PackedArray(array.dtype.str, array.shape, "delta16", memoryview(_coders.compress(planes.data)))


def unpack(packed: PackedArray) -> NDArray[Any]:
    raw = decompress(packed.data, packed.byte_count())
    if packed.codec == "zstd":
        return packed.view(raw)
    if len(raw) % 2:
        raise BadMessage("a depth image has an odd number of bytes")
    low, high = np.frombuffer(raw, np.uint8).reshape(2, -1)
    steps, spare = (row.view(np.uint16) for row in _coders.workspace(low.size))
    steps[:], spare[:] = high, low
    steps <<= 8
    steps |= spare
    signs = np.negative(np.bitwise_and(steps, 1, out=spare), out=spare)
    steps >>= 1
    steps ^= signs
    return packed.view(np.cumsum(steps, dtype=np.uint16).view(np.uint8).data)


def decompress(data: bytes | memoryview, size: int) -> bytes:
    """Exactly `size` bytes. The size that the data claims is checked first, since zstd would allocate it."""
    try:
        if zstandard.frame_content_size(data) in (size, -1):
            raw = _coders.decompress(data, max_output_size=max(size, 1))
            if len(raw) == size:
                return raw
    except zstandard.ZstdError as error:
        raise BadMessage(f"compressed data is damaged: {error}") from None
    raise BadMessage("compressed data does not have the size that its header gives")


class Envelope(msgspec.Struct, omit_defaults=True, gc=False):
    """What MCAP stores for one message, as msgpack. The times and the sequence number are in MCAP's own fields."""

    source: str
    data: msgspec.Raw
    arrays: list[PackedArray] = []
