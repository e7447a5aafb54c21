"""The node API: everything that a node's author imports."""

from overhand.errors import Fatal, Finished, UserError
from overhand.message import Delivery, Mark, Message
from overhand.node import Context, Node, NodeName, Output, ReadOnlyPath, Role, every, only_while, optional

__all__ = [
    "Context",
    "Delivery",
    "Fatal",
    "Finished",
    "Mark",
    "Message",
    "Node",
    "NodeName",
    "Output",
    "ReadOnlyPath",
    "Role",
    "UserError",
    "every",
    "only_while",
    "optional",
]
