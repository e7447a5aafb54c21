"""What every driver delivers: unmirrored millimetres, 0 where invalid, with the device's own lens."""

import importlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from overhand_messages import Camera, Depth

#: Microsoft's runtime opens without a sensor, and takes some seconds to say that there is one.
KINECT_NOTICE_S = 6.0
KINECT_RUNTIME = "Install Microsoft's Kinect for Windows Runtime 2.0"
KINECT_CABLES = "Check its power adapter, and use a USB 3 port (Intel or NEC; ASMedia controllers do not work)"


class NotFound(Exception):
    """Why a driver gives no camera, and the cure."""


class NotInstalled(NotFound):
    """The driver itself is missing, so nothing is known about the camera."""


@dataclass(frozen=True)
class Wish:
    """What the user asked of a RealSense; a Kinect has one mode. Empty and zero mean any."""

    serial: str = ""
    width: int = 0
    height: int = 0


class Connection(Protocol):
    name: str

    def read(self, timeout_s: float) -> Depth | None:
        """The next frame, or None if there is none yet."""

    def close(self) -> None: ...


def load(module: str, cure: str) -> ModuleType:
    """Import an SDK, keeping the first cause if it is there but broken."""
    try:
        return importlib.import_module(module)
    except (ImportError, OSError) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == module
        raise NotInstalled(
            f"{module} {'is not installed' if is_absent else f'does not load ({error})'}. {cure}"
        ) from None


def await_kinect(is_available: Callable[[], bool], close: Callable[[], None]) -> None:
    deadline_s = time.monotonic() + KINECT_NOTICE_S
    while not is_available():
        if time.monotonic() > deadline_s:
            close()
            raise NotFound(f"no Kinect v2 answers. {KINECT_CABLES}")
        time.sleep(0.05)


def unmirrored(image_mm: NDArray[np.uint16], lens: Camera) -> Depth:
    """A Kinect's image is mirrored, whatever the driver. It is turned back here and nowhere else."""
    lens = replace(lens, cx=image_mm.shape[1] - 1 - lens.cx, p2=-lens.p2)
    return Depth(np.ascontiguousarray(image_mm[:, ::-1]), lens)


def whole_millimetres(depth: NDArray[Any], unit_mm: float = 1.0) -> NDArray[np.uint16]:
    """A copy, so that the SDK can have its buffer back."""
    if depth.dtype == np.uint16 and abs(unit_mm - 1) < 1e-6:
        return depth.copy()
    scaled = np.rint(depth * np.float32(unit_mm))
    return np.where((scaled > 0) & (scaled <= 65535), scaled, 0).astype(np.uint16)


def fit_lens(pixels: NDArray[Any], rays: NDArray[Any]) -> Camera:
    """The lens that sends rays (x/z, y/z) to pixels, for an SDK that gives its lens only as such a mapping."""
    x, y = rays.astype(np.float64).T
    r2 = x * x + y * y
    radial = np.stack([np.ones_like(x), r2, r2**2, r2**3], axis=1)
    across = np.column_stack([np.ones_like(x), x[:, None] * radial, 2 * x * y, r2 + 2 * x * x])
    down = np.column_stack([np.ones_like(y), y[:, None] * radial, r2 + 2 * y * y, 2 * x * y])
    (cx, fx, *by_columns), (cy, fy, *by_rows) = (
        np.linalg.lstsq(terms, pixels[:, axis])[0].tolist() for axis, terms in enumerate((across, down))
    )
    return Camera(fx, fy, cx, cy, *((a / fx + b / fy) / 2 for a, b in zip(by_columns, by_rows, strict=True)))
