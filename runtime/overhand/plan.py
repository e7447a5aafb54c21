"""Deciding what a run consists of: its nodes, its seed, its files, and what a recording stands in for."""

import json
import logging
import secrets
import shlex
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from overhand import home, names, plugins
from overhand.changes import CHANGES, Change
from overhand.codec import Decoder
from overhand.errors import UserError
from overhand.graph.launch_file import Draft, Drafts, read_launch_file
from overhand.graph.model import Graph, GraphNode, NodeSpec
from overhand.graph.overrides import Override, apply_options, draft_of, read_overrides
from overhand.graph.resolve import Scope, load_graph, resolve, resolve_node
from overhand.graph.wiring import check_wiring
from overhand.message import Mark, Topic
from overhand.node import Context, Role
from overhand.recording.cut import manifest_at
from overhand.recording.feed import Feed
from overhand.recording.format import MAX_TIME_NS, Manifest
from overhand.recording.reader import Recording

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """What the command line changes in a graph."""

    use: Sequence[str] = ()
    set: Sequence[str] = ()
    allow: Sequence[str] = ()  # node files and paths that a recording may name
    seed: int | None = None
    headless: bool = True
    screenshot: Path | None = None
    video: Path | None = None

    @property
    def captures(self) -> bool:
        return bool(self.screenshot or self.video)


@dataclass(frozen=True)
class Plan:
    graph: Graph
    seed: int
    options: Options
    files: Mapping[str, bytes]  # the home folder at the start
    scratch: bool
    feed: Feed | None = None
    changes: Sequence[Change] = ()

    @property
    def played(self) -> dict[str, Topic]:
        """The topics that come from the recording alone."""
        return (
            {name: topic for name, topic in self.feed.topics.items() if name not in self.feed.shared}
            if self.feed
            else {}
        )

    def manifest(self, start_ns: int = 0, end_ns: int = MAX_TIME_NS, *, is_live: bool = False) -> Manifest:
        return Manifest.of(self.graph, self.seed, start_ns, end_ns, is_live=is_live)

    def prepare_home(self, scratch_folder: Path) -> Path:
        if not self.scratch:
            return home.user_home()
        home.restore(self.files, scratch_folder)
        return scratch_folder

    def context(self, node: GraphNode, folder: Path, *, realtime: bool) -> Context:
        """The first window takes the names given for captures; any other adds its own name to them."""
        windows = [name for name, each in self.graph.nodes.items() if each.spec.role is Role.WINDOW]
        screenshot, video = (
            path and (path if windows[:1] == [node.name] else path.with_stem(f"{path.stem}-{node.name}")).absolute()
            for path in (self.options.screenshot, self.options.video)
        )
        return Context(self.seed, folder, self.scratch, realtime, self.options.headless, screenshot, video)


def plan_launch(name: str, options: Options, recording: Recording | None = None) -> Plan:
    """A launch file's graph, with a recording in place of its devices if one is given."""
    graph = load_graph(name, options.use, options.set)
    if recording:
        return _replay(graph.without(Role.DEVICE, Role.SIMULATOR), options, recording)
    check_wiring(graph)
    seed = secrets.randbits(64) if options.seed is None else options.seed
    return Plan(graph, seed, options, {} if graph.is_simulated else home.snapshot(home.user_home()), graph.is_simulated)


def plan_rerun(
    recording: Recording, name: str | None, only: Sequence[str], options: Options, start_ns: int = 0
) -> Plan:
    """The pure nodes of a launch file or of the recorded graph, fed from the recording."""
    kept = [Role.PURE, Role.WINDOW] if options.captures else [Role.PURE]
    recorded = {} if name else manifest_at(recording, start_ns).nodes
    if not name and not recorded:
        raise UserError(f"{recording.path} holds imported data and no graph; name one, as in --graph table")
    source = str(recording.path)
    drafts = read_launch_file(name) if name else Drafts(recording.manifest.graph)
    drafts.nodes |= {node: draft_of(spec, source) for node, spec in recorded.items()}
    apply_options(drafts, options.use, options.set)
    chosen = [names.choose(node, drafts.nodes, "node for --only:") for node in only]
    left_out = drafts.nodes.keys() - chosen if chosen else set()
    drafts.nodes = {
        node: draft
        for node, draft in drafts.nodes.items()
        if node in chosen or not (chosen or (_is_from(draft, source) and recorded[node].role not in kept))
    }
    _refuse_what_was_not_named(drafts.nodes, source, options)
    graph = resolve(drafts).without(*set(Role) - set(kept))
    if edges := [node for node in chosen if node not in graph.nodes]:
        raise UserError(f"'{edges[0]}' is an edge node, which a rerun does not run; use `overhand launch --play`")
    if not graph.nodes:
        raise UserError("this graph has only edge nodes, so there is nothing to rerun")
    for override in read_overrides(options.use, options.set):
        if not names.find(override.node, graph.nodes):
            log.warning("%s has no effect, as this rerun does not run '%s'", override, override.node)
    changes = [] if name else _recorded_changes(recording, recorded, drafts, graph, options, start_ns)
    return _replay(graph, options, recording, changes, left_out)


