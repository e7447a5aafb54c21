"""Depth frames stacked in one NumPy file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from overhand import UserError
from overhand.recording.importing import ImportOptions, Reading, Source
from overhand_messages import Depth
from overhand_nodes.importers.camera_file import MAX_PIXELS, find_camera_file, to_millimetres

READS = "an .npy stack of depth frames (frames x rows x columns), with a camera.yaml beside it"


def open_source(path: Path, options: ImportOptions) -> Source | None:
    if path.suffix.lower() != ".npy" or not path.is_file():
        return None
    try:
        stack = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read as a NumPy array of numbers: {error}") from None
    frames = stack[..., 0] if stack.ndim == 4 and stack.shape[3] == 1 else stack[None] if stack.ndim == 2 else stack
    if frames.ndim != 3 or not 0 < frames.shape[1] * frames.shape[2] <= MAX_PIXELS:
        raise UserError(f"{path} has shape {stack.shape}; expected frames x rows x columns, up to 4096x4096 pixels")
    settings = find_camera_file(path.parent, options)
    settings.check_size(frames.shape[2], frames.shape[1])

    def readings() -> Iterator[Reading]:
        for number, frame in enumerate(frames):
            image = to_millimetres(np.asarray(frame), settings.unit_mm, path)
            yield Reading("depth", settings.time_ns(number), Depth(image, settings.camera))

    return Source(readings(), len(frames))
