"""What the launcher and the members of a run ask of each other. No topic's data passes this way."""

from typing import Any

import msgspec

from overhand.graph.model import Graph, GraphNode, NodeSpec
from overhand.live.bus import Outlet
from overhand.live.run import Clock, Run
from overhand.message import Topic
from overhand.recording.format import Manifest

#: How far each publisher has come on each topic, as (source, topic, number of messages sent).
Progress = list[tuple[str, str, int]]
Frames = list[bytes]
#: A shadow's topics are those of the live node, with this before them.
SHADOW = "shadow/"


class Request(msgspec.Struct, tag=True):
    pass


# From the launcher to a member


class Wire(Request):
    """Connect to these outlets and no others; answer once they have greeted you."""

    outlets: list[Outlet]


class Handover(msgspec.Struct):
    """Where a node stopped, for its successor to carry on from."""

    latched: list[Frames] = []
    sent: dict[str, int] = {}
    handled: Progress = []
    last_ns: int = -1
    crashed: bool = False
    first_ns: int = 0  # inputs from before this are passed over, unless latched


class Start(Request):
    clock: Clock
    at_ns: int
    end_ns: int
    handover: Handover | None = None
    #: In a replay off real time, a pure node's timers follow `Settle` and not the clock.
    is_driven: bool = False


class Settle(Request):
    """Handle everything up to `progress`, and any timer due before `time_ns`; answer with your own Progress."""

    progress: Progress
    time_ns: int | None = None
    wait_s: float = 5.0
    then_stop: bool = False


class CatchUp(Request):
    """Handle a fresh message of each newest-only input; answer with the time from which you keep up with them."""

    wait_s: float


class Adjust(Request):
    """On a host, the clock follows the main machine's."""

    clock: Clock


class Retire(Request):
    """Stop handling, answer with a Handover, and exit."""


class SetParameter(Request):
    """Answered with the last origin handled before the change, or with the node's reason for refusing it."""

    name: str
    value: Any


class Stop(Request):
    pass


# From a member to the launcher


class Join(Request):
    """A guest is answered with a Session, once the graph is wired to it."""

    name: str
    outlets: list[Outlet]
    ticket: str = ""  # from the Assignment, for a node


class Stats(msgspec.Struct):
    """A node's totals, and its times over the last few seconds."""

    received: dict[str, int] = {}
    sent: dict[str, int] = {}
    drops: dict[str, int] = {}
    in_hz: dict[str, float] = {}
    out_hz: dict[str, float] = {}
    handler_ms: float | None = None  # median
    latency_ms: float | None = None  # from the sensor until the node was done with it: median
    latency_p99_ms: float | None = None
    cpu_percent: float = 0.0
    memory_mb: float = 0.0  # resident
    last_ns: int = -1


class Pulse(Request):
    """A node's sign of life, sent from its main loop."""

    stats: Stats
    ticket: str


class End(Request):
    """A node ends the run."""

    message: str
    status: int
    ticket: str = ""


# From the command line to the launcher


class Describe(Request):
    """Answered with a Session."""

    started: bool = False  # wait until the clock runs


class Swap(Request):
    """Answered with the time from which the new node works."""

    node: str
    use: str
    params: list[str]
    folder: str  # the user's, for relative paths
    shadow: bool = False


class Tune(Request):
    node: str
    parameter: str
    value: str
    folder: str


class NodeStatus(msgspec.Struct):
    name: str
    use: str
    pid: int | None
    state: str
    restarts: int
    inputs: list[str]
    stats: Stats


class Session(msgspec.Struct):
    """The run as it stands."""

    manifest: Manifest
    home: str
    clock: Clock | None
    nodes: list[NodeStatus]
    outlets: list[Outlet]
    now_ns: int  # differs from the clock only in a replay off real time
    is_scratch: bool
    recording: str = ""  # its size and rate, in words
    recording_path: str = ""
    last_mark: str = ""  # what became of it
    sources: dict[str, bytes] = {}  # the text of each node's file as it runs, which may since have been edited

    @property
    def graph(self) -> Graph:
        specs = self.manifest.nodes.items()
        nodes = {name: GraphNode(name, spec, f"'{name}'", source=self.sources.get(name)) for name, spec in specs}
        return Graph(self.manifest.graph, nodes)

    @property
    def topics(self) -> dict[str, Topic]:
        return {topic.name: topic for outlet in self.outlets for topic in outlet.topics}


class Assignment(msgspec.Struct):
    """What a node's process reads from its standard input."""

    run: Run
    ticket: str
    name: str
    spec: NodeSpec
    source: bytes | None
    context: dict[str, Any]


class Reply(Request):
    value: msgspec.Raw
    error: str = ""
    status: int = 0


AnyRequest = (
    Wire
    | Start
    | Adjust
    | Settle
    | CatchUp
    | Retire
    | SetParameter
    | Stop
    | Join
    | Pulse
    | End
    | Describe
    | Swap
    | Tune
    | Reply
)
#: A letter is a number and a request; the reply bears the same number. Number 0 wants none.
read_letter = msgspec.msgpack.Decoder(tuple[int, AnyRequest]).decode


def letter(number: int, request: Request) -> bytes:
    return msgspec.msgpack.encode((number, request))


def reply(value: object) -> Reply:
    return Reply(msgspec.Raw(msgspec.msgpack.encode(value)))