def without_changes(recording: Recording, options: Options, start_ns: int) -> Options | None:
    """The options less what they change: they still name the recorded files and paths. None if that is all of them."""
    recorded = manifest_at(recording, start_ns).nodes

    def repeats(override: Override) -> bool:
        node, parameter, text = override
        if not (spec := recorded.get(names.find(node, recorded) or "")):
            return False
        if not parameter:
            has_moved = (file := plugins.file_of(spec.use)) and not file.exists()
            return _same_file_name(text, spec.use) if has_moved else plugins.locate(text, Path()) == spec.use
        return spec.params.get(names.find(parameter, spec.params) or "") in (text, str(Path(text).absolute()))

    use = [option for option in options.use if repeats(Override.of_use(option))]
    set_ = [option for option in options.set if repeats(Override.of_set(option))]
    if len(use) + len(set_) == len(options.use) + len(options.set):
        return None
    return Options(use, set_, options.allow, options.seed)


def _replay(
    graph: Graph, options: Options, recording: Recording, changes: Sequence[Change] = (), left_out: Collection[str] = ()
) -> Plan:
    """`left_out` names the graph's nodes that do not run, and whose recorded messages stand in for them."""
    remade = graph.without(Role.WINDOW, Role.OUTPUT).published
    unwanted = graph.published.keys() - graph.subscribed
    topics = {
        name: topic
        for name, topic in recording.topics.items()
        if name not in unwanted and topic.type not in (CHANGES.type, Mark.__name__)
    }
    whole = {name: topic for name, topic in topics.items() if name not in remade}
    check_wiring(graph, whole.values(), str(recording.path))
    edges = {name for name, spec in recording.manifest.nodes.items() if spec.role is not Role.PURE}
    feed = Feed(recording, topics, topics.keys() - whole.keys(), {*edges, *left_out})
    seed = recording.manifest.seed if options.seed is None else options.seed
    return Plan(graph, seed, options, recording.home, True, feed, changes)


def _recorded_changes(
    recording: Recording, recorded: dict[str, NodeSpec], drafts: Drafts, graph: Graph, options: Options, start_ns: int
) -> list[Change]:
    """The recorded swaps, restarts and parameter changes, less those that the command line overrules."""
    source, scope, changes = str(recording.path), Scope(), []
    for message in recording.messages({CHANGES.name}, start_ns):
        change = Decoder(Change)(message.packet())
        if change.node not in graph.nodes:
            continue
        ours, original = drafts.nodes[change.node], recorded[change.node]
        draft = draft_of(change.spec, source)
        if not _is_from(ours, source):
            named = graph.nodes[change.node].spec.use
            if change.kind == "swap" and not _same_file_name(named, original.use):
                continue
            if change.spec.use == original.use or not _same_file_name(named, original.use):
                draft.change_type(ours.settings["use"])
        for key, value in ours.params.items():
            if value.source != source:
                draft.set(draft.params, key, value)
                draft.carried.add(key)
        _refuse_what_was_not_named({change.node: draft}, source, options, option="--allow")
        spec = resolve_node(change.node, draft, scope).spec
        if spec.role is Role.PURE and (change.kind != "param" or change.parameter in spec.params):
            change.spec = spec
            changes.append(change)
    return changes


def _is_from(draft: Draft, source: str) -> bool:
    return draft.settings["use"].source == source


def _same_file_name(use: str, other: str) -> bool:
    """Whether two types are the same but for the folder, as when a recording has moved between machines."""
    return plugins.short_type(use) == plugins.short_type(other)


def _refuse_what_was_not_named(drafts: dict[str, Draft], source: str, options: Options, option: str = "") -> None:
    """A recording is data from a stranger: it cannot by itself choose code to run or a place to write."""
    needed: list[str] = []
    for name, draft in drafts.items():
        use = draft.settings["use"].text("a node's type")
        if _is_from(draft, source) and plugins.is_file_type(use) and use not in options.allow:
            needed += [option, use] if option else ["--use", f"{name}={use}"]
            continue
        with draft.settings["use"].blamed():
            parameters = GraphNode(
                name, NodeSpec(plugins.locate(use, draft.settings["use"].folder))
            ).interface.parameters
        for key, value in draft.params.items():
            parameter = parameters.get(names.find(key, parameters) or "")
            if parameter and parameter.is_unsafe_path and value.source == source and not value.is_null:
                path = data if isinstance(data := value.data(), str) else json.dumps(data)
                if path not in options.allow:
                    needed += [option, path] if option else ["--set", f"{name}.{key}={path}"]
    if needed:
        command = shlex.join(["overhand", *sys.argv[1:], *needed])
        raise UserError(
            f"{source} names code or paths that are not part of overhand, and a recording may come from anyone. "
            f"If you trust them, name them yourself:\n  {command}"
        )
