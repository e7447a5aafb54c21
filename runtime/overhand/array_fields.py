"""Where in a message its type declares arrays. msgspec's encoder shows a hook each value, but not the value's field."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import inspect as types
from numpy.typing import NDArray

Substitute = Callable[[NDArray[Any]], object]


class ArrayFields:
    def __init__(self, message_type: type) -> None:
        root: Any = types.type_info(message_type)
        self._root: types.Type = root
        self.exist = _leads_to_array(self._root, set())
        #: How many arrays every valid message has in fields of their own. If it has no more, none is misplaced.
        self.required = _count_required(self._root)
        self._own = [field.name for field in root.fields if any(map(_is_array, _options(field.type)))]

    def count_own(self, message: object) -> int:
        """How many arrays a message has directly in its own array fields, optional ones too."""
        return sum(isinstance(getattr(message, name), np.ndarray) for name in self._own)

    def replace(self, data: Any, substitute: Substitute) -> Any:
        """A message as dictionaries and lists, with a substitute for each array that is declared as one."""
        return _replace(data, self._root, substitute)


def _replace(value: Any, declared: types.Type, substitute: Substitute) -> Any:
    if not isinstance(value, np.ndarray | list | dict):
        return value
    options = _options(declared)
    if isinstance(value, np.ndarray):
        if any(map(_is_array, options)):
            return substitute(value)
        if not (value.ndim and _leads_to_array(declared, set())):
            return value
    for kind in options:
        if isinstance(value, dict):
            if (named := _kinds_by_key(kind, value)) is not None:
                return value | {key: _replace(value[key], named[key], substitute) for key in value if key in named}
        elif (listed := _kinds_in_order(kind, value)) is not None:
            return [*(_replace(*pair, substitute) for pair in zip(value, listed, strict=False)), *value[len(listed) :]]
    return value


def _kinds_by_key(kind: types.Type, value: dict[Any, Any]) -> dict[Any, types.Type] | None:
    """The types of a dictionary's values, if it can be of this type."""
    match kind:
        case types.DictType():
            return dict.fromkeys(value, kind.value_type)
        case types.StructType(tag_field=str(key)) if value.get(key, kind.tag) != kind.tag:
            return None
        case types.StructType(array_like=False) | types.DataclassType() | types.TypedDictType():
            return {field.encode_name: field.type for field in kind.fields}
    return None


def _kinds_in_order(kind: types.Type, value: list[Any] | NDArray[Any]) -> list[types.Type] | None:
    """The types of a list's items, if it can be of this type."""
    match kind:
        case types.CollectionType():
            return [kind.item_type] * len(value)
        case types.TupleType() | types.NamedTupleType() | types.StructType(array_like=True, tag=None):
            return _parts(kind)
        case types.StructType(array_like=True) if isinstance(value, list) and value[:1] == [kind.tag]:
            return [types.AnyType(), *_parts(kind)]
    return None


def _is_array(kind: types.Type) -> bool:
    """An array is the only custom type that a message may hold."""
    return isinstance(kind, types.CustomType)


def _options(kind: types.Type) -> list[types.Type]:
    if isinstance(kind, types.UnionType | types.Metadata):
        return [option for part in _parts(kind) for option in _options(part)]
    return [kind]


def _parts(kind: types.Type) -> list[types.Type]:
    match kind:
        case types.Metadata(type=part) | types.CollectionType(item_type=part) | types.DictType(value_type=part):
            return [part]
        case types.UnionType(types=parts) | types.TupleType(item_types=parts):
            return list(parts)
    return [field.type for field in getattr(kind, "fields", ())]


def _leads_to_array(kind: types.Type, seen: set[int]) -> bool:
    seen.add(id(kind))  # a type may contain itself
    return _is_array(kind) or any(_leads_to_array(part, seen) for part in _parts(kind) if id(part) not in seen)


def _count_required(kind: types.Type) -> int:
    if isinstance(kind, types.StructType) and not kind.array_like:
        return sum(_count_required(field.type) for field in kind.fields if field.required)
    return all(map(_is_array, _options(kind)))
