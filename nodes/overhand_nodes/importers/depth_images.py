"""Folders of 16-bit PNG or TIFF depth images, plain or in the TUM RGB-D layout."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from overhand import UserError
from overhand.read_ahead import map_on_two_cores
from overhand.recording.importing import ImportOptions, Reading, Source
from overhand_messages import Depth
from overhand_nodes.importers.camera_file import MAX_PIXELS, CameraFile, find_camera_file, to_millimetres

READS = "a folder of 16-bit PNG or TIFF images with a camera.yaml, or one in the TUM RGB-D layout"
ENDINGS = (".png", ".tif", ".tiff")
TUM_UNIT_MM = 0.2


def open_source(path: Path, options: ImportOptions) -> Source | None:
    if not path.is_dir():
        return None
    if (path / "depth.txt").is_file():
        settings = find_camera_file(path, options)
        frames, unit_mm = _listed_frames(path / "depth.txt"), settings.unit_mm or TUM_UNIT_MM
        return Source(_read(frames, settings, unit_mm), len(frames))
    files = [file for file in path.iterdir() if file.suffix.lower() in ENDINGS and not file.name.startswith(".")]
    if not files:
        return None
    settings = find_camera_file(path, options)
    frames = [(settings.time_ns(number), file) for number, file in enumerate(in_number_order(files))]
    return Source(_read(frames, settings, settings.unit_mm), len(frames))


def in_number_order(files: list[Path]) -> list[Path]:
    """So that 2.png comes before 10.png, and 1.25.png before 1.5.png."""

    def key(file: Path) -> tuple[list[str | Decimal], str]:
        parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", file.stem.casefold())
        return [Decimal(part) if index % 2 else part for index, part in enumerate(parts)], file.name

    return sorted(files, key=key)


def _listed_frames(listing: Path) -> list[tuple[int, Path]]:
    """Lines of `seconds file`."""
    frames = []
    for number, line in enumerate(listing.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                seconds, name = line.split(maxsplit=1)
                frames.append((int(Decimal(seconds).scaleb(9)), listing.parent / name.strip().replace("\\", "/")))
            except (ValueError, ArithmeticError, InvalidOperation):
                raise UserError(f"{listing}:{number}: expected a time in seconds and a file's name") from None
    first_ns = min((time_ns for time_ns, _ in frames), default=0)
    return sorted((time_ns - first_ns, file) for time_ns, file in frames)


def _read(frames: list[tuple[int, Path]], settings: CameraFile, unit_mm: float | None) -> Iterator[Reading]:
    shape = None
    for (time_ns, file), image in map_on_two_cores(frames, lambda frame: _load(frame[1], unit_mm)):
        if shape is None:
            shape = image.shape
            settings.check_size(shape[1], shape[0])
        if image.shape != shape:
            raise UserError(
                f"{file} is {image.shape[1]}x{image.shape[0]}, but {frames[0][1].name} is {shape[1]}x{shape[0]}; "
                "the images in a folder must be of one size"
            )
        yield Reading("depth", time_ns, Depth(image, settings.camera))


def _load(file: Path, unit_mm: float | None) -> NDArray[np.uint16]:
    try:
        with Image.open(file, formats=("PNG", "TIFF")) as image:
            if not image.mode.startswith(("I", "F")):
                kind = "8-bit" if image.mode in ("1", "L", "P", "LA") else "8-bit or colour"
                raise UserError(f"{file} is {kind}; save depth as 16-bit greyscale, in millimetres")
            if math.prod(image.size) > MAX_PIXELS:
                raise UserError(f"{file} is larger than the limit of 4096x4096 pixels")
            if getattr(image, "n_frames", 1) > 1:
                raise UserError(f"{file} holds several images; save one to a file, or all as an .npy stack")
            return to_millimetres(np.asarray(image), unit_mm, file)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UserError(f"{file} cannot be read as an image: {error}") from None
