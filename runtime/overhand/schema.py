"""Describing message types as JSON Schema, and deciding whether one can be read as another."""

import json
from functools import cache
from typing import Any

import msgspec
import numpy as np

from overhand.codec import element_type
from overhand.message import Message, Topic

Schema = dict[str, Any]


def describe(name: str, message_type: type[Message]) -> Topic:
    """A topic that carries `message_type`."""
    kind: type = message_type
    return Topic(name, message_type.__name__, message_type.delivery, _schema_of(kind))


@cache
def _schema_of(message_type: type) -> str:
    schema = msgspec.json.schema(message_type, schema_hook=_array_schema)
    schema["extends"] = [base.__name__ for base in message_type.__mro__[1:] if issubclass(base, Message)][:-1]
    return msgspec.json.encode(schema).decode()


def _array_schema(annotation: Any) -> Schema:
    if getattr(annotation, "__origin__", annotation) is not np.ndarray:
        raise TypeError(f"a message cannot hold a {annotation}")
    element = element_type(annotation)
    return {"type": "object", "dtype": element.__name__ if element else None}


def mismatch(sent: Topic, wanted: Topic) -> str | None:
    """Why a reader of `wanted` cannot read `sent`, or None if it can."""
    if sent.schema == wanted.schema:
        return None
    try:
        schemas = json.loads(sent.schema), json.loads(wanted.schema)
        if sent.type != wanted.type and wanted.type not in schemas[0].get("extends", ()):
            return "they are different types"
        return _Comparison(*schemas).difference(*schemas, wanted.type)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return f"the schema of {sent.type} is damaged"


def _resolve(schema: Schema, root: Schema) -> Schema:
    definitions: dict[str, Schema] = root.get("$defs", {})
    return definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


class _Comparison:
    def __init__(self, sent_root: Schema, wanted_root: Schema) -> None:
        self._roots = sent_root, wanted_root
        self._open: set[tuple[int, int]] = set()  # types may contain themselves

    def difference(self, sent: Schema, wanted: Schema, path: str) -> str | None:
        sent, wanted = _resolve(sent, self._roots[0]), _resolve(wanted, self._roots[1])
        if (pair := (id(sent), id(wanted))) in self._open:
            return None
        self._open.add(pair)
        try:
            return self._compare(sent, wanted, path)
        finally:
            self._open.remove(pair)

    def _compare(self, sent: Schema, wanted: Schema, path: str) -> str | None:
        if "anyOf" in sent:
            return next(filter(None, (self.difference(each, wanted, path) for each in sent["anyOf"])), None)
        if "anyOf" in wanted:
            differences = [self.difference(sent, each, path) for each in wanted["anyOf"]]
            return differences[0] if all(differences) else None
        for key in ("type", "dtype"):
            have, need = sent.get(key), wanted.get(key)
            if have and need and have != need and (have, need) != ("integer", "number"):
                return f"{path} is sent as {have} but read as {need}"
        if missing := [name for name in wanted.get("required", ()) if name not in sent.get("properties", ())]:
            return f"{path}.{missing[0]} is not sent and has no default"
        parts = [
            (sent["properties"][name], field, f"{path}.{name}")
            for name, field in wanted.get("properties", {}).items()
            if name in sent.get("properties", ())
        ]
        have, need = sent.get("prefixItems"), wanted.get("prefixItems")
        if have and need:
            if not wanted.get("minItems", 0) <= len(have) <= wanted.get("maxItems", len(have)):
                return f"{path} is sent with {len(have)} items but read with {len(need)}"
            parts += [(*pair, f"{path}[{index}]") for index, pair in enumerate(zip(have, need, strict=False))]
        for key in ("items", "additionalProperties"):
            if isinstance(sent.get(key), dict) and isinstance(wanted.get(key), dict):
                parts.append((sent[key], wanted[key], f"{path}[]"))
        return next(filter(None, (self.difference(*part) for part in parts)), None)
