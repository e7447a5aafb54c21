"""The demo, end to end: whether the table does what its simulated players mean, beside the `convexity` baseline.

For many hours, run it in parts: `--seconds 3600 --first-seed 1`, then `--first-seed 2`, and so on.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import COMMAND
from overhand.codec import Decoder
from overhand.recording.reader import Recording
from overhand_messages.game import Game, RoundResult
from overhand_messages.gestures import Action, Attempt
from overhand_messages.simulation import TrueAction

TYPES = {"true_actions": TrueAction, "actions": Action, "attempts": Attempt, "rounds": RoundResult, "game": Game}
#: An action belongs to a gesture if it comes during it, or this soon after.
LATE_NS = 500_000_000
NEWCOMER_CHIPS = 1000
#: What it takes to trace a fault, and to run the gesture node again.
EVIDENCE = ["hands", "true_hands", "table", "bet_limits"]


def read(path: Path) -> dict[str, list]:
    """Each topic's messages, as (origin_ns, message)."""
    decoders, found = {topic: Decoder(kind) for topic, kind in TYPES.items()}, defaultdict(list)
    with Recording(path) as recording:
        for stored in recording.messages(list(TYPES)):
            packet = stored.packet()
            found[packet.topic].append((packet.header.origin_ns, decoders[packet.topic](packet)))
    return found


def judge_actions(run: dict[str, list], end_ns: int) -> tuple[Counter, list[str]]:
    """Pair each action with the gesture that was meant. Returns counts, and a line for each fault."""
    counts, faults, unclaimed = Counter(), [], list(run["actions"])
    for _, meant in run["true_actions"]:
        during = range(meant.start_ns, meant.end_ns + LATE_NS)
        answers = [(t, a) for t, a in unclaimed if t in during and (a.seat, a.action) == (meant.seat, meant.action)]
        if answers:
            unclaimed.remove(answers[0])
        elif during.stop > end_ns:
            continue
        else:
            reasons = [a.reason for t, a in run["attempts"] if t in during and a.seat == meant.seat]
            faults.append(f"{meant.start_ns / 1e9:.1f} s, seat {meant.seat}: missed {meant.performance} {reasons}")
        counts["made", meant.performance] += 1
        counts["recognised", meant.performance] += bool(answers)
    for at_ns, action in unclaimed:
        game = next((game for t, game in reversed(run["game"]) if t < at_ns), Game())
        obeyed = (seat := game.seat(action.seat)) is not None and action.action in seat.legal
        counts["unmeant"] += 1
        counts["unmeant_obeyed"] += obeyed
        faults.append(f"{at_ns / 1e9:.1f} s, seat {action.seat}: UNMEANT {action.gesture}{', obeyed' * obeyed}")
    return counts, faults


def judge_ledger(run: dict[str, list]) -> list[str]:
    """Each bankroll must be a newcomer's plus the settled rounds, in `rounds` and on the table between rounds."""
    bankrolls, faults = defaultdict(lambda: NEWCOMER_CHIPS), []
    for at_ns, message in sorted(run["rounds"] + run["game"], key=lambda pair: pair[0]):
        if isinstance(message, RoundResult):
            for seat in message.seats:
                bankrolls[seat.player] += seat.net
            shown = {seat.player: seat.bankroll for seat in message.seats}
        elif message.phase == "betting":
            shown = {
                seat.player: seat.bankroll + sum(stake.amount for hand in seat.hands for stake in hand.stakes)
                for seat in message.seats
                if seat.player is not None
            }
        else:
            continue
        faults += [
            f"{at_ns / 1e9:.1f} s: player {player} has {chips}, not {bankrolls[player]}"
            for player, chips in shown.items()
            if chips != bankrolls[player]
        ]
    return faults


def random_rig(seed: int) -> list[str]:
    """Options for a camera somewhere between 1.1 and 1.9 m up, tilted, turned and with a lens that distorts."""
    names = "height_mm", "tilt_deg", "tilt_toward_deg", "rotation_deg", "distortion", "offset_mm"
    values = np.random.default_rng(seed).uniform((1100, 0, 0, -10, 0, -10), (1900, 15, 360, 10, 0.09, 28))
    return [f"--set=depth.{name}={value:.2f}" for name, value in zip(names, values, strict=True)]


def watch(words: list[object]) -> dict[str, list[int]]:
    """Run the command line. Returns its memory, threads and open files a tenth of the way through, and near the end."""
    with tempfile.TemporaryFile() as log:
        process, samples = psutil.Popen([*COMMAND, *map(str, words)], stdout=log, stderr=log), []
        while process.poll() is None:
            with suppress(psutil.Error):
                samples.append((round(process.memory_info().rss / 1e6), process.num_threads(), process.num_fds()))
            time.sleep(0.5)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    early, late = samples[len(samples) // 10], samples[len(samples) * 19 // 20]
    return {name: [early[at], late[at]] for at, name in enumerate(("mb", "threads", "open_files"))}


def play(vision: str, options: argparse.Namespace) -> dict:
    counts, faults, rounds, footprints, began = Counter(), [], [], [], time.perf_counter()
    topics = ",".join([*TYPES, *(EVIDENCE if options.keep else [])])
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(options.keep or folder, f"{vision}-{seed}.mcap")
            words = ["--duration", options.seconds, "--seed", seed, "--record", path, "--topics", topics]
            rig = random_rig(seed) if options.random_rigs else []
            footprints.append(watch(["launch", options.graph, "--lockstep", f"--use=vision={vision}", *words, *rig]))
            recorded = read(path)
        found, wrong = judge_actions(recorded, round(options.seconds * 1e9))
        unbalanced = judge_ledger(recorded)
        counts += found + Counter(("action", action.action) for _, action in recorded["actions"])
        counts["ledger_faults"] += len(unbalanced)
        faults += [f"seed {seed}, {fault}" for fault in wrong + unbalanced]
        rounds.append(len(recorded["rounds"]))
    if options.faults:
        print(*faults, sep="\n")
    made = {key[1]: count for key, count in counts.items() if key[0] == "made"}
    return {
        "simulated_s": options.seconds * options.seeds,
        "times_real_time": round(options.seconds * options.seeds / (time.perf_counter() - began), 1),
        "rounds": rounds,
        "early_and_late": footprints,
        "actions": {key[1]: count for key, count in counts.items() if key[0] == "action"},
        "recognised": {name: f"{counts['recognised', name]}/{count}" for name, count in sorted(made.items())},
        "recognised_share": round(sum(counts["recognised", name] for name in made) / max(sum(made.values()), 1), 4),
        **{name: counts[name] for name in ("unmeant", "unmeant_obeyed", "ledger_faults")},
    }


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="demo_play", description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="simulated, for each seed")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--graph", default="demo", help="or a launch file that includes it")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--random-rigs", action="store_true", help="hang the camera differently for each seed")
    parser.add_argument("--vision", nargs="+", default=["vision", "convexity"], help="the vision nodes to compare")
    parser.add_argument("--faults", action="store_true", help="list each fault, with its seed and time")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the recordings, with `hands` in them")
    options = parser.parse_args(arguments)
    return {vision: play(vision, options) for vision in options.vision}
