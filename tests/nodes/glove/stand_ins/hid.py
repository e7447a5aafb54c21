"""Stands in for hidapi, with P5 gloves attached. P5_STAND_IN names their sides, and P5_LOG a file of what is sent."""

import os
import time
from pathlib import Path

from overhand_nodes.glove.simulator.hardware import SHAPE_REPORT, TOWER_REPORT

PACKET = bytes.fromhex("01 29 47 BF 14 53 42 11 08 2B F0 C1 F0 4F FA 0A 41 4E 88 1D 01 39 70 00")
plugged = os.environ.get("P5_STAND_IN", "").split()
hidden = set()


def enumerate(vendor, product):
    assert (vendor, product) == (0x0D7F, 0x0100)
    return [
        {"path": f"{name}:{interface}".encode(), "usage_page": 0, "interface_number": interface}
        for name in plugged
        for interface in (0, 1)
    ]


class device:  # noqa: N801
    def open_path(self, path):
        self.name, interface = path.decode().split(":")
        self.asked = 0
        if self.name == "forbidden" or interface != "1":
            raise OSError("open failed")

    def get_feature_report(self, report, length):
        self.asked += 1
        if self.asked == 1 or self.name == "mute":
            raise OSError("read error")
        shape = bytes([12, self.name == "left"]) + SHAPE_REPORT[2:]
        return list({5: b"\5\1", 6: TOWER_REPORT, 12: shape}[report][:length])

    def send_feature_report(self, data):
        if self.name not in plugged:
            return -1
        with Path(os.environ["P5_LOG"]).open("a") as log:
            log.write(f"{self.name} {bytes(data).hex()}\n")
        return len(data)

    def read(self, length, timeout_ms):
        assert timeout_ms > 0
        time.sleep(timeout_ms / 1000)
        if self.name not in plugged:
            raise OSError("read error")
        return [] if self.name in hidden else list(PACKET)

    def close(self):
        self.name = None
