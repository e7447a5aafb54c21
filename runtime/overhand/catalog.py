"""Node types described for people and editors, from their own code."""

import ast
import inspect
import textwrap
import typing
from pathlib import Path
from typing import Any

import msgspec

from overhand import plugins
from overhand.graph.launch_file import built_in_graphs
from overhand.interface import REQUIRED, interface_of, to_plain
from overhand.node import Node


def describe_type(use: str) -> dict[str, Any]:
    node_class = plugins.load_node_class(use)
    interface, comments = interface_of(node_class), _comments(node_class)
    parameters = {
        name: {"type": type_name(each.annotation), "help": comments.get(name, "")}
        | ({} if each.default is REQUIRED else {"default": to_plain(each.default)})
        for name, each in interface.parameters.items()
    }
    return {
        "use": use,
        "role": node_class.role.value,
        "help": inspect.cleandoc(node_class.__doc__ or "").partition("\n\n")[0].replace("\n", " "),
        "inputs": {
            name: {"type": each.type.__name__, "optional": each.optional} for name, each in interface.inputs.items()
        },
        "outputs": {
            name: {"type": kind.__name__, "delivery": kind.delivery.value} for name, kind in interface.outputs.items()
        },
        "parameters": parameters,
    }


def type_name(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return type_name(parts[0])
    if origin is typing.Literal:
        return " or ".join(map(str, parts))
    if origin in (list, tuple, dict, set):
        return f"{origin.__name__}[{', '.join('...' if part is ... else type_name(part) for part in parts)}]"
    if parts:
        return " or ".join(map(type_name, parts))
    return "null" if annotation is type(None) else getattr(annotation, "__name__", str(annotation))


def _comments(node_class: type[Node]) -> dict[str, str]:
    """Each parameter's comment: the `#:` lines above it, or the one at the end of its line."""
    found = {}
    for base in reversed(node_class.__mro__[: node_class.__mro__.index(Node)]):
        try:
            lines = textwrap.dedent(inspect.getsource(base)).splitlines()
        except (OSError, TypeError):
            continue
        (definition,) = ast.parse("\n".join(lines)).body
        for part in getattr(definition, "body", []):
            if isinstance(part, ast.AnnAssign) and isinstance(part.target, ast.Name) and part.end_lineno:
                above: list[str] = []
                while lines[part.lineno - 2 - len(above)].lstrip().startswith("#"):
                    above.insert(0, lines[part.lineno - 2 - len(above)].strip().lstrip("#: "))
                beside = lines[part.end_lineno - 1].encode()[part.end_col_offset :].decode().strip(" #:")
                if comment := " ".join(above) or beside:
                    found[part.target.id] = comment
    return found


def launch_schema() -> dict[str, Any]:
    """A JSON Schema for launch files, with the parameters of every installed node type."""
    types = sorted(plugins.registered("nodes"))
    names = {"type": "object", "additionalProperties": {"type": "string"}}
    graph = {"anyOf": [{"enum": list(built_in_graphs())}, {"type": "string"}]}
    node = {
        "type": ["object", "null"],
        "additionalProperties": False,
        "properties": {
            "use": {"anyOf": [{"enum": types}, {"type": "string", "pattern": r"\.py:\w+$"}]},
            "params": {"type": "object"},
            "remap": names,
            "restart": {"enum": ["on-failure", "never"]},
            "timeout_s": {"type": "number", "exclusiveMinimum": 0},
            "host": {"type": "string"},
        },
        "allOf": [
            {
                "if": {"type": "object", "properties": {"use": {"const": use}}, "required": ["use"]},
                "then": {"properties": {"params": _parameters_schema(use)}},
            }
            for use in types
        ],
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "overhand launch file",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "include": {"anyOf": [graph, {"type": "array", "items": graph}]},
            "nodes": {"type": "object", "additionalProperties": node},
            "hosts": names,
        },
    }


def _parameters_schema(use: str) -> dict[str, Any]:
    parameters = interface_of(plugins.load_node_class(use)).parameters
    described = describe_type(use)["parameters"]
    annotations = [each.annotation for each in parameters.values()]
    schemas, definitions = msgspec.json.schema_components(annotations, schema_hook=_path_schema)
    properties = {
        name: schema | {"description": described[name]["help"]}
        for name, schema in zip(parameters, schemas, strict=True)
    }
    return {"$id": f"urn:overhand:{use}", "additionalProperties": False, "properties": properties, "$defs": definitions}


def _path_schema(annotation: type) -> dict[str, Any]:
    return {"type": "string"} if annotation is Path else {"description": annotation.__name__}
