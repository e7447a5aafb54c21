"""The delivery rules across a link that can be slow, break and heal. No sockets here."""

from collections import deque
from collections.abc import Iterator

from overhand.message import Delivery
from overhand.recording.format import Stored

#: Newest-only messages under way at once: enough for a long round trip, too few to build a queue.
NEWEST_WINDOW = 8
ORDERED_WINDOW = 2048
#: What waits through a partition. Beyond it the oldest are dropped, which subscribers count.
MAX_WAITING_BYTES = 64 * 2**20


class Outgoing:
    """Ordered messages are kept until the other end has them. Of a newest-only topic, only the latest waits."""

    def __init__(self) -> None:
        self._unsent: deque[Stored] = deque()
        self._unconfirmed: deque[tuple[int, Stored]] = deque()
        self._latched: dict[str, Stored] = {}
        self._newest: dict[str, Stored] = {}
        self._unsent_bytes = self._numbered = self._newest_sent = self._newest_confirmed = 0
        self._must_repeat = False

    def add(self, message: Stored, delivery: Delivery) -> None:
        if delivery is Delivery.NEWEST:
            self._newest[message.topic] = message
            return
        if delivery is Delivery.LATCHED:
            self._latched[message.topic] = message
        self._unsent.append(message)
        self._unsent_bytes += len(message.data)
        while self._unsent_bytes > MAX_WAITING_BYTES:
            self._unsent_bytes -= len(self._unsent.popleft().data)

    def confirm(self, ordered: int, newest: int) -> None:
        while self._unconfirmed and self._unconfirmed[0][0] <= ordered:
            self._unconfirmed.popleft()
        self._newest_confirmed = max(self._newest_confirmed, newest)

    def repeat(self) -> None:
        """What was under way may have been lost with a connection."""
        self._must_repeat, self._newest_confirmed = True, self._newest_sent

    def begin_again(self) -> None:
        """The other end is a new run, which needs the latched messages and nothing old."""
        latched = list(self._latched.values())
        self.__init__()  # type: ignore[misc]
        for message in latched:
            self.add(message, Delivery.LATCHED)

    def due(self) -> Iterator[tuple[int, Stored]]:
        """What to send now. Ordered messages count up from 1, and newest-only ones down from -1."""
        if self._must_repeat:
            self._must_repeat = False
            yield from list(self._unconfirmed)
        while self._unsent and len(self._unconfirmed) < ORDERED_WINDOW:
            self._numbered += 1
            self._unsent_bytes -= len(self._unsent[0].data)
            self._unconfirmed.append((self._numbered, self._unsent.popleft()))
            yield self._unconfirmed[-1]
        while self._newest and self._newest_sent - self._newest_confirmed < NEWEST_WINDOW:
            self._newest_sent += 1
            yield -self._newest_sent, self._newest.pop(next(iter(self._newest)))


class Incoming:
    def __init__(self) -> None:
        self.ordered = self.newest = 0

    def accept(self, number: int) -> bool:
        """Whether a message is the next one. What follows a gap is passed over, and comes again."""
        if number < 0:
            is_next, self.newest = -number > self.newest, max(self.newest, -number)
            return is_next
        is_next = number == self.ordered + 1
        self.ordered += is_next
        return is_next


class ClockOffset:
    """How far the other machine's counter is ahead of ours, judged by the quickest recent round trip."""

    def __init__(self) -> None:
        self._samples: deque[tuple[int, int]] = deque(maxlen=300)

    def add(self, we_sent_ns: int, they_held_ns: int, they_sent_ns: int, now_ns: int) -> None:
        trip_ns = now_ns - we_sent_ns - they_held_ns
        self._samples.append((trip_ns, they_sent_ns + trip_ns // 2 - now_ns))

    @property
    def offset_ns(self) -> int | None:
        return min(self._samples)[1] if len(self._samples) >= 5 else None
