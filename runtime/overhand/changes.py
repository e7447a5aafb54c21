"""Changes to a running graph, which go into its recording so that a rerun can repeat them."""

from typing import Literal

from overhand.graph.model import NodeSpec
from overhand.message import Message
from overhand.schema import describe


class Change(Message):
    """A node was swapped, restarted after a failure, or given a new parameter value."""

    kind: Literal["swap", "restart", "param"]
    node: str
    spec: NodeSpec  # the node from now on
    last_ns: int  # the last origin handled before the change
    first_ns: int  # the first origin handled after it; a restart loses what came between
    parameter: str = ""


CHANGES = describe("overhand/changes", Change)
