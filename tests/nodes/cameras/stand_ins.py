"""A Kinect that misbehaves as real ones are reported to, behind each SDK's own interface."""

import _ctypes
import ctypes
import enum
import sys
import threading
import time
from types import ModuleType, SimpleNamespace

import numpy as np

from overhand_calibration.lens import ray_table
from overhand_messages import Camera

SHAPE = (424, 512)
#: As the sensor reports it, for its mirrored image.
LENS = Camera(365.5, 365.25, 254.875, 205.375, 0.09375, -0.25, 0.09375)


class Sensor:
    """The scene is nearer on its left. Each frame carries its number in its top row."""

    def __init__(self):
        self.is_plugged = True
        self.opened = self.closed = self.count = self._since_opening = 0

    def open(self):
        self.opened += 1
        self._since_opening = 0

    def close(self):
        self.closed += 1

    @property
    def lens(self):
        return LENS if self._since_opening > 5 else Camera(0, 0, 0, 0)

    def shoot(self):
        """A mirrored frame, or None. The first few are blank."""
        time.sleep(0.004)
        if not self.is_plugged:
            return None
        self._since_opening += 1
        self.count += 1
        image = np.zeros(SHAPE, np.uint16)
        if self._since_opening > 8:
            image[:] = 1000 + np.arange(512)[::-1]
            image[0], image[5, 5] = self.count, 0
        return image


def stand_in_for_com(monkeypatch, sensor):
    """Just enough of Windows and comtypes for the published pykinect2 code to run."""
    closing, pending = threading.Event(), []

    def wait_for_objects(count, handles, *_):
        while not closing.is_set():
            if (image := sensor.shoot()) is not None:
                pending[:] = [image]
                if not closing.is_set():
                    return 1
        closing.clear()
        return 0

    def copy_frame(capacity, pointer):
        np.ctypeslib.as_array(pointer, (capacity.value,))[:] = pending[0].ravel()

    def intrinsics():
        names = "FocalLengthX FocalLengthY PrincipalPointX PrincipalPointY".split()  # noqa: SIM905
        names += [f"RadialDistortion{order}Order" for order in ("Second", "Fourth", "Sixth")]
        return SimpleNamespace(**dict(zip(names, astuple(sensor.lens), strict=False)))

    frame = SimpleNamespace(CopyFrameDataToArray=copy_frame)
    arrival = SimpleNamespace(FrameReference=SimpleNamespace(AcquireFrame=lambda: frame))
    reader = SimpleNamespace(SubscribeFrameArrived=lambda: 2, GetFrameArrivedEventData=lambda _: arrival)
    size = SimpleNamespace(Width=512, Height=424)
    source = SimpleNamespace(FrameDescription=size, BodyCount=6, OpenReader=lambda: reader)

    def get_default_sensor(reference):
        pointer_type = type(reference._obj)  # comtypes, too, puts an interface's methods on its pointer type
        for kind in ("Color", "Depth", "BodyIndex", "Body", "Infrared"):
            setattr(pointer_type, f"{kind}FrameSource", source)
        pointer_type.Open, pointer_type.Close = staticmethod(sensor.open), staticmethod(sensor.close)
        pointer_type.IsAvailable = property(lambda _: sensor.is_plugged)
        pointer_type.CoordinateMapper = SimpleNamespace(GetDepthCameraIntrinsics=intrinsics)

    class Library:
        def __init__(self, name):
            pass

        def __getattr__(self, name):
            return SimpleNamespace()

    class Guid(ctypes.Structure):
        _fields_ = (("words", ctypes.c_uint32 * 4),)

        def __init__(self, text=None):
            pass

    def refuse_version(*_):
        raise ImportError("Wrong version")

    comtypes = ModuleType("comtypes")
    vars(comtypes).update(
        GUID=Guid,
        IUnknown=type("IUnknown", (ctypes.Structure,), {}),
        HRESULT=ctypes.c_int32,
        hresult=SimpleNamespace(),
        _check_version=refuse_version,
        **dict.fromkeys(("COMMETHOD", "helpstring", "dispid"), lambda *_: None),
    )
    kernel32 = SimpleNamespace(
        CreateEventW=lambda *_: 1,
        SetEvent=lambda _: closing.set(),
        CloseHandle=lambda _: None,
        WaitForMultipleObjects=wait_for_objects,
    )
    windll = SimpleNamespace(kernel32=kernel32, kinect20=SimpleNamespace(GetDefaultKinectSensor=get_default_sensor))
    for name, value in {"HRESULT": ctypes.c_int32, "WinDLL": Library, "windll": windll}.items():
        monkeypatch.setattr(ctypes, name, value, raising=False)
    monkeypatch.setattr(_ctypes, "COMError", OSError, raising=False)
    monkeypatch.setitem(sys.modules, "comtypes", comtypes)


def astuple(lens):
    return tuple(getattr(lens, name) for name in Camera.__struct_fields__)


def stand_in_for_kinect_next(monkeypatch, sensor, sdk):
    """Only the sensor is replaced; frames and errors are the library's own."""

    class KinectSensor:
        is_available = property(lambda _: sensor.is_plugged)
        close = staticmethod(sensor.close)
        mapper = SimpleNamespace(
            get_depth_camera_intrinsics=lambda: astuple(sensor.lens)[:4],
            map_depth_frame_to_camera_space=lambda mm: ray_table(LENS, SHAPE) * mm[..., None] / 1000 * [1, -1, 1],
        )

        def __init__(self, streams):
            assert streams == sdk.StreamType.DEPTH
            sensor.open()

        def wait_for_frames(self, timeout_ms):
            if (image := sensor.shoot()) is None:
                raise sdk.KinectTimeoutError("timed out")
            return sdk.FrameSet(depth=sdk.DepthFrame(image) if sensor.count % 7 else None)

    monkeypatch.setattr(sdk, "KinectSensor", KinectSensor)


def stand_in_for_freenect2(monkeypatch, sensor):
    """The binding cannot be imported without libfreenect2, so all of it is imitated, after its source."""
    listed = []
    sdk = SimpleNamespace(
        FrameType=enum.Enum("FrameType", "Color Ir Depth"),
        NoDeviceError=type("NoDeviceError", (RuntimeError,), {}),
        _get_freenect2=lambda: None,
        lib=SimpleNamespace(freenect2_enumerate_devices=lambda _: listed.append(sensor.is_plugged)),
    )

    class Device:
        ir_camera_params = property(lambda _: sensor.lens)
        close = staticmethod(sensor.close)

        def __init__(self):
            if not listed[-1]:
                raise sdk.NoDeviceError
            sensor.open()

        def start(self, listener):
            self._is_running = True
            threading.Thread(target=self._run, args=(listener,), daemon=True).start()

        def _run(self, listener):
            buffer = np.zeros(SHAPE, np.float32)
            while self._is_running and (image := sensor.shoot()) is not None:
                buffer[:] = np.where(image, image.astype(np.float32), (np.nan, np.inf, -1)[sensor.count % 3])
                for kind in (sdk.FrameType.Ir, sdk.FrameType.Depth):
                    listener(kind, SimpleNamespace(status=0, to_array=lambda: buffer))
                buffer[:] = 7  # the array was only a view

        def stop(self):
            self._is_running = False

    sdk.Device = Device
    monkeypatch.setitem(sys.modules, "freenect2", sdk)
