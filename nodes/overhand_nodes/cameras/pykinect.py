"""Kinect v2 on Windows, through Microsoft's pykinect2 or its maintained copy, pykinect2024."""

import importlib.util
import sys
import time
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from overhand_messages import Camera, Depth
from overhand_nodes.cameras.driver import KINECT_RUNTIME, NotInstalled, Wish, await_kinect, load, unmirrored

#: Each package, and its module of COM declarations.
PACKAGES = {"pykinect2024": "PyKinect2024", "pykinect2": "PyKinectV2"}
DEPTH_SOURCE = 8
CURE = "Run `pip install pykinect2` where overhand is installed"


class PyKinect:
    name = "Kinect v2"

    def __init__(self, wish: Wish) -> None:
        try:
            self._runtime = runtime = _runtime_module().PyKinectRuntime(DEPTH_SOURCE)
        except OSError as error:
            raise NotInstalled(f"Kinect20.dll does not load ({error}). {KINECT_RUNTIME}") from None
        self._seen = runtime._last_depth_frame_time
        self._lens: Camera | None = None
        await_kinect(lambda: runtime._sensor.IsAvailable, self.close)

    def read(self, timeout_s: float) -> Depth | None:
        """`has_new_depth_frame` sticks at true in pykinect2, so a frame is new when its time has changed."""
        runtime, deadline_s = self._runtime, time.monotonic() + timeout_s
        while runtime._last_depth_frame_time == self._seen:
            if time.monotonic() > deadline_s:
                return None
            time.sleep(0.001)
        self._seen = runtime._last_depth_frame_time
        size = runtime.depth_frame_desc
        image = runtime.get_last_depth_frame().reshape(size.Height, size.Width)
        self._lens = self._lens or _lens(runtime._mapper.GetDepthCameraIntrinsics())
        return unmirrored(image, self._lens) if self._lens else None

    def close(self) -> None:
        self._runtime.close()


def _lens(found: Any) -> Camera | None:
    """None while the intrinsics still read as zero."""
    radial = found.RadialDistortionSecondOrder, found.RadialDistortionFourthOrder, found.RadialDistortionSixthOrder
    lens = Camera(found.FocalLengthX, found.FocalLengthY, found.PrincipalPointX, found.PrincipalPointY, *radial)
    return lens if lens.fx > 0 else None


def _runtime_module() -> ModuleType:
    package = next((name for name in PACKAGES if importlib.util.find_spec(name)), None)
    if package is None:
        raise NotInstalled(f"pykinect2 is not installed. {CURE}")
    comtypes = load("comtypes", CURE)
    if (name := f"{package}.{PACKAGES[package]}") not in sys.modules:
        from unittest.mock import patch

        # comtypes refuses generated code this old.
        with patch.object(comtypes, "_check_version", lambda *_: None, create=True):
            _import_without_asserts(name)
    runtime = load(f"{package}.PyKinectRuntime", CURE)
    # `time.clock` left Python in 3.8, and the copy's `time.time` is coarse and can step back.
    vars(runtime)["time"] = SimpleNamespace(clock=time.perf_counter, time=time.perf_counter)
    return runtime


def _import_without_asserts(name: str) -> None:
    """pykinect2 asserts a 32-bit size for a structure that depth never uses."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    module = importlib.util.module_from_spec(spec)
    source = Path(spec.origin).read_text(encoding="cp1252")
    exec(compile(source, spec.origin, "exec", optimize=1), vars(module))
    package, _, short_name = name.rpartition(".")
    sys.modules[name] = module
    setattr(sys.modules[package], short_name, module)
