"""Kinect v2 on Windows, through kinect-next."""

import numpy as np

from overhand.errors import install_advice
from overhand_messages import Camera, Depth
from overhand_nodes.cameras.driver import (
    KINECT_RUNTIME,
    NotInstalled,
    Wish,
    await_kinect,
    fit_lens,
    load,
    unmirrored,
)


class KinectNext:
    name = "Kinect v2"

    def __init__(self, wish: Wish) -> None:
        self._sdk = sdk = load("kinect_next", install_advice("kinect-next"))
        try:
            self._sensor = sdk.KinectSensor(sdk.StreamType.DEPTH)
        except sdk.KinectError as error:
            raise NotInstalled(f"{str(error).rstrip('.')}. {KINECT_RUNTIME}") from None
        self._lens: Camera | None = None
        await_kinect(lambda: self._sensor.is_available, self.close)

    def read(self, timeout_s: float) -> Depth | None:
        try:
            frame = self._sensor.wait_for_frames(round(timeout_s * 1000)).depth
        except self._sdk.KinectTimeoutError:
            return None
        if frame is None:
            return None
        self._lens = self._lens or self._measure_lens(frame.data.shape)
        return unmirrored(frame.data, self._lens) if self._lens else None

    def close(self) -> None:
        self._sensor.close()

    def _measure_lens(self, shape: tuple[int, int]) -> Camera | None:
        """The library leaves the distortion out of its intrinsics, but the sensor's mapping to space has it."""
        mapper = self._sensor.mapper
        if mapper.get_depth_camera_intrinsics()[0] <= 0:
            return None
        points = mapper.map_depth_frame_to_camera_space(np.full(shape, 1000, np.uint16))[::8, ::8]
        rows, columns = np.nonzero(np.isfinite(points).all(axis=-1) & (points[..., 2] > 0))
        if len(rows) < 100:
            return None
        seen = points[rows, columns]
        # X is to the sensor's left, which is rightward in its mirrored image; Y is up.
        return fit_lens(8 * np.column_stack([columns, rows]), seen[:, :2] / seen[:, 2:] * [1, -1])
