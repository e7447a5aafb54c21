"""A graph in real time, recording, while its nodes are killed, stalled and swapped; it must stay flat and right."""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.common import overhand
from benchmarks.running import Running
from overhand.codec import decode_plain
from overhand.recording.reader import Recording

#: How long after a simulated player has finished a gesture its action may come.
LATE_S = 1.0


def random_blows(nodes: list[str], seconds: float, chance: random.Random) -> Iterator[tuple[str, str]]:
    """The last 40% has stalls alone: a process that is replaced every few minutes would hide its leaks."""
    began_s = time.monotonic()
    while (share := (time.monotonic() - began_s) / seconds) < 1:
        yield chance.choice(["kill", "stall", "swap"] if share < 0.6 else ["stall"]), chance.choice(nodes)


def strike(running: Running, blow: str, node: str, chance: random.Random) -> float:
    """Returns how long the graph took to be whole again."""
    status, began_s = running.nodes[node], time.perf_counter()
    if blow == "swap":
        overhand("swap", node, status.use, "--name", running.name)
    elif blow == "stall":
        psutil.Process(status.pid).suspend()
        time.sleep(chance.uniform(0.2, 3))
        psutil.Process(status.pid).resume()
    else:
        psutil.Process(status.pid).kill()
        while running.nodes[node].restarts == status.restarts:
            time.sleep(0.02)
    running.wait_until_healthy()
    return time.perf_counter() - began_s


def footprint(running: Running) -> dict[str, int]:
    named = running.processes()
    processes = named.values()
    return {f"{name}_mb": round(each.memory_info().rss / 1e6) for name, each in named.items()} | {
        "mb": round(sum(process.memory_info().rss for process in processes) / 1e6),
        "threads": sum(process.num_threads() for process in processes),
        "open_files": sum(process.num_fds() for process in processes),
    }


def audit(path: Path) -> dict:
    """The ledger against its own rounds, and each action against what the simulated player meant."""
    found = defaultdict(list)
    with Recording(path) as recording:
        for message in recording.messages({"rounds", "actions", "true_actions"}):
            found[message.topic].append((message.origin_ns / 1e9, decode_plain(message.packet())))
        hands = Counter(message.origin_ns for message in recording.messages({"hands"}))
        frames = recording.counts["depth"]
    bankrolls, unbalanced = {}, 0
    for seat in (seat for _, result in found["rounds"] for seat in result["seats"]):
        unbalanced += bankrolls.get(seat["player"], 1000) + seat["net"] != seat["bankroll"]
        bankrolls[seat["player"]] = seat["bankroll"]
    meant = defaultdict(list)
    for _, action in found["true_actions"]:
        meant[action["seat"], action["action"]].append((action["start_ns"] / 1e9, action["end_ns"] / 1e9 + LATE_S))
    wrong = [
        f"{time_s:.1f} s, seat {action['seat']}: {action['action']}"
        for time_s, action in found["actions"]
        if not any(start_s <= time_s <= end_s for start_s, end_s in meant[action["seat"], action["action"]])
    ]
    return {
        "frames": frames,
        "frames_with_a_result": len(hands),
        "frames_with_two": sum(count > 1 for count in hands.values()),
        "rounds": len(found["rounds"]),
        "last_round_s": round(found["rounds"][-1][0]) if found["rounds"] else None,
        "unbalanced": unbalanced,
        "actions": len(found["actions"]),
        "wrong_actions": wrong,
    }


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", default="full-demo")
    parser.add_argument("--minutes", type=float, default=3, help="an hour needs 12 GB of disk")
    parser.add_argument("--every-s", type=float, default=20, help="between blows")
    parser.add_argument("--swaps", type=int, default=0, help="instead: swap vision this often, then kill each node")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], help="as for `overhand launch`")
    options = parser.parse_args(arguments)
    launch = [options.graph, "--headless", "--seed", options.seed, *(f"--set={each}" for each in options.set)]
    chance, times_s, footprints = random.Random(options.seed), defaultdict(list), []
    with tempfile.TemporaryDirectory() as folder:
        with Running(folder, *launch, "--record", "run.mcap") as running:
            nodes, began_s = list(running.nodes), time.monotonic()
            if options.swaps:
                time.sleep(3)
                blows = [*[("swap", "vision")] * options.swaps, *(("kill", node) for node in nodes)]
            else:
                blows = random_blows(nodes, options.minutes * 60, chance)
            for blow, node in blows:
                times_s[blow].append(strike(running, blow, node, chance))
                time.sleep(1 if options.swaps else options.every_s)
                footprints.append(footprint(running))
            time.sleep(60 if options.swaps else 0)  # the game must go on
            seconds = round(time.monotonic() - began_s)
        count = len(footprints)
        tenths = [footprints[count * n // 10 : count * (n + 1) // 10 + 1] for n in range(10)]
        return {
            "seconds": seconds,
            "exit_status": running.process.returncode,
            "blows": {
                blow: {
                    "count": len(each),
                    "median_s": round(statistics.median(each), 2),
                    "worst_s": round(max(each), 2),
                }
                for blow, each in times_s.items()
            },
            "by_tenth": {
                key: [statistics.median(each[key] for each in part) for part in tenths] for key in footprints[0]
            },
        } | audit(Path(folder, "run.mcap"))
