"""Intel RealSense, through pyrealsense2."""

from functools import cache
from typing import Any

import numpy as np

from overhand.errors import install_advice
from overhand_messages import Camera, Depth
from overhand_nodes.cameras.driver import NotFound, Wish, fit_lens, load, whole_millimetres

FPS = 30


def sdk() -> Any:
    cure = f"{install_advice('realsense')}; on Debian or Ubuntu, also `sudo apt install libusb-1.0-0`"
    return load("pyrealsense2", cure)


@cache
def context() -> Any:
    """The SDK's context, with its search of the network for cameras switched off."""
    return sdk().context('{"dds": {"enabled": false}}')


class RealSense:
    def __init__(self, wish: Wish) -> None:
        rs = sdk()
        try:
            # Asked first, because starting a pipeline with no camera blocks for 15 s.
            serials = [device.get_info(rs.camera_info.serial_number) for device in context().query_devices()]
            if not serials or (wish.serial and wish.serial not in serials):
                attached = f" with serial {wish.serial} (there are {', '.join(serials)})" if serials else ""
                raise NotFound(f"no RealSense{attached} is attached. Use a USB 3 port; on Linux it needs a udev rule")
            config = rs.config()
            config.enable_device(wish.serial or serials[0])
            config.enable_stream(rs.stream.depth, wish.width, wish.height, rs.format.z16, FPS)
            self._pipeline = rs.pipeline(context())
            self._pipeline.start(config)
        except RuntimeError as error:
            cure = "Close other programs that use it, and check that it offers the width and height asked for"
            raise NotFound(f"the RealSense does not start ({error}). {cure}") from None
        self.name = f"RealSense {wish.serial or serials[0]}"
        self._lens: Camera | None = None

    def read(self, timeout_s: float) -> Depth | None:
        has_frames, frames = self._pipeline.try_wait_for_frames(round(timeout_s * 1000))
        if not has_frames or not (frame := frames.get_depth_frame()):
            return None
        self._lens = self._lens or _lens(frame.profile.as_video_stream_profile().get_intrinsics())
        image = whole_millimetres(np.asarray(frame.get_data()), frame.get_units() * 1000)
        return Depth(image, self._lens) if self._lens else None

    def close(self) -> None:
        self._pipeline.stop()


def _lens(found: Any) -> Camera | None:
    if found.fx <= 0:
        return None
    if not any(found.coeffs):
        return Camera(found.fx, found.fy, found.ppx, found.ppy)
    # The SDK has several models of distortion; its own deprojection knows them all.
    pixels = np.mgrid[0 : found.width - 1 : 24j, 0 : found.height - 1 : 24j].reshape(2, -1).T
    deproject = sdk().rs2_deproject_pixel_to_point
    points = np.array([deproject(found, pixel, 1.0) for pixel in pixels.tolist()])
    return fit_lens(pixels, points[:, :2])
