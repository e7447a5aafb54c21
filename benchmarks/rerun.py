"""Rerunning scanner, vision, gesture and game through the command line, beside real time."""

import argparse
import tempfile
import time

from benchmarks.common import overhand


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--set", action="append", default=[], help="for the simulator, as depth.PARAM=VALUE")
    options = parser.parse_args(arguments)
    settings = [word for setting in options.set for word in ("--set", setting)]
    commands = {
        "lockstep": [
            "launch",
            "demo",
            "--lockstep",
            "--duration",
            options.seconds,
            "--seed",
            1,
            *settings,
            "--record",
            "a.mcap",
        ],
        "rerun": ["rerun", "a.mcap", "-o", "b.mcap"],
        "rerun_convexity": ["rerun", "a.mcap", "--use", "vision=convexity"],
        "rerun_diff": ["rerun", "a.mcap", "--diff"],
        "rerun_game_alone": ["rerun", "a.mcap", "--only", "game"],
        "export_png": ["export", "a.mcap", "-o", "frames"],
        "import_png": ["import", "frames", "-o", "c.mcap"],
    }
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, words in commands.items():
            began_s = time.perf_counter()
            overhand(*words, cwd=folder)
            figures[name] = round(options.seconds / (time.perf_counter() - began_s), 1)
    return {"seconds": options.seconds, "times_real_time": figures}
