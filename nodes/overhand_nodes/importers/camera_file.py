"""`camera.yaml`: the intrinsics, frame rate and unit that go with a folder or a stack of depth images."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from overhand import UserError
from overhand.recording.importing import ImportOptions
from overhand.yaml_file import read_yaml
from overhand_messages import Camera

MAX_PIXELS = 4096 * 4096
_REQUIRED = ("fx", "fy", "cx", "cy")
_POSITIVE = ("fx", "fy", "fps", "unit_mm", "width", "height")
_KEYS = (*Camera.__struct_fields__, "fps", "unit_mm", "width", "height")


@dataclass(frozen=True)
class CameraFile:
    path: Path
    camera: Camera
    fps: float
    unit_mm: float | None
    size: tuple[float | None, float | None]

    def time_ns(self, frame: int) -> int:
        return round(frame * 1e9 / self.fps)

    def check_size(self, width: int, height: int) -> None:
        stated_width, stated_height = self.size
        if stated_width not in (None, width) or stated_height not in (None, height):
            raise UserError(f"{self.path} gives another size than the images' {width}x{height}")
        if not (0 <= self.camera.cx <= width and 0 <= self.camera.cy <= height):
            raise UserError(f"{self.path}: cx and cy, in pixels, lie outside the images' {width}x{height}")


def find_camera_file(folder: Path, options: ImportOptions) -> CameraFile:
    found = sorted(path for path in folder.iterdir() if path.name.lower() in ("camera.yaml", "camera.yml"))
    if not options.camera and not found:
        raise UserError(
            f"there is no camera.yaml in {folder}. Write one with the camera's fx, fy, cx and cy in pixels "
            "(and fps, if not 30), or name one with --camera"
        )
    return read_camera_file(options.camera or found[0], options.unit_mm)


def read_camera_file(path: Path, unit_mm: float | None = None) -> CameraFile:
    document = read_yaml(path)
    numbers = {}
    for key, value in document.entries("a camera file", _KEYS).items():
        text = value.spelling()
        try:
            numbers[key] = float(text)
        except (TypeError, ValueError):
            hint = "; write decimals with a point" if isinstance(text, str) and "," in text else ""
            raise value.error(f"{key} must be a number, not {text!r}{hint}") from None
        if not math.isfinite(numbers[key]) or (key in _POSITIVE and numbers[key] <= 0):
            raise value.error(f"{key} must be a finite number{' above zero' if key in _POSITIVE else ''}, not {text}")
    if missing := [key for key in _REQUIRED if key not in numbers]:
        raise document.error(f"{', '.join(missing)} is missing; add it in pixels, as in `{missing[0]}: 365.5`")
    size = numbers.get("width"), numbers.get("height")
    camera = msgspec.convert(numbers, Camera)
    return CameraFile(path, camera, numbers.get("fps", 30.0), unit_mm or numbers.get("unit_mm"), size)


def camera_text(camera: Camera, fps: float) -> str:
    values = {key: value for key, value in msgspec.structs.asdict(camera).items() if value or key in _REQUIRED}
    return "".join(f"{key}: {value!r}\n" for key, value in (values | {"fps": fps}).items())


def to_millimetres(image: NDArray[Any], unit_mm: float | None, name: object) -> NDArray[np.uint16]:
    """A depth image in whole millimetres, with 0 for anything invalid or out of range."""
    if image.dtype.kind not in "uif" or image.dtype.itemsize == 1:
        raise UserError(f"{name} holds {image.dtype} values; depth needs 16-bit integers or floats")
    if image.dtype.kind == "f" and unit_mm is None:
        raise UserError(f"{name} holds floats, which may be metres or millimetres; add --unit-mm 1000 or --unit-mm 1")
    if image.dtype == np.uint16 and unit_mm in (None, 1):
        return image
    with np.errstate(all="ignore"):
        scaled = np.rint(image.astype(np.float64) * (unit_mm or 1))
    return np.where((scaled > 0) & (scaled <= 65535), scaled, 0).astype(np.uint16)
