"""The launcher's end of the control socket: who has joined, and requests to and from them."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
import zmq
import zmq.asyncio

from overhand.errors import Exit
from overhand.live import protocol
from overhand.live.bus import Outlet
from overhand.live.member import WIRING_S
from overhand.live.protocol import Reply, Request, Wire
from overhand.live.run import Run, Sockets

T = TypeVar("T")
log = logging.getLogger(__name__)


class NoAnswer(Exception):
    """A member has gone, or is too slow."""


@dataclass(eq=False)
class Peer:
    identity: bytes
    name: str = ""
    is_guest: bool = False  # a command or a script, which the graph does not wait for
    outlets: list[Outlet] = field(default_factory=list)
    pending: dict[int, "asyncio.Future[Reply]"] = field(default_factory=dict)


class Hub:
    def __init__(self, run: Run, serve: Callable[[Peer, Request], Awaitable[Any]]) -> None:
        self._sockets = Sockets(run)
        router = self._sockets.context.socket(zmq.ROUTER)
        router.router_mandatory = True  # so that sending tells us who has gone
        router.linger = 300
        run.control = self._sockets.bind(router)
        self._router, self._serve = zmq.asyncio.Socket(router), serve
        self.peers: dict[bytes, Peer] = {}
        self._numbers = itertools.count(1)
        self._tasks: set[asyncio.Future[Any]] = set()
        self.spawn(self._listen())

    @property
    def outlets(self) -> list[Outlet]:
        return [outlet for peer in self.peers.values() for outlet in peer.outlets]

    def spawn(self, work: Awaitable[Any]) -> None:
        """Run something in the background until it is done or the hub closes."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def tell(self, peer: Peer, request: Request, number: int = 0) -> bool:
        try:
            await self._router.send_multipart([peer.identity, protocol.letter(number, request)], zmq.DONTWAIT)
        except zmq.ZMQError:
            self.drop(peer)
            return False
        return True

    async def ask(self, peer: Peer, request: Request, answer_type: type[T], timeout_s: float) -> T:
        number = next(self._numbers)
        answer = peer.pending[number] = asyncio.get_running_loop().create_future()
        try:
            await self.tell(peer, request, number)
            return msgspec.msgpack.decode((await asyncio.wait_for(answer, timeout_s)).value, type=answer_type)
        except TimeoutError:
            raise NoAnswer(peer.name) from None
        finally:
            del peer.pending[number]

    def drop(self, peer: Peer) -> None:
        self.peers.pop(peer.identity, None)
        for answer in peer.pending.values():
            if not answer.done():
                answer.set_exception(NoAnswer(peer.name))

    async def rewire(self, patient_with: Callable[[Peer], bool]) -> None:
        """Tell every member of every outlet, and wait until they are connected."""
        request = Wire(self.outlets)
        asks = [self.ask(p, request, type(None), WIRING_S + 1 if patient_with(p) else 0.5) for p in self.peers.values()]
        await asyncio.gather(*asks, return_exceptions=True)

    async def close(self) -> None:
        for task in list(self._tasks):
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._router.close()
        self._sockets.close()

    async def _listen(self) -> None:
        while True:
            identity, *parts = await self._router.recv_multipart()
            try:
                number, request = protocol.read_letter(parts[-1])
            except ValueError as error:
                log.warning("ignoring a damaged request: %s", error)
                continue
            peer = self.peers.get(identity) or Peer(identity)
            if not isinstance(request, Reply):
                self.spawn(self._answer(peer, number, request))
            elif (answer := peer.pending.get(number)) and not answer.done():
                answer.set_result(request)

    async def _answer(self, peer: Peer, number: int, request: Request) -> None:
        try:
            reply = protocol.reply(await self._serve(peer, request))
        except Exit as error:
            reply = Reply(protocol.reply(None).value, str(error), error.status)
        except NoAnswer as error:
            reply = Reply(protocol.reply(None).value, f"'{error}' did not answer", 1)
        except Exception as error:
            log.exception("the launcher could not serve a request")
            reply = Reply(protocol.reply(None).value, f"the launcher could not do that: {error!r}", 1)
        if number:
            await self.tell(peer, reply, number)
