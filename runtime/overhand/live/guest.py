"""Joining a running graph from outside it, as commands and scripts do."""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from overhand.codec import Decoder, encode
from overhand.errors import UserError
from overhand.live.member import Member
from overhand.live.protocol import Describe, Request, Session, Settle
from overhand.live.run import find_run
from overhand.message import Header, Message, Packet, Topic
from overhand.recording.feed import PUBLISHER
from overhand.schema import describe, mismatch

M = TypeVar("M", bound=Message)
T = TypeVar("T")


def ask(name: str | None, request: Request, answer_type: type[T], timeout_s: float = 30) -> T:
    with Member(find_run(name), "asker") as member:
        return member.ask(request, answer_type, timeout_s)


def describe_run(name: str | None, *, started: bool = True) -> Session:
    """The run as it stands, by default once its nodes are ready."""
    return ask(name, Describe(started), Session, timeout_s=600 if started else 30)


@contextmanager
def guest(
    name: str | None, label: str, publishes: Iterable[Topic] = (), subscribes: Collection[str] | None = ()
) -> Iterator[Member]:
    """A member that has yet to `join`. It gets every message, even on newest-only topics."""
    with Member(find_run(name), f"{label}-{os.getpid()}", publishes, subscribes, deep=True) as member:
        yield member


def listen(name: str | None, topics: Collection[str] | None, timeout_s: float | None = None) -> Iterator[Packet]:
    """Messages as they are sent, latched ones first, until the graph stops or the time is up."""
    with guest(name, "listener", subscribes=topics) as member:
        member.join()
        deadline_s = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while member.is_running and (left_s := deadline_s - time.monotonic()) > 0:
            yield from member.poll(min(left_s, 0.2))


def latest(name: str | None, topic: str, message_type: type[M], timeout_s: float = 3) -> M | None:
    """The current message of a latched topic, or the next of any other."""
    return next(map(Decoder(message_type), listen(name, [topic], timeout_s)), None)


def publish(name: str | None, topic: str, *messages: Message, hz: float | None = None) -> None:
    """Send messages of one type, and return once the graph's pure nodes have handled them."""
    offered = describe(topic, type(messages[0]))
    known = describe_run(name).topics.get(topic)
    if known and mismatch(offered, known) and mismatch(known, offered):
        raise UserError(f"'{topic}' carries {known.type}, not {offered.type}")
    with guest(name, PUBLISHER, [offered]) as member:
        clock = member.join().clock
        assert clock, "a guest is admitted only once the clock runs"
        began_ns = clock.now_ns()
        for seq, message in enumerate(messages):
            while hz and member.is_running and (wait_s := (began_ns - clock.now_ns()) / 1e9 + seq / hz) > 0:
                member.poll(min(wait_s, 0.2))
            member.publish(encode(topic, Header(member.name, seq, clock.now_ns(), clock.now_ns()), message))
        member.ask(Settle(member.progress), Any)
