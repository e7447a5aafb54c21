"""Runs in dora's own environment: `dora_node.py send|receive ROWS COLUMNS FRAMES`"""

import sys
import time

import numpy as np
import pyarrow
from dora import Node

part, (rows, columns, count) = sys.argv[1], map(int, sys.argv[2:])
node = Node()
if part == "send":
    pixels = np.random.default_rng(0).integers(1000, 1008, rows * columns, dtype=np.uint16)
    for _ in range(count):
        time.sleep(1 / 30)
        sent_ns = time.perf_counter_ns()
        node.send_output("depth", pyarrow.array(pixels), {"sent_ns": sent_ns})
else:
    hops_us = []
    for event in node:
        if event["type"] == "INPUT":
            event["value"].to_numpy().reshape(rows, columns)
            hops_us.append((time.perf_counter_ns() - event["metadata"]["sent_ns"]) / 1000)
    print("hop_us", hops_us)
