"""Changing a graph while it runs: swaps, shadows and parameters."""

import asyncio
import dataclasses
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from overhand import home, names
from overhand.changes import Change
from overhand.errors import Fatal, UserError
from overhand.graph.launch_file import Drafts
from overhand.graph.model import GraphNode
from overhand.graph.overrides import apply_options, draft_of, literal, option_value
from overhand.graph.resolve import Scope, read_parameter, resolve_node
from overhand.graph.wiring import check_wiring
from overhand.live import wire
from overhand.live.crew import Crew
from overhand.live.hub import NoAnswer, Peer
from overhand.live.protocol import (
    SHADOW,
    CatchUp,
    Describe,
    End,
    Handover,
    Progress,
    Retire,
    SetParameter,
    Settle,
    Stop,
    Swap,
    Tune,
)
from overhand.live.supervisor import SETUP_S, Slot, Worker
from overhand.message import Delivery
from overhand.node import Role

log = logging.getLogger(__name__)
#: A swap is confirmed once the new node has got through this much input.
FIRST_INPUTS_S = 0.07
FRESH_FRAME_S = 1.0  # a shadow does not wait longer for a camera that has stopped


async def swap(crew: Crew, request: Swap) -> int:
    """The new node is wired and queueing its inputs before the old one stops, and skips what that one handled."""
    slot = _slot(crew, request.node)
    async with slot.lock:
        node = _candidate(crew, slot, request)
        new, old = await _try_out(crew, node), slot.worker
        try:
            handover = await crew.hub.ask(old.peer, Retire(), Handover, old.node.spec.timeout_s)
        except NoAnswer:
            old.process.kill()
            handover = crew.last_known(node.name)
        slot.worker, slot.fallback, first_ns = new, old.node, handover.last_ns + 1
        await crew.begin(new, first_ns, handover)
        crew.hub.spawn(crew.dismiss(old))
        try:
            await asyncio.sleep(FIRST_INPUTS_S)
            await crew.hub.ask(new.peer, Settle([], wait_s=1), Progress, node.spec.timeout_s)
        except NoAnswer:
            await new.finish(1)
            raise Fatal(f"the new node {new.fate}. Going back to the old one.") from None
        crew.note(Change("swap", node.name, node.spec, handover.last_ns, first_ns))
        log.info("'%s' is now %s", node.name, request.use)
        return first_ns


async def shadow(crew: Crew, request: Swap, asker: Peer, folder: Path) -> int:
    """Run a candidate beside the live node, with topics and files of its own, for as long as the asker stays."""
    slot = _slot(crew, request.node)
    node = _candidate(crew, slot, request)
    if node.spec.role is not Role.PURE:
        raise UserError("only a pure node can run as a shadow: an edge node would act on the world")
    renamed = {port: SHADOW + node.topic(port) for port in node.outputs}
    spec = msgspec.structs.replace(node.spec, remap=node.spec.remap | renamed)
    home.restore(home.snapshot(crew.home), folder)
    worker = await _try_out(crew, dataclasses.replace(node, spec=spec), folder)
    await crew.hear_out(slot.worker)  # what it made of the inputs that the shadow missed
    latched = [frames for frames in crew.last_known(node.name).latched if not frames[0].startswith(SHADOW.encode())]
    inherited = [[SHADOW.encode() + topic, *rest] for topic, *rest in latched]
    # That state already takes in the inputs up to its own origin.
    first_ns = max((wire.from_frames(frames).header.origin_ns + 1 for frames in latched), default=0)
    start_ns = max(crew.now_ns, first_ns)
    await crew.begin(worker, start_ns, Handover(inherited, first_ns=first_ns))
    if any(topic.delivery is Delivery.NEWEST for topic in node.inputs.values()):
        # A node's first frame is often slow, and those that it skips meanwhile are no disagreement.
        with suppress(NoAnswer):
            start_ns = await crew.hub.ask(worker.peer, CatchUp(FRESH_FRAME_S), int, FRESH_FRAME_S + spec.timeout_s)

    async def accompany() -> None:
        while await crew.hub.tell(asker, Describe()) and not worker.process.exited.done():
            await asyncio.sleep(0.3)
        await crew.hub.tell(asker, End(f"the shadow {worker.fate}", Fatal.status))
        await crew.hub.tell(worker.peer, Stop())
        await crew.dismiss(worker)

    crew.hub.spawn(accompany())
    return start_ns


async def tune(crew: Crew, request: Tune) -> Any:
    slot = _slot(crew, request.node)
    async with slot.lock:
        node = slot.node
        typed = option_value(request.value, f"{node.name}.{request.parameter}={request.value}", Path(request.folder))
        name, value = read_parameter(node.name, node.interface, request.parameter, typed, _scope(crew))
        spec = msgspec.structs.replace(node.spec, params=node.spec.params | {name: value})
        tuned = dataclasses.replace(node, spec=spec)
        with typed.blamed():
            tuned.build()
        answer = await crew.hub.ask(slot.worker.peer, SetParameter(name, value), object, SETUP_S)
        if not isinstance(answer, int):
            raise UserError(f"'{node.name}' refused the value and keeps the old one: {answer}")
        slot.worker.node = tuned
        crew.note(Change("param", node.name, spec, answer, answer + 1, name))
        log.info("%s.%s is now %s", node.name, name, value)
        return value


def _slot(crew: Crew, name: str) -> Slot:
    name = names.choose(name, crew.plan.graph.nodes, "node")
    if name not in crew.slots:
        raise UserError(f"'{name}' runs on another machine; give this command there")
    return crew.slots[name]


def _scope(crew: Crew) -> Scope:
    return Scope(nodes=crew.plan.graph.node_names)


def _candidate(crew: Crew, slot: Slot, request: Swap) -> GraphNode:
    """The node that a swap asks for, checked against the rest of the graph."""
    name, folder = slot.node.name, Path(request.folder)
    draft = draft_of(slot.node.spec, f"'{name}'")
    draft.change_type(literal(request.use, f"swap {name} {request.use}", folder))
    apply_options(Drafts("", {name: draft}), (), [f"{name}.{option}" for option in request.params], folder)
    node = resolve_node(name, draft, _scope(crew))
    if node.spec.role is Role.SIMULATOR and not crew.plan.scratch:
        raise UserError("a simulator cannot be swapped in here: its players would play for the real bankrolls")
    check_wiring(crew.graph(node), crew.plan.played.values())
    return node


async def _try_out(crew: Crew, node: GraphNode, scratch_home: Path | None = None) -> Worker:
    worker = crew.spawn(node, scratch_home)
    if not await worker.ready():
        crew.forget(worker)
        raise Fatal(f"the new node {worker.fate}. The old one is still running.")
    await crew.rewire()
    return worker
