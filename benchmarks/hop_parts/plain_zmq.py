"""`plain_zmq.py bare|proxied send|receive|proxy FOLDER ROWS COLUMNS FRAMES`"""

import sys
import time

import msgpack
import numpy as np
import zmq


def send(context: zmq.Context, is_bare: bool, folder: str, shape: tuple[int, int], count: int) -> None:
    socket = context.socket(zmq.XPUB)
    (socket.bind if is_bare else socket.connect)(f"ipc://{folder}/{'out' if is_bare else 'in'}")
    socket.recv()
    pixels = np.random.default_rng(0).integers(1000, 1008, shape, dtype=np.uint16)
    for _ in range(count):
        time.sleep(1 / 30)
        if is_bare:
            socket.send_multipart([b"depth", msgpack.packb({"sent_ns": time.perf_counter_ns()}), pixels], copy=False)
        else:
            socket.send_multipart(
                [b"depth", msgpack.packb({"sent_ns": time.perf_counter_ns(), "pixels": pixels.tobytes()})]
            )
    time.sleep(0.2)


def receive(context: zmq.Context, is_bare: bool, folder: str, shape: tuple[int, int], count: int) -> None:
    socket = context.socket(zmq.SUB)
    socket.subscribe(b"depth")
    socket.connect(f"ipc://{folder}/out")
    hops_us = []
    for _ in range(count):
        frames = socket.recv_multipart(copy=not is_bare)
        body = msgpack.unpackb(frames[1])
        np.frombuffer(frames[2] if is_bare else body["pixels"], np.uint16).reshape(shape)
        hops_us.append((time.perf_counter_ns() - body["sent_ns"]) / 1000)
    print("hop_us", hops_us)


def proxy(context: zmq.Context, folder: str) -> None:
    inward, outward = context.socket(zmq.XSUB), context.socket(zmq.XPUB)
    inward.bind(f"ipc://{folder}/in")
    outward.bind(f"ipc://{folder}/out")
    zmq.proxy(inward, outward)


if __name__ == "__main__":
    kind, part, folder, rows, columns, count = sys.argv[1:]
    if part == "proxy":
        proxy(zmq.Context(), folder)
    else:
        {"send": send, "receive": receive}[part](
            zmq.Context(), kind == "bare", folder, (int(rows), int(columns)), int(count)
        )
