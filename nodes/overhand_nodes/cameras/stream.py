"""Finding whichever camera is attached, and keeping its frames coming."""

import logging
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from overhand_messages import Depth
from overhand_nodes.cameras.driver import Connection, NotFound, NotInstalled, Wish
from overhand_nodes.cameras.freenect import Freenect
from overhand_nodes.cameras.kinect_next import KinectNext
from overhand_nodes.cameras.pykinect import PyKinect
from overhand_nodes.cameras.realsense import RealSense

DriverName = Literal["auto", "realsense", "pykinect2", "kinect-next", "libfreenect2"]
#: Each driver, and the camera that it is for.
DRIVERS: dict[str, tuple[str, Callable[[Wish], Connection]]] = {
    "realsense": ("RealSense", RealSense),
    "kinect-next": ("Kinect v2", KinectNext),
    "pykinect2": ("Kinect v2", PyKinect),
    "libfreenect2": ("Kinect v2", Freenect),
}


@dataclass(frozen=True)
class Patience:
    first_frame_s: float = 15.0
    silence_s: float = 4.0  # a Kinect often pauses for two seconds just after it starts
    retry_s: float = 1.0


def drivers_for(choice: DriverName) -> list[str]:
    if choice != "auto":
        return [choice]
    return ["realsense", *(["kinect-next", "pykinect2"] if sys.platform == "win32" else ["libfreenect2"])]


def connect(drivers: list[str], wish: Wish) -> tuple[str, Connection]:
    """The first camera that opens, and its driver's name; or NotFound, with a line for each driver."""
    reasons, known_absent = [], set()
    for driver in drivers:
        camera, open_camera = DRIVERS[driver]
        if camera not in known_absent:
            try:
                return driver, open_camera(wish)
            except NotFound as reason:
                reasons.append(f"{camera}, by {driver}: {reason}.")
                if not isinstance(reason, NotInstalled):
                    known_absent.add(camera)
            except Exception as error:  # each SDK has errors of its own for a camera that is busy or half awake
                cure = "Close other programs that use it, and plug it in again"
                reasons.append(f"{camera}, by {driver}: it does not open ({type(error).__name__}: {error}). {cure}.")
    raise NotFound("\n".join(reasons))


def frames(
    connection: Connection | None, reconnect: Callable[[], Connection], log: logging.Logger, patience: Patience
) -> Generator[Depth | None, None, None]:
    """Fresh frames for ever, through slow starts and unplugging, with None while there is nothing."""
    is_lost = False
    while True:
        if connection:
            try:
                for depth in _fresh(connection, patience):
                    if depth and is_lost:
                        is_lost = False
                        log.info("the camera is back")
                    yield depth
                cause = "it sends no frames"
            except Exception as error:  # each SDK has errors of its own for a pulled cable
                cause = f"{type(error).__name__}: {error}"
            finally:
                with suppress(Exception):
                    connection.close()
            if not is_lost:
                log.warning(
                    "lost the %s (%s); check its cables. Trying again until it is back.", connection.name, cause
                )
            connection, is_lost = None, True
        for _ in range(4):
            time.sleep(patience.retry_s / 4)
            yield None
        with suppress(NotFound):
            connection = reconnect()


def _fresh(connection: Connection, patience: Patience) -> Generator[Depth | None, None, None]:
    """Until the camera falls silent. Noise makes each real frame unlike the last, so a repeat is stale."""
    last: Depth | None = None
    deadline_s = time.monotonic() + patience.first_frame_s
    while time.monotonic() < deadline_s:
        depth = connection.read(0.2)
        if depth:
            is_blank = not depth.image_mm.any()
            # Blank frames at the start are the sensor warming up. Later they mean a covered lens, which vision reports.
            if (last is None) if is_blank else (last and np.array_equal(last.image_mm, depth.image_mm)):
                depth = None
            else:
                last, deadline_s = depth, time.monotonic() + patience.silence_s
        yield depth
