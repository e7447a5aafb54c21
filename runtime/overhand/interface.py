"""What a node class declares: its parameters, inputs, outputs and timers."""

import copy
import dataclasses
import inspect
import math
import sys
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from overhand.errors import UserError
from overhand.message import Delivery, Message
from overhand.node import READ_ONLY, Node, NodeName, Output
from overhand.schema import describe

REQUIRED: Any = object()
_RESERVED = {*dir(Node), *Node.__annotations__}


@dataclass(frozen=True)
class Parameter:
    annotation: Any
    default: Any

    def convert(self, value: Any, *, strict: bool = True, folder: Path = Path()) -> Any:
        """Check a plain value and give it its declared type; paths are taken relative to `folder`."""

        def read_path(annotation: type, text: Any) -> Path:
            if annotation is not Path or not isinstance(text, str):
                raise TypeError(f"Expected `{getattr(annotation, '__name__', annotation)}`")
            return (folder / Path(text).expanduser()).absolute()

        return msgspec.convert(value, self.annotation, strict=strict, dec_hook=read_path, str_keys=not strict)

    def initial(self) -> Any:
        return copy.deepcopy(self.default)

    @property
    def is_text(self) -> bool:
        return getattr(self.annotation, "__origin__", self.annotation) is str

    @property
    def is_node_name(self) -> bool:
        return self.annotation in (NodeName, NodeName | None)

    @property
    def is_path(self) -> bool:
        return _holds_path(self.annotation, read_only_too=True)

    @property
    def is_unsafe_path(self) -> bool:
        """Whether the node might run or write what this parameter names."""
        return _holds_path(self.annotation, read_only_too=False)


def _holds_path(annotation: Any, *, read_only_too: bool, within: tuple[Any, ...] = ()) -> bool:
    if READ_ONLY in getattr(annotation, "__metadata__", ()):
        return read_only_too
    if annotation is Path or annotation in within:
        return annotation is Path
    parts = list(typing.get_args(annotation))
    if isinstance(holder := typing.get_origin(annotation) or annotation, type):  # a struct's or a dataclass's fields
        parts += typing.get_type_hints(holder, include_extras=True).values()
    return any(_holds_path(part, read_only_too=read_only_too, within=(*within, annotation)) for part in parts)


def to_plain(value: Any) -> Any:
    """A parameter's value as JSON's types."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=str))


@dataclass(frozen=True)
class Input:
    type: type[Message]
    optional: bool
    only_while: str | None


@dataclass(frozen=True)
class Interface:
    node_class: type[Node]
    parameters: dict[str, Parameter]
    inputs: dict[str, Input]
    outputs: dict[str, type[Message]]
    timers: dict[str, float | str]  # method: its rate, or the parameter that holds it
    phases: dict[str, float]


def interface_of(node_class: type[Node]) -> Interface:
    """Read a node class's declarations, refusing those that cannot work."""
    try:
        return _read(node_class)
    except (NameError, TypeError) as error:
        raise UserError(f"node class {node_class.__name__}: {error}") from None


def _read(node_class: type[Node]) -> Interface:
    if dataclasses.is_dataclass(node_class) or _needs_arguments(node_class):
        raise TypeError("the runtime makes a node and sets its parameters; use `setup`, not @dataclass or __init__")
    found = Interface(node_class, {}, {}, {}, {}, {})
    for name, annotation in _public_annotations(node_class).items():
        default = getattr(node_class, name, REQUIRED)
        if name in _RESERVED:
            raise TypeError(
                f"'{name}' belongs to the runtime; {'drop its annotation' if name == 'role' else 'rename it'}"
            )
        if isinstance(default, dataclasses.Field | type(msgspec.field())):
            raise TypeError(f"give '{name}' its default directly, as in `= []`: each node gets a copy")
        if annotation is Output or typing.get_origin(annotation) is Output:
            declared = next(iter(typing.get_args(annotation)), None)
            found.outputs[name] = _message_type(declared, f"output '{name}' must be an Output[SomeMessage]")
        else:
            found.parameters[name] = Parameter(annotation, default)
    for name, member in inspect.getmembers(node_class):
        if typing.get_origin(member) is Output:
            raise TypeError(f"declare the output with a colon: `{name}: Output[...]`")
        if inspect.isfunction(member):
            _read_method(found, name, member)
    return found


def _needs_arguments(node_class: type[Node]) -> bool:
    try:
        inspect.signature(node_class).bind()
    except TypeError:
        return True
    return False


def _read_method(found: Interface, name: str, method: Any) -> None:
    def mark(key: str) -> Any:
        """An override keeps the decorators of the method that it replaces."""
        marks = (getattr(vars(base).get(name), key, None) for base in found.node_class.__mro__)
        return next((each for each in marks if each is not None), None)

    hz, is_handler = mark("timer_hz"), name.startswith("on_")
    is_deferred = inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method)
    if is_deferred and (hz is not None or is_handler or name in _RESERVED):
        raise TypeError(f"'{name}' must be a plain method, with no `async` or `yield`")
    if hz is not None:
        rate = found.parameters[hz].default if hz in found.parameters else hz
        if rate is not REQUIRED and not (isinstance(rate, int | float) and 0 < rate < math.inf):
            raise TypeError(f"the rate of '{name}' must be above zero, or name a parameter that is, not {rate!r}")
        found.timers[name], found.phases[name] = hz, mark("timer_phase") % 1
    elif is_handler:
        hints = [hint for argument, hint in typing.get_type_hints(method).items() if argument != "return"]
        declared = hints[0] if len(hints) == 1 else None
        message_type = _message_type(declared, f"'{name}' must take one argument, annotated with a Message type")
        if (switch := mark("only_while")) and message_type.delivery is not Delivery.NEWEST:
            raise TypeError(f"@only_while is for newest-only topics, and '{name}' is promised every message")
        if switch and switch not in found.parameters and not hasattr(found.node_class, switch):
            raise TypeError(f"'{name}' waits for '{switch}', which the class does not define")
        is_optional = message_type.always_optional or bool(mark("optional"))
        found.inputs[name.removeprefix("on_")] = Input(message_type, is_optional, switch)


def _public_annotations(node_class: type[Node]) -> dict[str, Any]:
    """Private annotations stay unresolved: they may name libraries that only `setup` imports."""
    hints: dict[str, Any] = {}
    for base in reversed(node_class.__mro__):
        public = {name: hint for name, hint in inspect.get_annotations(base).items() if not name.startswith("_")}
        if public and base is not Node:
            holder = type(base.__name__, (), {"__annotations__": public})
            hints |= typing.get_type_hints(holder, vars(sys.modules[base.__module__]), include_extras=True)
    return {name: hint for name, hint in hints.items() if ClassVar not in (hint, typing.get_origin(hint))}


def _message_type(declared: Any, complaint: str) -> type[Message]:
    if not (isinstance(declared, type) and issubclass(declared, Message)):
        raise TypeError(complaint)
    if "delivery" in declared.__struct_fields__ or not isinstance(declared.delivery, Delivery):
        raise TypeError(f"in {declared.__name__}, write `delivery = Delivery.LATCHED` or NEWEST, with no annotation")
    describe("", declared)  # refuses fields that cannot be sent
    return declared
