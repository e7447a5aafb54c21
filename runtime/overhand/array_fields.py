"""Where in a message its type declares arrays. msgspec's encoder shows a hook each value, but not the value's field."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec import inspect as types
from msgspec.structs import force_setattr
from numpy.typing import NDArray

Substitute = Callable[[NDArray[Any]], object]


class ArrayFields:
    def __init__(self, message_type: type) -> None:
        self._root: Any = types.type_info(message_type)
        holders = {id(kind): kind for kind in _holders(self._root)}
        #: For each type that leads to an array, those of its fields that do.
        self._fields = {
            key: [field for field in getattr(kind, "fields", ()) if id(field.type) in holders]
            for key, kind in holders.items()
        }

    def replace(self, message: Struct, substitute: Substitute) -> Struct:
        """The message, or a copy of it with a substitute for each array that is declared as one."""
        return self._in_struct(message, self._root, substitute) if self._fields else message

    def _in_struct(self, struct: Any, kind: types.Type, substitute: Substitute) -> Struct:
        result: Struct = struct.__copy__()
        for field in self._fields[id(kind)]:
            force_setattr(result, field.name, self._replace(getattr(struct, field.name), field.type, substitute))
        return result

    def _replace(self, value: Any, kind: types.Type, substitute: Substitute) -> Any:
        if isinstance(kind, types.CustomType):
            return substitute(value) if isinstance(value, np.ndarray) else value
        if id(kind) not in self._fields:
            return value
        match kind, value:
            case types.StructType(), _ if isinstance(value, _class_of(kind)):
                return self._in_struct(value, kind, substitute)
            case types.DataclassType(), _ if isinstance(value, _class_of(kind)):
                value = copy.copy(value)
                for field in self._fields[id(kind)]:
                    part = self._replace(getattr(value, field.name), field.type, substitute)
                    object.__setattr__(value, field.name, part)
            case types.UnionType() | types.Metadata(), _:
                for part in _parts(kind):
                    value = self._replace(value, part, substitute)
            case types.CollectionType(), list() | tuple() | np.ndarray():
                return [self._replace(item, kind.item_type, substitute) for item in value]
            case types.TupleType() | types.NamedTupleType(), list() | tuple() if len(value) == len(_parts(kind)):
                return [self._replace(item, part, substitute) for item, part in zip(value, _parts(kind), strict=True)]
            case types.DictType(), dict():
                return {key: self._replace(item, kind.value_type, substitute) for key, item in value.items()}
            case types.TypedDictType(), dict():
                given = (field for field in kind.fields if field.name in value)
                return value | {field.name: self._replace(value[field.name], field.type, substitute) for field in given}
        return value


def _class_of(kind: Any) -> Any:
    """`Box`, for a generic `Box[int]`."""
    return getattr(kind.cls, "__origin__", kind.cls)


def _parts(kind: types.Type) -> list[types.Type]:
    match kind:
        case types.Metadata(type=part) | types.CollectionType(item_type=part) | types.DictType(value_type=part):
            return [part]
        case types.UnionType(types=parts) | types.TupleType(item_types=parts):
            return list(parts)
    return [field.type for field in getattr(kind, "fields", ())]


def _holders(kind: types.Type, within: tuple[types.Type, ...] = ()) -> Iterator[types.Type]:
    """The types that lead to an array, which is the only custom type that a message may hold."""
    if isinstance(kind, types.CustomType):
        yield from (*within, kind)
    elif sum(each is kind for each in within) < 2:  # twice round a type that contains itself, to find the way back
        for part in _parts(kind):
            yield from _holders(part, (*within, kind))
