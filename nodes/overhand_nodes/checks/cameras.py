"""Drivers, cameras, and permission to use them."""

import os
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from overhand.doctor import Finding
from overhand_nodes.cameras.driver import Connection, NotFound, Wish
from overhand_nodes.cameras.stream import DRIVERS, Patience, connect, drivers_for

USB_DEVICES = Path("/sys/bus/usb/devices")
VENDORS = {"Kinect v2": "045e", "RealSense": "8086"}
KINECT_PRODUCTS = ("02c4", "02d8", "02d9")
USB_3_MBPS = 5000


def check(devices: Path = USB_DEVICES) -> Iterator[Finding]:
    on_usb = list(check_usb(devices))
    yield from on_usb
    for driver in drivers_for("auto"):
        try:
            _, connection = connect([driver], Wish())
        except NotFound as reason:
            camera = DRIVERS[driver][0]
            is_attached = any(finding.subject.startswith(f"USB {VENDORS[camera]}") for finding in on_usb)
            yield Finding(camera, "failed" if is_attached else "absent", str(reason).partition(": ")[2])
        else:
            with closing(connection):
                yield _try_out(connection, driver)


def _try_out(connection: Connection, driver: str) -> Finding:
    deadline_s = time.monotonic() + Patience().first_frame_s
    while time.monotonic() < deadline_s:
        if (depth := connection.read(0.2)) and depth.image_mm.any():
            rows, columns = depth.image_mm.shape
            valid = (depth.image_mm > 0).mean()
            return Finding(
                connection.name, "ok", f"{columns}x{rows} by {driver}; {valid:.0%} of its pixels have depth."
            )
    return Finding(
        connection.name, "failed", "It opens but sends no depth. Uncover it, check its power, and use USB 3."
    )


def check_usb(devices: Path = USB_DEVICES, nodes: Path = Path("/dev/bus/usb")) -> Iterator[Finding]:
    """Linux lists USB devices here. Other systems have no such folder, and need no permission."""
    for device in sorted(path.parent for path in devices.glob("*/idVendor")):
        vendor, product, bus, number, speed, name = (
            (device / fact).read_text().strip() if (device / fact).exists() else ""
            for fact in ("idVendor", "idProduct", "busnum", "devnum", "speed", "product")
        )
        if (vendor == "045e" and product in KINECT_PRODUCTS) or (vendor == "8086" and "RealSense" in name):
            subject = f"USB {vendor}:{product}"
            rule = f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{vendor}", ATTR{{idProduct}}=="{product}", TAG+="uaccess"'
            if not os.access(nodes / bus.zfill(3) / number.zfill(3), os.R_OK | os.W_OK):
                cure = f"Put this line in /etc/udev/rules.d/70-overhand.rules, and plug it in again: {rule}"
                yield Finding(subject, "failed", f"You may not open the {name or 'camera'}. {cure}")
            elif product != "02d9" and float(speed or USB_3_MBPS) < USB_3_MBPS:  # 02d9 is the adapter's hub
                yield Finding(subject, "failed", f"It is connected at {speed} Mb/s. Use a USB 3 port and cable.")
            else:
                yield Finding(subject, "ok", f"The {name or 'camera'} may be opened.")
