"""Kinect v2 on Linux and macOS, through libfreenect2 and its `freenect2` binding."""

import threading
from collections import deque
from typing import Any

from overhand_messages import Camera, Depth
from overhand_nodes.cameras.driver import KINECT_CABLES, NotFound, Wish, load, unmirrored, whole_millimetres

CURE = "Build libfreenect2 (github.com/OpenKinect/libfreenect2), then run `uv pip install freenect2`"


class Freenect:
    name = "Kinect v2"

    def __init__(self, wish: Wish) -> None:
        self._sdk = sdk = load("freenect2", CURE)
        # The binding lists the devices once, and so would never see one that is plugged in again.
        sdk.lib.freenect2_enumerate_devices(sdk._get_freenect2())
        try:
            self._device = sdk.Device()
        except sdk.NoDeviceError:
            raise NotFound(f"no Kinect v2 opens. {KINECT_CABLES}; on Linux it needs libfreenect2's udev rule") from None
        self._arrived = threading.Event()
        self._newest: deque[Any] = deque(maxlen=1)
        self._device.start(self._on_frame)  # the default listener's queue overflows behind a slow reader

    def _on_frame(self, kind: Any, frame: Any) -> None:
        """On libfreenect2's thread."""
        if kind is self._sdk.FrameType.Depth and frame.status == 0:
            self._newest.append(whole_millimetres(frame.to_array()))
            self._arrived.set()

    def read(self, timeout_s: float) -> Depth | None:
        self._arrived.wait(timeout_s)
        self._arrived.clear()
        if not self._newest:
            return None
        image, found = self._newest.pop(), self._device.ir_camera_params
        lens = Camera(*(getattr(found, name) for name in Camera.__struct_fields__))
        return unmirrored(image, lens) if lens.fx > 0 else None

    def close(self) -> None:
        self._device.stop()
        self._device.close()
