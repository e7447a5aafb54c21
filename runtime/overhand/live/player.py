"""Playing a recording into a running graph."""

import itertools
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from overhand import system
from overhand.live.member import Member
from overhand.live.protocol import Progress, Request, Settle, Start
from overhand.live.run import Clock
from overhand.message import Header, Packet
from overhand.recording.feed import Feed
from overhand.recording.format import MAX_TIME_NS

log = logging.getLogger(__name__)
LOOP_GAP_NS = 33_333_333


@dataclass(frozen=True)
class Playback:
    rate: float = 1.0
    loop: bool = False
    start_ns: int = 0
    end_ns: int = MAX_TIME_NS
    paused: bool = False

    @property
    def is_driven(self) -> bool:
        """Off real time, the player waits for the graph after each message, so that the rate changes no result."""
        return self.rate != 1 or self.paused


class Controls:
    """Lines typed at the terminal: `p` pauses and resumes, and Enter steps."""

    def __init__(self, paused: bool) -> None:
        self.paused, self._steps = paused, threading.Semaphore(0)
        if sys.stdin and (paused or sys.stdin.isatty()):
            log.info("%s: Enter steps, and p then Enter pauses or resumes", "paused" if paused else "playing")
            threading.Thread(target=self._listen, daemon=True).start()

    def may_go_on(self) -> bool:
        return not self.paused or self._steps.acquire(blocking=False)

    def _listen(self) -> None:
        system.read_terminal_meekly()
        # Unbuffered: a daemon thread that holds the buffered reader's lock aborts the interpreter's exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keys:
            while True:
                with suppress(OSError):
                    for line in keys:
                        self._obey(line)
                    return
                time.sleep(0.5)  # a job in the background may yet be brought forward

    def _obey(self, line: bytes) -> None:
        if line.strip().lower() == b"p":
            self.paused = not self.paused
        else:
            self.paused = True
            self._steps.release()


class Player:
    def __init__(self, feed: Feed, playback: Playback) -> None:
        self._feed, self._playback = feed, playback
        self._start: Start | None = None
        self._name = ""
        self.is_wanted = True  # cleared from another thread, to stop at the next message
        self.progress: Progress = []

    def run(self, member: Member, on_done: Callable[[], None]) -> None:
        """Play, then keep serving the bus until stopped if the graph was launched for this recording."""
        self._name, member.on_request = member.name, self._note_start
        clock = member.join().clock
        is_guest = clock is not None
        while member.is_running and not (is_guest or self._start):
            member.poll(0.2)
        offset_ns = clock.now_ns() - self._playback.start_ns if clock else 0
        self._play(member, offset_ns, self._start.end_ns if self._start else MAX_TIME_NS)
        self.progress = member.progress
        if is_guest and not member.is_stopped:
            member.ask(Settle(self.progress), Any)
        on_done()
        while not (is_guest or member.is_stopped):
            member.poll(0.2)

    def _note_start(self, request: Request, answer: Callable[[Any], None]) -> None:
        if isinstance(request, Start):
            self._start = request
        answer(self.progress if isinstance(request, Settle) else None)

    def _play(self, member: Member, offset_ns: int, end_ns: int) -> None:
        playback, controls = self._playback, Controls(self._playback.paused)
        wall = self._start.clock if self._start else Clock.starting_at(playback.start_ns + offset_ns)
        anchor_ns, last_origin_ns = playback.start_ns + offset_ns, -1
        paused_ns = 0
        for packet in self._packets(offset_ns):
            header = packet.header
            if header.stamp_ns >= end_ns:
                return
            if header.origin_ns != last_origin_ns and controls.paused:
                began_ns = time.perf_counter_ns()
                while member.is_running and not controls.may_go_on():
                    member.poll(0.02)
                paused_ns += time.perf_counter_ns() - began_ns
                if controls.paused:
                    log.info("%.3f s", (header.origin_ns - offset_ns) / 1e9)
            last_origin_ns = header.origin_ns
            due_ns = anchor_ns + paused_ns + (header.stamp_ns - anchor_ns) / playback.rate
            member.poll(0)
            while (wait_ns := due_ns - wall.now_ns()) > 0 and not (member.is_stopped or controls.paused):
                member.poll(min(wait_ns / 1e9, 0.2))
            if not (member.is_running and self.is_wanted):
                return
            if controls.paused:
                paused_ns += round(wall.now_ns() - due_ns)
            header.seq = member.sent.get(packet.topic, 0)
            member.publish(packet)
            self.progress = member.progress
            if playback.is_driven or controls.paused:
                member.ask(Settle(self.progress, header.stamp_ns), Any, timeout_s=600)

    def _packets(self, offset_ns: int) -> Iterator[Packet]:
        """The latched messages as they stood at the start, then the rest. Time goes on through a loop."""
        feed, start_ns = self._feed, self._playback.start_ns
        end_ns = min(self._playback.end_ns, feed.recording.end_ns + 1)
        for lap in itertools.count() if self._playback.loop else [0]:
            shift_ns = offset_ns + lap * (end_ns - start_ns + LOOP_GAP_NS)
            packet = None
            for message in itertools.chain(feed.latched_before(start_ns), feed.messages(start_ns, end_ns)):
                packet = message.packet()
                stamp_ns, origin_ns = max(message.stamp_ns, start_ns), message.origin_ns
                packet.header = Header(self._name, 0, stamp_ns + shift_ns, max(origin_ns + shift_ns, 0))
                yield packet
            if packet is None:
                return
