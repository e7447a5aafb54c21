"""Measuring a node as it runs."""

import statistics
import time
from collections import Counter, deque

import psutil

from overhand.live.member import Member
from overhand.live.protocol import Stats

STATS_WINDOW = 12  # pulses


class Meter:
    """Rates and times for `overhand ps`."""

    def __init__(self) -> None:
        self._process = psutil.Process()
        self._received: Counter[str] = Counter()
        self._times: deque[tuple[int, int]] = deque(maxlen=300)
        self._history: deque[tuple[float, float, dict[str, int], dict[str, int]]] = deque(maxlen=STATS_WINDOW)

    def note(self, topic: str, origin_ns: int, began_ns: int, ended_ns: int) -> None:
        self._received[topic] += 1
        self._times.append((ended_ns - began_ns, ended_ns - origin_ns))

    def stats(self, member: Member, last_ns: int) -> Stats:
        now_s, received, sent = time.monotonic(), dict(self._received), dict(member.sent)
        stats = Stats(received, sent, dict(member.tally.drops), last_ns=last_ns)
        if self._history:
            then_s, cpu_then_s, received_then, sent_then = self._history[0]
            stats.cpu_percent = round(100 * (time.process_time() - cpu_then_s) / (now_s - then_s), 1)
            stats.in_hz = {t: round((n - received_then.get(t, 0)) / (now_s - then_s), 1) for t, n in received.items()}
            stats.out_hz = {t: round((n - sent_then.get(t, 0)) / (now_s - then_s), 1) for t, n in sent.items()}
        self._history.append((now_s, time.process_time(), received, sent))
        stats.memory_mb = round(self._process.memory_info().rss / 1e6, 1)
        if self._times:
            latencies = sorted(latency for _, latency in self._times)
            stats.handler_ms = round(statistics.median(spent for spent, _ in self._times) / 1e6, 2)
            stats.latency_ms = round(latencies[len(latencies) // 2] / 1e6, 2)
            stats.latency_p99_ms = round(latencies[len(latencies) * 99 // 100] / 1e6, 2)
        return stats
