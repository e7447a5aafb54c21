"""Running a plan on the lockstep engine: `rerun`, and `launch --lockstep`."""

import logging
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from overhand.changes import CHANGES
from overhand.codec import encode
from overhand.errors import Exit, Fatal, Finished
from overhand.lockstep import Lockstep
from overhand.message import Header, Packet, Topic
from overhand.node import Role
from overhand.plan import Plan
from overhand.recording.format import Stored, unpacked
from overhand.recording.writer import Writer
from overhand.runner import NEVER, loading_for_good

log = logging.getLogger(__name__)
STEP_NS = 100_000_000
FLUSH_S = 0.5


def run_offline(
    plan: Plan,
    open_writer: Callable[[], Writer | None],
    *,
    topics: Collection[str] | None = None,
    start_ns: int = 0,
    end_ns: int = NEVER,
    keep_going: Callable[[int], bool] = lambda now_ns: True,
    debug: bool = False,
) -> None:
    """Run from `start_ns` until `end_ns`, the recording's end, or `keep_going` returns false."""
    graph = plan.graph if plan.options.captures else plan.graph.without(Role.WINDOW)
    played = {name: topic for name, topic in plan.played.items() if name in graph.subscribed}
    known = played | graph.published | ({CHANGES.name: CHANGES} if plan.changes else {})
    output = _Output()
    with tempfile.TemporaryDirectory(prefix="overhand-", ignore_cleanup_errors=True) as scratch:
        home = plan.prepare_home(Path(scratch))
        engine = Lockstep(graph, lambda node: plan.context(node, home, realtime=False), output.send, plan.changes)
        try:
            with suppress(Finished), engine:
                with loading_for_good():
                    engine.set_up()
                if writer := open_writer():  # only now, so that a run that fails to start replaces no file
                    output.open(writer, [topic for name, topic in known.items() if topics is None or name in topics])
                for seq, change in enumerate(plan.changes):
                    time_ns = max(change.first_ns, start_ns)
                    output.send(encode(CHANGES.name, Header("launcher", seq, time_ns, time_ns), change))
                if plan.feed:
                    primers = [each for each in plan.feed.recording.latched_before(start_ns) if each.topic in known]
                    for message in primers:
                        output.copy(message)
                    engine.start(start_ns, [each.packet() for each in primers] if start_ns else None)
                    for message, packet in unpacked(plan.feed.messages(start_ns, end_ns, graph.subscribed)):
                        engine.run_until(message.stamp_ns)
                        output.copy(message)
                        engine.feed(packet)
                        if not keep_going(engine.now_ns):
                            return
                    end_ns = min(end_ns, plan.feed.recording.end_ns + 1)
                else:
                    engine.start()
                while engine.now_ns < end_ns and keep_going(engine.now_ns) and not engine.is_idle:
                    engine.run_until(min(engine.now_ns + STEP_NS, end_ns))
        except Exit:
            raise
        except KeyboardInterrupt:
            log.warning("interrupted at %.3f s, in '%s'", engine.now_ns / 1e9, engine.busy)
            raise
        except (Exception, SystemExit) as error:
            if error is output.failure:
                raise
            traceback.print_exc()
            if debug:
                import pdb

                pdb.post_mortem(sys.exc_info()[2])
            raise Fatal(f"'{engine.busy}' crashed at {engine.now_ns / 1e9:.3f} s") from None


class _Output:
    def __init__(self) -> None:
        self._writer: Writer | None = None
        self.topics: set[str] = set()
        self._flushed_s = time.monotonic()
        self.failure: OSError | None = None

    def open(self, writer: Writer, topics: list[Topic]) -> None:
        self._writer, self.topics = writer, {topic.name for topic in topics}
        for topic in topics:
            writer.declare(topic)

    def send(self, packet: Packet) -> None:
        if packet.topic in self.topics:
            self.copy(Stored.of(packet))

    def copy(self, message: Stored) -> None:
        if self._writer and message.topic in self.topics:
            try:
                self._writer.write(message)
                if self._writer.is_live and time.monotonic() > self._flushed_s + FLUSH_S:
                    self._writer.flush()
                    self._flushed_s = time.monotonic()
            except OSError as error:
                self.failure = error
                raise
