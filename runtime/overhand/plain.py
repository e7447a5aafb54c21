"""Messages as JSON, for people and scripts."""

from typing import Any

import msgspec

SMALL_ARRAY = 256


def _summarise(array: Any) -> object:
    if isinstance(array, msgspec.msgpack.Ext):
        return {"extension": array.code}
    if array.size <= SMALL_ARRAY:
        return array.tolist()
    extent = {"min": array.min().item(), "max": array.max().item(), "mean": round(float(array.mean()), 3)}
    return {"dtype": array.dtype.name, "shape": array.shape, **extent}


#: Encodes one line of JSON, in which a large array is replaced by its type, shape and extent.
to_json = msgspec.json.Encoder(enc_hook=_summarise).encode
