"""One hop of a depth frame, from the send call to the handler, beside bare pyzmq, pyzmq through a proxy, and dora."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.common import overhand, peer_python

PARTS = Path(__file__).with_name("hop_parts")


def times_in(output: str) -> list[float]:
    found = re.search(r"hop_us (\[.*?\])", output) or sys.exit(f"no times in:\n{output}")
    return json.loads(found[1])[5:]


def ours(folder: str, rows: int, columns: int, count: int) -> str:
    """A whole launch, so the recorder that keeps the last minute is listening too."""
    sender = {"use": f"{PARTS}/ours.py:Sender", "params": {"rows": rows, "columns": columns}}
    Path(folder, "hop.yaml").write_text(json.dumps({"nodes": {"a": sender, "b": {"use": f"{PARTS}/ours.py:Receiver"}}}))
    return overhand("launch", "hop.yaml", "--duration", count / 30, cwd=folder)


def plain(kind: str, folder: str, *sizes: int) -> str:
    def command(part: str) -> list[str]:
        return [sys.executable, str(PARTS / "plain_zmq.py"), kind, part, folder, *map(str, sizes)]

    others = [subprocess.Popen(command(part)) for part in (["send"] if kind == "bare" else ["send", "proxy"])]
    try:
        return subprocess.check_output(command("receive"), text=True, timeout=300)
    finally:
        for process in others:
            process.kill()
            process.wait()


def dora(folder: str, *sizes: int) -> str:
    """In a network namespace of its own, since dora's transport looks for peers on the network."""
    python = peer_python("dora", "dora-rs", "dora-rs-cli", "numpy", "pyarrow")
    nodes = [
        {"id": part, "path": str(python), "args": f"{PARTS}/dora_node.py {part} {' '.join(map(str, sizes))}"} | ports
        for part, ports in (("send", {"outputs": ["depth"]}), ("receive", {"inputs": {"depth": "send/depth"}}))
    ]
    Path(folder, "dora.yml").write_text(json.dumps({"nodes": nodes}))
    command = ["unshare", "--net", "--map-root-user", "sh", "-c", "ip link set lo up && exec dora run dora.yml"]
    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    return done.stdout + done.stderr


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="512x424")
    parser.add_argument("--rounds", type=int, default=4, help="each gives every transport 3 s, in turn")
    parser.add_argument("--without-dora", action="store_true", default=not shutil.which("unshare"))
    options = parser.parse_args(arguments)
    columns, rows = map(int, options.size.split("x"))
    transports = {
        "overhand": ours,
        "bare_pyzmq": lambda *sizes: plain("bare", *sizes),
        "msgpack_through_proxy": lambda *sizes: plain("proxied", *sizes),
    } | ({} if options.without_dora else {"dora": dora})
    hops_us = defaultdict(list)
    for _ in range(options.rounds):
        for name, transport in transports.items():
            with tempfile.TemporaryDirectory() as folder:
                hops_us[name] += times_in(transport(folder, rows, columns, 90))
    medians = {name: round(statistics.median(times)) for name, times in hops_us.items()}
    ratios = {name: round(medians["overhand"] / median, 2) for name, median in medians.items() if name != "overhand"}
    return {"size": options.size, "median_us": medians, "overhand_over": ratios}
